/* The regions that a collector says its heap has: sorted, merged, and checked for sense. */
#include "verify/verifier.h"

static const char regions_mistake[] =
    "An allocation pointer or a cursor lies outside its space, or off a cell's boundary: look at "
    "where it was last set. If it is right, visit_regions does not show each cell exactly once.";

static void add_region(void *visit, struct gc_run run, bool is_free, const char *space) {
    struct gc_layout *layout = visit;
    if (run.start == run.end) {
        return;
    }
    gc_reserve(layout->regions, layout->capacity, layout->count + 1);
    layout->regions[layout->count++] = (struct gc_region){run, is_free, space ? space : "heap"};
}

static int compare_regions(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const struct gc_region *)left)->run.start;
    uintptr_t b = (uintptr_t)((const struct gc_region *)right)->run.start;
    return (a > b) - (a < b);
}

static void sort_regions(struct gc_layout *layout) {
    for (size_t i = 1; i < layout->count; i++) {
        if (compare_regions(&layout->regions[i - 1], &layout->regions[i]) > 0) {
            qsort(layout->regions, layout->count, sizeof *layout->regions, compare_regions);
            return;
        }
    }
}

static void check_region(struct gc_verifier *verifier, size_t index) {
    const struct gc_region *region = &verifier->layout.regions[index];
    uintptr_t start = (uintptr_t)region->run.start;
    uintptr_t end = (uintptr_t)region->run.end;
    const char *fault = NULL;
    if (start == 0 || (start | end) % sizeof(gc_cell) != 0) {
        fault = "does not lie on cell boundaries";
    } else if (end < start) {
        fault = "ends before it starts";
    } else if (index > 0 && start < (uintptr_t)region[-1].run.end) {
        fault = "overlaps another region";
    }
    if (fault != NULL) {
        verifier->layout.count = 0;
        gc_fail(verifier, NULL, GC_BREACH, "the regions make no sense",
                gc_flip_mistake(verifier) ? gc_flip_mistake(verifier) : regions_mistake,
                "a %s region of %s, from %s to %s, %s", region->is_free ? "free" : "used",
                region->space, gc_name_address(verifier, region->run.start).text,
                gc_name_address(verifier, region->run.end).text, fault);
    }
}

static void merge_neighbours(struct gc_layout *layout) {
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        struct gc_region next = layout->regions[i];
        struct gc_region *last = &layout->regions[count > 0 ? count - 1 : 0];
        if (count > 0 && last->run.end == next.run.start && last->is_free == next.is_free &&
            strcmp(last->space, next.space) == 0) {
            last->run.end = next.run.end;
        } else {
            layout->regions[count++] = next;
        }
    }
    layout->count = count;
}

void gc_layout_read(struct gc_verifier *verifier) {
    struct gc_layout *layout = &verifier->layout;
    layout->count = 0;
    verifier->hook = "visit_regions";
    verifier->collector.visit_regions(verifier->state, add_region, layout);
    verifier->hook = NULL;
    sort_regions(layout);
    for (size_t i = 0; i < layout->count; i++) {
        check_region(verifier, i);
    }
    merge_neighbours(layout);
}
