#!/usr/bin/env bash
# check passes the built-in collectors, and correct ones of other designs, with no warning.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

for collector in $(collectors); do
    homework=()
    [[ ! $collector =~ ^(copy|ms|compact)$ ]] || homework=(--homework="$collector")
    expect 0 'passed every stage\.$' uscheme-lab check "$collector" --seed=2 "${homework[@]}"
done

expect 0 'passed every stage\.$' uscheme-lab check "$here/designs/free-list.c"

# The stages that measure are the ones that an unusual design might trip.
for answer in copy/copier copy/malloc-copier ms/sweeper ms/pages compact/lisp2; do
    build "$here/designs/${answer#*/}.c" answer.so
    for stage in statistics sizing cost design; do
        expect 0 '^ok' uscheme-lab check answer.so --homework="${answer%/*}" --stage=$stage
    done
done

plant harmless.txt
