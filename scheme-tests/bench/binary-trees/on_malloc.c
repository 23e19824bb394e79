/* Trees from malloc, freed node by node. */
#include "nodes.h"

#include <stdlib.h>

void start_memory(size_t heap_bytes, const char *collector) {
    (void)heap_bytes, (void)collector;
}

static struct node *new_node(void) {
    return malloc(sizeof(struct node));
}

static void free_tree(struct node *node) {
    if (node->left != NULL) {
        free_tree(node->left);
        free_tree(node->right);
    }
    free(node);
}

void drop_tree(enum tree tree) {
    free_tree(trees[tree]);
}
