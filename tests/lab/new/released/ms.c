/* Mark-and-sweep collection, for --homework=ms. README.md explains the steps that are marked here.
 *
 *     | survivors and new objects     | marked |  hole  | marked | hole | marked |  hole  |
 *     space.start                     cursor                                      space.end
 *
 * Invariant. Every cell behind the cursor counts as in use. From the cursor on, a cell is in use
 * exactly when it is marked; so every cell of a live object is marked, not only its first.
 *
 * collector.h states what each function must do, and gc.h what words and objects look like.
 */
#define GC_CONTRACT_ONLY
#include "collector.h"
#include "support/bitmap.h"

#include <assert.h>
#include <stdlib.h>

struct mark_sweep {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_bitmap marks; /* a bit for each cell of the space */
    size_t marked;          /* cells marked in this collection */

    gc_cell **stack; /* objects that are marked but not yet scanned */
    size_t depth;
    struct gc_space stack_memory; /* has room for an entry for each cell of the space */

    gc_cell *cursor;
    uint64_t swept; /* cells that the cursor has passed, in the whole run of the program */
};

/* Marking and sweeping: this is the part to write. */

/* Afterwards, if the word is a reference, its object is marked, and has gone on the stack once. */
static void mark(struct mark_sweep *ms, gc_word word) {
    (void)ms, (void)word; /* Step 2 */
}

static void mark_root(void *ms, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    mark(ms, *slot);
}

/* Afterwards, the stack is empty, and no marked object refers to an unmarked one. */
static void scan_marked(struct mark_sweep *ms) {
    (void)ms; /* Step 3 */
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct mark_sweep *ms = state;
    (void)full; /* every collection is a full one */
    /* Step 1: start afresh. Until then, this line calls everything live. */
    ms->marked = (size_t)(ms->cursor - ms->space.start);
    gc_visit_roots(ms->heap, GC_ALL_FRAMES, mark_root, ms);
    scan_marked(ms);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = ms->marked, .work = ms->marked};
    return true;
}

/* Hands out the next hole of at least `cells`, and leaves the cursor at the end of that hole. */
static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct mark_sweep *ms = state;
    /* Steps 4 and 5: sweep. Until then, these lines take all that lies ahead for one hole. */
    *run = (struct gc_run){ms->cursor, ms->space.end};
    if (gc_run_size(*run) < cells) {
        return false;
    }
    ms->cursor = run->end;
    return true;
}

/* The end of the hole was not used, so the cursor goes back to meet it again. */
static void return_run(void *state, struct gc_run used) {
    struct mark_sweep *ms = state;
    assert(used.end <= ms->cursor);
    /* Step 5 */
    ms->cursor = used.end;
}

/* The rest is done. */

static uint64_t swept(void *state) {
    struct mark_sweep *ms = state;
    return ms->swept;
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct mark_sweep *ms = state;
    struct gc_run region = {ms->space.start, ms->cursor};
    visitor(visit, region, false, "heap");
    while (region.end < ms->space.end) {
        region.start = region.end;
        bool is_free = !gc_is_set(&ms->marks, region.start);
        region.end = is_free ? gc_next_set(&ms->marks, region.start, ms->space.end)
                             : gc_next_clear(&ms->marks, region.start, ms->space.end);
        visitor(visit, region, is_free, "heap");
    }
}

/* Size: new cells are unmarked, so growing lengthens the last hole. */

struct survey {
    gc_cell *top;        /* just past the last cell in use */
    size_t largest_hole; /* below that */
};

static void survey_region(void *visit, struct gc_run region, bool is_free, const char *space) {
    struct survey *survey = visit;
    (void)space;
    if (!is_free) {
        survey->largest_hole = gc_max(survey->largest_hole, (size_t)(region.start - survey->top));
        survey->top = region.end;
    }
}

static size_t size_needed(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    struct survey survey = {.top = ms->space.start};
    visit_regions(ms, survey_region, &survey);
    return (size_t)(survey.top - ms->space.start) + (cells <= survey.largest_hole ? 0 : cells);
}

/* The cells that hold a pointer for each of `cells`. */
static size_t table_cells(size_t cells) {
    return cells / 2 + 1;
}

static size_t resize(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    if (gc_bitmap_resize(&ms->marks, cells) &&
        gc_space_resize(&ms->stack_memory, table_cells(cells))) {
        gc_space_resize(&ms->space, cells);
    }
    return gc_space_size(&ms->space);
}

static void destroy(void *state) {
    struct mark_sweep *ms = state;
    gc_space_destroy(&ms->stack_memory);
    gc_bitmap_destroy(&ms->marks);
    gc_space_destroy(&ms->space);
    free(ms);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct mark_sweep *ms = calloc(1, sizeof *ms);
    if (ms == NULL) {
        return NULL;
    }
    if (!gc_space_create(&ms->space, max_cells) ||
        !gc_bitmap_create(&ms->marks, ms->space.start, max_cells) ||
        !gc_space_create(&ms->stack_memory, table_cells(max_cells))) {
        destroy(ms);
        return NULL;
    }
    ms->heap = heap;
    ms->stack = (gc_cell **)ms->stack_memory.start;
    ms->cursor = ms->space.start;
    return ms;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "starter",
    .summary = "my mark-and-sweep collector",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
    .swept = swept,
};
