#!/usr/bin/env bash
# mergetest and inserttest sort as sort(1) does, and explain a bad command line.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

allocated() {
    "$@" | uscheme -qq --stats=summary 2>&1 | sed -n 's/.*Mem stats: allocated \([0-9]*\).*/\1/p'
}

for program in mergetest inserttest; do
    for size in 0 1 2 3 13 '13 3'; do
        sorts "$program $size"
    done
    for collector in $(collectors); do
        sorts "$program 1234" --gc="$collector"
        sorts "$program 40 2" --gc="$collector" --gc-stress --gc-verify
    done

    # Each further repeat allocates the same again.
    two=$(allocated "$program" 100 2)
    three=$(allocated "$program" 100 3)
    five=$(allocated "$program" 100 5)
    ((three > two + 1000 && five - three == 2 * (three - two))) || fail "$program repeats"

    expect 0 "^  '\(834774 944153 341196\)\)$" "$program" 3
    expect 0 "^usage: $program N" "$program" --help
    expect 0 "^$program [0-9]" "$program" --version
    expect 2 "^usage: $program N" "$program"
    expect 2 "^usage: $program N" "$program" 1 2 3
    expect 2 'size' "$program" --size
    expect 2 'cannot be negative' "$program" -5
    for bad in '' ten 1e3 1,000 2147483648 99999999999999999999; do
        expect 2 "N must be a whole number from 0 to 2147483647, not '$bad'" "$program" "$bad"
    done
    expect 2 "REPEATS must be a whole number from 1 " "$program" 5 0
    for size in 1 2147483647; do
        expect 1 'cannot write standard output: No space' sh -c "$program $size >/dev/full"
    done
done
