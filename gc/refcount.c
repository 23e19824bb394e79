/* Deferred reference counting (Deutsch and Bobrow), with cycles collected by trial deletion (Bacon
 * and Rajan). Objects never move, and nothing ever traces from the roots.
 *
 * Invariant. With no run handed out, an object's count is the number of words in occupied cells
 * that refer to it; roots are not counted. An object whose count is zero is a suspect, and every
 * unreachable object can be reached from a suspect or from a candidate.
 *
 * An object becomes a suspect when it is new and nothing refers to it, when it loses a reference,
 * and when a root has held it. A pause frees the suspects that have neither count nor root. The
 * others, like all new objects, may be in garbage cycles: they are candidates for trial deletion.
 */
#include "collector.h"

#include <assert.h>

enum {
    /* Few enough that a pause finds the new objects still in the cache. */
    CELLS_BETWEEN_PAUSES = 1 << 15,
    /* The sweep starts again when this part of the heap has been allocated. */
    RESTART_SHARE = 16,
};

/* An object's tally is its count times ONE, plus these flags. The count has 61 bits, and no memory
 * holds that many references, so it cannot overflow. */
enum { SUSPECT = 1, ROOTED = 2, ON_TRIAL = 4, ONE = 8 };

struct refcount {
    struct gc_swept_heap base; /* the occupied cells are those of objects not yet freed */
    struct gc_heap *heap;
    struct gc_space tallies;     /* a word for each cell; 0 unless an object starts there */
    struct gc_bitmap candidates; /* the bit of a free cell means nothing */
    struct gc_worklist pending;  /* the suspects, each once; trial deletion borrows it */

    struct gc_run run;                 /* handed out, so its objects are not counted yet */
    gc_cell *top;                      /* no object lies above this */
    size_t stranded;                   /* free cells that the last sweep passed over */
    size_t until_pause, since_restart; /* in cells allocated */

    size_t live, least_live; /* occupied cells: now, and the fewest since trial deletion */
    size_t work;             /* not yet reported */
    struct gc_freed freed;   /* by the latest pause */
};

static uint64_t *tally(const struct refcount *rc, const gc_cell *object) {
    return &gc_words(rc->tallies.start)[object - rc->base.space.start];
}

typedef void object_action(struct refcount *rc, gc_cell *object);

static inline void follow(struct refcount *rc, gc_word word, object_action *action) {
    if (gc_is_reference(word)) {
        action(rc, gc_address(word));
    }
}

/* Acts on the target of each reference in an object, and returns the object's size. */
static inline size_t scan(struct refcount *rc, gc_cell *object, object_action *action) {
    gc_cell first = *object;
    follow(rc, first.word[1], action);
    if (!gc_has_header(&first)) {
        follow(rc, first.word[0], action);
        return 1;
    }
    size_t cells = gc_cells_in(&first);
    for (size_t i = 2; i < 2 * cells; i++) {
        follow(rc, gc_words(object)[i], action);
    }
    return cells;
}

/* Counting */

static inline void suspect(struct refcount *rc, gc_cell *object) {
    if ((*tally(rc, object) & SUSPECT) == 0) {
        *tally(rc, object) += SUSPECT;
        gc_worklist_push(&rc->pending, object);
    }
}

static inline void increment(struct refcount *rc, gc_cell *object) {
    *tally(rc, object) += ONE;
}

static inline void decrement(struct refcount *rc, gc_cell *object) {
    assert(*tally(rc, object) >= ONE);
    *tally(rc, object) -= ONE;
    suspect(rc, object);
}

static void barrier(void *state, gc_cell *object, gc_word *slot, gc_word value) {
    struct refcount *rc = state;
    if (object < rc->run.start || object >= rc->run.end) {
        follow(rc, value, increment);
        follow(rc, *slot, decrement);
        rc->work++;
    }
}

static inline void suspect_if_unreferenced(struct refcount *rc, gc_cell *object) {
    if (object != NULL && *tally(rc, object) == 0) {
        suspect(rc, object);
    }
}

/* Every new object is a candidate. Most are referred to by the next one, so waiting for that keeps
 * them from becoming suspects too. */
