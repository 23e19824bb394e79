#!/usr/bin/env bash
# The viewer's sentences and scenes, against the GC log and the raw snapshots. It needs no browser.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs node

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
node "$srcdir/tests/lab/view/sentences.mjs"
node "$srcdir/tests/lab/view/scenes.mjs"
