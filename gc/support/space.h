/* Address space. A space is reserved once, at its greatest size, so growing it moves nothing. */
#ifndef USCHEME_SPACE_H
#define USCHEME_SPACE_H

#include "../gc.h"

GC_BEGIN_EXPORTS

/* The cells from `start` to `end` can be used, and `end` can move up as far as `limit`. */
struct gc_space {
    gc_cell *start, *end, *limit;
};

static inline size_t gc_space_size(const struct gc_space *space) {
    return (size_t)(space->end - space->start);
}

/* The size of a side table with a word for each of `cells`. */
static inline size_t gc_word_table_cells(size_t cells) {
    return cells / 2 + 1;
}

/* Makes a space of size 0. False when the system has no such address range. */
bool gc_space_create(struct gc_space *space, size_t max_cells);
/* Does nothing to a space that is all zeros, or whose creation failed. */
void gc_space_destroy(struct gc_space *space);
/* False, with nothing changed, when it cannot grow so far. Shrinking always succeeds, and gives
 * whole pages back to the system; they hold zeros when they are next used. */
bool gc_space_resize(struct gc_space *space, size_t cells);

GC_END_EXPORTS

#endif
