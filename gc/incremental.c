/* Incremental mark-and-sweep: tri-colour marking in short steps, paid for by allocation.
 *
 * A cycle keeps what was reachable when it began, and what is allocated while it runs. Its first
 * pause shades the roots. After that the program and the marker take turns.
 *
 * Invariant. While marking, every reachable white object can be reached from a grey one through
 * white ones. The program can break such a path only by overwriting a reference, and the barrier
 * first shades what that reference led to. New objects are black. So when no object is grey, no
 * reachable object is white, and the roots need no second look.
 *
 * The lazy sweeper goes on through the last cycle's marks while this cycle's are made.
 */
#include "collector.h"

#include <assert.h>

enum {
    MARKS_PER_ALLOCATION = 16,
    CELLS_BETWEEN_STEPS = 1024,
};

struct incremental {
    struct gc_swept_heap base; /* the occupied cells are those that the last cycle kept */
    struct gc_heap *heap;
    struct gc_marker marker;
    gc_cell *whitened; /* between cycles, the marker's bits from here on are stale */
    bool is_marking;
    size_t live;        /* cells that the last cycle kept */
    size_t since_pause; /* cells allocated since the last pause */
    size_t born_black;  /* cells allocated during this cycle */
    struct gc_grey_index greys;
};

/* Marking */

static void set_marking(struct incremental *inc, bool is_marking) {
    inc->is_marking = inc->heap->barrier_on = is_marking;
}

/* Clearing the marks at once would be the longest pause, so most is done behind the sweeper. */
static void whiten_up_to(struct incremental *inc, gc_cell *end) {
    gc_clear_bits(&inc->marker.marks, (struct gc_run){inc->whitened, end});
    inc->whitened = end;
}

static void begin_cycle(struct incremental *inc) {
    whiten_up_to(inc, inc->base.space.end);
    set_marking(inc, true);
    inc->born_black = inc->since_pause = 0;
    gc_visit_roots(inc->heap, GC_ALL_FRAMES, gc_shade_root, &inc->marker);
}

static void end_cycle(struct incremental *inc) {
    assert(inc->is_marking && inc->marker.greys == 0);
    set_marking(inc, false);
    inc->live = inc->marker.marked + inc->born_black;
    gc_swap_marks(&inc->marker, &inc->base.occupied);
    inc->whitened = inc->base.space.start;
    gc_restart_sweep(&inc->base.sweeper);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct incremental *inc = state;
    (void)object, (void)value;
    if (gc_is_reference(*slot)) {
        gc_shade(&inc->marker, gc_address(*slot));
        inc->greys.is_current = false;
    }
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct incremental *inc = state;
    if (full) {
        gc_clear_marks(&inc->marker);
    }
    if (full || !inc->is_marking) {
        begin_cycle(inc);
    }
    bool must_finish = full || inc->base.sweeper.cursor == inc->base.space.end;
    size_t before = inc->marker.marked;
    gc_mark_some(&inc->marker,
                 must_finish ? SIZE_MAX : MARKS_PER_ALLOCATION * gc_max(inc->since_pause, 1));
    size_t work = inc->marker.marked - before;
    inc->since_pause = 0;
    inc->greys.is_current = false;
    if (inc->marker.greys == 0) {
        end_cycle(inc);
    }
    *report = (struct gc_report){inc->is_marking ? GC_STEP : GC_MAJOR, inc->live, work};
    return true;
}

/* Pacing: a run is cut short where the next pause is due. */

/* A cycle begins while the free cells can still pay for marking all the others. */
static size_t cells_between_pauses(const struct incremental *inc) {
    size_t size = gc_space_size(&inc->base.space);
    size_t headroom = size / (MARKS_PER_ALLOCATION + 1);
    if (inc->is_marking) {
        return gc_min(CELLS_BETWEEN_STEPS, headroom / 8 + 1);
    }
    size_t unavailable = inc->live + inc->base.sweeper.passed_over + headroom;
    return size > unavailable ? size - unavailable : 1;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct incremental *inc = state;
    size_t allowed = cells_between_pauses(inc);
    size_t most = gc_min(allowed - inc->since_pause, CELLS_BETWEEN_STEPS);
    if (inc->since_pause >= allowed || !gc_sweep_up_to(&inc->base.sweeper, cells, most, run)) {
        return false;
    }
    if (inc->is_marking) {
        gc_set_bits(&inc->marker.marks, *run);
    }
    return true;
}

static void return_run(void *state, struct gc_run used) {
    struct incremental *inc = state;
    inc->since_pause += gc_run_size(used);
    if (inc->is_marking) {
        inc->born_black += gc_run_size(used);
        gc_clear_bits(&inc->marker.marks, (struct gc_run){used.end, inc->base.sweeper.cursor});
    } else {
        whiten_up_to(inc, used.end);
    }
    gc_unsweep(&inc->base.sweeper, used.end);
}

/* For the verifier */

static enum gc_colour colour_of(void *state, const gc_cell *object) {
    struct incremental *inc = state;
    return gc_colour_of(&inc->marker, &inc->greys, object);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct incremental *inc = calloc(1, sizeof *inc);
    if (inc == NULL) {
        return NULL;
    }
    struct gc_side_tables tables = {{&inc->marker.marks, &inc->greys.bits}, {&inc->marker.stack}};
    if (!gc_swept_heap_create(&inc->base, max_cells, tables)) {
        return NULL;
    }
    inc->heap = heap;
    inc->whitened = inc->base.space.start;
    return inc;
}

const struct gc_collector gc_incremental_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "incremental",
    .summary = "mark and sweep in short steps, with a write barrier",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
    .traits = GC_FLOATING_GARBAGE,
    .create = create,
    .destroy = gc_swept_heap_destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = gc_swept_heap_size_needed,
    .resize = gc_swept_heap_resize,
    .visit_regions = gc_swept_heap_visit_regions,
    .barrier = barrier,
    .swept = gc_swept_heap_swept,
    .colour_of = colour_of,
};
