/* A correct answer to the ms homework. The heap is pages from malloc. The allocator sweeps a page
 * at a time, onto a free list that is threaded through the holes. */
#include "collector.h"

enum { PAGE_CELLS = 240 };
enum { FREE, USED, MARKED };

struct page {
    gc_cell *start;
    size_t cells;
    unsigned char *states;
    bool is_swept;
};

struct hole {
    struct hole *next;
    size_t cells;
};

struct paged {
    struct gc_heap *heap;
    struct page *pages; /* in address order */
    size_t count, next_page, size, max_cells;
    size_t largest_wanted; /* by size_needed, so the next page must be as large */
    struct hole *holes;
    gc_cell *run_end, **stack;
    size_t depth, live;
    uint64_t swept;
};

/* The number of pages that start at or below the cell. */
static size_t pages_below(const struct paged *gc, const gc_cell *cell) {
    size_t low = 0;
    for (size_t high = gc->count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)gc->pages[middle].start <= (uintptr_t)cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static unsigned char *state_of(const struct paged *gc, const gc_cell *cell) {
    const struct page *page = &gc->pages[pages_below(gc, cell) - 1];
    return &page->states[cell - page->start];
}

static void mark(void *state, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct paged *gc = state;
    gc_cell *object = gc_address(*slot);
    (void)kind, (void)name;
    if (gc_is_reference(*slot) && *state_of(gc, object) != MARKED) {
        memset(state_of(gc, object), MARKED, gc_cells_in(object));
        gc->live += gc_cells_in(object);
        gc->stack[gc->depth++] = object;
    }
}

static void add_hole(struct paged *gc, gc_cell *start, size_t cells) {
    if (cells > 0) {
        *(struct hole *)start = (struct hole){gc->holes, cells};
        gc->holes = (struct hole *)start;
    }
}

static bool sweep_page(struct paged *gc) {
    while (gc->next_page < gc->count && gc->pages[gc->next_page].is_swept) {
        gc->next_page++;
    }
    if (gc->next_page == gc->count) {
        return false;
    }
    struct page *page = &gc->pages[gc->next_page];
    size_t start = 0;
    for (size_t i = 0; i < page->cells; i++) {
        page->states[i] = page->states[i] == MARKED ? USED : FREE;
        if (page->states[i] == USED) {
            add_hole(gc, page->start + start, i - start);
            start = i + 1;
        }
    }
    add_hole(gc, page->start + start, page->cells - start);
    gc->swept += page->cells;
    page->is_swept = true;
    return true;
}

static bool collect(void *state, bool full, struct gc_report *report) {
    struct paged *gc = state;
    (void)full;
    gc->stack = malloc((gc->size + 1) * sizeof(gc_cell *));
    if (gc->stack == NULL) {
        return false;
    }
    while (sweep_page(gc)) { /* only the sweep clears marks, so it must be finished */
    }
    gc->live = 0;
    gc_visit_roots(gc->heap, GC_ALL_FRAMES, mark, gc);
    while (gc->depth > 0) {
        gc_cell *object = gc->stack[--gc->depth];
        for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
            mark(gc, &gc_words(object)[i], GC_ROOT_TEMPORARY, NULL);
        }
    }
    free(gc->stack);
    for (size_t i = 0; i < gc->count; i++) {
        gc->pages[i].is_swept = false;
    }
    gc->holes = NULL;
    gc->next_page = 0;
    *report = (struct gc_report){GC_MAJOR, gc->live, gc->live};
    return true;
}

/* A hole that is too small waits for the next collection. */
static bool take_run(void *state, size_t cells, struct gc_run *run) {
    struct paged *gc = state;
    while (gc->holes != NULL || sweep_page(gc)) {
        struct hole *hole = gc->holes;
        gc->holes = hole != NULL ? hole->next : NULL;
        if (hole != NULL && hole->cells >= cells) {
            gc->run_end = (gc_cell *)hole + hole->cells;
            *run = (struct gc_run){(gc_cell *)hole, gc->run_end};
            return true;
        }
    }
    return false;
}

static void return_run(void *state, struct gc_run used) {
    struct paged *gc = state;
    memset(state_of(gc, used.start), USED, gc_run_size(used));
    add_hole(gc, used.end, (size_t)(gc->run_end - used.end));
}

static bool is_free(const struct page *page, size_t i) {
    return page->states[i] != (page->is_swept ? USED : MARKED);
}

static size_t size_needed(void *state, size_t cells) {
    struct paged *gc = state;
    size_t hole = 0;
    for (const struct page *page = gc->pages; page < gc->pages + gc->count && hole < cells;
         page++) {
        hole = 0;
        for (size_t i = 0; i < page->cells && hole < cells; i++) {
            hole = is_free(page, i) ? hole + 1 : 0;
        }
    }
    if (hole >= cells) {
        return gc->size;
    }
    gc->largest_wanted = cells;
    return gc->size + cells;
}

static bool add_page(struct paged *gc, size_t cells) {
    gc_cell *start = malloc(cells * (sizeof(gc_cell) + 1));
    if (start == NULL) {
        return false;
    }
    size_t place = pages_below(gc, start);
    memmove(&gc->pages[place + 1], &gc->pages[place], (gc->count++ - place) * sizeof *gc->pages);
    gc->pages[place] = (struct page){start, cells, memset(start + cells, FREE, cells), false};
    gc->next_page = gc_min(gc->next_page, place);
    gc->size += cells;
    return true;
}

static size_t resize(void *state, size_t wanted) {
    struct paged *gc = state;
    while (gc->size < wanted &&
           add_page(gc, gc_min(gc_max(gc->largest_wanted, PAGE_CELLS), gc->max_cells - gc->size))) {
        gc->largest_wanted = 0;
    }
    return gc->size;
}

static void visit_regions(void *state, gc_region_visitor *visitor, void *visit) {
    struct paged *gc = state;
    for (const struct page *page = gc->pages; page < gc->pages + gc->count; page++) {
        for (size_t start = 0, end = 0; start < page->cells; start = end) {
            while (end < page->cells && is_free(page, end) == is_free(page, start)) {
                end++;
            }
            visitor(visit, (struct gc_run){page->start + start, page->start + end},
                    is_free(page, start), "page");
        }
    }
}

static uint64_t swept(void *state) {
    return ((struct paged *)state)->swept;
}

static void destroy(void *state) {
    struct paged *gc = state;
    for (size_t i = 0; i < gc->count; i++) {
        free(gc->pages[i].start);
    }
    free(gc->pages);
    free(gc);
}

static void *create(struct gc_heap *heap, size_t max_cells) {
    struct paged *gc = malloc(sizeof *gc);
    struct page *pages = malloc((max_cells / PAGE_CELLS + 1) * sizeof *pages);
    if (gc == NULL || pages == NULL) {
        free(gc);
        free(pages);
        return NULL;
    }
    *gc = (struct paged){.heap = heap, .max_cells = max_cells, .pages = pages};
    return gc;
}

const struct gc_collector gc_loaded_collector = {
    .abi_version = GC_ABI_VERSION,
    .name = "pages",
    .summary = "lazy mark and sweep, over pages from malloc",
    .work_verb = GC_MARKED,
    .least_gamma = 100,
    .default_gamma = 300,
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
