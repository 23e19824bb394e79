/* Concurrent mark-and-sweep: a second thread marks while the program runs. Objects never move.
 *
 * A cycle has two pauses. The first shades the roots, and the second does whatever marking is left.
 * The cycle keeps what was reachable at the first, the snapshot, and what is allocated in between.
 *
 * Invariant. While marking, an old object that the program has not claimed holds what it held in
 * the snapshot. What a claimed one held then is in the log, or has been handed to the marker.
 *
 * The barrier keeps this by claiming and scanning an old object before the first store into it. The
 * marker reads no claimed object and no new one. So it marks exactly the snapshot, however the
 * threads take turns, and never reads a word that the program writes.
 *
 * The lazy sweeper goes on through the last cycle's marks while this cycle's are made.
 */
#include "collector.h"
#include "support/worker.h"

#include <assert.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    SHORT_PAUSE_CELLS = 1 << 16,  /* marking this many in a pause hardly shows */
    WHITENED_PER_ALLOCATION = 64, /* cells whose stale bits an allocated cell pays to clear */
    MOST_RUN_CELLS = 4096,        /* the log is handed over between runs */
    BATCH_CELLS = 1024,           /* the marker looks up from its work this often */
    RECORDED_RUNS = 8, /* a recorded cycle has at least so many, for the viewer to show */
    SHORT_WORKLIST = 64,
    ZONE_BYTES = GC_BLOCK_CELLS * sizeof(gc_cell),
    NO_ZONE = 0,
};

struct concurrent {
    /* These are the program's. */
    struct gc_swept_heap base; /* the occupied cells are those that the last cycle kept */
    struct gc_heap *heap;
    struct gc_worker *worker; /* the marker's thread */
    struct gc_marker log; /* what the barrier has shaded; new objects have their bits here too */
    gc_cell *first_new;   /* the sweeper's cursor when this cycle began */
    gc_cell *whitened;    /* between cycles, the other bitmaps are stale from here on */
    bool is_marking, has_collected;
    bool is_growing;               /* most of what the last cycle found new was alive */
    size_t marked, born;           /* cells that the last cycle marked, and allocated */
    size_t before_cycle, in_cycle; /* cells allocated since the last cycle ended */
    struct gc_grey_index greys;

    /* This is the marker's, unless it is parked. */
    struct gc_marker marker;

    /* Both threads use these at once. */
    struct gc_bitmap claimed; /* every cell of every object that the barrier has scanned */
    atomic_uintptr_t zone;    /* that of the object which the marker may be reading */
};

/* Claims. The program sets an object's claim and then reads the marker's zone; the marker sets its
 * zone and then reads the claim. All four are sequentially consistent, so on any processor at least
 * one side sees the other: the marker leaves the object alone, or the program waits for it to move
 * on. A zone is the block of cells whose claims share a word, so the marker takes both steps once
 * for all the objects that start there. */

static uintptr_t zone_of(const gc_cell *object) {
    return (uintptr_t)object / ZONE_BYTES;
}

static _Atomic uint64_t *claims_near(const struct gc_bitmap *claimed, const gc_cell *cell) {
    return (_Atomic uint64_t *)&gc_blocks(claimed)[gc_block_of(claimed, cell)];
}

static bool is_claimed(const struct gc_bitmap *claimed, const gc_cell *cell) {
    return (atomic_load(claims_near(claimed, cell)) & gc_bit_of(claimed, cell)) != 0;
}

static void claim(struct concurrent *con, gc_cell *object, size_t cells) {
    for (gc_cell *cell = object; cell < object + cells; cell++) {
        atomic_fetch_or(claims_near(&con->claimed, cell), gc_bit_of(&con->claimed, cell));
    }
    while (atomic_load(&con->zone) == zone_of(object)) {
        sched_yield();
    }
}

/* Marking */

/* Marks the first cell of a white object, and returns the object; or else NULL. */
static inline gc_cell *mark_if_white(const struct gc_bitmap *marks, gc_word word) {
    gc_cell *object = gc_address(word);
    if (!gc_is_reference(word) || gc_is_set(marks, object)) {
        return NULL;
    }
    gc_set_bit(marks, object);
    return object;
}

static inline void push(struct gc_worklist *grey, gc_cell *object) {
    if (object != NULL) {
        gc_worklist_push(grey, object);
    }
}

