/* Stop-and-copy collection, for --homework=copy. README.md explains the steps that are marked here.
 *
 *     from-space   | objects, live and dead      | free    |
 *                  from.start                    top       from.end
 *     to-space     | empty between collections             |
 *
 * collector.h states what each function must do, and gc.h what words and objects look like.
 */
#define GC_CONTRACT_ONLY
#include "collector.h"
#include "support/forwarding.h"
#include "support/space.h"

#include <assert.h>
#include <stdlib.h>

struct copier {
    struct gc_heap *heap;
    struct gc_space from, to; /* equal in size, so whatever is live will fit */
    size_t max_semispace;
    gc_cell *top; /* the first free cell: of to-space during a collection, else of from-space */
};

static size_t cells_in_use(const struct copier *copier) {
    assert(copier->from.start <= copier->top && copier->top <= copier->from.end);
    return (size_t)(copier->top - copier->from.start);
}

/* Collection: this is the part to write. */

/* Afterwards, if the slot holds a reference, it refers to the object's one copy in to-space. */
static void forward(struct copier *copier, gc_word *slot) {
    (void)copier, (void)slot; /* Step 2 */
}

static void forward_root(void *copier, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    forward(copier, slot);
}

/* Afterwards, no word in to-space refers to from-space. */
static void scan_copies(struct copier *copier) {
    (void)copier; /* Step 3 */
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct copier *copier = state;
    (void)full; /* every collection is a full one */
    /* Step 1: get ready to copy. */
    gc_visit_roots(copier->heap, GC_ALL_FRAMES, forward_root, copier);
    scan_copies(copier);
    /* Step 1: flip. */
    size_t live = cells_in_use(copier);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* The rest is done. Allocation: the free cells are one run, from `top` to the end of from-space. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct copier *copier = state;
    *run = (struct gc_run){copier->top, copier->from.end};
    return gc_run_size(*run) >= cells;
}

static void return_run(void *state, struct gc_run used) {
    struct copier *copier = state;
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

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "starter",
    .summary = "my stop-and-copy collector",
    .work_verb = GC_COPIED,
    .least_gamma = 200, /* each live cell needs one in each semispace */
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
