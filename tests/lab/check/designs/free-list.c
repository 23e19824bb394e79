/* A correct collector that shares nothing with the built-in ones, for check to pass. The heap is
 * chunks from malloc, the sweep is eager, and the free list is threaded through the free cells. */
#include "collector.h"

enum { LEAST_CHUNK = 100, MOST_CHUNKS = 200 };

struct chunk {
    gc_cell *start;
    size_t cells;
    bool *is_used; /* for each cell: marked, or handed out since */
};

struct hole {
    struct hole *next;
    size_t cells;
};

struct chunked {
    struct gc_heap *heap;
    struct chunk chunks[MOST_CHUNKS];
    size_t chunk_count, size, max_cells;
    struct hole *holes;
    gc_cell *run_end;
    gc_cell **stack; /* with room for every cell */
    size_t depth, live;
};

static bool *flag_of(const struct chunked *gc, const gc_cell *cell) {
    const struct chunk *chunk = &gc->chunks[gc->chunk_count - 1];
    while ((uintptr_t)cell - (uintptr_t)chunk->start >= chunk->cells * sizeof(gc_cell)) {
        chunk--;
    }
    return &chunk->is_used[cell - chunk->start];
}

static void mark(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct chunked *gc = state;
    gc_cell *object = gc_address(*slot);
    (void)kind, (void)name;
    if (gc_is_reference(*slot) && !*flag_of(gc, object)) {
        memset(flag_of(gc, object), true, gc_cells_in(object));
        gc->live += gc_cells_in(object);
        gc->stack[gc->depth++] = object;
    }
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct chunked *gc = state;
    for (const struct chunk *chunk = gc->chunks; chunk < gc->chunks + gc->chunk_count; chunk++) {
        for (size_t start = 0, end = 0; start < chunk->cells; start = end) {
            while (end < chunk->cells && chunk->is_used[end] == chunk->is_used[start]) {
                end++;
            }
            visitor(visit, (struct gc_run){chunk->start + start, chunk->start + end},
                    !chunk->is_used[start], "chunk");
        }
    }
}

static void add_hole(void *state, struct gc_run run, bool is_free, const char *space) {
    struct chunked *gc = state;
    (void)space;
    if (is_free && run.start < run.end) {
        struct hole *hole = (struct hole *)run.start;
        *hole = (struct hole){gc->holes, gc_run_size(run)};
        gc->holes = hole;
    }
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct chunked *gc = state;
    (void)full;
    for (size_t i = 0; i < gc->chunk_count; i++) {
        memset(gc->chunks[i].is_used, false, gc->chunks[i].cells);
    }
    gc->live = 0;
    gc_visit_roots(gc->heap, GC_ALL_FRAMES, mark, gc);
    while (gc->depth > 0) {
        gc_cell *object = gc->stack[--gc->depth];
        for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
            mark(gc, &gc_words(object)[i], GC_ROOT_TEMPORARY, NULL);
        }
    }
    gc->holes = NULL;
    visit_regions(gc, add_hole, gc);
    *report = (struct gc_report){GC_MAJOR, gc->live, gc->live};
    return true;
}

static struct hole **first_fit(struct chunked *gc, size_t cells) {
    struct hole **link = &gc->holes;
    while (*link != NULL && (*link)->cells < cells) {
        link = &(*link)->next;
    }
    return link;
}

static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct chunked *gc = state;
    struct hole **link = first_fit(gc, cells);
    if (*link == NULL) {
        return false;
    }
    *run = (struct gc_run){(gc_cell *)*link, (gc_cell *)*link + (*link)->cells};
    gc->run_end = run->end;
    *link = (*link)->next;
    return true;
}

static void return_run(void *state, struct gc_run used) {
    struct chunked *gc = state;
    memset(flag_of(gc, used.start), true, gc_run_size(used));
    add_hole(gc, (struct gc_run){used.end, gc->run_end}, true, NULL);
}

static size_t size_needed(void *state, size_t cells) {
    struct chunked *gc = state;
    return cells == 0 || *first_fit(gc, cells) != NULL ? gc->size : gc->size + cells;
}

/* It grows by a quarter at least, and never shrinks. */
static size_t resize(void *state, size_t wanted) {
    struct chunked *gc = state;
    if (wanted <= gc->size) {
        return gc->size;
    }
    size_t cells = gc_max(wanted - gc->size, gc_max(LEAST_CHUNK, gc->size / 4));
    cells = gc_min(cells, gc->max_cells - gc->size);
    gc_cell *start = malloc(cells * (sizeof(gc_cell) + sizeof(bool)));
    if (start != NULL) {
        bool *is_used = memset(start + cells, false, cells);
        gc->chunks[gc->chunk_count++] = (struct chunk){start, cells, is_used};
        gc->size += cells;
        add_hole(gc, (struct gc_run){start, start + cells}, true, NULL);
    }
    return gc->size;
}

static void destroy(void *state) {
    struct chunked *gc = state;
    for (size_t i = 0; i < gc->chunk_count; i++) {
        free(gc->chunks[i].start);
    }
    free(gc->stack);
    free(gc);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct chunked *gc = calloc(1, sizeof *gc);
    gc_cell **stack = calloc(max_cells, sizeof(gc_cell *));
    if (gc == NULL || stack == NULL) {
        free(gc);
        free(stack);
        return NULL;
    }
    *gc = (struct chunked){.heap = heap, .max_cells = max_cells, .stack = stack};
    return gc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "free-list",
    .summary = "eager mark and sweep, over chunks from malloc",
    .least_gamma = 100,
    .default_gamma = 250,
    .create = create,
    .destroy = destroy,
    .take_run = take_run,
    .return_run = return_run,
    .collect = collect,
    .size_needed = size_needed,
    .resize = resize,
    .visit_regions = visit_regions,
};
