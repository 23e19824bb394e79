/* The side of a heap that its collector calls. It stands below the collectors, and the rest of the
 * heap above them, so that calls go one way. */
#ifndef USCHEME_HOST_H
#define USCHEME_HOST_H

#include "collector.h"

/* Every heap starts with one of these. */
struct gc_host {
    struct gc_heap public;
    struct gc_program program;
    struct gc_describer describer;
    struct gc_extras extras;                 /* NULL where the collector offered nothing */
    size_t roots, stack_roots, global_roots; /* slots shown by the latest visit */
    bool roots_are_fresh;                    /* that visit was in this pause */
    bool is_recorded;
    const char *reason; /* what to tell the program, should this pause fail */
};

/* The program may fill this in at any time. */
static inline const struct gc_describer *gc_describer_of(const struct gc_heap *heap) {
    return &((const struct gc_host *)heap)->describer;
}

/* The depth of the program's stack, in words. */
size_t gc_stack_slots(const struct gc_host *host);

#endif
