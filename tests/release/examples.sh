#!/usr/bin/env bash
# The examples in the README and the manual print what the pages say. $PAGES names some pages only.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# A page runs in a folder that looks like the top of a clone.
run_page() (
    cd "$(mktemp -d -p "$scratch")" || exit
    ln -s "$srcdir"/{docs,scheme-tests} .
    ln -s "$builddir" build
    timeout 300 bash "$srcdir/tests/release/run-examples.sh" "$1"
)

# try STATUS LINE ...: runs a page with one console block.
try() {
    printf '%s\n' '```text title=saved' 'one' 'two' '```' '```console' "${@:2}" '```' >page.md
    expect "$1" "commands, $1 wrong" run_page "$scratch/page.md"
}

try 0 '$ cat saved' 'one' '...' 't...' '...' '$ false' '$ echo $?' '1' '$ echo [a] |' '> cat' '[a]'
try 1 '$ cat saved' 'one'
try 1 '$ cat saved' '...' 'three'
try 1 '$ cat saved' 'o...'
try 1 '$ echo abc' 'a.c'
try 1 '$ echo unasked >&2'
try 1 '$ true' 'missing'

# A user's make is not a sub-make.
unset MAKEFLAGS MAKELEVEL MFLAGS
export LC_ALL=C.UTF-8
status=0
for page in ${PAGES:-$(cd "$srcdir" && echo README.md docs/*.md)}; do
    run_page "$srcdir/$page" || status=1
done
exit "$status"
