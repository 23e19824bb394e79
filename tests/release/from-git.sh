#!/usr/bin/env bash
# A clone of the last commit installs and works, with each option of the build changed.
# shellcheck source=installed.sh
source "${srcdir:?}/tests/release/installed.sh"

[[ -e $srcdir/.git ]] || exit 77
git clone --quiet "file://$(realpath "$srcdir")" clone
autoreconf -i clone
build_in clone --without-readline CPPFLAGS=-DGROWTH_UNIT=100 CFLAGS='-O2 -Werror'
same 'files that git does not ignore' "$(git -C clone status --porcelain)" ''
install_and_use clone

expect 0 'allocated 0 heap size 100 ' uscheme </dev/null
! ldd "$prefix/bin/uscheme" | grep readline || fail '--without-readline'
