/* Reads a heap of addresses and references, in either of its formats. */
#ifndef USCHEME_LAB_DESCRIPTION_H
#define USCHEME_LAB_DESCRIPTION_H

#include "lab/heap/graph.h"
#include "lab/heap/input.h"

/* Objects are numbered in the order of the input. */
struct description {
    struct graph graph;
    uint64_t *addresses;
};

struct description description_read(struct input input);
void description_free(struct description *description);

#endif
