#!/usr/bin/env bash
# Specialisations keep the meaning, and their code stays linear in the source.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

run-cases "$srcdir/tests/machine/specialise.txt" -- uscheme --stats=none --gc=ms

# instructions GENERATOR N: how many are compiled in all while the generator's program runs.
instructions() {
    "$1" "$2" >program.scm
    uscheme -qq --disassemble program.scm >listing
    grep -c '^ ' listing
}

records_defined_again() {
    seq -f '(record r%g [x y])' "$1"
    echo "(define big (a) (if (null? a) 0 (begin $(seq -f '(r%g-x a)' "$1"))))"
    seq -f "(record r%g [x y]) (big '())" "$1"
}

# Each level passes on two new closures, so the last could have 2^N specialisations.
closures_that_branch() {
    echo '(define f0 (k) (return (k 0)))'
    for ((i = 1; i <= $1; i++)); do
        echo "(define f$i (k) (begin (f$((i - 1)) (o k negated)) (return (f$((i - 1)) (o negated k)))))"
    done
    echo "(f$1 negated)"
}

# at_most GENERATOR N MOST
at_most() {
    local count
    count=$(instructions "$1" "$2")
    echo "$1: $count instructions"
    ((count <= $3)) || fail "$1 $2 compiles $count instructions"
}

at_most closures_that_branch 18 50000
at_most records_defined_again 1000 600000 # compiling big each time would make over a million

echo 'The terms are shown only on request.'
expect 0 '^  \(print 1\)$' uscheme -qq --disassemble=terms <<<'(print 1)'
same 'lines of terms' "$(uscheme -qq --disassemble <<<'(+ 1 2)' 2>&1 | grep -c '^  (' || true)" 0
expect 2 'takes no value but terms' uscheme --disassemble=trees </dev/null
