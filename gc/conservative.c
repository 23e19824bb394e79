/* Conservative mark-and-sweep, for programs that cannot say which words of a stack are references.
 *
 * Every word of the program's stack, the C stack and the registers is a possible pointer. One that
 * points anywhere inside an object keeps it; any other is ignored. Such a word may really be a
 * number, so it must not be changed, and so no object moves. Words inside objects are exact.
 *
 * Invariant. A cell's `occupied` bit is set exactly when it is part of an object that survived the
 * last collection or was allocated since, and such objects refer only to each other. Among occupied
 * cells, the `starts` bit is set on the first of each object. So a wild word can keep garbage, but
 * can never lead the marker to a free cell or into the middle of an object.
 */
#include "collector.h"

#include <assert.h>

struct conservative {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_marker marker;
    struct gc_bitmap occupied, starts;
    struct gc_sweeper sweeper;
};

/* Marking */

/* The object that a word points into, or NULL. */
static gc_cell *object_at(const struct conservative *con, gc_word word) {
    if (word < (uintptr_t)con->space.start || word >= (uintptr_t)con->space.end) {
        return NULL;
    }
    gc_cell *cell = gc_address(word);
    return gc_is_set(&con->occupied, cell) ? gc_previous_set(&con->starts, cell + 1) : NULL;
}

static void shade_if_pointer(void *state, gc_word word) {
    struct conservative *con = state;
    gc_cell *object = object_at(con, word);
    if (object != NULL) {
        gc_shade(&con->marker, object);
    }
}

/* A program that shows no raw stack may still have frames among its exact roots. */
static void shade_program_roots(struct conservative *con) {
    struct gc_stack stack = gc_program_stack(con->heap);
    for (const gc_word *word = stack.start; word != stack.end; word++) {
        shade_if_pointer(con, *word);
    }
    enum gc_frames frames = stack.start != NULL ? GC_NO_FRAMES : GC_ALL_FRAMES;
    gc_visit_roots(con->heap, frames, gc_shade_root, &con->marker);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct conservative *con = state;
    (void)full;
    gc_clear_marks(&con->marker);
    if (!gc_visit_c_stack(shade_if_pointer, con)) {
        return false;
    }
    shade_program_roots(con);
    gc_mark_all(&con->marker);
    size_t live = con->marker.marked;
    gc_swap_marks(&con->marker, &con->occupied);
    gc_restart_sweep(&con->sweeper);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Allocation */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct conservative *con = state;
    return gc_sweep(&con->sweeper, cells, run);
}

/* The run is now full of objects, end to end, so their headers show where each one starts. */
static void return_run(void *state, struct gc_run used) {
    struct conservative *con = state;
    gc_unsweep(&con->sweeper, used.end);
    assert(gc_next_set(&con->occupied, used.start, used.end) == used.end);
    gc_set_bits(&con->occupied, used);
    gc_set_bits(&con->starts, used);
    for (gc_cell *cell = used.start; cell < used.end; cell++) {
        if (gc_has_header(cell)) {
            for (gc_cell *last = cell + gc_cells_in(cell) - 1; cell < last;) {
                gc_clear_bit(&con->starts, ++cell);
            }
        }
    }
}

static uint64_t swept(void *state) {
    struct conservative *con = state;
    return con->sweeper.swept;
}

/* Size */

static size_t size_needed(void *state, size_t cells) {
    struct conservative *con = state;
    return gc_swept_size_needed(&con->sweeper, cells);
}

static size_t resize(void *state, size_t cells) {
    struct conservative *con = state;
    if (gc_marker_resize(&con->marker, cells) && gc_bitmap_resize(&con->occupied, cells) &&
        gc_bitmap_resize(&con->starts, cells)) {
        gc_space_resize(&con->space, cells);
    }
    return gc_space_size(&con->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct conservative *con = state;
    gc_visit_swept_regions(&con->sweeper, visitor, visit);
}

static void destroy(void *state) {
    struct conservative *con = state;
    gc_bitmap_destroy(&con->starts);
    gc_bitmap_destroy(&con->occupied);
    gc_marker_destroy(&con->marker);
    gc_space_destroy(&con->space);
    free(con);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct conservative *con = calloc(1, sizeof *con);
    if (con == NULL) {
        return NULL;
    }
    if (!gc_space_create(&con->space, max_cells) ||
        !gc_marker_create(&con->marker, con->space.start, max_cells) ||
        !gc_bitmap_create(&con->occupied, con->space.start, max_cells) ||
        !gc_bitmap_create(&con->starts, con->space.start, max_cells)) {
        destroy(con);
        return NULL;
    }
    con->heap = heap;
    con->sweeper = gc_sweeper_for(&con->space, &con->occupied);
    return con;
}

const struct gc_collector gc_conservative_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "conservative",
    .summary = "mark and sweep that takes any word of a stack or register as a possible pointer",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
    .traits = GC_CONSERVATIVE,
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
