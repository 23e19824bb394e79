/* Trees in our heap. Nodes are pairs, and the subtrees that await a parent are on a root stack. */
#include "gc.h"
#include "trees.h"

static struct gc_heap *heap;

/* The two trees, then a slot for each level of the one being built, and two children. */
static gc_word roots[TREES + 32 + 2];
static gc_word *roots_end = roots + TREES;

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    (void)context, (void)frames;
    for (gc_word *slot = roots; slot < roots_end; slot++) {
        visitor(visit, slot, GC_ROOT_TEMPORARY, NULL);
    }
}

void start_memory(size_t heap_bytes, const char *collector) {
    struct gc_error error;
    struct gc_options options = {.collector = gc_find_collector(collector, &error),
                                 .fixed_heap = heap_bytes / sizeof(gc_cell)};
    if (options.collector != NULL) {
        heap = gc_heap_create(&options, &(struct gc_program){.visit_roots = visit_roots}, &error);
    }
    if (heap == NULL) {
        fail(error.message);
    }
}

/* The children must be roots only when the run is used up, since only then can they move. */
static gc_word new_node_slowly(gc_word left, gc_word right, gc_word *top) {
    top[0] = left;
    top[1] = right;
    roots_end = top + 2;
    gc_cell *node = gc_allocate(heap, 1);
    if (node == NULL) {
        fail(gc_failure(heap));
    }
    *node = (gc_cell){{top[0], top[1]}};
    return gc_pair_reference(node);
}

static inline gc_word new_node(gc_word left, gc_word right, gc_word *top) {
    if (heap->cursor == heap->limit) {
        return new_node_slowly(left, right, top);
    }
    gc_cell *node = heap->cursor++;
    *node = (gc_cell){{left, right}};
    return gc_pair_reference(node);
}

/* The slots below `top` are roots. */
static gc_word build(int depth, gc_word *top) {
    if (depth == 0) {
        return new_node(0, 0, top);
    }
    *top = build(depth - 1, top);
    gc_word right = build(depth - 1, top + 1);
    return new_node(*top, right, top);
}

void build_tree(enum tree tree, int depth) {
    roots[tree] = build(depth, roots + TREES);
}

static long count(gc_word tree) {
    const gc_cell *node = gc_address(tree);
    return node->word[0] == 0 ? 1 : 1 + count(node->word[0]) + count(node->word[1]);
}

long count_nodes(enum tree tree) {
    return count(roots[tree]);
}

void drop_tree(enum tree tree) {
    roots[tree] = 0;
}