/* Changing zones is dear. A short worklist means a list or a tree, where the newest is nearest. */
static inline gc_cell *pop(struct gc_worklist *grey) {
    return grey->count < SHORT_WORKLIST ? gc_worklist_pop_newest(grey) : gc_worklist_pop(grey);
}

/* A short cut down a list, within a zone. Like `object`, the result is grey and unclaimed. */
static inline gc_cell *blacken_links(const struct gc_bitmap *marks, gc_cell *object,
                                     uint64_t claims) {
    uint64_t *block = &gc_blocks(marks)[gc_block_of(marks, object)];
    uint64_t cdr_bit = gc_bit_of(marks, object) >> 1;
    uint64_t open = ~(*block | claims);
    uint64_t reached = 0;
    for (; gc_is_simple_link(object) && (cdr_bit & open) != 0; object--, cdr_bit >>= 1) {
        reached |= cdr_bit;
    }
    *block |= reached;
    return object;
}

/* Marks until the cycle has done `goal` cells, or nothing is grey. Not even the size of a claimed
 * object may be read, so each of its cells comes here by itself, from the log. */
static void mark_until(struct concurrent *con, size_t goal) {
    struct gc_bitmap marks = con->marker.marks;
    struct gc_worklist grey = {.room = con->marker.stack, .count = con->marker.greys};
    size_t marked = con->marker.marked;
    uintptr_t zone = NO_ZONE;
    uint64_t claims = 0;
    gc_cell *object = NULL;
    while (marked < goal && (object != NULL || (object = pop(&grey)) != NULL)) {
        if (zone != zone_of(object)) {
            zone = zone_of(object);
            atomic_store(&con->zone, zone);
            claims = atomic_load(claims_near(&con->claimed, object));
        }
        if ((claims & gc_bit_of(&marks, object)) != 0) {
            marked++;
            object = NULL;
            continue;
        }
        if (gc_is_simple_link(object) && goal - marked >= GC_BLOCK_CELLS) {
            gc_cell *head = object;
            object = blacken_links(&marks, head, claims);
            marked += (size_t)(head - object);
        }
        gc_cell first = *object;
        for (size_t i = 1; i < gc_cells_in(&first); i++, marked++) {
            gc_cell cell = object[i];
            gc_set_bit(&marks, &object[i]);
            push(&grey, mark_if_white(&marks, cell.word[0]));
            push(&grey, mark_if_white(&marks, cell.word[1]));
        }
        marked++;
        push(&grey, mark_if_white(&marks, first.word[0]));
        object = mark_if_white(&marks, first.word[1]);
    }
    atomic_store(&con->zone, NO_ZONE);
    push(&grey, object);
    con->marker.greys = grey.count;
    con->marker.marked = marked;
}

static bool mark_batch(void *state) {
    struct concurrent *con = state;
    mark_until(con, con->marker.marked + BATCH_CELLS);
    return con->marker.greys > 0;
}

/* The barrier */

/* The sweeper hands out cells in address order, and only those that the last cycle did not keep. */
static bool is_new(const struct concurrent *con, const gc_cell *object) {
    return object >= con->first_new && !gc_is_set(&con->base.occupied, object);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct concurrent *con = state;
    (void)slot, (void)value;
    assert(con->is_marking);
    if (is_new(con, object) || is_claimed(&con->claimed, object)) {
        return;
    }
    size_t cells = gc_cells_in(object);
    claim(con, object, cells);
    for (gc_cell *cell = object; cell < object + cells; cell++) {
        gc_shade(&con->log, cell);
        gc_shade_root(&con->log, &cell->word[0], GC_ROOT_TEMPORARY, NULL);
        gc_shade_root(&con->log, &cell->word[1], GC_ROOT_TEMPORARY, NULL);
    }
}

static void hand_over_log(struct concurrent *con) {
    while (con->log.greys > 0) {
        gc_shade(&con->marker, gc_grey_objects(&con->log)[--con->log.greys]);
    }
    con->greys.is_current = false;
}

/* Gives the log to the marker and wakes it, unless it is busy. When nothing is grey, the whole
 * snapshot is marked, and the barrier has no more to do. */
