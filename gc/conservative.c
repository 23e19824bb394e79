/* Conservative mark-and-sweep, for programs that cannot say which words of a stack are references.
 *
 * Every word of the program's stack, the C stack and the registers is a possible pointer. One that
 * points anywhere inside an object keeps it; any other is ignored. Such a word may really be a
 * number, so it must not be changed, and so no object moves. Words inside objects are exact.
 *
 * Invariant. A cell's `occupied` bit is set exactly when it is part of an object that survived the
 * last collection or was allocated since, and such objects refer only to each other. An occupied
 * cell whose `starts` bit is set is the first of an object, and so is one that follows a free cell.
 * So a wild word can keep garbage, but can never lead the marker to a free cell or into the middle
 * of an object.
 */
#include "collector.h"

#include <assert.h>
#include <errno.h>

/* Only the start of each run is noted, so this bounds the walk that finds an object within one. */
enum { MOST_RUN_CELLS = 1024 };

struct conservative {
    struct gc_swept_heap base;
    struct gc_heap *heap;
    struct gc_marker marker;
    struct gc_bitmap starts;
};

/* Marking */

/* Walks from the nearest known start to the object that holds an occupied cell. The starts on the
 * way become known, so no stretch is walked twice. */
static gc_cell *object_holding(const struct conservative *con, gc_cell *cell) {
    gc_cell *object = NULL;
    for (gc_cell *next = gc_previous_set(&con->starts, cell + 1); next <= cell;) {
        object = next;
        gc_set_bit(&con->starts, object);
        next += gc_is_set(&con->base.occupied, object) ? gc_cells_in(object) : 1;
    }
    return object;
}

static void shade_if_pointer(void *state, gc_word word) {
    struct conservative *con = state;
    if (word >= (uintptr_t)con->base.space.start && word < (uintptr_t)con->base.space.end &&
        gc_is_set(&con->base.occupied, gc_address(word))) {
        gc_shade(&con->marker, object_holding(con, gc_address(word)));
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
        if (errno == ERANGE) {
            gc_explain_failure(con->heap,
                               "the conservative collector cannot collect here: it knows "
                               "the end of a thread's stack, but not of a coroutine's");
        }
        return false;
    }
    shade_program_roots(con);
    gc_mark_all(&con->marker);
    size_t live = con->marker.marked;
    gc_swap_marks(&con->marker, &con->base.occupied);
    gc_restart_sweep(&con->base.sweeper);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Allocation */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct conservative *con = state;
    return gc_sweep_up_to(&con->base.sweeper, cells, MOST_RUN_CELLS, run);
}

static void return_run(void *state, struct gc_run used) {
    struct conservative *con = state;
    gc_unsweep(&con->base.sweeper, used.end);
    assert(gc_next_set(&con->base.occupied, used.start, used.end) == used.end);
    gc_set_bits(&con->base.occupied, used);
    gc_clear_bits(&con->starts, used);
    gc_set_bit(&con->starts, used.start);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct conservative *con = calloc(1, sizeof *con);
    if (con == NULL) {
        return NULL;
    }
    con->heap = heap;
    struct gc_side_tables tables = {{&con->marker.marks, &con->starts}, {&con->marker.stack}};
    return gc_swept_heap_create(&con->base, max_cells, tables) ? con : NULL;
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
    .destroy = gc_swept_heap_destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = gc_swept_heap_size_needed,
    .resize = gc_swept_heap_resize,
    .visit_regions = gc_swept_heap_visit_regions,
    .swept = gc_swept_heap_swept,
};
