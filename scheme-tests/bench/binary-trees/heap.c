/* Trees in our heap. Nodes are pairs, and the subtrees that await a parent are on a root stack. */
#include "gc.h"
#include "trees.h"

static struct gc_heap *heap;

/* The two trees, then two slots for each level of the one being built. */
static gc_word roots[TREES + 2 * 32];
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

/* The slots below `end` are roots if this has to collect. */
static gc_cell *new_node(gc_word *end) {
    roots_end = end;
    gc_cell *node = gc_allocate(heap, 1);
    if (node == NULL) {
        fail(gc_failure(heap));
    }
    return node;
}

static gc_word build(int depth, gc_word *children) {
    children[0] = depth > 0 ? build(depth - 1, children) : 0;
    children[1] = depth > 0 ? build(depth - 1, children + 1) : 0;
    gc_cell *node = new_node(children + 2);
    node->word[0] = children[0];
    node->word[1] = children[1];
    return gc_pair_reference(node);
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
