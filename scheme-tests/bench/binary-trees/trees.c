/* Builds and drops many complete binary trees while one large tree stays alive. Every node takes
 * 16 bytes. The last line of output is the number of nodes counted. */
#include "trees.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEAST_DEPTH = 4, GREATEST_DEPTH = 30 };

_Noreturn void fail(const char *message) {
    fprintf(stderr, "binary-trees: %s\n", message);
    exit(EXIT_FAILURE);
}

static long short_lived_tree(int depth) {
    build_tree(SHORT_LIVED, depth);
    long nodes = count_nodes(SHORT_LIVED);
    drop_tree(SHORT_LIVED);
    return nodes;
}

static long run(int max_depth) {
    long nodes = short_lived_tree(max_depth + 1);
    build_tree(LONG_LIVED, max_depth);
    for (int depth = LEAST_DEPTH; depth <= max_depth; depth += 2) {
        for (long i = 1L << (max_depth - depth + LEAST_DEPTH); i > 0; i--) {
            nodes += short_lived_tree(depth);
        }
    }
    return nodes + count_nodes(LONG_LIVED);
}

int main(int argc, char **argv) {
    long depth = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    long mebibytes = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    if (depth < LEAST_DEPTH || depth > GREATEST_DEPTH || mebibytes < 1 || mebibytes > 1 << 20) {
        fail("the arguments are DEPTH HEAP-MIB [COLLECTOR], as in 18 64 copy");
    }
    start_memory((size_t)mebibytes << 20, argc > 3 ? argv[3] : "copy");
    printf("%ld\n", run((int)depth));
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
