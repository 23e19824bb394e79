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
#include <stdlib.h>

enum {
    MARKS_PER_ALLOCATION = 16,
    CELLS_BETWEEN_STEPS = 1024,
};

struct incremental {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_marker marker;
    struct gc_bitmap kept; /* the last cycle's marks */
    gc_cell *whitened;     /* between cycles, the marker's bits from here on are stale */
    struct gc_sweeper sweeper;
    gc_cell *run_end; /* of the run that is handed out */
    bool is_marking;
    size_t live;        /* cells that the last cycle kept */
    size_t since_pause; /* cells allocated since the last pause */
    size_t born_black;  /* cells allocated during this cycle */

    struct gc_bitmap grey_index; /* the marker's stack as a set; only colour_of fills it */
    bool index_is_current;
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
    whiten_up_to(inc, inc->space.end);
    set_marking(inc, true);
    inc->born_black = inc->since_pause = 0;
    gc_visit_roots(inc->heap, GC_ALL_FRAMES, gc_shade_root, &inc->marker);
}

static void end_cycle(struct incremental *inc) {
    assert(inc->is_marking && inc->marker.greys == 0);
    set_marking(inc, false);
    inc->live = inc->marker.marked + inc->born_black;
    gc_swap_marks(&inc->marker, &inc->kept);
    inc->whitened = inc->space.start;
    gc_restart_sweep(&inc->sweeper);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct incremental *inc = state;
    (void)object, (void)value;
    if (gc_is_reference(*slot)) {
        gc_shade(&inc->marker, gc_address(*slot));
        inc->index_is_current = false;
    }
}

/* The toolkit promises no order, and where a step ends decides how far a fault can be shrunk. */
static void mark_some(struct gc_marker *marker, size_t cells) {
    for (size_t start = marker->marked; marker->greys > 0 && marker->marked - start < cells;) {
        gc_cell *object = gc_grey_objects(marker)[--marker->greys];
        gc_set_bits(&marker->marks, (struct gc_run){object, object + gc_cells_in(object)});
        for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
            gc_shade_root(marker, &gc_words(object)[i < 2 ? 1 - i : i], GC_ROOT_TEMPORARY, NULL);
        }
        marker->marked += gc_cells_in(object);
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
    bool must_finish = full || inc->sweeper.cursor == inc->space.end;
    size_t before = inc->marker.marked;
    mark_some(&inc->marker,
              must_finish ? SIZE_MAX : MARKS_PER_ALLOCATION * gc_max(inc->since_pause, 1));
    size_t work = inc->marker.marked - before;
    inc->since_pause = 0;
    inc->index_is_current = false;
    if (inc->marker.greys == 0) {
        end_cycle(inc);
    }
    *report = (struct gc_report){inc->is_marking ? GC_STEP : GC_MAJOR, inc->live, work};
    return true;
}

/* Pacing: a run is cut short where the next pause is due. */

/* A cycle begins while the free cells can still pay for marking all the others. */
static size_t cells_between_pauses(const struct incremental *inc) {
    size_t size = gc_space_size(&inc->space);
    size_t headroom = size / (MARKS_PER_ALLOCATION + 1);
    if (inc->is_marking) {
        return gc_min(CELLS_BETWEEN_STEPS, headroom / 8 + 1);
    }
    size_t unavailable = inc->live + inc->sweeper.passed_over + headroom;
    return size > unavailable ? size - unavailable : 1;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct incremental *inc = state;
    size_t allowed = cells_between_pauses(inc);
    if (inc->since_pause >= allowed || !gc_sweep(&inc->sweeper, cells, run)) {
        return false;
    }
    size_t wanted = gc_max(cells, gc_min(allowed - inc->since_pause, CELLS_BETWEEN_STEPS));
    size_t size = gc_min(gc_run_size(*run), wanted);
    inc->run_end = run->end = run->start + size;
    if (inc->is_marking) {
        gc_set_bits(&inc->marker.marks, *run);
    }
    return true;
}

static void return_run(void *state, struct gc_run used) {
    struct incremental *inc = state;
    gc_unsweep(&inc->sweeper, used.end);
    inc->since_pause += gc_run_size(used);
    if (inc->is_marking) {
        inc->born_black += gc_run_size(used);
        gc_clear_bits(&inc->marker.marks, (struct gc_run){used.end, inc->run_end});
    } else {
        whiten_up_to(inc, used.end);
    }
}

static uint64_t swept(void *state) {
    struct incremental *inc = state;
    return inc->sweeper.swept;
}

/* Size: these are called only between cycles. */

static size_t size_needed(void *state, size_t cells) {
    struct incremental *inc = state;
    return gc_swept_size_needed(&inc->sweeper, cells);
}

static size_t resize(void *state, size_t cells) {
    struct incremental *inc = state;
    assert(!inc->is_marking);
    if (gc_marker_resize(&inc->marker, cells) && gc_bitmap_resize(&inc->kept, cells) &&
        gc_bitmap_resize(&inc->grey_index, cells)) {
        gc_space_resize(&inc->space, cells);
    }
    return gc_space_size(&inc->space);
}

/* For the verifier */

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct incremental *inc = state;
    gc_visit_swept_regions(&inc->sweeper, visitor, visit);
}

static enum gc_colour colour_of(void *state, const gc_cell *object) {
    struct incremental *inc = state;
    if (!inc->index_is_current) {
        gc_clear_bitmap(&inc->grey_index);
        for (size_t i = 0; i < inc->marker.greys; i++) {
            gc_set_bit(&inc->grey_index, gc_grey_objects(&inc->marker)[i]);
        }
        inc->index_is_current = true;
    }
    if (gc_is_set(&inc->grey_index, object)) {
        return GC_GREY;
    }
    return gc_is_set(&inc->marker.marks, object) ? GC_BLACK : GC_WHITE;
}

static void destroy(void *state) {
    struct incremental *inc = state;
    gc_bitmap_destroy(&inc->grey_index);
    gc_bitmap_destroy(&inc->kept);
    gc_marker_destroy(&inc->marker);
    gc_space_destroy(&inc->space);
    free(inc);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct incremental *inc = calloc(1, sizeof *inc);
    if (inc == NULL) {
        return NULL;
    }
    if (!gc_space_create(&inc->space, max_cells) ||
        !gc_marker_create(&inc->marker, inc->space.start, max_cells) ||
        !gc_bitmap_create(&inc->kept, inc->space.start, max_cells) ||
        !gc_bitmap_create(&inc->grey_index, inc->space.start, max_cells)) {
        destroy(inc);
        return NULL;
    }
    inc->heap = heap;
    inc->whitened = inc->space.start;
    inc->sweeper = gc_sweeper_for(&inc->space, &inc->kept);
    return inc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "frozen-incremental",
    .summary = "mark and sweep in short steps, with a write barrier",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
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
    .swept = swept,
    .colour_of = colour_of,
};
