/* Generational collection: a copying nursery above an old generation that is compacted.
 *
 *     | old objects          | reserve       | young objects |  free |          free          |
 *                            old_top         nursery.start   top     nursery.end
 *
 * A minor collection copies the young survivors into the reserve, where they are old. It never
 * looks at the old generation as a whole, which is safe because of this
 *
 * Invariant. Every reference to a young object is in a young object, in a remembered cell, or in a
 * root other than a frame below the watermark. Each collection leaves no young object at all; after
 * it, the barrier sees every store into an old object, and a frame cannot change without running.
 *
 * The whole heap belongs to an instance of the compacting collector, and the nursery lies in its
 * free run. A major collection is simply that collector's, over old and young alike.
 */
#include "collector.h"

#include <assert.h>

enum {
    /* Larger lets more objects die young; smaller stays in the cache. */
    NURSERY_CELLS = (8 << 20) / sizeof(gc_cell),
    /* A major collection scans the whole stack, so a deep one puts it off. */
    SLOTS_PER_PROMOTION = 8,
};

static const struct gc_collector *const compact = &gc_compact_collector;

struct generational {
    struct gc_heap *heap;
    void *compactor;
    gc_cell *old_top, *end;
    struct gc_run nursery;
    gc_cell *top;
    struct gc_worklist remembered; /* old cells, each once */
    struct gc_bitmap is_remembered;
    size_t lasting_roots; /* those that every minor collection must visit */
    bool has_watermark;
    size_t live_after_major;
};

static size_t old_cells(const struct generational *gen) {
    return compact->size_needed(gen->compactor, 0);
}

static size_t free_cells(const struct generational *gen) {
    return (size_t)(gen->end - gen->old_top);
}

/* The remembered set */

static bool is_young(void *state, const gc_cell *object) {
    struct generational *gen = state;
    return object >= gen->nursery.start;
}

static gc_cell *cell_holding(const gc_word *slot) {
    return gc_address((uintptr_t)slot);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct generational *gen = state;
    gc_cell *cell = cell_holding(slot);
    if (gc_is_reference(value) && is_young(gen, gc_address(value)) && !is_young(gen, object) &&
        !gc_is_set(&gen->is_remembered, cell)) {
        gc_set_bit(&gen->is_remembered, cell);
        gc_worklist_push(&gen->remembered, cell);
    }
}

static bool is_remembered(void *state, const gc_cell *object, const gc_word *slot) {
    struct generational *gen = state;
    (void)object;
    return gc_is_set(&gen->is_remembered, cell_holding(slot));
}

/* Takes a cell out of the set; NULL when it is empty. */
static gc_cell *forget_one(struct generational *gen) {
    gc_cell *cell = gc_worklist_pop(&gen->remembered);
    if (cell != NULL) {
        gc_clear_bit(&gen->is_remembered, cell);
    }
    return cell;
}

/* Minor collection: Cheney's scan, in which old objects stay where they are. */

struct promotion {
    const gc_cell *nursery;
    gc_cell *top;
    size_t roots, stack_roots;
};

static inline void promote(struct promotion *promotion, gc_word *slot) {
    gc_word word = *slot;
    gc_cell *object = gc_address(word);
    if (!gc_is_reference(word) || object < promotion->nursery) {
        return;
    }
    gc_cell *copy = promotion->top;
    if (gc_is_forwarded(object)) {
        copy = gc_forwarding_address(object);
    } else {
        promotion->top += gc_evacuate(object, copy);
    }
    *slot = gc_retarget(word, copy);
}

static void promote_root(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct promotion *promotion = visit;
    (void)name;
    promotion->roots++;
    promotion->stack_roots += kind == GC_ROOT_STACK;
    promote(promotion, slot);
}

static gc_cell *scan_promoted(struct promotion promotion, gc_cell *scan) {
    for (; scan < promotion.top; scan++) {
        promote(&promotion, &scan->word[0]);
        promote(&promotion, &scan->word[1]);
    }
    return promotion.top;
}

static struct gc_report collect_minor(struct generational *gen) {
    struct promotion promotion = {.nursery = gen->nursery.start, .top = gen->old_top};
    gc_visit_roots(gen->heap, GC_CHANGED_FRAMES, promote_root, &promotion);
    gen->lasting_roots = promotion.roots - (gen->has_watermark ? promotion.stack_roots : 0);
    for (gc_cell *cell; (cell = forget_one(gen)) != NULL;) {
        promote(&promotion, &cell->word[0]);
        promote(&promotion, &cell->word[1]);
    }
    struct gc_run survivors = {gen->old_top, scan_promoted(promotion, gen->old_top)};
    assert(survivors.end <= gen->nursery.start); /* they fit the reserve */
    compact->return_run(gen->compactor, survivors);
    return (struct gc_report){GC_MINOR, old_cells(gen), gc_run_size(survivors)};
}

