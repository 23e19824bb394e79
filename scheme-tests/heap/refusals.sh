#!/usr/bin/env bash
# A bad heap option is refused with its reason and status 2, before anything runs.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/heap/common.sh"

# refuses PATTERN OPTION ...
refuses() {
    expect 2 "$1" uscheme "${@:2}" <<<"(println 'ran)"
    ! grep -E '^ran$|^\[' expect.out || fail "${*:2} ran the program"
}

accepts() {
    expect 0 '^ran$' uscheme -qq "$@" <<<"(println 'ran)"
}

same '--gc=list' "$(uscheme --gc=list | awk 'NF > 2 && NR <= 8 { print $1 }' | paste -sd ' ')" \
    'copy ms compact generational incremental conservative refcount concurrent'
refuses 'mark.*copy, ms, compact' --gc=mark
refuses 'copy, ms, compact' --gc=
refuses 'none/mine.so' --gc=none/mine.so
refuses 'requires an argument' --gc
refuses "unrecognized option.*collector" --collector=ms
refuses "stats takes all, summary or none, not 'some'" --stats=some
refuses '(allow|take) an argument' --gc-verify=yes

for option in gamma shrink; do
    for bad in '' 0 -3 two 2,5 2.5x 2.505 1e3 nan inf 99999999999999999999; do
        refuses "$option takes .*, not '$bad'" "--$option=$bad"
    done
    refuses "$option must be above 2.00 for the copy collector: .*semispaces" "--$option=2"
    accepts "--$option=2.01"
done
for collector in $(collectors | grep -v copy); do
    refuses "gamma must be above 1.00 for the $collector collector" --gamma=1 --gc="$collector"
    accepts --gamma=1.01 --gc="$collector"
done
refuses 'shrink must be above --gamma' --gamma=3 --shrink=3
accepts --gamma=3 --shrink=3.01

for option in heap max-heap growth-unit gc-stress; do
    for bad in '' 0 -1 many 1.5 1T 1KK 0x10 ' 1' 99999999999999999999 17179869184G; do
        refuses "$option takes .*, not '$bad'" "--$option=$bad"
    done
done
refuses 'growth-unit .* is above --max-heap' --growth-unit=1001 --max-heap=1000
refuses 'growth-unit .* is above --max-heap' --growth-unit=134217729
accepts --growth-unit=1000 --max-heap=1000
accepts --growth-unit=134217728

for rival in --gamma=3 --shrink=4 --max-heap=1M; do
    refuses "heap fixes .* ${rival%=*}\$" --heap=1000 "$rival"
    refuses "heap fixes .* ${rival%=*}\$" "$rival" --heap=1000
done
