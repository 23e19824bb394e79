/* How the verifier lets someone watch what it sees. The recorder of snapshots is such a watcher. */
#ifndef USCHEME_VERIFY_OBSERVER_H
#define USCHEME_VERIFY_OBSERVER_H

#include "verify/snapshot.h"

/* What the verifier knows at one moment. The pointers last until the callback returns. */
struct gc_sight {
    const struct gc_program *program;
    const struct gc_describer *describer;
    const struct gc_collector *collector; /* the one under test, with all its optional hooks */
    void *state;
    const struct gc_snapshot *before; /* NULL unless it is up to date and was traced to the end */
    const struct gc_layout *layout;   /* the newest one */
    struct gc_report report;
    bool is_full;
    uint64_t collection; /* the one that is running or is next, counted from 1 */
};

/* A finding, in the words in which it was printed. */
struct gc_verdict {
    const char *moment, *title, *found;
    const char *mistake;        /* may be NULL */
    const struct gc_slot *slot; /* where the path from a root ends; may be NULL */
};

struct gc_observer {
    void *context;
    /* The program has filled a run. */
    void (*filled)(void *context, struct gc_run used);
    /* The collector is about to run a pause. */
    void (*before_pause)(void *context, const struct gc_sight *sight);
    /* The pause, which may be a step, has passed its checks. Dead cells are not yet poisoned. */
    void (*after_pause)(void *context, const struct gc_sight *sight);
    /* A finding has been printed, and the process is about to end. */
    void (*failed)(void *context, const struct gc_sight *sight, const struct gc_verdict *verdict);
    /* The heap is about to be destroyed. */
    void (*ended)(void *context, const struct gc_sight *sight);
};

#endif
