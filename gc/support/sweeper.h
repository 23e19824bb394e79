/* Lazy sweeping: the allocator finds the holes between live objects as it needs them.
 *
 * The sweeper's cursor crosses the space once between collections. Every cell at or after the
 * cursor is either marked, or was found dead by the last collection and has not been handed out
 * since. New objects are unmarked, but they all lie behind the cursor.
 */
#ifndef USCHEME_SWEEPER_H
#define USCHEME_SWEEPER_H

#include "bitmap.h"

GC_BEGIN_EXPORTS

struct gc_sweeper {
    const struct gc_space *space;
    const struct gc_bitmap *marks; /* a bit for every cell that the last collection kept */
    gc_cell *cursor;
    gc_cell *hole_end;  /* of the last hole found, so that what is left of it is not sought again */
    size_t passed_over; /* free cells behind the cursor, in holes that were too small */
    uint64_t swept;     /* cells that the cursor has passed, in all */
};

static inline struct gc_sweeper gc_sweeper_for(const struct gc_space *space,
                                               const struct gc_bitmap *marks) {
    struct gc_sweeper sweeper = {space, marks, space->start, space->start, 0, 0};
    return sweeper;
}

/* Call this when the marks are complete, and at no other time. */
static inline void gc_restart_sweep(struct gc_sweeper *sweeper) {
    sweeper->cursor = sweeper->hole_end = sweeper->space->start;
    sweeper->passed_over = 0;
}

/* Moves the cursor past the next hole of at least `cells`, and hands the hole out. */
bool gc_sweep(struct gc_sweeper *sweeper, size_t cells, struct gc_run *hole);
/* The same, but of a longer hole it takes only `most` cells, or `cells` if that is more. */
bool gc_sweep_up_to(struct gc_sweeper *sweeper, size_t cells, size_t most, struct gc_run *hole);

/* Takes back the end of the last hole, from `unused` on. */
static inline void gc_unsweep(struct gc_sweeper *sweeper, gc_cell *unused) {
    sweeper->swept -= (size_t)(sweeper->cursor - unused);
    sweeper->cursor = unused;
}

/* A collector's `size_needed` and `visit_regions`, for a space that is swept. */
size_t gc_swept_size_needed(const struct gc_sweeper *sweeper, size_t cells);
void gc_visit_swept_regions(const struct gc_sweeper *sweeper, gc_region_visitor *visitor,
                            void *visit);

/* The side tables that are made, resized and destroyed with a space. Unused entries are NULL. */
enum { GC_MOST_SIDE_TABLES = 4 };
struct gc_side_tables {
    struct gc_bitmap *bitmaps[GC_MOST_SIDE_TABLES];
    struct gc_space *words[GC_MOST_SIDE_TABLES]; /* a word for each cell, as a worklist needs */
};

/* All that collectors with one swept space have in common. */
struct gc_swept_heap {
    struct gc_space space;
    struct gc_bitmap occupied; /* the cells that the sweeper passes over */
    struct gc_sweeper sweeper;
    struct gc_side_tables tables;
};

/* `heap` is the first member of a state from calloc. On failure, that is freed. */
bool gc_swept_heap_create(struct gc_swept_heap *heap, size_t max_cells,
                          struct gc_side_tables tables);
/* Hooks for the descriptor of a collector with such a state. */
void gc_swept_heap_destroy(void *state);
size_t gc_swept_heap_size_needed(void *state, size_t cells);
size_t gc_swept_heap_resize(void *state, size_t cells);
void gc_swept_heap_visit_regions(void *state, gc_region_visitor *visitor, void *visit);
uint64_t gc_swept_heap_swept(void *state);

GC_END_EXPORTS

#endif
