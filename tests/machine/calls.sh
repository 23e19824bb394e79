#!/usr/bin/env bash
# Whether a call is put in line makes no difference to its space, its errors or their backtraces.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

for padding in 0 "$(seq 500 | paste -sd ' ' -)"; do
    edited "$srcdir/tests/machine/calls.txt" "s/PAD/$padding/" >calls.txt
    run-cases calls.txt -- uscheme --stats=none
done

echo 'NOERRORLOC leaves the list out'
program='(define f (x) (car x)) (f 1)'
expect 1 '^  in f, at' uscheme -qq <<<"$program"
NOERRORLOC=1 expect 1 'non-pair' uscheme -qq <<<"$program"
same 'lines of the message' "$(grep -c '' expect.out)" 1
