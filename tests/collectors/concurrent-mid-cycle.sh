#!/usr/bin/env bash
# The end of the program, an error and Ctrl-C, each while a concurrent cycle is under way.
# shellcheck source=../../scheme-tests/heap/common.sh
source "${srcdir:?}/scheme-tests/heap/common.sh"
allow_sigint
options=(-qq --gc=concurrent --gamma=3 --stats=summary --gc-log=log)

# The pause before the log's closing record began a cycle.
ended_in_mid_cycle() {
    expect 0 '"kind":"step"' tail -n 2 log
    expect 0 '^{"collections":' tail -n 1 log
}

# Cycles begin at the same allocations in every run, so this program stops just inside one.
pairs 300000 0 | uscheme "${options[@]}" 2>/dev/null
begins=$(sed -n 's/.*"kind":"step".*"allocated":\([0-9]*\).*/\1/p' log | tail -n 1)
holds 'the last cycle is a long one' "$begins > 100000"
pairs $((begins + 1)) 0 >start.scm

expect 0 Total uscheme "${options[@]}" start.scm
ended_in_mid_cycle

expect 1 'Run-time error' uscheme "${options[@]}" start.scm - <<<'(car 1)'
ended_in_mid_cycle

echo 'After an error, the cycle goes on.'
expect 1 "^$((begins + 1))\$" uscheme "${options[@]}" < <(
    cat start.scm
    echo '(car 1) (val n 2000000) (while (> n 0) (set last (cons n n)) (set n (- n 1)))'
    echo '(println (length kept))'
)

echo 'Ctrl-C.'
: >errors
(ulimit -St 30 && exec uscheme "${options[@]}" start.scm - <<<'(error 1) (while #t 0)') 2>errors &
for _ in {1..2000}; do
    ! grep -q error errors || break
    sleep 0.01
done
kill -INT $!
status=0
wait $! 2>/dev/null || status=$?
same 'status after Ctrl-C' "$status" 130
expect 0 Total cat errors
ended_in_mid_cycle
