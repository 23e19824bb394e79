#!/usr/bin/env bash
# What collector.h brings with it, and the headers as C++.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs cc c++
strict=(-Wall -Wextra -Wpedantic -Werror -I"$srcdir/gc")

# The toolkit comes with the contract.
cat >toolkit.c <<'END'
#include "collector.h"
size_t names(void) {
    return sizeof &gc_evacuate + sizeof &gc_visit_c_stack + sizeof &gc_mark_all + sizeof &gc_sweep +
           sizeof &gc_set_bits + sizeof &gc_space_create + sizeof &gc_worklist_pop +
           sizeof &calloc + sizeof &memcpy;
}
END
cc -std=c11 "${strict[@]}" -fsyntax-only toolkit.c

# It loads only if every name that it defines and uses has its C spelling.
cat >mine.cpp <<'END'
#include "collector.h"
#include "support/worker.h"

static void *create(gc_heap *heap, size_t max_cells) {
    gc_marker marker = {};
    gc_marker_destroy(&marker);
    gc_bitmap_destroy(&marker.marks);
    gc_space_destroy(&marker.stack);
    gc_worker_destroy(nullptr);
    gc_sweeper sweeper = gc_sweeper_for(&marker.stack, &marker.marks);
    gc_sweep(&sweeper, 1, nullptr);
    gc_visit_c_stack([](void *, gc_word) {}, nullptr);
    gc_program_stack(heap);
    gc_ceiling(heap);
    return gc_ms_collector.create(heap, max_cells);
}

static gc_collector describe() {
    gc_collector collector = gc_ms_collector;
    collector.work_verb = GC_COPIED;
    collector.create = create;
    return collector;
}

const gc_collector gc_loaded_collector = describe();
END
read -ra link <<<"${COLLECTOR_LDFLAGS:?}"
c++ -std=c++11 "${strict[@]}" -fPIC "${link[@]}" mine.cpp -o mine.so
expect 0 'collections copied' uscheme --gc=./mine.so -q --stats=summary <<<'(cons 1 2)'