static void count_new_objects(struct refcount *restrict rc, struct gc_run run) {
    gc_set_bits(&rc->base.occupied, run);
    gc_set_bits(&rc->candidates, run);
    gc_cell *previous = NULL;
    for (gc_cell *object = run.start; object < run.end;) {
        size_t cells = scan(rc, object, increment);
        for (size_t i = 1; i < cells; i++) {
            gc_clear_bit(&rc->candidates, &object[i]);
        }
        suspect_if_unreferenced(rc, previous);
        previous = object;
        uint64_t *link_tally = tally(rc, object);
        for (object += cells; object < run.end && gc_is_simple_link(object); previous = object++) {
            *link_tally++ += ONE;
        }
    }
    suspect_if_unreferenced(rc, previous);
    rc->live += gc_run_size(run);
    rc->work += gc_run_size(run);
}

/* Roots hold their objects for the length of a pause. Nothing tells us when a root changes, so
 * whatever one held is a suspect at the next pause. */

static void hold_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        *tally(state, gc_address(*slot)) |= ROOTED;
    }
}

static void release_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct refcount *rc = state;
    (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        *tally(rc, gc_address(*slot)) &= ~(uint64_t)ROOTED;
        suspect(rc, gc_address(*slot));
    }
    rc->until_pause++;
}

/* Every root and every word of the stack costs a pause time, so each puts the next one off. So does
 * every cell of a heap that is recorded. */
static void release_roots(struct refcount *rc) {
    struct gc_stack stack = gc_program_stack(rc->heap);
    size_t recorded = gc_is_recorded(rc->heap) ? gc_space_size(&rc->base.space) : 0;
    rc->until_pause =
        gc_max(CELLS_BETWEEN_PAUSES, recorded / 2) + (size_t)(stack.end - stack.start);
    gc_visit_roots(rc->heap, GC_ALL_FRAMES, release_root, rc);
}

/* Freeing by counts */

static inline void vacate(struct refcount *rc, gc_cell *object, size_t cells) {
    assert(gc_is_set(&rc->base.occupied, object) && *tally(rc, object) == 0);
    for (size_t i = 0; i < cells; i++) {
        gc_clear_bit(&rc->base.occupied, &object[i]);
    }
    rc->live -= cells;
}

/* Frees simple links from `head` on, for as long as each alone holds its cdr. Returns the object at
 * which that stops: it is dead too, but not yet freed. */
static inline gc_cell *free_simple_links(struct refcount *rc, gc_cell *head) {
    gc_cell *link = head;
    uint64_t *link_tally = tally(rc, head);
    for (; gc_is_simple_link(link) && link_tally[-1] == ONE; link--) {
        *--link_tally = 0;
    }
    if (link < head) {
        struct gc_bitmap occupied = rc->base.occupied; /* so that `rc` can stay in registers */
        gc_clear_bits(&occupied, (struct gc_run){link + 1, head + 1});
        rc->live -= (size_t)(head - link);
    }
    return link;
}

static inline bool alone_holds_its_cdr(const struct refcount *rc, const gc_cell *object) {
    gc_word cdr = object->word[1];
    return !gc_has_header(object) && gc_is_reference(cdr) && *tally(rc, gc_address(cdr)) == ONE;
}

/* Freeing an object makes suspects of what it refers to. The links of a list skip the worklist. */
static inline void free_object(struct refcount *rc, gc_cell *object) {
    object = free_simple_links(rc, object);
    while (alone_holds_its_cdr(rc, object)) {
        gc_cell pair = *object;
        *tally(rc, gc_address(pair.word[1])) = 0;
        follow(rc, pair.word[0], decrement);
        vacate(rc, object, 1);
        object = gc_address(pair.word[1]);
    }
    vacate(rc, object, scan(rc, object, decrement));
}

static size_t free_by_counts(struct refcount *rc) {
    struct refcount local = *rc; /* a copy, which the compiler can keep in registers */
    for (gc_cell *object; (object = gc_worklist_pop_newest(&local.pending)) != NULL;) {
        *tally(&local, object) -= SUSPECT;
        if (*tally(&local, object) == 0) {
            free_object(&local, object);
        } else {
            gc_set_bit(&local.candidates, object);
        }
    }
    size_t freed = rc->live - local.live;
    *rc = local;
    return freed;
}

/* Trial deletion, in three steps. The candidates go on trial, and so does all that they lead to,
 * which joins them in their bitmap. An object that a root holds is alive, and needs no trial. */

