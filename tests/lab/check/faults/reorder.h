/* Rearranges a compacted heap, as a compactor would have that gave out addresses in another order.
 * Nothing else is wrong with the result. It suits only the small heaps that are tried first. */
#include "collector.h"

enum { MOST_CELLS = 4096 };

static struct {
    gc_cell *start;
    gc_cell *found[MOST_CELLS];
    size_t count;
    gc_cell *new_address[MOST_CELLS];
} plan;

static void find(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)visit, (void)kind, (void)name;
    if (gc_is_reference(*slot) && plan.new_address[gc_address(*slot) - plan.start] == NULL) {
        plan.new_address[gc_address(*slot) - plan.start] = plan.start;
        plan.found[plan.count++] = gc_address(*slot);
    }
}

static void redirect(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)visit, (void)kind, (void)name;
    if (gc_is_reference(*slot)) {
        *slot = gc_retarget(*slot, plan.new_address[gc_address(*slot) - plan.start]);
    }
}

static void visit_heap(struct gc_heap *heap, gc_root_visitor *visitor) {
    gc_visit_roots(heap, GC_ALL_FRAMES, visitor, NULL);
    for (size_t i = 0; i < plan.count; i++) {
        for (size_t word = 0; word < 2 * gc_cells_in(plan.found[i]); word++) {
            visitor(NULL, &gc_words(plan.found[i])[word], GC_ROOT_TEMPORARY, NULL);
        }
    }
}

static inline int by_size(const void *left, const void *right) {
    const gc_cell *a = *(gc_cell *const *)left;
    const gc_cell *b = *(gc_cell *const *)right;
    return gc_cells_in(a) != gc_cells_in(b) ? (int)(gc_cells_in(a) - gc_cells_in(b)) : (int)(a - b);
}

/* With no `order`, objects stay in the order in which they are found. */
static gc_cell *reorder(struct gc_heap *heap, gc_cell *start, gc_cell *top,
                        int (*order)(const void *, const void *)) {
    static gc_cell copies[MOST_CELLS];
    memset(&plan, 0, sizeof plan);
    plan.start = start;
    visit_heap(heap, find);
    if (order != NULL) {
        qsort(plan.found, plan.count, sizeof *plan.found, order);
    }
    for (size_t i = 0, used = 0; i < plan.count; used += gc_cells_in(plan.found[i++])) {
        plan.new_address[plan.found[i] - start] = start + used;
    }
    visit_heap(heap, redirect);
    for (size_t i = 0; i < plan.count; i++) {
        memcpy(copies + (plan.new_address[plan.found[i] - start] - start), plan.found[i],
               gc_cells_in(plan.found[i]) * sizeof(gc_cell));
    }
    memcpy(start, copies, (size_t)(top - start) * sizeof(gc_cell));
    return top;
}