static void feed_marker(struct concurrent *con) {
    if (gc_worker_is_parked(con->worker)) {
        hand_over_log(con);
        con->heap->barrier_on = con->marker.greys > 0;
        if (con->heap->barrier_on && !gc_is_recorded(con->heap)) {
            gc_worker_resume(con->worker);
        }
    }
}

/* Pacing, by counts alone */

static size_t free_after_cycle(const struct concurrent *con) {
    return gc_space_size(&con->base.space) - con->marked - con->born;
}

/* The first cycle has nothing to go by, and guesses. */
static size_t expected_marks(const struct concurrent *con) {
    if (!con->has_collected) {
        return gc_space_size(&con->base.space) / 4;
    }
    return con->is_growing ? con->marked + con->born : con->marked;
}

/* In cells allocated. A cycle keeps them all, so it should be short; but the marker needs the time.
 * It gets two for every three cells that it expects to mark, and only one for every four of the
 * first few, which the last pause could easily mark itself. */
static size_t cycle_length(const struct concurrent *con) {
    size_t expected = expected_marks(con);
    size_t easy = gc_min(expected, SHORT_PAUSE_CELLS);
    return gc_min((expected - easy) * 2 / 3 + easy / 4, free_after_cycle(con) / 2) + 1;
}

/* A cycle begins as late as it can. But while the data grows, waiting would only add to its work,
 * so it begins as soon as the bitmaps are clear. */
static size_t cells_before_cycle(const struct concurrent *con) {
    size_t soonest = gc_space_size(&con->base.space) / WHITENED_PER_ALLOCATION + 1;
    size_t unusable =
        gc_min(con->base.sweeper.passed_over + cycle_length(con), free_after_cycle(con));
    size_t latest = gc_max(free_after_cycle(con) - unusable, 1);
    return con->is_growing ? gc_min(soonest, latest) : latest;
}

static size_t cells_until_pause(const struct concurrent *con) {
    size_t due = con->is_marking ? cycle_length(con) : cells_before_cycle(con);
    size_t spent = con->is_marking ? con->in_cycle : con->before_cycle;
    return due > spent ? due - spent : 0;
}

/* A thread's pace would make each recording different. So a recorded marker keeps step with the
 * program instead, and leaves a quarter of the expected marks for the second pause. */
static void keep_step(struct concurrent *con) {
    hand_over_log(con);
    mark_until(con, expected_marks(con) * 3 / 4 * con->in_cycle / cycle_length(con));
}

/* The two pauses */

/* Clearing the bitmaps at once would make a long pause, so allocation does it bit by bit. */
static void whiten(struct concurrent *con, size_t cells) {
    struct gc_run stale = {con->whitened, con->base.space.end};
    stale.end = stale.start + gc_min(gc_run_size(stale), cells);
    gc_clear_bits(&con->marker.marks, stale);
    gc_clear_bits(&con->log.marks, stale);
    gc_clear_bits(&con->claimed, stale);
    con->whitened = stale.end;
}

static void begin_cycle(struct concurrent *con) {
    assert(con->marker.greys == 0 && con->log.greys == 0);
    whiten(con, SIZE_MAX);
    con->first_new = con->base.sweeper.cursor;
    con->is_marking = con->heap->barrier_on = true;
    gc_visit_roots(con->heap, GC_ALL_FRAMES, gc_shade_root, &con->marker);
}

static void mark_new_objects(struct concurrent *con) {
    size_t last = gc_block_of(&con->base.occupied, con->base.sweeper.cursor);
    for (size_t i = gc_block_of(&con->base.occupied, con->first_new); i <= last; i++) {
        gc_blocks(&con->marker.marks)[i] |= gc_blocks(&con->log.marks)[i];
    }
}

/* Returns the cells that the cycle marked, on either thread. */
static size_t end_cycle(struct concurrent *con) {
    hand_over_log(con);
    mark_until(con, SIZE_MAX);
    mark_new_objects(con);
    con->is_growing = con->marker.marked > con->marked + (con->born + con->before_cycle) / 2;
    con->marked = con->marker.marked;
    con->born = con->in_cycle;
    assert(con->marked + con->born <= gc_space_size(&con->base.space)); /* no cell counted twice */
    con->before_cycle = con->in_cycle = 0;
    con->has_collected = true;
    con->is_marking = con->heap->barrier_on = false;
    gc_swap_marks(&con->marker, &con->base.occupied);
    con->whitened = con->base.space.start;
    gc_restart_sweep(&con->base.sweeper);
    return con->marked;
}

