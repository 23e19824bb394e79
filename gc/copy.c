/* Stop-and-copy collection, by Cheney's scan over two semispaces.
 *
 * Invariant. Between collections, every object lies in from-space below `top`. During one:
 *
 *     to-space   | scanned            | copied, not yet scanned |  empty      |
 *                start                scan                      top           end
 *
 * Words below `scan` refer only to to-space, and words from `scan` to `top` only to from-space. An
 * object that has been copied holds a forwarding word, so it is copied once and sharing survives.
 * When `scan` meets `top`, nothing refers to from-space, and the two spaces change roles.
 */
#include "collector.h"

#include <assert.h>

struct copier {
    struct gc_heap *heap;
    struct gc_space from, to; /* equal in size, so whatever is live will fit */
    size_t max_semispace;
    gc_cell *top;
};

/* Collection */

/* Returns the object's address in to-space, copying it to `*top` if it is not there yet. */
static inline gc_cell *forward(gc_cell *object, gc_cell **top) {
    if (gc_is_forwarded(object)) {
        return gc_forwarding_address(object);
    }
    gc_cell *copy = *top;
    *top += gc_evacuate(object, copy);
    return copy;
}

static inline void forward_slot(gc_word *slot, gc_cell **top) {
    gc_word word = *slot;
    if (gc_is_reference(word)) {
        *slot = gc_retarget(word, forward(gc_address(word), top));
    }
}

static void forward_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct copier *copier = state;
    (void)kind, (void)name;
    forward_slot(slot, &copier->top);
}

/* The copies are their own queue. No header or raw word looks like a reference, so the scan need
 * not know where objects begin. Returns the final `top`. */
static gc_cell *scan_copies(gc_cell *scan, gc_cell *top) {
    for (; scan < top; scan++) {
        forward_slot(&scan->word[0], &top);
        forward_slot(&scan->word[1], &top);
    }
    return top;
}

static void flip(struct copier *copier) {
    struct gc_space emptied = copier->from;
    copier->from = copier->to;
    copier->to = emptied;
}

static size_t cells_in_use(const struct copier *copier) {
    return (size_t)(copier->top - copier->from.start);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct copier *copier = state;
    (void)full;
    assert(gc_space_size(&copier->to) >= cells_in_use(copier));
    copier->top = copier->to.start;
    gc_visit_roots(copier->heap, GC_ALL_FRAMES, forward_root, copier);
    copier->top = scan_copies(copier->to.start, copier->top);
    flip(copier);
    size_t live = cells_in_use(copier);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Allocation: the free cells are one run, from `top` to the end of from-space. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct copier *copier = state;
    *run = (struct gc_run){copier->top, copier->from.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct copier *copier = state;
    assert(used.start == copier->top && used.end <= copier->from.end);
    copier->top = used.end;
}

/* Size: the heap is both semispaces. Each grows where it stands, so growing copies nothing. */

static size_t size_needed(void *state, size_t cells) {
    return 2 * (cells_in_use(state) + cells);
}

static size_t resize(void *state, size_t cells) {
    struct copier *copier = state;
    size_t semispace = gc_min((cells + 1) / 2, copier->max_semispace);
    if (gc_space_resize(&copier->to, semispace) && !gc_space_resize(&copier->from, semispace)) {
        gc_space_resize(&copier->to, gc_space_size(&copier->from));
    }
    return 2 * gc_space_size(&copier->from);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct copier *copier = state;
    visitor(visit, (struct gc_run){copier->from.start, copier->top}, false, "from-space");
    visitor(visit, (struct gc_run){copier->top, copier->from.end}, true, "from-space");
    visitor(visit, (struct gc_run){copier->to.start, copier->to.end}, true, "to-space");
}

static void destroy(void *state) {
    struct copier *copier = state;
    gc_space_destroy(&copier->from);
    gc_space_destroy(&copier->to);
    free(copier);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct copier *copier = calloc(1, sizeof *copier);
    if (copier == NULL) {
        return NULL;
    }
    copier->heap = heap;
    copier->max_semispace = max_cells / 2;
    if (!gc_space_create(&copier->from, copier->max_semispace) ||
        !gc_space_create(&copier->to, copier->max_semispace)) {
        destroy(copier);
        return NULL;
    }
    copier->top = copier->from.start;
    return copier;
}

const struct gc_collector gc_copy_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "copy",
    .summary = "stop and copy: Cheney's scan over two semispaces",
    .work_verb = GC_COPIED,
    .least_gamma = 200,
    .default_gamma = 500,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
};
