#!/usr/bin/env bash
# With no --time-limit, a check-error that loops for ever is stopped. It takes five seconds.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
ulimit -St 20
expect 0 '^Both tests passed' uscheme -qq \
    <<<'(define spin (x) (spin x)) (check-error (spin 1)) (check-expect (length (list1 1)) 1)'
