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

struct mark_sweep {
    struct gc_heap *heap;
    struct gc_space space;
    struct gc_bitmap marks;
    struct gc_worklist grey;
    size_t live;  /* the number of marked cells */
    gc_cell *top; /* just past the last of them */
    gc_cell *cursor;
    uint64_t swept; /* cells that the cursor has passed, in all */
};

/* Marking. An object is white until it is reached, grey while it waits on the worklist, and black
 * once its words have been looked at. What is still white at the end is garbage. */

/* Turns a white object grey. Its first cell's mark keeps it from being pushed twice. */
static inline void shade(struct mark_sweep *ms, gc_word word) {
    gc_cell *object = gc_address(word);
    if (gc_is_reference(word) && !gc_is_set(&ms->marks, object)) {
        gc_set_bit(&ms->marks, object);
        gc_worklist_push(&ms->grey, object);
    }
}

static void shade_root(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)kind, (void)name;
    shade(state, *slot);
}

static inline void shade_words(struct mark_sweep *ms, gc_cell cell) {
    shade(ms, cell.word[0]);
    shade(ms, cell.word[1]);
}

/* Turns grey objects black, until there are none. A copy of the state can stay in registers. */
static struct mark_sweep mark(struct mark_sweep ms) {
    for (gc_cell *object; (object = gc_worklist_pop(&ms.grey)) != NULL;) {
        size_t cells = gc_cells_in(object);
        ms.live += cells;
        if (object >= ms.top) {
            ms.top = object + cells;
        }
        shade_words(&ms, object[0]);
        if (cells > 1) { /* most objects are pairs, and skip this */
            gc_set_remaining_bits(&ms.marks, object);
            for (size_t i = 1; i < cells; i++) {
                shade_words(&ms, object[i]);
            }
        }
    }
    return ms;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct mark_sweep *ms = state;
    (void)full;
    gc_clear_bitmap(&ms->marks);
    ms->live = 0;
    ms->top = ms->cursor = ms->space.start;
    gc_visit_roots(ms->heap, GC_ALL_FRAMES, shade_root, ms);
    *ms = mark(*ms);
    *report = (struct gc_report){.kind = GC_MAJOR, .live = ms->live, .work = ms->live};
    return true;
}

/* Sweeping. There is no free list, and no dead cell is touched. A hole too small for the request is
 * passed over, and waits for the next collection, which is due when the holes run out. */

/* The first run of unmarked cells from `from` on, or the first `most` cells of it. */
static struct gc_run next_hole(const struct mark_sweep *ms, gc_cell *from, size_t most) {
    gc_cell *start = gc_next_clear(&ms->marks, from, ms->space.end);
    gc_cell *limit = start + gc_min(most, (size_t)(ms->space.end - start));
    return (struct gc_run){start, gc_next_set(&ms->marks, start, limit)};
}

static void move_cursor(struct mark_sweep *ms, gc_cell *to) {
    ms->swept += to - ms->cursor;
    ms->cursor = to;
}

/* If no hole fits, the cursor stops before the last one, which growing would lengthen. */
static bool take_run(void *state, size_t cells, struct gc_run *run) {
    enum { AMPLE_CELLS = 4096 };
    struct mark_sweep *ms = state;
    run->end = ms->cursor;
    do {
        *run = next_hole(ms, run->end, cells + AMPLE_CELLS);
    } while (gc_run_size(*run) < cells && run->end < ms->space.end);
    bool fits = gc_run_size(*run) >= cells;
    move_cursor(ms, fits ? run->end : run->start);
    return fits;
}

/* The cursor goes back to the first cell that the program did not use. */
static void return_run(void *state, struct gc_run used) {
    struct mark_sweep *ms = state;
    assert(gc_next_set(&ms->marks, used.start, used.end) == used.end); /* no live cell was used */
    move_cursor(ms, used.end);
}

static uint64_t swept(void *state) {
    struct mark_sweep *ms = state;
    return ms->swept;
}

/* Size. The heap cannot shrink past its last object, however empty the rest may be. */

/* Only the sweep can tell whether a hole fits. If none does, the heap asks again. */
static size_t size_needed(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    if (ms->cursor >= ms->top) {
        return (size_t)(ms->cursor - ms->space.start) + cells;
    }
    size_t below_top = (size_t)(ms->top - ms->space.start);
    return ms->live + cells <= below_top ? below_top : below_top + cells;
}

static size_t resize(void *state, size_t cells) {
    struct mark_sweep *ms = state;
    if (gc_bitmap_resize(&ms->marks, cells) && gc_worklist_resize(&ms->grey, cells)) {
        gc_space_resize(&ms->space, cells);
    }
    return gc_space_size(&ms->space);
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct mark_sweep *ms = state;
    struct gc_run hole = {ms->space.start, ms->cursor};
    for (gc_cell *shown = ms->space.start; shown < ms->space.end; shown = hole.end) {
        hole = next_hole(ms, hole.end, SIZE_MAX);
        visitor(visit, (struct gc_run){shown, hole.start}, false, "heap");
        visitor(visit, hole, true, "heap");
    }
}

static void destroy(void *state) {
    struct mark_sweep *ms = state;
    gc_worklist_destroy(&ms->grey);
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
        !gc_worklist_create(&ms->grey, max_cells)) {
        destroy(ms);
        return NULL;
    }
    ms->heap = heap;
    ms->top = ms->cursor = ms->space.start;
    return ms;
}

const struct gc_collector gc_ms_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "ms",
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
