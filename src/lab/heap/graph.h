/* Builds a graph of numbered objects in a real heap, and has `compact` collect it. */
#ifndef USCHEME_LAB_GRAPH_H
#define USCHEME_LAB_GRAPH_H

#include <stddef.h>
#include <stdint.h>

#define NO_OBJECT SIZE_MAX

/* Each target is an object's number, or NO_OBJECT. */
struct edges {
    size_t *targets;
    size_t count;
};

struct graph {
    struct edges *objects;
    size_t object_count;
    struct edges roots;
    size_t *survivors; /* after graph_collect: their numbers, from the lowest address up */
    size_t survivor_count;
};

struct graph graph_create(size_t object_count);
struct edges graph_edges(size_t count);
/* Allocates the objects in order, and collects. The edges of the roots and of the survivors are
 * then read back from the heap. */
void graph_collect(struct graph *graph);
void graph_free(struct graph *graph);

#endif
