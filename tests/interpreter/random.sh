#!/usr/bin/env bash
# The interpreter prints what the reference evaluator does, on random programs, with and
# without --debug.
# SEEDS='FIRST LAST' chooses them. The seed also chooses the collector and its options.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
read -r first last <<<"${SEEDS:-1 100}"
mapfile -t names < <(collectors)

# agrees SEED PREDEFINED
agrees() {
    options=(-q --stats=none --time-limit=10 "--gc=${names[$1 % ${#names[@]}]}")
    (($1 % 5 != 0)) || options+=(--gc-stress --gc-verify)
    (($1 % 5 != 1)) || options+=(--gc-stress=7)
    "$builddir/tests/interpreter/random-program" "$2" "$1" program.scm expected ||
        fail "no program for seed $1"
    prints_expected && options+=(--debug) && prints_expected
}

prints_expected() {
    uscheme "${options[@]}" program.scm 2>&1 |
        awk -f "$srcdir/tests/interpreter/random/calls.awk" >actual || (($? == 1)) || return
    cmp -s expected actual
}

predefined=$srcdir/src/toplevel/predefined.scm
for ((seed = first; seed <= ${last:-$first}; seed++)); do
    if ! agrees "$seed" "$predefined"; then
        cp program.scm "$builddir/random-failure.scm"
        diff -U2 expected actual | head -n 12 || true
        fail "seed $seed: uscheme ${options[*]} random-failure.scm"
    fi
done

# The comparison notices a reference whose <= is wrong only for equal numbers.
edited "$predefined" 's/^(define <= .*/(define <= (m n) (< m n))/' >wrong.scm
for seed in {1..40}; do
    agrees "$seed" wrong.scm || exit 0
done
fail 'a wrong reference went unnoticed'
