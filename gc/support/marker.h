/* Tri-colour marking, over a worklist, whose room and count are `stack` and `greys`.
 *
 *     white  not yet reached: no bit is set
 *     grey   reached but not yet scanned: the first cell's bit is set, and it is on the stack
 *     black  scanned: the bit of every cell is set
 *
 * An object turns grey once, and the stack has room for one entry for each cell of the heap, so
 * marking cannot fail. Only the part of the stack that is used takes memory.
 */
#ifndef USCHEME_MARKER_H
#define USCHEME_MARKER_H

#include "bitmap.h"
#include "worklist.h"

GC_BEGIN_EXPORTS

enum gc_colour { GC_WHITE, GC_GREY, GC_BLACK };

struct gc_marker {
    struct gc_bitmap marks;
    struct gc_space stack;
    size_t greys;  /* entries on the stack */
    size_t marked; /* cells blackened since gc_clear_marks */
};

/* These three behave as their gc_space_ namesakes do. Sizes count the cells covered. */
bool gc_marker_create(struct gc_marker *marker, gc_cell *base, size_t max_cells);
void gc_marker_destroy(struct gc_marker *marker);
bool gc_marker_resize(struct gc_marker *marker, size_t cells);

static inline gc_cell **gc_grey_objects(const struct gc_marker *marker) {
    return (gc_cell **)marker->stack.start;
}

/* Turns a white object grey, and leaves any other alone. */
static inline void gc_shade(struct gc_marker *marker, gc_cell *object) {
    if (!gc_is_set(&marker->marks, object)) {
        gc_set_bit(&marker->marks, object);
        gc_grey_objects(marker)[marker->greys++] = object;
    }
}

/* Turns every object white. */
void gc_clear_marks(struct gc_marker *marker);
/* Exchanges the finished marks for a bitmap of the same cells, to be cleared before it is used. */
void gc_swap_marks(struct gc_marker *marker, struct gc_bitmap *bitmap);
/* A gc_root_visitor, whose `visit` is the marker: shades the object that a root refers to. */
void gc_shade_root(void *marker, gc_word *slot, enum gc_root_kind kind, const char *name);
/* Blackens grey objects until none is left or `most` cells are done. */
void gc_mark_some(struct gc_marker *marker, size_t most);

/* Afterwards, whatever could be reached from a grey object is black. */
static inline void gc_mark_all(struct gc_marker *marker) {
    gc_mark_some(marker, SIZE_MAX);
}

/* The grey objects as a set, for the verifier. Clear `is_current` when they change. */
struct gc_grey_index {
    struct gc_bitmap bits;
    bool is_current;
};

enum gc_colour gc_colour_of(const struct gc_marker *marker, struct gc_grey_index *index,
                            const gc_cell *object);

GC_END_EXPORTS

#endif