static inline void put_on_trial(struct refcount *rc, gc_cell *object) {
    if ((*tally(rc, object) & (ON_TRIAL | ROOTED)) == 0) {
        *tally(rc, object) += ON_TRIAL;
        gc_set_bit(&rc->candidates, object);
        gc_worklist_push(&rc->pending, object);
    }
}

static void subtract_reference(struct refcount *rc, gc_cell *object) {
    assert(*tally(rc, object) >= ONE);
    *tally(rc, object) -= ONE;
    put_on_trial(rc, object);
}

static inline void acquit(struct refcount *rc, gc_cell *object) {
    if ((*tally(rc, object) & ON_TRIAL) != 0) {
        *tally(rc, object) -= ON_TRIAL;
        gc_clear_bit(&rc->candidates, object);
        gc_worklist_push(&rc->pending, object);
    }
}

static void restore_reference(struct refcount *rc, gc_cell *object) {
    increment(rc, object);
    acquit(rc, object);
}

static inline void scan_pending(struct refcount *rc, object_action *action) {
    for (gc_cell *object; (object = gc_worklist_pop(&rc->pending)) != NULL;) {
        size_t cells = scan(rc, object, action);
        rc->work += cells;
    }
}

/* 1. Subtract the references that the objects on trial hold, as if they had all been freed. */
static void delete_on_trial(struct refcount *rc, gc_cell *object) {
    if ((*tally(rc, object) & ROOTED) == 0) {
        put_on_trial(rc, object);
        scan_pending(rc, subtract_reference);
    } else {
        gc_clear_bit(&rc->candidates, object);
    }
}

/* 2. A count that remains comes from outside, so that object lives, with all that it leads to. */
static void restore_if_referenced(struct refcount *rc, gc_cell *object) {
    if (*tally(rc, object) >= ONE) {
        acquit(rc, object);
        scan_pending(rc, restore_reference);
    }
}

/* 3. The rest were held only by each other, and their references are already subtracted. */
static void condemn(struct refcount *rc, gc_cell *object) {
    *tally(rc, object) -= ON_TRIAL;
    gc_clear_bit(&rc->candidates, object);
    vacate(rc, object, gc_cells_in(object));
}

static inline void for_each_candidate(struct refcount *rc, object_action *action) {
    gc_cell *object = gc_next_set(&rc->candidates, rc->base.space.start, rc->top);
    for (; object < rc->top; object = gc_next_set(&rc->candidates, object + 1, rc->top)) {
        action(rc, object);
    }
}

static size_t free_by_trial_deletion(struct refcount *rc) {
    size_t before = rc->live;
    /* Forget the candidates that have been freed. */
    for (size_t i = 0; i <= gc_block_of(&rc->base.occupied, rc->top); i++) {
        gc_blocks(&rc->candidates)[i] &= gc_blocks(&rc->base.occupied)[i];
    }
    for_each_candidate(rc, delete_on_trial);
    for_each_candidate(rc, restore_if_referenced);
    for_each_candidate(rc, condemn);
    rc->least_live = rc->live;
    return before - rc->live;
}

/* A pause */

/* Counting has not freed enough if what it left has doubled since the last trial deletion, by
 * enough to pay for searching the candidates; or has taken three quarters of the free cells. */
static bool trial_is_due(const struct refcount *rc) {
    size_t growth = rc->live - rc->least_live;
    return growth > gc_max(rc->least_live, gc_block_of(&rc->candidates, rc->top)) ||
           growth > 3 * (gc_space_size(&rc->base.space) - rc->live);
}

/* A sweep may search the whole bitmap and pass many holes, so allocation must have paid for it. */
static bool restart_is_due(const struct refcount *rc) {
    size_t cost =
        gc_max(gc_space_size(&rc->base.space) / RESTART_SHARE, rc->base.sweeper.passed_over);
    return rc->since_restart >= cost || rc->base.sweeper.cursor == rc->base.space.end;
}