/* A full collection ends the cycle in hand, and then needs a fresh snapshot. So does a heap whose
 * holes ran out before a cycle began. With no thread, the second pause simply finds all the marking
 * left to do. */
static bool collect(void *state, bool full, struct gc_report *report) {
    struct concurrent *con = state;
    gc_worker_park(con->worker);
    if (!full && !con->is_marking && con->base.sweeper.cursor < con->base.space.end) {
        begin_cycle(con);
        feed_marker(con);
        *report = (struct gc_report){GC_STEP, con->marked + con->born, 0};
        return true;
    }
    bool has_begun = con->is_marking;
    size_t work = has_begun ? end_cycle(con) : 0;
    if (full || !has_begun) {
        begin_cycle(con);
        work += end_cycle(con);
    }
    *report = (struct gc_report){GC_MAJOR, con->marked + con->born, work};
    return true;
}

/* Allocation: a run is cut short where the next pause is due. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct concurrent *con = state;
    size_t allowed = gc_min(cells_until_pause(con), MOST_RUN_CELLS);
    if (con->is_marking && gc_is_recorded(con->heap)) {
        allowed = gc_min(allowed, cycle_length(con) / RECORDED_RUNS + 1);
    }
    if (allowed == 0 || !gc_sweep_up_to(&con->base.sweeper, cells, allowed, run)) {
        return false;
    }
    if (con->heap->barrier_on) {
        feed_marker(con);
    }
    return true;
}

static void return_run(void *state, struct gc_run used) {
    struct concurrent *con = state;
    assert(gc_next_set(&con->base.occupied, used.start, used.end) == used.end);
    gc_unsweep(&con->base.sweeper, used.end);
    if (con->is_marking) {
        con->in_cycle += gc_run_size(used);
        gc_set_bits(&con->log.marks, used);
        if (gc_is_recorded(con->heap)) {
            keep_step(con);
        }
    } else {
        con->before_cycle += gc_run_size(used);
        whiten(con, WHITENED_PER_ALLOCATION * gc_run_size(used));
    }
}

/* For the verifier. Each check begins with visit_regions, so the marker is parked all through. */

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct concurrent *con = state;
    gc_worker_park(con->worker);
    gc_visit_swept_regions(&con->base.sweeper, visitor, visit);
}

static enum gc_colour colour_of(void *state, const gc_cell *object) {
    struct concurrent *con = state;
    gc_worker_park(con->worker);
    if (is_new(con, object) || is_claimed(&con->claimed, object)) {
        return GC_BLACK;
    }
    if (con->log.greys > 0) {
        hand_over_log(con);
    }
    return gc_colour_of(&con->marker, &con->greys, object);
}

static const struct gc_extras extras = {
    .size = sizeof extras,
    .when_recorded = "While it is recorded, the marker has no thread: it advances as the program "
                     "allocates.",
};

static void destroy(void *state) {
    struct concurrent *con = state;
    gc_worker_destroy(con->worker);
    gc_swept_heap_destroy(con);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct concurrent *con = calloc(1, sizeof *con);
    if (con == NULL) {
        return NULL;
    }
    struct gc_side_tables tables = {
        {&con->marker.marks, &con->log.marks, &con->claimed, &con->greys.bits},
        {&con->marker.stack, &con->log.stack}};
    if (!gc_swept_heap_create(&con->base, max_cells, tables)) {
        return NULL;
    }
    con->worker = gc_worker_create(mark_batch, con);
    if (con->worker == NULL) {
        destroy(con);
        return NULL;
    }
    assert((uintptr_t)con->base.space.start % ZONE_BYTES == 0); /* zones and blocks coincide */
    con->heap = heap;
    con->first_new = con->whitened = con->base.space.start;
    gc_offer_extras(heap, &extras);
    return con;
}

const struct gc_collector gc_concurrent_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "concurrent",
    .summary = "mark on a second thread while the program runs, then sweep lazily",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 300,
    .traits = GC_FLOATING_GARBAGE,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = gc_swept_heap_size_needed,
    .resize = gc_swept_heap_resize,
    .visit_regions = visit_regions,
    .barrier = barrier,
    .swept = gc_swept_heap_swept,
    .colour_of = colour_of,
};