/* Major collection. Nothing refers into the reserve, so to the compactor it is one more gap. */

static struct gc_report collect_major(struct generational *gen) {
    while (forget_one(gen) != NULL) {
    }
    struct gc_report report;
    compact->return_run(gen->compactor, (struct gc_run){gen->old_top, gen->top});
    compact->collect(gen->compactor, true, &report);
    gen->live_after_major = report.live;
    return report;
}

/* A major collection is due when promotion has paid for it by doubling the old generation, when
 * promotion has taken most of the free cells, or when the survivors might not fit the reserve. */
static bool major_is_due(const struct generational *gen) {
    struct gc_stack stack = gc_program_stack(gen->heap);
    size_t cost = gen->live_after_major + (size_t)(stack.end - stack.start) / SLOTS_PER_PROMOTION;
    size_t promoted = old_cells(gen) - gen->live_after_major;
    return promoted > cost || promoted > 3 * free_cells(gen) ||
           gen->top - gen->nursery.start > gen->nursery.start - gen->old_top;
}

static void empty_nursery(struct generational *gen) {
    struct gc_run unused;
    compact->take_run(gen->compactor, 0, &unused);
    gen->old_top = gen->top = gen->nursery.start = gen->nursery.end = unused.start;
    gen->end = unused.end;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct generational *gen = state;
    *report = full || major_is_due(gen) ? collect_major(gen) : collect_minor(gen);
    empty_nursery(gen);
    gen->has_watermark = gc_set_watermark(gen->heap);
    return true;
}

/* Allocation */

/* The reserve is as large as the nursery, unless one large object leaves no room for that. With
 * a cell for each root, allocation pays for the next visit to them. */
static void place_nursery(struct generational *gen, size_t cells) {
    size_t wanted = gc_max(NURSERY_CELLS, gen->lasting_roots);
    size_t size = gc_max(cells, gc_min(free_cells(gen) / 2, wanted));
    size_t reserve = gc_min(size, free_cells(gen) - size);
    gen->top = gen->old_top + reserve;
    gen->nursery = (struct gc_run){gen->top, gen->top + size};
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct generational *gen = state;
    if (gen->top == gen->nursery.start && cells <= free_cells(gen)) {
        place_nursery(gen, cells);
    }
    *run = (struct gc_run){gen->top, gen->nursery.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct generational *gen = state;
    gen->top = used.end;
}

/* Size: these are called only when the nursery is empty. */

static size_t size_needed(void *state, size_t cells) {
    return old_cells(state) + cells;
}

static size_t resize(void *state, size_t cells) {
    struct generational *gen = state;
    assert(gen->top == gen->nursery.start);
    if (gc_worklist_resize(&gen->remembered, cells) &&
        gc_bitmap_resize(&gen->is_remembered, cells)) {
        compact->resize(gen->compactor, cells);
    }
    empty_nursery(gen);
    return old_cells(gen) + free_cells(gen);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct generational *gen = state;
    const char *old = "old generation";
    visitor(visit, (struct gc_run){gen->old_top - old_cells(gen), gen->old_top}, false, old);
    visitor(visit, (struct gc_run){gen->old_top, gen->nursery.start}, true, old);
    visitor(visit, (struct gc_run){gen->nursery.start, gen->top}, false, "nursery");
    visitor(visit, (struct gc_run){gen->top, gen->end}, true, "nursery");
}

static void destroy(void *state) {
    struct generational *gen = state;
    gc_bitmap_destroy(&gen->is_remembered);
    gc_worklist_destroy(&gen->remembered);
    compact->destroy(gen->compactor);
    free(gen);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct generational *gen = calloc(1, sizeof *gen);
    void *compactor = gen != NULL ? compact->create(heap, max_cells) : NULL;
    if (compactor == NULL) {
        free(gen);
        return NULL;
    }
    *gen = (struct generational){.heap = heap, .compactor = compactor};
    empty_nursery(gen);
    if (!gc_worklist_create(&gen->remembered, max_cells) ||
        !gc_bitmap_create(&gen->is_remembered, gen->old_top, max_cells)) {
        destroy(gen);
        return NULL;
    }
    heap->barrier_on = true;
    return gen;
}

const struct gc_collector gc_generational_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "generational",
    .summary = "a copying nursery, a remembered set, and an old generation that is compacted",
    .work_verb = GC_COPIED,
    .least_gamma = 100,
    .default_gamma = 200,
    .traits = GC_FLOATING_GARBAGE,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
    .barrier = barrier,
    .is_young = is_young,
    .is_remembered = is_remembered,
};
