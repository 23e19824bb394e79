#!/usr/bin/env bash
# The verifier by itself: on a program's own mistakes, with the memory checkers, and in uscheme.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
misuse=$builddir/tests/gc/verify/misuse

expect 0 finished "$misuse" none
expect 1 'a pointer into dead space' "$misuse" dead
expect 1 'path: +xs -> \(20 steps\) -> cdr -> car' "$misuse" buried
expect 1 'the middle of an object' "$misuse" inside
expect 1 'whose tag does not suit' "$misuse" tag
expect 1 'dead or unfilled' "$misuse" unfilled
expect 1 'says 3 cells, but only 2' "$misuse" size
expect 134 '' bash -c "echo; ulimit -c 0; '$misuse' abort; exit"
! grep gc-verify expect.out || fail 'the collector was blamed for the program'

(ulimit -s "$(ulimit -Hs)" && "$builddir/tests/gc/verify/guest" >printed)
same 'the host' "$(<printed)" finished
expect 1 'The recursion never ends' "$builddir/tests/gc/verify/guest" overflow

if [[ -n ${SANITIZED-} ]]; then
    expect 1 'use-after-poison' "$misuse" read
else
    expect 0 deadbeefdeadbeef "$misuse" read
    if command -v valgrind >/dev/null && $CC -E - <<<'#include <valgrind/memcheck.h>' >/dev/null; then
        expect 9 'Invalid read' valgrind -q --error-exitcode=9 "$misuse" read
        expect 0 finished valgrind -q --error-exitcode=9 "$misuse" none
    fi
fi

# It changes no figure. The C stack differs with it, and so does what a conservative collector keeps.
mergetest 1000 >sort.scm
for collector in $(collectors | grep -v conservative); do
    uscheme --gc="$collector" --gamma=2.5 sort.scm >plain 2>&1
    uscheme --gc="$collector" --gamma=2.5 --gc-verify sort.scm >verified 2>&1
    cmp plain verified
done

# A report names the program's own variable.
edited "$srcdir/tests/frozen/copy.c" '/forward_slot(&scan->word\[1\]/d' >broken.c
# shellcheck disable=SC2086 # each holds several words
$CC ${COLLECTOR_LDFLAGS:?} -fPIC -I"$srcdir/gc" -o broken.so broken.c
echo "(val xs (cons 1 (cons 2 '()))) (cons 3 4)" >list.scm
expect 1 'path: +xs -> cdr$' uscheme --gc=./broken.so --gc-verify --gc-stress list.scm
grep -qE 'object: +\(2\)$' expect.out || fail "the lost object is not shown: $(<expect.out)"
