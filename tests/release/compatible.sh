#!/usr/bin/env bash
# What release 1.0 printed and offered still holds. Each file in 1.0/ is as that release wrote it,
# and is never made again.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
old=$srcdir/tests/release/1.0
read -ra cc <<<"$CC"
read -ra link_flags <<<"$COLLECTOR_LDFLAGS"

# Runs each command of the form "SORT N | uscheme OPTION ..." again.
statistics() {
    local sort options
    grep '|' "$old/statistics.txt" | while IFS='|' read -r sort options; do
        echo "$sort|$options"
        # shellcheck disable=SC2086 # lists of words
        $sort | $options -qq --stats=all 2>&1 || return
    done
}

echo 'The sorts print the same statistics in a fixed heap.'
statistics >today
diff "$old/statistics.txt" today

echo 'A collector from that release builds, and collects as ms does.'
"${cc[@]}" -std=c11 -Wall -Wextra -Werror -fPIC "${link_flags[@]}" -I"$srcdir/gc" "$old/old.c" -o old.so
mergetest 1234 >merge.scm
uscheme --gc=./old.so --gc-verify merge.scm >loaded 2>&1
uscheme --gc=ms merge.scm >built-in 2>&1
cmp loaded built-in

echo 'Built code finds the layouts and constants that it was compiled with.'
has_layouts() {
    sed '1i\
#include "collector.h"
s/.*/_Static_assert(&, "&");/' "$1" >layouts.c
    "${cc[@]}" -c -I"$srcdir/gc" layouts.c
}
has_layouts "$old/layouts.txt"
echo 'sizeof(struct gc_report) == 32' >wrong.txt
expect 1 'gc_report' has_layouts wrong.txt

echo 'Built code finds every function, in the library and in each program that loads collectors.'
if [[ $(uname) == Linux ]]; then
    for binary in .libs/libuscheme-gc.so.1 uscheme uscheme-lab; do
        nm -D --defined-only "$builddir/$binary" | awk '{ print $3 }' | sort >symbols
        same "what $binary lacks" "$(sort "$old/symbols.txt" | comm -23 - symbols)" ''
    done
fi
