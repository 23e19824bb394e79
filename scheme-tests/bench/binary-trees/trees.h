/* The binary-trees benchmark. main.c drives one of three ways to get memory. */
#ifndef BINARY_TREES_H
#define BINARY_TREES_H

#include <stddef.h>

/* A program has two trees at a time. */
enum tree { LONG_LIVED, SHORT_LIVED, TREES };

/* Each of these ends the process if memory runs out. */
void start_memory(size_t heap_bytes, const char *collector);
void build_tree(enum tree tree, int depth);

long count_nodes(enum tree tree);
void drop_tree(enum tree tree);

_Noreturn void fail(const char *message);

#endif
