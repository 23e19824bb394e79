/* Mark-and-compact collection: mark the live objects, then slide them down in address order.
 *
 *     before   | A |  dead  | B | C | dead | D |  free  |
 *     after    | A | B | C | D |          free          |
 *
 * Invariant. Objects lie below `top` in the order of their allocation, and after a collection there
 * are no gaps between them. A live cell's new address is the start of the heap plus the number of
 * live cells before it. That number comes from the mark bits alone, never from the objects, so a
 * reference can be updated whether or not its target has moved yet. No cell moves up, so sliding in
 * ascending order overwrites only cells that are dead or already moved.
 */
#include "collector.h"

#include <assert.h>

struct compactor {
    struct gc_heap *heap;
    struct gc_space space;
    gc_cell *top;
    struct gc_bitmap marks; /* a bit for every cell of every live object */
    struct gc_worklist grey;
    struct gc_space ranks; /* for counting the marks before a cell */
    gc_cell *first_dead;   /* nothing below it moves */
};

/* Marking, as in mark-and-sweep */

static inline void shade(struct compactor *compactor, gc_word word) {
    gc_cell *object = gc_address(word);
    if (gc_is_reference(word) && !gc_is_set(&compactor->marks, object)) {
        gc_set_bit(&compactor->marks, object);
        gc_worklist_push(&compactor->grey, object);
    }
}

static void shade_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    shade(state, *slot);
}

static inline void shade_words(struct compactor *compactor, gc_cell cell) {
    shade(compactor, cell.word[0]);
    shade(compactor, cell.word[1]);
}

/* A copy of the state can stay in registers. */
static struct compactor mark(struct compactor compactor) {
    for (gc_cell *object; (object = gc_worklist_pop(&compactor.grey)) != NULL;) {
        size_t cells = gc_cells_in(object);
        shade_words(&compactor, object[0]);
        if (cells > 1) { /* most objects are pairs, and skip this */
            gc_set_remaining_bits(&compactor.marks, object);
            for (size_t i = 1; i < cells; i++) {
                shade_words(&compactor, object[i]);
            }
        }
    }
    return compactor;
}

/* Sliding */

static void plan_addresses(struct compactor *compactor) {
    gc_count_ranks(&compactor->marks, &compactor->ranks, compactor->top);
    compactor->first_dead =
        gc_next_clear(&compactor->marks, compactor->space.start, compactor->top);
}

static inline gc_word updated(const struct compactor *compactor, gc_word word) {
    if (word < (uintptr_t)compactor->first_dead || !gc_is_reference(word)) {
        return word;
    }
    size_t live_before = gc_rank(&compactor->marks, &compactor->ranks, gc_address(word));
    return gc_retarget(word, compactor->space.start + live_before);
}

static void update_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    *slot = updated(state, *slot);
}

/* Takes each run of live cells in turn, and returns the new `top`. No header or raw word looks like
 * a reference, so the slide need not know where objects begin. */
static gc_cell *slide(struct compactor compactor) {
    gc_cell *to = compactor.space.start;
    gc_cell *from = to;
    while (from < compactor.top) {
        gc_cell *end = gc_next_clear(&compactor.marks, from, compactor.top);
        for (; from < end; from++, to++) {
            to->word[0] = updated(&compactor, from->word[0]);
            to->word[1] = updated(&compactor, from->word[1]);
        }
        from = gc_next_set(&compactor.marks, end, compactor.top);
    }
    return to;
}

static size_t cells_in_use(const struct compactor *compactor) {
    return (size_t)(compactor->top - compactor->space.start);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct compactor *compactor = state;
    (void)full;
    gc_clear_bitmap(&compactor->marks);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, shade_root, compactor);
    *compactor = mark(*compactor);
    plan_addresses(compactor);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, update_root, compactor);
    compactor->top = slide(*compactor);
    size_t live = cells_in_use(compactor);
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
    assert(used.start == compactor->top && used.end <= compactor->space.end);
    compactor->top = used.end;
}

/* Size */

static size_t size_needed(void *state, size_t cells) {
    return cells_in_use(state) + cells;
}

static size_t resize(void *state, size_t cells) {
    struct compactor *compactor = state;
    if (gc_bitmap_resize(&compactor->marks, cells) && gc_worklist_resize(&compactor->grey, cells) &&
        gc_space_resize(&compactor->ranks, gc_block_table_cells(cells))) {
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
    gc_space_destroy(&compactor->ranks);
    gc_worklist_destroy(&compactor->grey);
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
        !gc_worklist_create(&compactor->grey, max_cells) ||
        !gc_space_create(&compactor->ranks, gc_block_table_cells(max_cells))) {
        destroy(compactor);
        return NULL;
    }
    compactor->heap = heap;
    compactor->top = compactor->space.start;
    return compactor;
}

const struct gc_collector gc_compact_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "compact",
    .summary = "mark and compact: live objects slide down in address order",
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
