/* How the verifier comes between a heap and its collector. */
#ifndef USCHEME_WRAPPER_H
#define USCHEME_WRAPPER_H

#include "verify/observer.h"

struct gc_instance {
    const struct gc_collector *collector;
    void *state;
    struct gc_observer observer; /* for gc_add_verifier; its callbacks are all set, or all NULL */
};

/* Replaces a new instance, of size 0, with one that wraps and owns it. The wrapper's optional
 * callbacks must be NULL where the inner ones are. False means that memory ran out, and leaves the
 * instance as it was. */
bool gc_add_verifier(struct gc_instance *instance, struct gc_heap *heap,
                     const struct gc_program *program);

#endif
