#!/bin/sh
# On Debian or Ubuntu, installs the PostgreSQL server that the tests start, if there is none.
set -eu

[ -f /etc/debian_version ] || exit 0
! command -v initdb >/dev/null || exit 0
! ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || exit 0

sh "$(dirname "$0")/install-packages.sh" postgresql
