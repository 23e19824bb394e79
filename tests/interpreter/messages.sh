#!/usr/bin/env bash
# Messages as a student meets them. They do not depend on the collector.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
run-cases "$srcdir/tests/interpreter/messages.txt" -- uscheme

echo 'With NOERRORLOC, no message has a file or a line.'
printf '%s\n' '(define f (x) (+ 1 (cadr x))) (list1 (f 1))' '(if)' '(car [1))' '(if 1 “ 2 3)' \
    '(check-expect 1 2) (check-assert (f 1)) (lenght 1) (list1' '(car' >mistakes.scm
expect 1 'mistakes.scm line 1' uscheme -qq mistakes.scm
expect 1 '^syntax error: too few components in \(if\)' env NOERRORLOC= uscheme -qq mistakes.scm
same 'places' "$(grep -cE 'mistakes|line' expect.out)" 0
same 'indented lines' "$(grep '^ ' expect.out | cut -c 1-30)" '  hint: this form holds a curl
  hint: did you mean length?'

echo 'An editor can follow each place, that of a syntax error too.'
printf '%s\n' '(define down (n)' '  (if (= n 0) (cadr n)' '    (+ 1 (down (- n 1)))))' '(down 9)' \
    '(if)' '(check-assert #f)' >f.scm
expect 1 '^syntax error in f.scm, line 5: ' uscheme -qq f.scm
same places "$(grep '^  ' expect.out)" '  at f.scm line 2, in (cadr n)
  in down (9 times), at f.scm line 3
  in the top-level form, at f.scm line 4
  at f.scm line 5
  test at f.scm line 6'
