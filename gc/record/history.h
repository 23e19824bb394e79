/* What the recorder remembers of a collection until its last pause has ended: the things that the
 * verifier's snapshot does not hold, and that the collector can no longer say by then. */
#ifndef USCHEME_RECORD_HISTORY_H
#define USCHEME_RECORD_HISTORY_H

#include "verify/observer.h"

/* A heap of at most this many cells is recorded cell by cell. */
enum { GC_SMALL_HEAP = 2048 };
enum { GC_MOST_MOMENTS = 32, GC_MOST_RUNS = GC_SMALL_HEAP / 2 };

/* What the collector's optional hooks said of an object before the last pause. */
struct gc_note {
    bool is_young, is_remembered;
    size_t count;
};

struct gc_glimpse {
    const gc_cell *address;
    gc_word digest; /* of its words, to tell whether the program changed it later */
    char colour;    /* w, g or b; o if the collector does not say */
    bool is_reachable;
};

/* The heap as a pause of an incremental collection began or ended. */
struct gc_moment {
    size_t pause; /* counted from 1 */
    bool has_ended;
    uint64_t allocated, work;
    struct gc_glimpse *objects; /* in address order */
    size_t object_count;
};

struct gc_history {
    const struct gc_extras *extras;
    uint64_t allocated; /* since the heap was made; the rest is since the last collection */
    uint64_t swept;     /* as the last pause began */
    size_t steps;       /* the pauses that have ended */
    /* What the program filled, in order. Past the limit, only the count goes on. */
    struct gc_run runs[GC_MOST_RUNS];
    size_t run_count;
    struct gc_note *notes; /* one for each object of the snapshot, or NULL */
    /* The first is the end of the first pause. A large heap has no others. */
    struct gc_moment moments[GC_MOST_MOMENTS];
    size_t moment_count;
};

void gc_remember_run(struct gc_history *history, struct gc_run used);
/* If memory runs out, these remember less. */
void gc_remember_notes(struct gc_history *history, const struct gc_sight *sight);
void gc_remember_moment(struct gc_history *history, const struct gc_sight *sight, bool has_ended);
void gc_forget_notes(struct gc_history *history);
void gc_forget_collection(struct gc_history *history);

/* How an object of the snapshot was at that moment; NULL if it was not yet allocated. */
const struct gc_glimpse *gc_glimpse_at(const struct gc_moment *moment, const gc_cell *address);
gc_word gc_digest(const struct gc_snapshot *snapshot, size_t object);

#endif
