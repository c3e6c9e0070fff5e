#!/bin/sh
# Installs the Debian packages that it is given.
set -eu

echo "Graph Inspector needs these system packages, and will now install them with apt-get: $*"
sudo=
if [ "$(id -u)" -ne 0 ]; then
    if ! sudo=$(command -v sudo); then
        echo "There is no sudo here. Run this as root, then try again: apt-get install $*" >&2
        exit 1
    fi
fi
# One unreachable third-party source fails the update, though the packages may still install.
$sudo apt-get update -qq || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
