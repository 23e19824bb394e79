/* A collector that allocates and grows, but never reclaims a cell. Yours starts here.
 *
 *     | objects, live and dead       | free          |
 *     space.start                    top             space.end
 *
 * collector.h states what each function must do, and gc.h what words and objects look like.
 * Write `collect` first. After each change, `make check` says what is still wrong.
 */
#include "collector.h"

#include <assert.h>

struct collector {
    struct gc_heap *heap; /* for gc_visit_roots */
    size_t max_cells;
    struct gc_space space;
    gc_cell *top;
};

static size_t cells_in_use(const struct collector *gc) {
    return (size_t)(gc->top - gc->space.start);
}

/* Collection: this is the part to write.
 *
 * 1. Find the roots. gc_visit_roots(gc->heap, GC_ALL_FRAMES, visitor, gc) calls
 *    visitor(gc, slot, kind, name) for each one. A slot may hold a number, so test
 *    gc_is_reference(*slot) before you take gc_address(*slot).
 * 2. Find what they lead to. An object has gc_cells_in(object) cells of two words each, and
 *    any word may be a reference. Objects are shared and form cycles, and a list may be a
 *    million long: visit each object once, and do not recurse.
 * 3. Make the other cells free. Either move the live objects together and update every reference
 *    (see support/forwarding.h), or leave them where they are (see support/bitmap.h and
 *    worklist.h). If they stay, free cells lie in holes between them: take_run must find the
 *    holes, and visit_regions must show them.
 * 4. Report the cells that are live, and the cells that you copied or marked. */

static bool collect(void *state, bool full, struct gc_report *report) {
    struct collector *gc = state;
    (void)full; /* matters only to a generational or incremental collector */
    size_t live = cells_in_use(gc);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Allocation. The program fills a free run from its start, and hands back the used part. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct collector *gc = state;
    *run = (struct gc_run){gc->top, gc->space.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct collector *gc = state;
    assert(used.start == gc->top);
    gc->top = used.end;
}

/* Size. The heap chooses it from gamma; it may be any number of cells, odd ones too. */

static size_t size_needed(void *state, size_t cells) {
    return cells_in_use(state) + cells;
}

static size_t resize(void *state, size_t cells) {
    struct collector *gc = state;
    gc_space_resize(&gc->space, cells); /* if that fails, the size stays as it was */
    return gc_space_size(&gc->space);
}

/* The verifier and the viewer learn from this where objects may be. Keep it true as you add spaces
 * or holes. The verifier may overwrite whatever is shown as free. */
static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct collector *gc = state;
    visitor(visit, (struct gc_run){gc->space.start, gc->top}, false, "heap");
    visitor(visit, (struct gc_run){gc->top, gc->space.end}, true, "heap");
}

static void destroy(void *state) {
    struct collector *gc = state;
    gc_space_destroy(&gc->space);
    free(gc);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct collector *gc = calloc(1, sizeof *gc);
    if (gc == NULL || !gc_space_create(&gc->space, max_cells)) {
        free(gc);
        return NULL;
    }
    gc->heap = heap;
    gc->max_cells = max_cells;
    gc->top = gc->space.start;
    return gc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "starter",
    .summary = "a collector of my own",
    .work_verb = GC_MARKED, /* or GC_COPIED: the word in the statistics */
    .least_gamma = 100,     /* 200 if the heap is two semispaces */
    .default_gamma = 300,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
};
