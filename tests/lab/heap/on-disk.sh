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

# Long lists are stored in pieces of 100. Objects 95 to 205 have that many references, each to an
# object of its own, and the even ones are roots. So are the first 150 of the objects from 1000 up.
awk 'BEGIN {
    printf "{\"roots\": [0"
    for (i = 1000; i < 1150; i++) printf ", %d", i
    for (i = 96; i <= 205; i += 2) printf ", %d", i
    print "]}\n[0, [1]]\n[1, []]"
    for (n = 95; n <= 205; n++) {
        printf "[%d, [%d", n, n * 1000
        for (i = 1; i < n; i++) printf ", %d", n * 1000 + i
        print "]]"
        for (i = 0; i <= n; i++) printf "[%d, []]\n", n * 1000 + i
    }
    for (i = 1000; i < 1200; i++) printf "[%d, []]\n", i
}' >pieces
uscheme-lab heap unreachable pieces >wanted
within_8m --memory=8M pieces >got
cmp got wanted
echo '[205, []]' >>pieces
expect 2 'line 17076: the address 205 is repeated from line 16669$' within_8m --memory=8M pieces

expect 2 'cannot write the temporary database.*TMPDIR' \
    bash -c 'ulimit -f 100; uscheme-lab heap unreachable --memory=8M graph'
same 'files left behind' "$(ls -A tmp)" ''

echo '{"roots": [], "heap": []}' >whole.json
expect 2 'line 1: expected JSON Lines' uscheme-lab heap unreachable --memory=8M whole.json
