#!/usr/bin/env bash
# The lab passes its tests with Clang and LLVM's binary tools, which are those that a Mac has.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs clang llvm-nm llvm-addr2line llvm-objdump

mkdir tools
ln -s "$(type -P clang)" tools/cc
for tool in nm addr2line objdump; do
    ln -s "$(type -P "llvm-$tool")" "tools/$tool"
done
export PATH=$scratch/tools:$PATH CC=cc
expect 0 LLVM nm --version
for test in new/new check/command check/homework-faults grade/submissions; do
    bash "$srcdir/tests/lab/$test.sh"
done
