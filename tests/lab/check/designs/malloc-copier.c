/* A correct answer to the copy homework, with semispaces from malloc. To grow, it adds an annex to
 * from-space and takes a larger to-space; the next collection makes from-space one block again. */
#include "collector.h"

enum { MAIN, ANNEX, BLOCKS };

struct block {
    gc_cell *start, *top, *end;
};

struct copier {
    struct gc_heap *heap;
    struct block from[BLOCKS], to;
    struct block *current; /* that the last run came from */
    size_t semispace, max_semispace;
};

static struct block new_block(size_t cells) {
    gc_cell *start = malloc((cells + 1) * sizeof *start);
    return (struct block){start, start, start != NULL ? start + cells : NULL};
}

static void forward(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct copier *gc = state;
    gc_cell *object = gc_address(*slot);
    (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        if (!gc_is_forwarded(object)) {
            gc->to.top += gc_evacuate(object, gc->to.top);
        }
        *slot = gc_retarget(*slot, gc_forwarding_address(object));
    }
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct copier *gc = state;
    struct block spare = new_block(gc->semispace);
    (void)full;
    if (spare.start == NULL) {
        return false;
    }
    gc_visit_roots(gc->heap, GC_ALL_FRAMES, forward, gc);
    for (gc_cell *scan = gc->to.start; scan < gc->to.top; scan += gc_cells_in(scan)) {
        for (size_t i = 0; i < 2 * gc_cells_in(scan); i++) {
            forward(gc, &gc_words(scan)[i], GC_ROOT_TEMPORARY, NULL);
        }
    }
    size_t live = (size_t)(gc->to.top - gc->to.start);
    free(gc->from[MAIN].start);
    free(gc->from[ANNEX].start);
    gc->from[MAIN] = gc->to;
    gc->from[ANNEX] = (struct block){0};
    gc->to = spare;
    *report = (struct gc_report){GC_MAJOR, live, live};
    return true;
}

static size_t room_in(const struct block *block) {
    return (size_t)(block->end - block->top);
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct copier *gc = state;
    gc->current = &gc->from[room_in(&gc->from[MAIN]) >= cells ? MAIN : ANNEX];
    *run = (struct gc_run){gc->current->top, gc->current->end};
    return room_in(gc->current) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct copier *gc = state;
    gc->current->top = used.end;
}

static size_t size_needed(void *state, size_t cells) {
    struct copier *gc = state;
    return 2 * (gc->semispace + (room_in(&gc->from[MAIN]) >= cells ? 0 : cells));
}

/* A collection comes between any two calls, so there is no annex yet. */
static size_t resize(void *state, size_t cells) {
    struct copier *gc = state;
    size_t semispace = gc_min((cells + 1) / 2, gc->max_semispace);
    if (semispace <= gc->semispace) {
        return 2 * gc->semispace;
    }
    struct block annex = new_block(semispace - gc->semispace);
    struct block to = new_block(semispace);
    if (annex.start == NULL || to.start == NULL) {
        free(annex.start);
        free(to.start);
        return 2 * gc->semispace;
    }
    free(gc->to.start);
    gc->to = to;
    gc->from[ANNEX] = annex;
    gc->semispace = semispace;
    return 2 * semispace;
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct copier *gc = state;
    for (const struct block *block = gc->from; block < gc->from + BLOCKS; block++) {
        visitor(visit, (struct gc_run){block->start, block->top}, false, "from-space");
        visitor(visit, (struct gc_run){block->top, block->end}, true, "from-space");
    }
    visitor(visit, (struct gc_run){gc->to.start, gc->to.end}, true, "to-space");
}

static void destroy(void *state) {
    struct copier *gc = state;
    free(gc->from[MAIN].start);
    free(gc->from[ANNEX].start);
    free(gc->to.start);
    free(gc);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct copier *gc = malloc(sizeof *gc);
    if (gc != NULL) {
        *gc = (struct copier){.heap = heap, .max_semispace = max_cells / 2};
    }
    return gc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "malloc-copier",
    .summary = "Cheney's scan, object by object, over semispaces from malloc",
    .work_verb = GC_COPIED,
    .least_gamma = 200,
    .default_gamma = 400,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
};
