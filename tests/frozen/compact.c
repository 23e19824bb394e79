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
#include <stdlib.h>

struct compactor {
    struct gc_heap *heap;
    struct gc_space space;
    gc_cell *top;
    struct gc_marker marker;
    struct gc_space counts; /* a word for each block of marks: the live cells before that block */
    gc_cell *first_dead;    /* nothing below it moves */
};

/* Collection */

static void mark(struct compactor *compactor) {
    gc_clear_marks(&compactor->marker);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, gc_shade_root, &compactor->marker);
    gc_mark_all(&compactor->marker);
}

static void plan_addresses(struct compactor *compactor) {
    const struct gc_bitmap *marks = &compactor->marker.marks;
    size_t last_block = gc_block_of(marks, compactor->top);
    size_t live = 0;
    for (size_t block = 0; block <= last_block; block++) {
        gc_words(compactor->counts.start)[block] = live;
        live += gc_popcount(gc_blocks(marks)[block]);
    }
    compactor->first_dead = gc_next_clear(marks, compactor->space.start, compactor->top);
}

static inline gc_cell *new_address(const struct compactor *compactor, const gc_cell *object) {
    const struct gc_bitmap *marks = &compactor->marker.marks;
    size_t block = gc_block_of(marks, object);
    size_t before_block = gc_words(compactor->counts.start)[block];
    size_t within_block = gc_popcount(gc_blocks(marks)[block] & (gc_bit_of(marks, object) - 1));
    return compactor->space.start + before_block + within_block;
}

static inline gc_word updated(const struct compactor *compactor, gc_word word) {
    if (!gc_is_reference(word) || gc_address(word) < compactor->first_dead) {
        return word;
    }
    return gc_retarget(word, new_address(compactor, gc_address(word)));
}

static void update_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    *slot = updated(state, *slot);
}

/* Every cell of a live object is marked, and no header or raw word looks like a reference, so the
 * slide need not know where objects begin. It takes a block's set bits from the lowest up, and
 * returns the new `top`. Passing the state by value lets the compiler keep it in registers. */
static gc_cell *slide(const struct compactor compactor) {
    const struct gc_bitmap *marks = &compactor.marker.marks;
    gc_cell *to = compactor.space.start;
    for (gc_cell *block = to; block < compactor.top; block += GC_BLOCK_CELLS) {
        uint64_t live = gc_blocks(marks)[gc_block_of(marks, block)];
        for (; live != 0; live &= live - 1, to++) {
            const gc_cell *from = block + __builtin_ctzll(live);
            assert(to <= from);
            to->word[0] = updated(&compactor, from->word[0]);
            to->word[1] = updated(&compactor, from->word[1]);
        }
    }
    return to;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct compactor *compactor = state;
    (void)full;
    mark(compactor);
    plan_addresses(compactor);
    gc_visit_roots(compactor->heap, GC_ALL_FRAMES, update_root, compactor);
    compactor->top = slide(*compactor);
    size_t live = compactor->marker.marked;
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
    struct compactor *compactor = state;
    return (size_t)(compactor->top - compactor->space.start) + cells;
}

static size_t resize(void *state, size_t cells) {
    struct compactor *compactor = state;
    if (gc_marker_resize(&compactor->marker, cells) &&
        gc_space_resize(&compactor->counts, gc_block_table_cells(cells))) {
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
    gc_space_destroy(&compactor->counts);
    gc_marker_destroy(&compactor->marker);
    gc_space_destroy(&compactor->space);
    free(compactor);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct compactor *compactor = calloc(1, sizeof *compactor);
    if (compactor == NULL) {
        return NULL;
    }
    if (!gc_space_create(&compactor->space, max_cells) ||
        !gc_marker_create(&compactor->marker, compactor->space.start, max_cells) ||
        !gc_space_create(&compactor->counts, gc_block_table_cells(max_cells))) {
        destroy(compactor);
        return NULL;
    }
    compactor->heap = heap;
    compactor->top = compactor->space.start;
    return compactor;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "frozen-compact",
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
