#!/usr/bin/env bash
# Makes pages, for pages.mjs to use in Chromium, or in $BROWSER_UNDER_TEST.
# shellcheck source=../compare/measuring.sh
source "${srcdir:?}/tests/lab/compare/measuring.sh"
# shellcheck source=../../web/browser.sh
source "$srcdir/tests/web/browser.sh"
needs_browser "${CC%% *}"
programs=$srcdir/tests/lab/view/programs

# break_copy NAME EDIT: builds NAME.so from copy.c, as the sed command changes it.
break_copy() {
    edited "$srcdir/tests/frozen/copy.c" "$2" >"$1.c"
    # shellcheck disable=SC2086 # each holds several words
    ${CC:?} ${COLLECTOR_LDFLAGS:?} -fPIC -I"$srcdir/gc" -o "$1.so" "$1.c"
}

break_copy no-car '/forward_slot(&scan->word\[0\]/d'
break_copy no-cdr '/forward_slot(&scan->word\[1\]/d'
break_copy no-top 's/copier->top = used.end;//'
break_copy hangs 's/forward_slot(&scan->word\[1\].*/for (;;) {}/'
break_copy asserts 's/forward_slot(&scan->word\[1\].*/puts("scanning"); assert(scan == NULL);/'
expect 1 'scan == ' uscheme-lab view --gc=./asserts.so --output=asserts.html
expect 1 lost uscheme-lab view --gc=ms,./no-car.so --heap=96 -o no-car.html \
    "$programs/late-failure.scm"
expect 1 lost uscheme-lab view --gc=./no-cdr.so,./no-top.so,./hangs.so --timeout=1 -o early.html \
    mergetest:20

uscheme-lab view --heap=96 -o lecture.html - <"$programs/lecture.scm"
uscheme-lab view --heap=96 --gc=copy -o sharing.html "$programs/sharing.scm"
uscheme-lab view --heap=96 --gc=ms -o roots.html "$programs/many-roots.scm"
uscheme-lab view --heap=128 --gc=generational,refcount -o changing.html "$programs/changing.scm"
uscheme-lab view --heap=5000 --gc=ms -o large.html "$programs/large.scm"
uscheme-lab view --gc=ms -o hostile.html "$hostile"
uscheme-lab view --gc=ms -o idle.html - <<<'(+ 1 2)'
uscheme-lab view --output=lesson.html
uscheme-lab view --gamma=3 --output=sort.html mergetest:20
uscheme-lab view --snapshots="$srcdir/tests/release/1.0/snapshots.jsonl" --output=stored.html
expect 1 lost uscheme-lab view no-car.c --output=script.html \
    --replay='xs = pair 1 nil; ys = pair xs nil; xs = nil; collect'
use_browser "$srcdir/tests/lab/view/pages.mjs"
