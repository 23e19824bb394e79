#!/usr/bin/env bash
# The stack counts against a limit on data only as far as calls have filled it.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
[[ -z ${SANITIZED:-} && $(uname) == Linux ]] || exit 77 # elsewhere the limit does not cover mmap

limited() (
    ulimit -d 100000
    uscheme -qq --gc=compact
)

build="(define build (n xs) (if (= n 0) (car xs) (build (- n 1) (cons n xs))))"
expect 0 '^1$' limited <<<"$build (println (build 1000000 0))"

echo 'a recursion that the system stops is an error, and its stack is given back'
expect 1 'hint: calls filled .*; the system refused' limited <<<"$build
    (define down (n) (+ 1 (down n)))
    (down 0)
    (println (build 1000000 0))"
same 'the form after it' "$(tail -n 1 expect.out)" 1
