#!/usr/bin/env bash
# Every program, all that `make check` builds, and a starter, compile and link for macOS. Nothing here can run them.
# shellcheck source=foreign.sh
source "${srcdir:?}/tests/portable/foreign.sh"
needs zig llvm-nm file

# Zig cannot make the bundles that Libtool asks for, so it makes libraries of them.
compiler=$scratch/mac-cc
# shellcheck disable=SC2016 # for the script to expand
printf '%s\n' '#!/usr/bin/env bash' 'exec zig cc -target aarch64-macos "${@/#-bundle/-shared}"' \
    >"$compiler"
chmod +x "$compiler"
cross=(--host=aarch64-apple-darwin CC="$compiler" AR='zig ar' RANLIB='zig ranlib' NM=llvm-nm
    lt_cv_prog_gnu_ld=no) # or Libtool would take this machine's linker for the Mac's
build_library check "${cross[@]}" --disable-subunit
build_uscheme "${cross[@]}"
make -s -k -C build -j "$(nproc)" check TESTS=
for program in uscheme uscheme-lab mergetest inserttest tests/gc/check-gc; do
    expect 0 'Mach-O .*arm64 executable' file "build/$program"
done

# The starter's Makefile asks uname which system it is on.
mkdir tools
printf '#!/bin/sh\necho Darwin\n' >tools/uname
chmod +x tools/uname
uscheme-lab new mine --from=ms
PATH=$scratch/tools:$PATH make -C mine CC="$compiler"
expect 0 'Mach-O .*arm64 dynamically linked shared' file mine/mine.so

# Whatever the collector leaves undefined, a program that loads it must export.
llvm-nm -u mine/mine.so | grep '^_gc_' | sort >imported
for program in uscheme uscheme-lab; do
    llvm-nm -gj --defined-only "build/$program" | sort >exported
    same "what $program does not export" "$(comm -23 imported exported)" ''
done
