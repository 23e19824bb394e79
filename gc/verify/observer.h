/* How the verifier comes between a heap and its collector, and lets the recorder watch. */
#ifndef USCHEME_VERIFY_OBSERVER_H
#define USCHEME_VERIFY_OBSERVER_H

#include "host/host.h"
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

struct gc_observer {
    void *context;
    /* The program has filled a run. */
    void (*filled)(void *context, struct gc_run used);
    /* The collector is about to run a pause. */
    void (*before_pause)(void *context, const struct gc_sight *sight);
    /* The pause, which may be a step, has passed its checks. Dead cells are not yet poisoned. */
    void (*after_pause)(void *context, const struct gc_sight *sight);
    /* The process is about to end. `slot` is where the finding's path ends, or NULL. */
    void (*failed)(void *context, const struct gc_sight *sight, const struct gc_finding *finding,
                   const struct gc_slot *slot);
    /* The heap is about to be destroyed. */
    void (*ended)(void *context, const struct gc_sight *sight);
};

struct gc_instance {
    const struct gc_collector *collector;
    void *state;
    struct gc_observer observer; /* for gc_add_verifier; its callbacks are all set, or all NULL */
};

/* Replaces a new instance, of size 0, with one that wraps and owns it. False means that memory ran
 * out, and leaves the instance as it was. */
bool gc_add_verifier(struct gc_instance *instance, struct gc_host *host);

#endif
