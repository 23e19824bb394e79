#!/usr/bin/env bash
# check passes the built-in collectors, and correct ones of other designs, with no warning. Each runs
# the stages that its design might trip. The tutorial and tests/lab/new/steps.sh take a copier, a
# sweeper and a compactor through all of them.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

# passes 'STAGE ...' COLLECTOR [OPTION ...]
passes() {
    local stage
    for stage in $1; do
        expect 0 '^ok' uscheme-lab check --seed=2 --stage="$stage" "${@:2}"
    done
}

for collector in $(collectors); do
    if [[ $collector =~ ^(copy|ms|compact)$ ]]; then
        passes 'heaps growth statistics sizing cost design' "$collector" --homework="$collector"
    else
        passes 'heaps random exhaustion sizing cost' "$collector"
        passes large "$collector" --trial=3
    fi
done

build "$here/designs/free-list.c" free-list.so
passes 'heaps growth exhaustion sizing' free-list.so
# It takes the first hole that fits, which may be slow, but which no homework forbids.
expect 0 'warning: allocation slows down among short holes' uscheme-lab check free-list.so --stage=cost --homework=ms

for answer in copy/copier copy/malloc-copier ms/sweeper ms/pages compact/lisp2; do
    build "$here/designs/${answer#*/}.c" answer.so
    passes 'statistics sizing cost design' answer.so --homework="${answer%/*}"
done

plant harmless.txt
