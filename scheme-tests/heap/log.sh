#!/usr/bin/env bash
# The log has the documented records, and agrees with the statistics lines.
# shellcheck disable=SC2016 source=common.sh # the variables in single quotes are jq's
source "${srcdir:?}/scheme-tests/heap/common.sh"

needs jq

# log_has FILTER: true of the list of records. Each line is parsed alone, as JSON Lines are.
log_has() {
    jq -Rne "[inputs | fromjson] | .[0] as \$first | .[1:-1] as \$pauses | last as \$totals |
        (\$pauses | map(select(.kind != \"step\"))) as \$collections | $1" log >/dev/null ||
        fail "the log of $collector lacks: $1"
}

mergetest 2000 4 >merge.scm
for collector in $(collectors); do
    stats --gc="$collector" --gamma=2.5 --growth-unit=10 --gc-log=log merge.scm >lines
    log_has "\$first | .format == 1 and .collector == \"$collector\" and .gamma == 2.5 and
        .growth_unit == 10 and .max_heap == 134217728 and .verify == false"
    log_has '$pauses | length > 10 and all(
        (.kind | IN("major", "minor", "step")) and
        ([.heap, .live, .allocated, .work, .swept, .roots, .start_ns, .pause_ns] |
            all(type == "number" and . >= 0)))'
    log_has '[$pauses[:-1], $pauses[1:]] | transpose |
        all(.[0].start_ns + .[0].pause_ns <= .[1].start_ns and .[0].allocated <= .[1].allocated)'
    log_has '$totals | .collections == ($collections | length) and
        .work == ($pauses | map(.work) | add) and .pause_ns == ($pauses | map(.pause_ns) | add) and
        .max_pause_ns == ($pauses | map(.pause_ns) | max) and
        .peak_live == ($collections | map(.live) | max) and .peak_heap == .heap'

    log_has "\$collections | map([.heap, .live]) ==
        [$(awk '/^\[GC/ { print "[" $5 "," $8 "]" }' lines | paste -sd ,)]"
    log_has "\$totals | [.allocated, .heap, .collections, .work] ==
        [$(tail -n 2 lines | awk '{ print $4 "," $7 }' | paste -sd ,)]"

    case $collector in
    generational | refcount) kinds='"major", "minor"' ;;
    incremental | concurrent) kinds='"major", "step"' ;;
    copy | ms | compact | conservative) kinds='"major"' ;;
    *) continue ;;
    esac
    log_has "\$pauses | map(.kind) | unique == [$kinds]"
    case $collector in
    ms | incremental | conservative | refcount | concurrent) log_has '$totals.swept > $totals.allocated' ;;
    *) log_has '$totals.swept == 0' ;;
    esac
done

collector=copy
expect 1 'Run-time error' uscheme -qq --heap=1K --gc-stress=2 --gc-verify --gc-log=log \
    <<<"(car (cdr (list1 1)))"
log_has '$first | .fixed_heap == 64 and .stress == 2 and .verify and .gamma == null'
log_has '$totals.allocated == 1'

expect 1 'cannot write /dev/full: No space' uscheme -qq --gc-log=/dev/full merge.scm
expect 2 'gc-log cannot write none/log: No such file' uscheme --gc-log=none/log merge.scm
expect 2 'would overwrite the program merge.scm' uscheme --gc-log=merge.scm merge.scm
expect 2 'which another option already writes' uscheme --stats-file=both --gc-log=./both merge.scm
