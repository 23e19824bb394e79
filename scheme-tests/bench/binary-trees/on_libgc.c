/* Trees from the Boehm-Demers-Weiser collector, set up in its favour: no interior pointers, which
 * would pad a node to 32 bytes; the whole heap from the start; and a free list of our own, so that
 * most allocations make no call. */
#include "nodes.h"

#include <gc/gc_mark.h> /* brings in libgc's gc.h, where naming it might find ours */

void start_memory(size_t heap_bytes, const char *collector) {
    (void)collector;
    GC_set_all_interior_pointers(0);
    GC_INIT();
    if (heap_bytes > GC_get_heap_size() && !GC_expand_hp(heap_bytes - GC_get_heap_size())) {
        fail("out of memory");
    }
    GC_set_max_heap_size(heap_bytes);
}

static struct node *new_node(void) {
    static void *free_list;
    if (free_list == NULL) {
        free_list = GC_malloc_many(sizeof(struct node));
    }
    struct node *node = free_list;
    if (node != NULL) {
        free_list = GC_NEXT(node);
    }
    return node;
}

void drop_tree(enum tree tree) {
    trees[tree] = NULL;
}
