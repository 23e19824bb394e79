#!/usr/bin/env bash
# heap unreachable --memory, on a graph that does not fit: the answer, the limit and a full disk.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
[[ ${with_sqlite:?} == yes ]] || exit 77
mkdir tmp
export TMPDIR=$PWD/tmp

# One object refers to a fifth of the others, so even one line is large.
awk 'function random() { return seed = seed * 16807 % 2147483647 }
BEGIN {
    seed = 1; n = 200000
    printf "{\"roots\": [%d]}\n[%d, [0", n, n
    for (i = 5; i < n; i += 5) printf ", %d", i
    print "]]"
    for (i = 0; i < n; i++) printf "[%d, [%d]]\n", i * 7919 % n, random() % n
}' >graph

# Sanitizers need memory of their own.
within_8m() (
    [[ -n ${SANITIZED-} ]] || ulimit -d 8192
    uscheme-lab heap unreachable "$@"
)

uscheme-lab heap unreachable graph >wanted
(($(wc -c <wanted) > 100000)) || fail 'the graph has too little garbage'
within_8m --memory=8M graph >got
cmp got wanted
if [[ -z ${SANITIZED-} && $(uname) == Linux ]]; then
    expect 2 'out of memory' within_8m graph
fi

expect 2 'cannot write the temporary database.*TMPDIR' \
    bash -c 'ulimit -f 100; uscheme-lab heap unreachable --memory=8M graph'
same 'files left behind' "$(ls -A tmp)" ''

echo '{"roots": [], "heap": []}' >whole.json
expect 2 'line 1: expected JSON Lines' uscheme-lab heap unreachable --memory=8M whole.json
