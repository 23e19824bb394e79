/* Mark-and-sweep collection, with a lazy sweep. Objects never move.
 *
 * The pause only marks: it sets a bit, in a side table, for every cell of every reachable object.
 * The allocator sweeps: it finds the next run of clear bits, and the program bumps through it.
 *
 *     | survivors and new objects     | live |  hole  | live | hole |  live  |   hole   |
 *     start                           cursor                                          end
 *
 * Invariant. At or after the sweeper's cursor, a cell is in use exactly when it is marked. That is
 * so when marking ends, and it stays so because new objects, which are unmarked, are placed only in
 * holes that the cursor has passed, and the cursor returns to the start only with fresh marks.
 * So the sweeper never hands out a live cell.
 *
 * The marking loop is in support/marker.c, and the search for holes in support/sweeper.c.
 */
#include "collector.h"

struct mark_sweep {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_marker marker;
    struct gc_sweeper sweeper;
};

/* Marking: every object starts white, the roots turn some grey, and each grey object turns black by
 * greying the white ones that it refers to. What is still white at the end is garbage. */

static bool collect(void *state, bool full, struct gc_report *report) {
    struct mark_sweep *ms = state;
    (void)full;
    gc_clear_marks(&ms->marker);
    gc_visit_roots(ms->heap, GC_ALL_FRAMES, gc_shade_root, &ms->marker);
    gc_mark_all(&ms->marker);
    gc_restart_sweep(&ms->sweeper);
    size_t live = ms->marker.marked;
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Sweeping: there is no free list. A hole too small for the request is passed over, and waits for
 * the next collection. When the cursor reaches the end, it is time for that collection. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct mark_sweep *ms = state;
    return gc_sweep(&ms->sweeper, cells, run);
}

static void return_run(void *state, struct gc_run used) {
    struct mark_sweep *ms = state;
    gc_unsweep(&ms->sweeper, used.end);
}

static uint64_t swept(void *state) {
    struct mark_sweep *ms = state;
    return ms->sweeper.swept;
}

/* Size: new cells are unmarked, so growing lengthens the last hole. The heap cannot shrink past its
 * last live object, however empty the rest may be. */

static size_t size_needed(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    return gc_swept_size_needed(&ms->sweeper, cells);
}

static size_t resize(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    if (gc_marker_resize(&ms->marker, cells)) {
        gc_space_resize(&ms->space, cells);
    }
    return gc_space_size(&ms->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct mark_sweep *ms = state;
    gc_visit_swept_regions(&ms->sweeper, visitor, visit);
}

static void destroy(void *state) {
    struct mark_sweep *ms = state;
    gc_marker_destroy(&ms->marker);
    gc_space_destroy(&ms->space);
    free(ms);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct mark_sweep *ms = calloc(1, sizeof *ms);
    if (ms == NULL) {
        return NULL;
    }
    if (!gc_space_create(&ms->space, max_cells) ||
        !gc_marker_create(&ms->marker, ms->space.start, max_cells)) {
        destroy(ms);
        return NULL;
    }
    ms->heap = heap;
    ms->sweeper = gc_sweeper_for(&ms->space, &ms->marker.marks);
    return ms;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "old",
    .summary = "mark and sweep: the pause only marks, and the allocator sweeps",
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
