/* Mark-and-compact, for --homework=compact. README.md explains the steps that are marked here.
 *
 *     before   | A |  dead  | B | C | dead | D |  free  |
 *     after    | A | B | C | D |          free          |
 *              space.start     top              space.end
 *
 * Invariant. Objects, live or dead, lie end to end from space.start to `top`, oldest first.
 *
 * collector.h states what each function must do, and gc.h what words and objects look like.
 */
#define GC_CONTRACT_ONLY
#include "collector.h"
#include "support/bitmap.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct compactor {
    struct gc_heap *heap;
    struct gc_space space;
    gc_cell *top;
    struct gc_bitmap marks; /* set for the first cell of each live object */

    /* Has an entry for each cell. While marking it is a stack, of `depth` objects. After that, the
     * object that starts at the space's cell number i has its new address in table[i]. */
    gc_cell **table;
    size_t depth;
    struct gc_space table_memory;
};

/* Marking and sliding: this is the part to write. */

/* Afterwards, if the word is a reference, its object is marked, and has gone on the stack once. */
static void mark(struct compactor *compactor, gc_word word) {
    (void)compactor, (void)word; /* Step 2, first half */
}

static void mark_root(void *compactor, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    mark(compactor, *slot);
}

/* Afterwards, the stack is empty, and no marked object refers to an unmarked one. */
static void scan_marked(struct compactor *compactor) {
    (void)compactor; /* Step 2, second half */
}

/* Gives each marked object its new address, and returns what `top` will be after the slide. */
static gc_cell *plan_addresses(struct compactor *compactor) {
    return compactor->top; /* Step 1 */
}

/* Afterwards, if the slot holds a reference, it refers to its object's new address. */
static void update(struct compactor *compactor, gc_word *slot) {
    (void)compactor, (void)slot; /* Step 3 */
}

static void update_root(void *compactor, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    update(compactor, slot);
}

/* Afterwards, each marked object is at its new address, with its own words updated. */
static void slide(struct compactor *compactor) {
    (void)compactor; /* Steps 3 and 4 */
}

/* The rest is done. */

static bool collect(void *state, bool full, struct gc_report *report) {
    struct compactor *compactor = state;
    (void)full; /* every collection is a full one */
    gc_clear_bitmap(&compactor->marks);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, mark_root, compactor);
    scan_marked(compactor);
    gc_cell *new_top = plan_addresses(compactor);
    assert(compactor->space.start <= new_top && new_top <= compactor->top);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, update_root, compactor);
    slide(compactor);
    compactor->top = new_top;
    size_t live = (size_t)(new_top - compactor->space.start);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Allocation: the free cells are one run, from `top` to the end. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct compactor *compactor = state;
    *run = (struct gc_run){compactor->top, compactor->space.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct compactor *compactor = state;
    compactor->top = used.end;
}

/* Size */

static size_t size_needed(void *state, size_t cells) {
    struct compactor *compactor = state;
    return (size_t)(compactor->top - compactor->space.start) + cells;
}

/* The cells that hold a pointer for each of `cells`. */
static size_t table_cells(size_t cells) {
    return cells / 2 + 1;
}

static size_t resize(void *state, size_t cells) {
    struct compactor *compactor = state;
    if (gc_bitmap_resize(&compactor->marks, cells) &&
        gc_space_resize(&compactor->table_memory, table_cells(cells))) {
        gc_space_resize(&compactor->space, cells);
    }
    return gc_space_size(&compactor->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct compactor *compactor = state;
    visitor(visit, (struct gc_run){compactor->space.start, compactor->top}, false, "heap");
    visitor(visit, (struct gc_run){compactor->top, compactor->space.end}, true, "heap");
}

static void destroy(void *state) {
    struct compactor *compactor = state;
    gc_space_destroy(&compactor->table_memory);
    gc_bitmap_destroy(&compactor->marks);
    gc_space_destroy(&compactor->space);
    free(compactor);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct compactor *compactor = calloc(1, sizeof *compactor);
    if (compactor == NULL) {
        return NULL;
    }
    if (!gc_space_create(&compactor->space, max_cells) ||
        !gc_bitmap_create(&compactor->marks, compactor->space.start, max_cells) ||
        !gc_space_create(&compactor->table_memory, table_cells(max_cells))) {
        destroy(compactor);
        return NULL;
    }
    compactor->heap = heap;
    compactor->table = (gc_cell **)compactor->table_memory.start;
    compactor->top = compactor->space.start;
    return compactor;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "starter",
    .summary = "my mark-and-compact collector",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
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
