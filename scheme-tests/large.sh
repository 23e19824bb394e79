#!/usr/bin/env bash
# Large heaps on every collector: verified, in a tight heap that shrinks, and in the sorts.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

SHARE_OUT=1 run_cases --gc-verify
SHARE_OUT=1 run_cases --gamma=2.25 --shrink=2.5 --growth-unit=7

for collector in $(collectors); do
    sorts 'mergetest 200000' --gc="$collector"
done
sorts 'mergetest 1000000'

# The default stack holds millions of calls, and its end is an ordinary error.
expect 0 '^5000000$' uscheme -q <<<'(define f (n) (if (= n 0) 0 (+ 1 (f (- n 1))))) (f 5000000)'
expect 0 '^The only test passed' uscheme -q <<<'(define f () (+ 1 (f))) (check-error (f))'
