#!/usr/bin/env bash
# check passes the built-in collectors, and correct ones of other designs.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

for collector in $(collectors); do
    expect 0 'passed every stage' uscheme-lab check "$collector" --seed=2
done

uscheme-lab new free-list >/dev/null
cp "$srcdir/tests/lab/check/free-list.c" free-list/
expect 0 'passed every stage' make -C free-list check

plant harmless.txt
