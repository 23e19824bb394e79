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
    struct gc_extras extras;     /* NULL where the collector offered nothing */
    size_t roots, stack_roots;   /* slots shown by the latest visit */
    bool roots_are_fresh;        /* that visit was in this pause */
    const gc_word *visited_root; /* the one that a visitor has in hand, or NULL */
    bool is_recorded;
    const char *reason; /* what to tell the program, should this pause fail */
};

/* The depth of the program's stack, in words. */
size_t gc_stack_slots(const struct gc_host *host);

#endif
