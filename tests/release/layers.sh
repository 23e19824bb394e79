#!/usr/bin/env bash
# Includes and calls point one way, as docs/internals.md says.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs python3 nm

layers() {
    python3 -B "$srcdir/tests/release/layers.py" "$@"
}

expect 0 '^[0-9]{3,} uses' layers "$srcdir" "$builddir"

mkdir -p gc/support gc/heap src/toplevel
touch gc/heap/heap.h
echo '#include "heap/heap.h"' >gc/support/space.c
expect 1 '^gc/support/space.c may not use gc/heap/heap.h$' layers . .

rm gc/support/space.c
echo 'void b(void); void a(void) { b(); }' >src/toplevel/a.c
echo 'void a(void); void b(void) { a(); }' >src/toplevel/b.c
(cd src/toplevel && cc -c a.c b.c)
expect 1 '^a ring: src/toplevel/[ab].c -> ' layers . .
