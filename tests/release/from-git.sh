#!/usr/bin/env bash
# A clone of the last commit installs and works.
# shellcheck source=installed.sh
source "${srcdir:?}/tests/release/installed.sh"

[[ -e $srcdir/.git ]] || exit 77
git clone --quiet "file://$(realpath "$srcdir")" clone
autoreconf -i clone
install_and_use clone
