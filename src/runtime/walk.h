/* A walk over the objects that some values reach. Its marks are kept outside the heap, so it
 * changes nothing there and suits every collector. Nothing may allocate until it ends. */
#ifndef RUNTIME_WALK_H
#define RUNTIME_WALK_H

#include "runtime/runtime.h"

/* Fill in the first three fields, and leave the rest zero. */
struct walk {
    const struct runtime *runtime;
    /* Returns whether to go on to what the object refers to. Its mark starts as 0. */
    bool (*enter)(void *context, gc_cell *object, uint8_t *mark);
    void *context;

    bool has_given_up; /* because memory ran out, or the run was interrupted */
    void *blocks;      /* of marks; a tree for tsearch */
    struct block *last_block;
    gc_cell **pending; /* entered, but their words are still to follow */
    size_t pending_count, pending_capacity;
};

void walk_from(struct walk *walk, value root);
void end_walk(struct walk *walk);

#endif
