/* A correct answer to the compact homework: Lisp 2's passes, with the forwarding addresses in a
 * table beside the heap. Any address but NULL there is also the mark. */
#include "collector.h"

struct lisp2 {
    struct gc_heap *heap;
    struct gc_space space;
    gc_cell *top, **forwarding, **stack;
    size_t depth, marked;
};

static gc_cell **forwarding_of(const struct lisp2 *gc, const gc_cell *object) {
    return &gc->forwarding[object - gc->space.start];
}

static void mark(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct lisp2 *gc = state;
    gc_cell *object = gc_address(*slot);
    (void)kind, (void)name;
    if (gc_is_reference(*slot) && *forwarding_of(gc, object) == NULL) {
        *forwarding_of(gc, object) = gc->stack[gc->depth++] = object;
        gc->marked += gc_cells_in(object);
    }
}

static void update(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        *slot = gc_retarget(*slot, *forwarding_of(state, gc_address(*slot)));
    }
}

static void visit_words(struct lisp2 *gc, gc_cell *object, gc_root_visitor *visitor) {
    for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
        visitor(gc, &gc_words(object)[i], GC_ROOT_TEMPORARY, NULL);
    }
}

static gc_cell *plan(struct lisp2 *gc) {
    gc_cell *to = gc->space.start;
    for (gc_cell *object = to; object < gc->top; object += gc_cells_in(object)) {
        if (*forwarding_of(gc, object) != NULL) {
            *forwarding_of(gc, object) = to;
            to += gc_cells_in(object);
        }
    }
    return to;
}

static void update_and_slide(struct lisp2 *gc) {
    gc_visit_roots(gc->heap, GC_ALL_FRAMES, update, gc);
    for (gc_cell *object = gc->space.start; object < gc->top;) {
        size_t cells = gc_cells_in(object);
        if (*forwarding_of(gc, object) != NULL) {
            visit_words(gc, object, update);
            memmove(*forwarding_of(gc, object), object, cells * sizeof *object);
        }
        object += cells;
    }
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct lisp2 *gc = state;
    size_t used = (size_t)(gc->top - gc->space.start);
    (void)full;
    gc->forwarding = calloc(2 * used + 1, sizeof(gc_cell *));
    if (gc->forwarding == NULL) {
        return false;
    }
    gc->stack = gc->forwarding + used;
    gc->marked = 0;
    gc_visit_roots(gc->heap, GC_ALL_FRAMES, mark, gc);
    while (gc->depth > 0) {
        visit_words(gc, gc->stack[--gc->depth], mark);
    }
    gc_cell *top = plan(gc);
    update_and_slide(gc);
    gc->top = top;
    free(gc->forwarding);
    *report = (struct gc_report){GC_MAJOR, (size_t)(top - gc->space.start), gc->marked};
    return true;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct lisp2 *gc = state;
    *run = (struct gc_run){gc->top, gc->space.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    ((struct lisp2 *)state)->top = used.end;
}

static size_t size_needed(void *state, size_t cells) {
    struct lisp2 *gc = state;
    return (size_t)(gc->top - gc->space.start) + cells;
}

static size_t resize(void *state, size_t cells) {
    struct lisp2 *gc = state;
    gc_space_resize(&gc->space, cells);
    return gc_space_size(&gc->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct lisp2 *gc = state;
    visitor(visit, (struct gc_run){gc->space.start, gc->top}, false, "heap");
    visitor(visit, (struct gc_run){gc->top, gc->space.end}, true, "heap");
}

static void destroy(void *state) {
    gc_space_destroy(&((struct lisp2 *)state)->space);
    free(state);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct lisp2 *gc = calloc(1, sizeof *gc);
    if (gc == NULL || !gc_space_create(&gc->space, max_cells)) {
        free(gc);
        return NULL;
    }
    gc->heap = heap;
    gc->top = gc->space.start;
    return gc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "lisp2",
    .summary = "mark and compact, with a table of forwarding addresses",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 300,
    .traits = GC_SLIDES,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
};
