/* Mark-and-sweep collection, with a lazy sweep. Objects never move.
 *
 * The pause only marks: it sets a bit, in a side table, for every cell of every reachable object.
 * The allocator sweeps: it finds the next run of clear bits, and the program bumps through it.
 *
 *     | survivors and new objects     | live |  hole  | live | hole |  live  |   hole   |
 *     start                           cursor                                          end
 *
 * Invariant. At or after the cursor, a cell is in use exactly when it is marked. That is so when
 * marking ends, and it stays so because new objects, which are unmarked, are placed only in holes
 * that the cursor has passed, and the cursor returns to the start only with fresh marks.
 * So the sweep never hands out a live cell.
 */
#include "collector.h"

#include <assert.h>
#include <stdlib.h>

struct mark_sweep {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_bitmap marks;
    struct gc_space stack; /* room for a pointer to every cell, so marking cannot fail */
    gc_cell **top;         /* of the stack */
    gc_cell *cursor;
    gc_cell *hole_end; /* of the last hole found, so that what is left of it is not sought again */
    uint64_t swept;    /* cells that the cursor has passed, in all */
};

/* Marking. An object is white until it is reached, grey while it waits on the stack, and black once
 * its words have been looked at. What is still white at the end is garbage. */

static gc_cell **stack_bottom(const struct mark_sweep *ms) {
    return (gc_cell **)ms->stack.start;
}

/* Turns a white object grey. Its first cell's mark keeps it from being pushed twice. */
static inline void shade(struct mark_sweep *ms, gc_word word) {
    gc_cell *object = gc_address(word);
    if (gc_is_reference(word) && !gc_is_set(&ms->marks, object)) {
        gc_set_bit(&ms->marks, object);
        __builtin_prefetch(object); /* it will be read when it is popped */
        *ms->top++ = object;
    }
}

static void shade_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    shade(state, *slot);
}

/* Blackens grey objects until there are none, and returns the number of cells in them. Passing the
 * state by value lets the compiler keep it in registers. */
static size_t mark(struct mark_sweep ms) {
    size_t live = 0;
    while (ms.top > stack_bottom(&ms)) {
        gc_cell *object = *--ms.top;
        size_t cells = gc_cells_in(object);
        for (size_t i = 1; i < cells; i++) {
            gc_set_bit(&ms.marks, &object[i]);
            shade(&ms, object[i].word[0]);
            shade(&ms, object[i].word[1]);
        }
        /* Any order is right. A pair is mostly made just after its parts, so the part with the
         * higher address lies nearest. It is pushed last, to be popped next. */
        gc_cell first = *object;
        shade(&ms, gc_min(first.word[0], first.word[1]));
        shade(&ms, gc_max(first.word[0], first.word[1]));
        live += cells;
    }
    return live;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct mark_sweep *ms = state;
    (void)full;
    gc_clear_bitmap(&ms->marks);
    ms->top = stack_bottom(ms);
    gc_visit_roots(ms->heap, GC_ALL_FRAMES, shade_root, ms);
    size_t live = mark(*ms);
    ms->cursor = ms->hole_end = ms->space.start;
    *report = (struct gc_report){.kind = GC_MAJOR, .live = live, .work = live};
    return true;
}

/* Sweeping. There is no free list, and no dead cell is touched. A hole too small for the request is
 * passed over, and waits for the next collection, which is due when the cursor reaches the end. */

/* The first run of unmarked cells from `from` on. It is empty only at the end of the space. */
static struct gc_run next_hole(const struct mark_sweep *ms, gc_cell *from) {
    if (from < ms->hole_end) {
        return (struct gc_run){from, ms->hole_end};
    }
    gc_cell *start = gc_next_clear(&ms->marks, from, ms->space.end);
    return (struct gc_run){start, gc_next_set(&ms->marks, start, ms->space.end)};
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct mark_sweep *ms = state;
    while (ms->cursor < ms->space.end) {
        *run = next_hole(ms, ms->cursor);
        ms->swept += (size_t)(run->end - ms->cursor);
        ms->cursor = ms->hole_end = run->end;
        if (gc_run_size(*run) >= cells) {
            return true;
        }
    }
    return false;
}

/* The cursor goes back to the first cell that the program did not use. */
static void return_run(void *state, struct gc_run used) {
    struct mark_sweep *ms = state;
    assert(gc_next_set(&ms->marks, used.start, used.end) == used.end); /* no live cell was used */
    ms->swept -= (size_t)(ms->cursor - used.end);
    ms->cursor = used.end;
}

static uint64_t swept(void *state) {
    struct mark_sweep *ms = state;
    return ms->swept;
}

/* Size. New cells are unmarked, so growing lengthens the last hole. The heap cannot shrink past its
 * last object, however empty the rest may be. */

/* Tries the request on a copy of the state, so that the real cursor stays where it is. */
static size_t size_needed(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    gc_cell *last = gc_previous_set(&ms->marks, ms->space.end);
    gc_cell *end = last != NULL && last >= ms->cursor ? last + 1 : ms->cursor;
    struct mark_sweep trial = *ms;
    struct gc_run hole;
    bool fits_in_a_hole = cells > 0 && take_run(&trial, cells, &hole) && hole.start < end;
    return (size_t)(end - ms->space.start) + (fits_in_a_hole ? 0 : cells);
}

/* A cell of the stack holds two pointers. */
static size_t stack_cells_for(size_t cells) {
    return cells / 2 + 1;
}

static size_t resize(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    if (gc_bitmap_resize(&ms->marks, cells) &&
        gc_space_resize(&ms->stack, stack_cells_for(cells))) {
        gc_space_resize(&ms->space, cells);
    }
    return gc_space_size(&ms->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct mark_sweep *ms = state;
    gc_cell *shown = ms->space.start;
    struct gc_run hole = next_hole(ms, ms->cursor);
    while (shown < ms->space.end) {
        visitor(visit, (struct gc_run){shown, hole.start}, false, "heap");
        visitor(visit, hole, true, "heap");
        shown = hole.end;
        hole = next_hole(ms, shown);
    }
}

static void destroy(void *state) {
    struct mark_sweep *ms = state;
    gc_space_destroy(&ms->stack);
    gc_bitmap_destroy(&ms->marks);
    gc_space_destroy(&ms->space);
    free(ms);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct mark_sweep *ms = calloc(1, sizeof *ms);
    if (ms == NULL) {
        return NULL;
    }
    if (!gc_space_create(&ms->space, max_cells) ||
        !gc_bitmap_create(&ms->marks, ms->space.start, max_cells) ||
        !gc_space_create(&ms->stack, stack_cells_for(max_cells))) {
        destroy(ms);
        return NULL;
    }
    ms->heap = heap;
    ms->cursor = ms->hole_end = ms->space.start;
    return ms;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "frozen-ms",
    .summary = "mark and sweep: the pause only marks, and the allocator sweeps",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 400,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
    .swept = swept,
};
