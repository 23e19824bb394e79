#!/usr/bin/env bash
# Messages as a student meets them. They do not depend on the collector.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
run-cases "$srcdir/tests/interpreter/messages.txt" -- uscheme

echo 'With NOERRORLOC, no message has a file or a line.'
printf '%s\n' '(define f (x) (+ 1 (cadr x))) (list1 (f 1))' '(if)' '(car [1))' '(if 1 “ 2 3)' \
    '(check-expect 1 2) (check-assert (f 1)) (lenght 1) (list1' '(car' >mistakes.scm
expect 1 'mistakes.scm, line 1' uscheme -qq mistakes.scm
expect 1 '^syntax error: too few components in \(if\)' env NOERRORLOC= uscheme -qq mistakes.scm
same 'places' "$(grep -cE 'mistakes|line' expect.out)" 0
same 'indented lines' "$(grep '^ ' expect.out | cut -c 1-30)" '  hint: this form holds a curl
  hint: did you mean length?'
