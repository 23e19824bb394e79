#!/usr/bin/env bash
# Big inputs run, and endless ones get a short refusal, in bounded time and memory.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# ASan needs all the address space there is.
limited() (
    ulimit -t 60 -s 8192
    [[ -n ${SANITIZED:-} ]] || ulimit -v 1500000
    uscheme -q "$@"
)

# repeat N TEXT: in the text, # is the count from 1, and @ is one less.
repeat() {
    awk -v n="$1" -v text="$2" 'BEGIN {
        parts = split(text, part, /[#@]/)
        for (i = 1; i <= n; i++) {
            for (j = at = 1; j < parts; j++) {
                at += length(part[j]) + 1
                printf "%s%d", part[j], i - (substr(text, at - 1, 1) == "@")
            }
            printf "%s", part[parts]
        }
    }'
}

# gives WHAT LAST_LINE <PROGRAM
gives() {
    echo "$1"
    limited - >output || fail "$1: status $?"
    same "$1" "$(tail -n 1 output)" "$2"
}

# nests BEFORE MIDDLE AFTER RESULT
nests() {
    gives "$1 10,000 deep" "$4" < <(
        echo '(define f (x)' && repeat 10000 "$1" && echo "$2" && repeat 10000 "$3" && echo ') (f 0)'
    )
}

# refuses WHAT PATTERN OPTION ... <PROGRAM
refuses() {
    echo "$1"
    expect 1 "$2" limited "${@:3}"
    (($(wc -c <expect.out) < 2000)) || fail "$1: the message is long"
}

gives 'a long quoted list' 2000000 < <(echo "(length '(" && seq 2000000 && echo '))')
nests '(+ 1 ' x ')' 10000
nests '(cadr (list2 x ' 7 '))' 7
nests '(if (= x #) 0 ' 7 ')' 7
nests '(let ([x (+ x 1)]) ' x ')' 10000
nests '(let ([y ' x ']) (+ y 1))' 10000
nests '((lambda (y) ' '(+ x y)' ') #)' 1
nests '(letrec ([g (lambda () ' x ')]) (g))' 0
nests '(while (= x 0) ' '(return 7)' ' (break))' 7
nests '(try-catch ' '(throw L 7)' ' L negated)' -7
gives 'nesting up to the limit' 49999 < <(repeat 49999 '(+ 1 ' && echo '(+ 0 0)' && repeat 49999 ')')
gives 'definitions' 50000 < <(
    echo '(define f0 () 0)' && repeat 50000 '(define f# () (+ 1 (f@)))' && echo '(f50000)'
)
gives 'redefinitions' 50000 < <(repeat 50000 "(define f () (car '(#))) (f)")
gives 'locals' 4501500 < <(
    echo '(define f (sum) (let (' && repeat 3000 '[x# (list1 #)]' && echo ')' &&
        repeat 3000 '(set sum (+ sum (car x#)))' && echo ')) (f 0)'
)
gives 'more variables than there is room to optimise' '#f' < <(
    echo '(define f (x) (let (' && repeat 70000 '[x# (= (car x) (cdr x))]' && echo ") x1)) (f '(1))"
)
gives 'returns from deep inside catches' 7 < <(
    echo '(define f (x)' && repeat 10000 '(long-label a ' && echo '(begin' &&
        repeat 10000 '(if (< x 7) (set x (+ x 1)) (return x))' && repeat 10002 ')' && echo '(f 0)'
)
gives 'a wide call' '(5000)' < <(
    echo '(define f (' && repeat 5000 'x# ' && echo ') x5000) (f' && repeat 5000 '(list1 #)' && echo ')'
)
gives 'a long cond' 20000 < <(
    echo '(define f (x) (cond' && repeat 20000 '[(= x #) #]' && echo ')) (f 20000)'
)
gives 'tests' 'All 20000 tests passed.' < <(repeat 20000 '(check-expect (+ @ 1) #)')

onion='(define onion (n x) (if (= n 0) x (onion (- n 1) (list1 x))))'
gives 'comparing deep data' 'Both tests passed.' <<<"$onion
    (check-expect (onion 300000 1) (onion 300000 1))
    (check-assert (equal? (onion 300000 1) (onion 300000 1)))"
gives 'printing deep data' "$(repeat 300000 '(')1$(repeat 300000 ')')" <<<"$onion (onion 300000 1)"

echo 'lets whose values, if each moved to its use, would nest half a million deep'
expect 1 'car applied to non-pair 7' uscheme -q < <(
    repeat 12000 '(let ([y ' && echo '(+ 3 4)' &&
        repeat 12000 "]) $(repeat 44 '(car ') y $(repeat 45 ')')"
)

echo 'many calls of a function that is too large'
expect 1 'function too large' limited < <(
    echo '(define f () (let (' && repeat 132000 '[x# (cons 1 1)]' && echo ') x1))' && repeat 1000 '(f)'
)
same 'each is refused' "$(grep -c 'function too large' expect.out)" 1000

echo 'many errors'
expect 1 'name lenght20000 not found' limited < <(repeat 20000 '(val name#x 1) (lenght# 1)')

many() {
    head -c 5000000 /dev/zero | tr '\0' "$1"
}
refuses 'open brackets' 'nested too deeply; the limit is 50000' < <(many '(')
refuses 'quote marks' 'nested too deeply' < <(many "'")
refuses 'closing brackets' 'unexpected right bracket' < <(many ')')
refuses 'a long name' '^Run-time error: name x*\.\.\. not found' < <(many x)
refuses 'a long number' 'overflow in integer literal 1*\.\.\.' < <(many 1)
refuses 'a big value' '^Check-expect failed.*\(\.\.\.' <<<"$onion (check-expect (onion 300000 1) 1)"
refuses 'a big expression' '\.\.\., expected 1 argument' < <(echo '(car' && seq 10000 && echo ')')
refuses 'runaway recursion' 'recursion too deep' <<<'(define f (n) (+ 1 (f n))) (f 0)'
refuses 'a runaway heap' 'out of memory' ${SANITIZED:+--max-heap=64M} \
    <<<"(define f (xs) (f (cons xs xs))) (f '())"
refuses 'a runaway loop' 'CPU time exhausted' --time-limit=0.1 <<<'(while #t 0)'

if [[ -z ${SANITIZED:-} ]]; then
    echo 'little address space'
    cramped() (
        ulimit -v 100000 && uscheme -q < <(repeat "$1" '(+ 1 ' && echo 0 && repeat "$1" ')')
    )
    expect 0 '^6250$' cramped 6250
    expect 1 'the limit is 6250' cramped 40000

    echo 'a large function, in which each call could go in line a hundred times over'
    (ulimit -v 150000 && expect 0 '^128$' uscheme -q --max-heap=8M --max-stack=1M < <(
        echo '(define f0 (x) (+ x 1))' && repeat 7 '(val f# (o f@ f@))' &&
            echo '(define g (x) (begin' && repeat 50000 '(f7 x)' && echo ')) (g 0)'
    ))

    echo 'a stack limit that is low, and little room for data'
    deep=$(repeat 45000 '(+ 1 ' && echo 0 && repeat 45000 ')')
    (ulimit -S -s 512 && expect 0 '^45000$' uscheme -q <<<"$deep")
    (ulimit -d 100000 && expect 1 'the limit is 6250' uscheme -q <<<"$deep")
fi