static void restart_sweep(struct refcount *rc) {
    gc_cell *last = gc_previous_set(&rc->base.occupied, rc->top);
    rc->top = last != NULL ? last + 1 : rc->base.space.start;
    rc->since_restart = 0;
    rc->stranded = rc->base.sweeper.passed_over;
    gc_restart_sweep(&rc->base.sweeper);
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct refcount *rc = state;
    gc_visit_roots(rc->heap, GC_ALL_FRAMES, hold_root, rc);
    rc->freed = (struct gc_freed){.by_counts = free_by_counts(rc)};
    rc->least_live = gc_min(rc->least_live, rc->live);
    bool tries_deletion = full || trial_is_due(rc);
    if (tries_deletion) {
        rc->freed.by_trial_deletion = free_by_trial_deletion(rc);
    }
    release_roots(rc);
    if (tries_deletion || restart_is_due(rc)) {
        restart_sweep(rc);
    }
    size_t work = rc->work + rc->freed.by_counts + rc->freed.by_trial_deletion;
    *report = (struct gc_report){tries_deletion ? GC_MAJOR : GC_MINOR, rc->live, work};
    rc->work = 0;
    return true;
}

/* Allocation: a run is cut short where the next pause is due. */

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct refcount *rc = state;
    if (rc->until_pause == 0 || !gc_sweep_up_to(&rc->base.sweeper, cells, rc->until_pause, run)) {
        return false;
    }
    rc->run = *run;
    return true;
}

static void return_run(void *state, struct gc_run used) {
    struct refcount *rc = state;
    rc->run.end = rc->run.start;
    gc_unsweep(&rc->base.sweeper, used.end);
    count_new_objects(rc, used);
    rc->top = used.end > rc->top ? used.end : rc->top;
    rc->until_pause -= gc_min(gc_run_size(used), rc->until_pause);
    rc->since_restart += gc_run_size(used);
}

/* The heap never shrinks below `top`, even if the objects there have been freed since. A sweep
 * outlasts many pauses, so the sizing rule cannot see what holes that are too small cost it. To pay
 * for passing them, the program gets room for as many cells again. */
static size_t size_needed(void *state, size_t cells) {
    struct refcount *rc = state;
    size_t below_top = (size_t)(rc->top - rc->base.space.start);
    size_t needed = cells <= (size_t)(rc->base.space.end - rc->top)
                        ? below_top + cells
                        : gc_max(gc_swept_size_needed(&rc->base.sweeper, cells), below_top);
    size_t stranded = cells > 0 ? gc_max(rc->stranded, rc->base.sweeper.passed_over) : 0;
    return gc_max(needed, rc->live + 2 * stranded);
}

/* For the verifier, the log and the viewer */

/* A pause frees cells behind the cursor too. */
static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct refcount *rc = state;
    struct gc_sweeper from_start = gc_sweeper_for(&rc->base.space, &rc->base.occupied);
    gc_visit_swept_regions(&from_start, visitor, visit);
}

static size_t count_of(void *state, const gc_cell *object) {
    return *tally(state, object) / ONE;
}

static struct gc_freed freed(void *state) {
    struct refcount *rc = state;
    return rc->freed;
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct refcount *rc = calloc(1, sizeof *rc);
    if (rc == NULL) {
        return NULL;
    }
    struct gc_side_tables tables = {{&rc->candidates}, {&rc->tallies, &rc->pending.room}};
    if (!gc_swept_heap_create(&rc->base, max_cells, tables)) {
        return NULL;
    }
    rc->heap = heap;
    rc->top = rc->run.start = rc->run.end = rc->base.space.start;
    rc->until_pause = CELLS_BETWEEN_PAUSES;
    const char *note = "While it is recorded, it pauses less often in a heap of over 65,536 cells.";
    struct gc_extras extras = {
        .size = sizeof extras,
        .count_of = count_of,
        .freed = freed,
        .when_recorded = max_cells > 2 * CELLS_BETWEEN_PAUSES ? note : NULL,
        .state = rc,
    };
    gc_offer_extras(heap, &extras);
    heap->barrier_on = true;
    return rc;
}

const struct gc_collector gc_refcount_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "refcount",
    .summary = "deferred reference counting, with trial deletion for cycles",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 200,
    .traits = GC_COUNTS_REFERENCES,
    .create = create,
    .destroy = gc_swept_heap_destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = gc_swept_heap_resize,
    .visit_regions = visit_regions,
    .barrier = barrier,
    .swept = gc_swept_heap_swept,
};
