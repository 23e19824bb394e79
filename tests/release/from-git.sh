#!/usr/bin/env bash
# A clone of the last commit builds with Clang and with each option of the build changed. Once it is
# installed, it works with its source deleted.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs git autoreconf clang
[[ -e $srcdir/.git ]] || exit 77
unset MAKEFLAGS MAKELEVEL MFLAGS
export prefix=$scratch/prefix transform='s/.*/my-&-2.0/'

git clone --quiet "file://$(realpath "$srcdir")" clone
cd clone
autoreconf -i
./configure --quiet --prefix="$prefix" --program-prefix=my- --program-suffix=-2.0 \
    --without-readline --without-sqlite CC=clang CPPFLAGS=-DGROWTH_UNIT=100 CFLAGS='-O0 -Werror'
make -s -j "$(nproc)"
SHARE_OUT=1 make -s -j "$(nproc)" check TESTS='tests/gc/check-gc scheme-tests/cases.sh' VERBOSE=1
same 'files that git does not ignore' "$(git status --porcelain)" ''
make -s install DESTDIR="$scratch/stage" >/dev/null
make -s uninstall DESTDIR="$scratch/stage" >/dev/null
same 'files that uninstall left' "$(find "$scratch/stage" ! -type d)" ''
make -s install >/dev/null
cd ..
rm -rf clone

bash "$srcdir/tests/release/installed.sh"
expect 0 'allocated 0 heap size 100 ' "$prefix/bin/my-uscheme-2.0" </dev/null
! ldd "$prefix"/bin/my-uscheme{,-lab}-2.0 | grep -E 'readline|sqlite' || fail '--without'
