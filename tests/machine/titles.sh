#!/usr/bin/env bash
# A root in a frame is named for its variable and function, whatever was put in line.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# keeps TITLE PROGRAM: the program's big list has that title when (fill) runs out of memory.
keeps() {
    for padding in 0 "$(seq 500 | paste -sd ' ' -)"; do
        expect 1 "kept alive by: $1 \\(" uscheme -qq --gc=ms --heap=100 <<EOF
(define count (n) (if (= n 0) '() (cons n (count (- n 1)))))
(define fill () (count 1000))
${2//PAD/$padding}
EOF
    done
}

keeps 'keep in inner' '
    (define inner () (let ([keep (count 80)]) (begin PAD (fill) (car keep))))
    (define outer () (+ 1 (inner)))
    (outer)'
keeps 'once in inner' '
    (define inner () (begin PAD (let ([once (count 80)]) (cons once (fill)))))
    (inner)'
keeps 'theirs in inner' '
    (define inner (theirs) (begin PAD (fill) (car theirs)))
    (define outer (mine) (+ (car mine) (inner mine)))
    (outer (count 80))'
keeps 'mine in outer' '
    (define inner (theirs) (begin PAD (car theirs) (fill)))
    (define outer (mine) (cons (inner mine) (cdr mine)))
    (outer (count 80))'
keeps 'mine in outer' '
    (define later (theirs) (begin PAD (cdr theirs)))
    (define outer (mine) (begin (fill) (later mine)))
    (outer (count 80))'
keeps '\(temporary\) in outer' '
    (define later (theirs other) (begin PAD (cons theirs theirs)))
    (define outer () (later (count 80) (fill)))
    (outer)'
keeps '\(temporary\) in again' '
    (define again (first second) (begin PAD (again (count 80) (fill))))
    (again 0 0)'
keeps 'xs in a lambda in each' '
    (define each (ns) (app (lambda (n) (let ([xs (count n)]) PAD (fill) (car xs))) ns))
    (each (list1 80))'
keeps '\(closure\) in a lambda in make' '
    (define make (secret) (lambda () (begin (fill) (return secret))))
    ((make (count 80)))'
keeps 'xs in the top-level form' '(let ([xs (count 80)]) (begin (fill) (car xs)))'

echo 'naming the roots changes no count'
mergetest 100 >sort.scm
uscheme --heap=600 sort.scm >plain 2>&1
uscheme --heap=600 --gc-snapshots=snapshots sort.scm >named 2>&1
cmp plain named
expect 0 '"merged in merge"' cat snapshots
