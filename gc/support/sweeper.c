/* The lazy sweeper. It reads only the mark bits, and never touches a dead cell. */
#include "sweeper.h"

/* The next run of unmarked cells; it is empty only at the end of the space. */
static struct gc_run next_hole(const struct gc_sweeper *sweeper, gc_cell *from) {
    if (from < sweeper->hole_end) {
        return (struct gc_run){from, sweeper->hole_end};
    }
    gc_cell *end = sweeper->space->end;
    gc_cell *start = gc_next_clear(sweeper->marks, from, end);
    return (struct gc_run){start, gc_next_set(sweeper->marks, start, end)};
}

bool gc_sweep(struct gc_sweeper *sweeper, size_t cells, struct gc_run *hole) {
    while (sweeper->cursor < sweeper->space->end) {
        *hole = next_hole(sweeper, sweeper->cursor);
        sweeper->swept += (size_t)(hole->end - sweeper->cursor);
        sweeper->cursor = sweeper->hole_end = hole->end;
        if (gc_run_size(*hole) >= cells) {
            return true;
        }
        sweeper->passed_over += gc_run_size(*hole);
    }
    return false;
}

/* Just past the last cell that may hold an object. */
static gc_cell *end_of_objects(const struct gc_sweeper *sweeper) {
    gc_cell *last = gc_previous_set(sweeper->marks, sweeper->space->end);
    return last != NULL && last >= sweeper->cursor ? last + 1 : sweeper->cursor;
}

/* This runs in a pause, so it looks at no more of a hole than it needs. */
static bool has_hole_below(const struct gc_sweeper *sweeper, size_t cells, gc_cell *top) {
    struct gc_run hole = {sweeper->cursor, sweeper->cursor};
    while (gc_run_size(hole) < cells) {
        hole.start = gc_next_clear(sweeper->marks, hole.end, top);
        if (cells > (size_t)(top - hole.start)) {
            return false;
        }
        hole.end = gc_next_set(sweeper->marks, hole.start, hole.start + cells);
    }
    return true;
}

size_t gc_swept_size_needed(const struct gc_sweeper *sweeper, size_t cells) {
    gc_cell *top = end_of_objects(sweeper);
    size_t occupied = (size_t)(top - sweeper->space->start);
    return has_hole_below(sweeper, cells, top) ? occupied : occupied + cells;
}

void gc_visit_swept_regions(const struct gc_sweeper *sweeper, gc_region_visitor *visitor,
                            void *visit) {
    gc_cell *shown = sweeper->space->start;
    struct gc_run hole = next_hole(sweeper, sweeper->cursor);
    while (shown < sweeper->space->end) {
        visitor(visit, (struct gc_run){shown, hole.start}, false, "heap");
        visitor(visit, hole, true, "heap");
        shown = hole.end;
        hole = next_hole(sweeper, shown);
    }
}
