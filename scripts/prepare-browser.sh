#!/bin/sh
# On Debian, installs the Chromium in which the tests open exported pages, if there is none.
set -eu

# Ubuntu has no package of that name but a snap, which cannot read the tests' temporary files.
grep -qs '^ID=debian' /etc/os-release || exit 0
! command -v chromium >/dev/null || exit 0

sh "$(dirname "$0")/install-packages.sh" chromium
