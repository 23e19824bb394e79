#!/usr/bin/env bash
# The viewer's sentences and scenes, against the GC log and the raw snapshots. It needs no browser.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
# shellcheck source=../../web/browser.sh
source "$srcdir/tests/web/browser.sh"
needs_node
needs "${CC%% *}"

# record COLLECTOR PROGRAM HEAP
record() {
    uscheme -qq --gc="$1" --heap="$3" --gc-log="$1-$2.log" --gc-snapshots="$1-$2.jsonl" \
        "$srcdir/tests/lab/view/programs/$2.scm" >/dev/null
}

for gc in $(collectors); do
    record "$gc" changing 128
    record "$gc" lecture 96
    record "$gc" large 5000
done
record copy sharing 96
record compact sliding 96
record ms locals 96
record conservative locals 96
record ms holes 128

# A correct collector whose regions do not show which cells are free.
edited "$srcdir/tests/frozen/incremental.c" \
    's/gc_visit_swept_regions.*/visitor(visit, (struct gc_run){inc->space.start, inc->space.end}, 0, "heap");/' \
    >coarse.c
# shellcheck disable=SC2086 # each holds several words
$CC ${COLLECTOR_LDFLAGS:?} -fPIC -I"$srcdir/gc" -o coarse.so coarse.c
mkdir coarse
uscheme -qq --gc=./coarse.so --heap=128 --gc-log=coarse/run.log --gc-snapshots=coarse/run.jsonl \
    "$srcdir/tests/lab/view/programs/changing.scm" >/dev/null

node "$srcdir/tests/lab/view/scenes.mjs"
