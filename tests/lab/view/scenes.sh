#!/usr/bin/env bash
# The viewer's sentences and scenes, against the GC log and the raw snapshots. It needs no browser.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
# shellcheck source=../../web/browser.sh
source "$srcdir/tests/web/browser.sh"
needs_node
needs "${CC%% *}"

cp "$srcdir"/tests/lab/view/programs/*.scm "$srcdir/src/lab/view/lesson.scm" .
mergetest 20 >sort.scm

# record COLLECTOR PROGRAM OPTION
record() {
    uscheme -qq --gc="$1" "$3" --gc-log="$1-$2.log" --gc-snapshots="$1-$2.jsonl" "$2.scm" >/dev/null
}

for gc in $(collectors); do
    record "$gc" changing --heap=128
    record "$gc" lecture --heap=96
    record "$gc" dead-box --heap=64
    record "$gc" large --heap=5000
    record "$gc" sort --gamma=3
done
for gc in copy ms compact refcount; do
    record $gc lesson --heap=36
done
record copy sharing --heap=96
record compact sliding --heap=96
record ms locals --heap=96
record conservative locals --heap=96
record generational queue --heap=24
record ms holes --heap=128

# A correct collector whose regions do not show which cells are free.
edited "$srcdir/tests/frozen/incremental.c" \
    's/gc_visit_swept_regions.*/visitor(visit, (struct gc_run){inc->space.start, inc->space.end}, 0, "heap");/' \
    >coarse.c
# shellcheck disable=SC2086 # each holds several words
$CC ${COLLECTOR_LDFLAGS:?} -fPIC -I"$srcdir/gc" -o coarse.so coarse.c
mkdir coarse
uscheme -qq --gc=./coarse.so --heap=128 --gc-log=coarse/run.log --gc-snapshots=coarse/run.jsonl \
    changing.scm >/dev/null

node "$srcdir/tests/lab/view/scenes.mjs"
