/* Objects on our heap or, with -DLIBGC, on libgc's. Both begin with a header, so that their sizes
 * are equal. Every other word of a new object is 0. */
#ifndef SHAPES_OBJECTS_H
#define SHAPES_OBJECTS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELL_BYTES = 16, MOST_ROOTS = 256, NAMED_ROOTS = 2 };

/* The slots below `roots_end` are roots. */
static uint64_t roots[MOST_ROOTS];
static uint64_t *roots_end = roots + NAMED_ROOTS;

static _Noreturn void fail(const char *message) {
    fprintf(stderr, "shapes: %s\n", message);
    exit(EXIT_FAILURE);
}

#ifdef LIBGC

#include <gc/gc_mark.h> /* brings in libgc's gc.h, where naming it might find ours */

/* It is set up in its favour, as for the binary trees. */
static void start_memory(size_t heap_bytes, const char *collector) {
    (void)collector;
    GC_set_all_interior_pointers(0);
    GC_INIT();
    if (!GC_expand_hp(heap_bytes - GC_get_heap_size())) {
        fail("out of memory");
    }
    GC_set_max_heap_size(heap_bytes);
}

static inline uint64_t new_object(size_t cells) {
    enum { MOST_LISTED = 16 };
    static void *free_lists[MOST_LISTED + 1];
    uint64_t *object = NULL;
    if (cells > MOST_LISTED) {
        object = GC_MALLOC(cells * CELL_BYTES);
    } else {
        object = free_lists[cells] != NULL ? free_lists[cells] : GC_malloc_many(cells * CELL_BYTES);
        free_lists[cells] = object != NULL ? GC_NEXT(object) : NULL;
    }
    if (object == NULL) {
        fail("out of memory");
    }
    object[0] = cells;
    return (uintptr_t)object;
}

static inline uint64_t *words(uint64_t object) {
    return (uint64_t *)(uintptr_t)object;
}

static inline void store(uint64_t object, size_t index, uint64_t value) {
    words(object)[index] = value;
}

#else

#include "gc.h"

static struct gc_heap *heap;

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    (void)context, (void)frames;
    for (gc_word *slot = roots; slot < roots_end; slot++) {
        visitor(visit, slot, GC_ROOT_TEMPORARY, NULL);
    }
}

static void start_memory(size_t heap_bytes, const char *collector) {
    struct gc_error error;
    struct gc_options options = {.collector = gc_find_collector(collector, &error),
                                 .fixed_heap = heap_bytes / CELL_BYTES};
    if (options.collector != NULL) {
        heap = gc_heap_create(&options, &(struct gc_program){.visit_roots = visit_roots}, &error);
    }
    if (heap == NULL) {
        fail(error.message);
    }
}

static inline uint64_t new_object(size_t cells) {
    gc_cell *object = gc_allocate(heap, cells);
    if (object == NULL) {
        fail(gc_failure(heap));
    }
    for (size_t i = 0; i < cells; i++) {
        object[i] = (gc_cell){{0, 0}};
    }
    object->word[0] = gc_header(cells, 0);
    return gc_object_reference(object);
}

static inline uint64_t *words(uint64_t object) {
    return gc_words(gc_address(object));
}

static inline void store(uint64_t object, size_t index, uint64_t value) {
    gc_store(heap, gc_address(object), index, value);
}

#endif

#endif
