/* Trees of plain C structs, for libgc and for malloc. The including file defines `new_node`. */
#ifndef BINARY_TREES_NODES_H
#define BINARY_TREES_NODES_H

#include "trees.h"

struct node {
    struct node *left, *right;
};

static struct node *trees[TREES];

static struct node *new_node(void);

static struct node *build(int depth) {
    struct node *left = depth > 0 ? build(depth - 1) : NULL;
    struct node *right = depth > 0 ? build(depth - 1) : NULL;
    struct node *node = new_node();
    if (node == NULL) {
        fail("out of memory");
    }
    *node = (struct node){left, right};
    return node;
}

void build_tree(enum tree tree, int depth) {
    trees[tree] = build(depth);
}

static long count(const struct node *node) {
    return node->left == NULL ? 1 : 1 + count(node->left) + count(node->right);
}

long count_nodes(enum tree tree) {
    return count(trees[tree]);
}

#endif
