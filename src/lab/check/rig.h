/* The heap under test, and the rig that experiments run it on. */
#ifndef USCHEME_LAB_RIG_H
#define USCHEME_LAB_RIG_H

#include "host/profile.h"
#include "lab/check/stages.h"

#include <signal.h>

/* These functions hold a collector to what the verifier cannot judge: that it makes the heap, stays
 * under the ceiling, and runs out of memory only when it has to. */

enum { SUBJECT_GROWTH_UNIT = 24 };

/* Each allocation or pause sets the first, for a timer to see. Once that has set the second, the
 * next is a finding. */
extern volatile sig_atomic_t subject_has_gone_on, subject_is_out_of_time;

struct subject {
    const struct gc_collector *collector;
    struct gc_heap *heap; /* NULL if the collector may refuse so small a heap, and did */
    size_t ceiling;
};

/* The options must give a collector, and either a fixed heap or a ceiling. */
struct subject subject_create(const struct gc_options *options, const struct gc_program *program);
void subject_destroy(struct subject *subject);

/* NULL when the heap is really full. */
gc_cell *subject_allocate(const struct subject *subject, size_t cells);
/* Makes pairs that are dead at once. False when the heap is really full. */
bool subject_make_garbage(const struct subject *subject, size_t pairs);
/* The same, and then requires ordinary collections to free most of them. */
void subject_churn(const struct subject *subject, size_t pairs);

/* An ordinary pause, such as an allocation may cause: a minor collection, say, or one step. */
void subject_pause(const struct subject *subject);
void subject_collect(const struct subject *subject);

/* A collector is not to blame for running out of memory if the system has. */
bool system_can_spare(size_t bytes);

/* Scripts ask whether the data survives. Experiments take that for granted, keep no model, and
 * measure what a collector reports and costs. Their rig is a heap, a small program, and a record of
 * the last pause. */

/* Live objects hang in chains from many roots, so that no chain is deep. */
enum { RIG_CHAINS = 256, RIG_CEILING = 1 << 22 };

struct rig {
    /* What is under test. */
    const struct check *check;
    const struct gc_collector *collector;
    struct gc_profile profile;

    /* An experiment may set these. */
    unsigned further_traits; /* that the verifier holds the collector to; before rig_start */
    bool returns_runs;       /* each run goes back after one object; after rig_start */

    size_t dictated_size; /* replaces the sizing rule, unless it is 0 */
    struct subject subject;
    struct gc_collector watcher; /* the collector, with some of its functions wrapped */
    void *state;
    bool is_verified;
    gc_word chains[RIG_CHAINS], newest;
    size_t kept_objects, kept_cells, newest_cells, shared_objects, shared_cells;
    uint64_t allocated; /* cells */

    uint64_t pauses;
    struct rig_pause {
        struct gc_report report;
        uint64_t allocated, swept_before, swept_after;
        size_t size_needed; /* afterwards */
    } last;
    size_t size_asked; /* of resize, the last time that it was called */
};

/* An experiment returns if the collector passes. A finding ends the process. */
struct experiment {
    const char *title; /* NULL ends a list */
    void (*run)(struct rig *rig);
};

extern const struct experiment statistics_experiments[], sizing_experiments[], cost_experiments[],
    design_experiments[];

/* Ends an experiment that does not apply to this collector. */
void rig_require(bool applies);
/* Makes a heap, in place of any earlier one. The growth unit and the ceiling have defaults. A fixed
 * heap has that size until rig_grow dictates another. */
void rig_start(struct rig *rig, struct gc_options options);

/* Fills and counts cells that were just allocated, unless they are NULL. One cell is a pair. */
gc_cell *rig_fill(struct rig *rig, gc_cell *object, size_t cells);
/* Allocates an object that stays alive; and one that two references lead to. */
void rig_keep(struct rig *rig, size_t cells);
void rig_keep_shared(struct rig *rig, size_t cells);
/* Keeps so many pairs, each after a dead one if `leaves_holes`. */
void rig_keep_pairs(struct rig *rig, size_t pairs, bool leaves_holes);
/* Allocates an object that is dead at once; and one that lives until the next of its kind. */
gc_cell *rig_drop(struct rig *rig, size_t cells);
void rig_replace_newest(struct rig *rig, size_t cells);
/* Drops objects, of which the last comes just after a pause. */
void rig_drop_until_pause(struct rig *rig, size_t cells);

/* Takes a fixed heap to a size in so many collections, and dictates that size from then on. */
void rig_grow(struct rig *rig, size_t size, size_t steps);
/* Runs a collection, full or as allocation causes it, and returns how many kept objects moved. */
size_t rig_count_moves(struct rig *rig, bool full);

size_t rig_heap_size(const struct rig *rig);
uint64_t rig_swept(const struct rig *rig);
/* The least heap that holds so many cells, by the collector's least gamma. */
size_t rig_size_for(const struct rig *rig, size_t cells);

/* A finding that the contract allows: a warning, unless there is a homework. */
#define rig_object(rig, ...)                                                                       \
    finding_exit((rig)->check->homework == NO_HOMEWORK, finding_make(__VA_ARGS__))

/* The most that this process has had resident. */
size_t peak_bytes_used(void);
/* True under AddressSanitizer or Valgrind. */
bool has_memory_checker(void);

#endif
