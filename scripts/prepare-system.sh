#!/bin/sh
# Checks the Python given as $1 and, on Debian or Ubuntu, installs what is missing to run the app.
set -eu
python=$1

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    found=$("$python" --version 2>/dev/null) || found="not installed"
    echo "Graph Inspector needs Python 3.11 or later, and $python is $found." >&2
    echo "Install a newer one and name it, as in: make run PYTHON=python3.12" >&2
    exit 1
fi

[ -f /etc/debian_version ] || exit 0

# What Qt, its offscreen and xcb plugins and Graphviz link to, beyond a base system.
# Libraries are looked up by file name, because some packages were renamed between releases.
libraries=$(/sbin/ldconfig -p)
missing=
while read -r library package; do
    case $libraries in
        *"$library "*) ;;
        *) missing="$missing $package" ;;
    esac
done <<LIBRARIES
libEGL.so.1 libegl1
libGL.so.1 libgl1
libX11-xcb.so.1 libx11-xcb1
libX11.so.6 libx11-6
libXext.so.6 libxext6
libXrender.so.1 libxrender1
libexpat.so.1 libexpat1
libbrotlidec.so.1 libbrotli1
libdbus-1.so.3 libdbus-1-3
libfontconfig.so.1 libfontconfig1
libfreetype.so.6 libfreetype6
libglib-2.0.so.0 libglib2.0-0
libgssapi_krb5.so.2 libgssapi-krb5-2
libxcb-cursor.so.0 libxcb-cursor0
libxcb-icccm.so.4 libxcb-icccm4
libxcb-image.so.0 libxcb-image0
libxcb-keysyms.so.1 libxcb-keysyms1
libxcb-randr.so.0 libxcb-randr0
libxcb-render-util.so.0 libxcb-render-util0
libxcb-render.so.0 libxcb-render0
libxcb-shape.so.0 libxcb-shape0
libxcb-shm.so.0 libxcb-shm0
libxcb-sync.so.1 libxcb-sync1
libxcb-util.so.1 libxcb-util1
libxcb-xfixes.so.0 libxcb-xfixes0
libxcb-xkb.so.1 libxcb-xkb1
libxkbcommon-x11.so.0 libxkbcommon-x11-0
libxkbcommon.so.0 libxkbcommon0
LIBRARIES

find /usr/share/fonts -name '*.[ot]t[fc]' 2>/dev/null | grep -q . || missing="$missing fonts-dejavu-core"

# Debian ships the part of venv that installs pip as a separate package.
if ! "$python" -c 'import ensurepip' 2>/dev/null; then
    missing="$missing $("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
fi

[ -z "$missing" ] || sh "$(dirname "$0")/install-packages.sh" $missing
