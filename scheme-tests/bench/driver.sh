#!/usr/bin/env bash
# `make bench` runs with and without its peers, checks answers, and writes its tables in place.
# A copy of it works on a tiny suite; no time is judged.
# shellcheck source=../common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs python3 guile
python=$(python3 -c 'import sys; print(sys.executable)')

mkdir -p docs scheme-tests/bench/classic
ln -s "$srcdir/src" src
cp "$srcdir"/scheme-tests/bench/*.py scheme-tests/bench
cp "$srcdir/scheme-tests/bench/classic/fib.scm" scheme-tests/bench/classic
printf '%s\n' before '<!-- bench: classic -->' stale '<!-- end -->' \
    '<!-- bench: start-up -->' '<!-- end -->' \
    '<!-- bench: further -->' untouched '<!-- end -->' >docs/page.md

# bench ANSWER ARGUMENT ...
bench() (
    printf 'name\trepeats\tanswer\nfib\t50\t%s\n' "$1" >scheme-tests/bench/classic/suite.tsv
    cd "$builddir"
    "$python" -B "$scratch/scheme-tests/bench/bench.py" --runs=1 "${@:2}"
)
with_no_peers() {
    PATH=/nonexistent "$@"
}

expect 0 '^\| CPU seconds +\| +uscheme \|$' with_no_peers bench 75025 classic
grep -qx stale docs/page.md
expect 1 "printed '75025'" with_no_peers bench 75026 classic
expect 2 'the sections are: machine classic' bench 75025 unknown

expect 0 '^\| fib ' bench 75025 --write machine classic start-up
same 'the page' "$(grep -oE '^(before|stale|untouched|\| fib)' docs/page.md | paste -sd ,)" \
    'before,| fib,untouched'
grep -q 'guile-vm.*guile-jit' docs/page.md
! command -v chezscheme || grep -q chez docs/page.md
