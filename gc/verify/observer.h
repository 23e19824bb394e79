/* How the verifier comes between a heap and its collector, and lets the recorder watch. */
#ifndef USCHEME_VERIFY_OBSERVER_H
#define USCHEME_VERIFY_OBSERVER_H

#include "host/host.h"
#include "verify/snapshot.h"

/* The callbacks, which are all set or all NULL, read what they need from the verifier. */
struct gc_observer {
    void *context;
    /* The program has filled a run. */
    void (*filled)(void *context, struct gc_run used);
    /* The collector is about to run a pause. */
    void (*before_pause)(void *context);
    /* The pause, which may be a step, has passed its checks. Dead cells are not yet poisoned. */
    void (*after_pause)(void *context);
    /* The process is about to end. `slot` is where the finding's path ends, or NULL. */
    void (*failed)(void *context, const struct gc_finding *finding, const struct gc_slot *slot);
    /* The heap is about to be destroyed. */
    void (*ended)(void *context);
};

struct gc_instance {
    const struct gc_collector *collector;
    void *state;
};

/* Replaces a new instance, of size 0, with one that wraps and owns it. False means that memory ran
 * out, and leaves the instance as it was. */
bool gc_add_verifier(struct gc_instance *instance, struct gc_host *host);

#endif
