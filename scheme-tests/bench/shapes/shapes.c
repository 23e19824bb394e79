/* Heaps of other shapes than a binary tree. Each keeps about 64 MiB alive in a heap of 192, and
 * prints a checksum. Word 1 of a node holds a number, unless it is a child. */
#include "objects.h"

#include <string.h>

enum { HEAP_BYTES = 192 << 20 };

static uint64_t number(uint64_t value) {
    return value << 2;
}

static size_t random_below(uint32_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 32) * bound >> 32;
}

/* Its slots are words 1 to `length`. */
static uint64_t new_table(size_t length) {
    return new_object(length / 2 + 1);
}

/* wide: a tree of nodes with four children stays, and small ones come and go. */

enum { CHILDREN = 4 };

static uint64_t build_tree(int depth) {
    uint64_t *children = roots_end;
    for (int i = 0; depth > 0 && i < CHILDREN; i++) {
        uint64_t child = build_tree(depth - 1);
        *roots_end++ = child;
    }
    uint64_t node = new_table(CHILDREN);
    for (int i = 0; depth > 0 && i < CHILDREN; i++) {
        words(node)[1 + i] = children[i];
    }
    roots_end = children;
    return node;
}

static uint64_t count_nodes(uint64_t tree) {
    uint64_t nodes = 1;
    for (int i = 1; i <= CHILDREN && words(tree)[i] != 0; i++) {
        nodes += count_nodes(words(tree)[i]);
    }
    return nodes;
}

static uint64_t wide(void) {
    roots[0] = build_tree(10);
    for (int i = 0; i < 400000; i++) {
        build_tree(3);
    }
    return count_nodes(roots[0]);
}

/* graph: nodes refer to each other at random, so marking misses the cache. */

static uint64_t graph(void) {
    enum { NODES = 1 << 21 };
    roots[0] = new_table(NODES);
    for (size_t i = 1; i <= NODES; i++) {
        uint64_t node = new_object(2);
        words(node)[1] = number(i);
        store(roots[0], i, node);
    }
    const uint64_t *nodes = words(roots[0]);
    for (size_t i = 1; i <= NODES; i++) {
        store(nodes[i], 2, nodes[1 + random_below(NODES)]);
        store(nodes[i], 3, nodes[1 + random_below(NODES)]);
    }
    roots[0] = nodes[1];
    for (int i = 0; i < 30000000; i++) {
        new_object(2);
    }
    uint64_t sum = 0;
    uint64_t node = roots[0];
    for (size_t i = 1; i <= 1000; i++) {
        sum += words(node)[1];
        node = words(node)[2 + i % 2];
    }
    return sum;
}

/* cache: a table's entries have 1 to 15 cells, and are replaced at random. That leaves holes of
 * every size. */

static uint64_t cache(void) {
    enum { ENTRIES = 1 << 19 };
    roots[0] = new_table(ENTRIES);
    for (size_t i = 0; i < 8000000; i++) {
        uint64_t entry = new_object(1 + random_below(15));
        words(entry)[1] = number(i);
        store(roots[0], 1 + (i < ENTRIES ? i : random_below(ENTRIES)), entry);
    }
    uint64_t sum = 0;
    for (size_t i = 1; i <= ENTRIES; i++) {
        sum += words(words(roots[0])[i])[1];
    }
    return sum;
}

/* queue: every object lives long enough to grow old, and then dies. */

static uint64_t queue(void) {
    enum { FRONT, BACK, LENGTH = 1 << 21 };
    roots[FRONT] = roots[BACK] = new_object(2);
    for (size_t i = 0; i < 30000000; i++) {
        uint64_t node = new_object(2);
        words(node)[1] = number(i);
        store(roots[BACK], 2, node);
        roots[BACK] = node;
        if (i >= LENGTH) {
            uint64_t oldest = roots[FRONT];
            roots[FRONT] = words(oldest)[2];
            store(oldest, 2, 0);
        }
    }
    return words(roots[FRONT])[1];
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        uint64_t (*run)(void);
    } shapes[] = {{"wide", wide}, {"graph", graph}, {"cache", cache}, {"queue", queue}};
    for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) == 0) {
            start_memory(HEAP_BYTES, argv[2]);
            printf("%llu\n", (unsigned long long)shapes[i].run());
            return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fail("the arguments are wide, graph, cache or queue, and then a collector");
}
