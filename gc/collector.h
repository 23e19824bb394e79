/* All that a collector includes and implements, whether it is built in or loaded.
 *
 * The program allocates by bumping a cursor through a run of free cells. When the run is used up,
 * the heap gives it back and asks for another; when there is none, it asks for a collection, and
 * then for a new size. A collector prints nothing and reads no option.
 *
 * The program's words end in the bits ..00, 0001, 0010 or 0011. In a pause, a collector may put its
 * own words in objects: those that end in 0111, 1011 or 1111 are neither references nor headers.
 *
 * The toolkit in support/ comes with this header. A collector may use any part of it, or none.
 */
#ifndef USCHEME_COLLECTOR_H
#define USCHEME_COLLECTOR_H

#include "gc.h"
#include "support/c_stack.h"
#include "support/forwarding.h"
#include "support/marker.h"
#include "support/sweeper.h"

#include <stdlib.h>
#include <string.h>

GC_BEGIN_EXPORTS

enum { GC_ABI_VERSION = 1 };

enum gc_pause_kind {
    GC_MAJOR, /* a collection of the whole heap, or the pause that ends an incremental one */
    GC_MINOR, /* a collection of the young objects */
    GC_STEP   /* part of an incremental collection; it frees and moves nothing */
};

struct gc_report {
    enum gc_pause_kind kind;
    size_t live; /* cells that the collection kept */
    size_t work; /* cells copied or marked in this pause */
};

/* What a sizing rule knows. It returns the heap size that it wants. */
struct gc_sizing {
    size_t heap, live, stack_slots, growth_unit;
    unsigned gamma;
};

/* Promises that the verifier holds a collector to, and allowances that it makes. */
enum gc_trait {
    GC_SLIDES = 1,           /* survivors keep their address order, and leave no gaps */
    GC_FLOATING_GARBAGE = 2, /* an ordinary collection may keep dead objects; a full one may not */
    /* Any word of gc_program_stack or of the C stack that points into an object keeps it. So any
     * collection may keep dead objects, and no object moves. */
    GC_CONSERVATIVE = 4,
    /* It counts references and traces nothing, so its work need not match the live data. A pause
     * that frees by counts alone is GC_MINOR, and one that collects cycles too is GC_MAJOR. */
    GC_COUNTS_REFERENCES = 8
};

/* The word that the statistics use for a collector's work. */
enum gc_work_verb { GC_MARKED, GC_COPIED };

/* Built collectors rely on this layout, so it never changes. Any new hook goes in gc_extras. */
struct gc_collector {
    unsigned abi_version;
    const char *name;
    const char *summary;
    enum gc_work_verb work_verb;
    unsigned least_gamma, default_gamma; /* in hundredths; gamma must be above the least */
    unsigned traits;

    /* Returns the state of an empty heap of size 0, which will never pass `max_cells`; or NULL. */
    void *(*create)(struct gc_heap *heap, size_t max_cells);
    void (*destroy)(void *state);

    /* Hands out a run of at least `cells` free cells. False asks for a pause. */
    bool (*take_run)(void *state, size_t cells, struct gc_run *run);
    /* Takes back the last run. `used` is its start, now filled with objects; the rest is free. */
    void (*return_run)(void *state, struct gc_run used);

    /* Runs one pause, with no run handed out. If `full`, the pause is GC_MAJOR and judges every
     * object afresh. False means that it failed, and the heap is still valid. */
    bool (*collect)(void *state, bool full, struct gc_report *report);

    /* The least heap size that holds today's objects and a run of `cells`. A collector that would
     * have to sweep to know may assume that a hole fits: if take_run then finds none, the heap asks
     * once more, and grows. */
    size_t (*size_needed)(void *state, size_t cells);
    /* Grows or shrinks toward `cells`, moving no object, and returns the size that the heap now
     * has. It is called only at the start and after a collection, before a run is handed out. It
     * never asks for less than `size_needed(0)` or more than `max_cells`. */
    size_t (*resize)(void *state, size_t cells);

    /* Shows every cell of the heap once, each space in address order, with no run handed out. */
    void (*visit_regions)(void *state, gc_region_visitor *visitor, void *visit);

    /* The rest may be NULL. */

    /* Replaces the shared sizing rule, and its floor. With no gamma set, it gets default_gamma. */
    size_t (*choose_size)(void *state, const struct gc_sizing *sizing);
    /* Called before `*slot = value`, while the heap's `barrier_on` is set. That starts false, and
     * only the collector changes it, in any hook from `create` on. */
    void (*barrier)(void *state, gc_cell *object, gc_word *slot, gc_word value);
    /* Cells swept so far. */
    uint64_t (*swept)(void *state);
    /* For the verifier: every slot of an old object that refers to a young one is remembered. */
    bool (*is_young)(void *state, const gc_cell *object);
    bool (*is_remembered)(void *state, const gc_cell *object, const gc_word *slot);
    /* For the verifier: between the steps of a collection, a reachable white object can be reached
     * from a grey one through white ones. */
    enum gc_colour (*colour_of)(void *state, const gc_cell *object);
};

/* A loaded collector defines this one symbol. It may build on one of the others. */
extern const struct gc_collector gc_loaded_collector;
extern const struct gc_collector gc_copy_collector, gc_ms_collector, gc_compact_collector,
    gc_generational_collector, gc_incremental_collector, gc_conservative_collector,
    gc_refcount_collector, gc_concurrent_collector;

struct gc_freed {
    size_t by_counts, by_trial_deletion;
};

/* Optional hooks. Each may be NULL. Unlike gc_collector, this struct can grow. */
struct gc_extras {
    size_t size; /* sizeof(struct gc_extras) */
    /* For the viewer: the references to an object from other objects, dead ones included. */
    size_t (*count_of)(void *state, const gc_cell *object);
    /* For the log and the viewer: the cells that the latest pause freed. */
    struct gc_freed (*freed)(void *state);
    /* For the viewer: a sentence on what the collector does differently if gc_is_recorded. */
    const char *when_recorded;
    /* What the hooks receive, even when another collector is built on this one. NULL stands for the
     * state of the heap's own collector. */
    void *state;
};

/* A collector that has extras calls this from `create`. The struct is copied. */
void gc_offer_extras(struct gc_heap *heap, const struct gc_extras *extras);

/* Whether the heap writes snapshots. The answer holds from `create` on. */
bool gc_is_recorded(struct gc_heap *heap);
/* Says why `collect` is about to return false, if not for want of memory. The text must last. */
void gc_explain_failure(struct gc_heap *heap, const char *reason);

/* Roots */

/* Shows each root slot once. Within a pause, the order is always the same, and a slot's address
 * stays valid; after it, the program may move or drop the slot. */
void gc_visit_roots(struct gc_heap *heap, enum gc_frames frames, gc_root_visitor *visitor,
                    void *visit);
/* From now on, GC_CHANGED_FRAMES may leave out the frames that have not run since this call. False
 * if the program keeps no watermark, and so never will. */
bool gc_set_watermark(struct gc_heap *heap);
/* The program's own stack, as raw words. */
struct gc_stack gc_program_stack(struct gc_heap *heap);

/* Small helpers */

static inline size_t gc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* A pair whose car is an immediate and whose cdr is the cell before it. A list of atoms that is
 * built in one go consists of these, so a short loop can take it a stretch at a time. */
static inline bool gc_is_simple_link(const gc_cell *object) {
    gc_word cell_before = gc_pair_reference(object) - sizeof(gc_cell);
    return (object->word[0] % 4 | (object->word[1] ^ cell_before)) == 0; /* one branch, not two */
}

GC_END_EXPORTS

#endif
