#!/usr/bin/env bash
# Quoted data dies with its function, and collections stay few among many globals. By counts.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# total KEY OPTION ... <PROGRAM: a figure from the log's closing record.
total() {
    uscheme -qq --gc-log=log "${@:2}" || fail "status $? with $*"
    tail -n 1 log | sed "s/.*\"$1\":\([0-9]*\).*/\1/"
}

upto="(define upto (n xs) (if (= n 0) xs (upto (- n 1) (cons n xs))))"
echo "(define table () '($(seq -s ' ' 100))) (record point [x y]) (length (reverse (table)))" >file.scm

# reloads N
reloads() {
    seq "$1" | sed 's/.*/(use file.scm)/'
}

echo 'Reloading fits in a fixed heap that has room for the old lists and the new.'
for collector in $(collectors); do
    reloads 100 | uscheme -qq --gc="$collector" --heap=1000 || fail "reloading on $collector"
done

echo 'Beside much live data, searches are rare, but dead lists stay a small share.'
peak=$(total peak_live --gamma=3 < <(echo "$upto (val kept (upto 30000 '()))" && reloads 2000))
((peak < 35000)) || fail "the live data reached $peak"

# redefinitions N FORM: of a list of 1000, beside 30000 live cells, with FORM after each.
redefinitions() {
    echo "$upto (val kept (upto 30000 '()))"
    seq "$1" | sed "s/.*/(define table () '($(seq -s ' ' 1000))) $2/"
}

echo 'When a list does not fit, there is a search at once, however many there have been.'
redefinitions 300 '' | uscheme -qq --gc=compact --heap=32800 || fail 'redefining in a full heap'

echo 'A running form has the room of a list that was replaced.'
redefinitions 20 "(car (upto 1400 '()))" | uscheme -qq --gc=compact --heap=33200 ||
    fail 'allocating after a redefinition'

echo 'A running form takes the room of a function that it drops, but not while that can still run.'
tables="$upto (define table () '($(seq -s ' ' 1000)))
    (define later (f n) (if (= n 0) (f)
        (begin (length (upto (if (> n 3) 0 1250) '())) (later f (- n 1)))))
    (define drop (n) (begin (set drop 0) (set table 0) (later (lambda () '(1 2 3)) n)))"
for collector in ms compact; do
    expect 0 '^\(1 2 3\)$' uscheme -q --gc=$collector --heap=1300 <<<"$tables (drop 5)"
    expect 1 'out of memory' uscheme -q --gc=$collector --heap=1300 <<<"$tables (later table 5)"
    expect 0 '^\(4 5\)$' uscheme -q --gc=$collector --heap=1300 <<<"$tables
        (val fs (list1 (lambda () '(4 5))))
        (define none () (set fs 0))
        (let ([f (car fs)]) (begin (none) (set table 0) (upto 1250 '()) (f)))"
done

echo 'Ten times the globals and ten times the allocation do not make more collections.'
collections() {
    total collections --gamma=3 < <(
        seq "$1" | sed 's/.*/(val g& 0)/' &&
            echo "(val i 0) (while (< i ${1}00) (cons i i) (set i (+ i 1)))"
    )
}
few=$(collections 4000)
many=$(collections 40000)
((many < 2 * few)) || fail "$few collections became $many"
