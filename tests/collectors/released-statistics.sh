#!/usr/bin/env bash
# The sorts give the statistics that release 1.0 printed, in heaps that size themselves. The depth of
# the stack feeds the default size and the pace of refcount, so this pins the sorts' frames too.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

released=$srcdir/tests/collectors/released-statistics.txt
grep -v '^\[' "$released" | while read -r command; do
    echo "$command"
    bash -c "$command -qq --stats=summary 2>&1"
done >today.txt
diff "$released" today.txt
