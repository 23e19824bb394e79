#!/usr/bin/env bash
# However the two threads take turns, nothing is lost and every statistic is the same.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
shuffle=${builddir:?}/tests/collectors/shuffle

# repeats WHAT COMMAND ...
repeats() {
    "${@:2}" >again || fail "$collector lost an object $1"
    cmp first again || fail "the statistics of $collector differ $1"
}

for collector in refcount concurrent; do
    "$shuffle" $collector 200000 >first
    expect 0 '^\[Total GC work: [1-9][0-9]+ collections' cat first
    repeats 'in a second run' "$shuffle" $collector 200000
    repeats 'under the verifier' "$shuffle" $collector 200000 verify
done
repeats 'when the program is slow' env NAPS=1 "$shuffle" concurrent 200000

needs taskset
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
repeats 'on one core' taskset -c "$core" "$shuffle" concurrent 200000
