/* A small program for the tests to run on a heap, through gc.h alone. */
#ifndef TESTS_GC_FIXTURE_H
#define TESTS_GC_FIXTURE_H

#include "gc.h"

#include <check.h>

enum {
#define GC_BUILTIN(name) BUILTIN_##name,
#include "gc/builtins.def"
    COLLECTORS
};

/* The tests number the collectors as that list does, but with the one that is not precise last.
 * The first three collect all at once. */
enum { COPY, MS, COMPACT, GENERATIONAL, INCREMENTAL, REFCOUNT, CONCURRENT };
enum { CLASSIC_COLLECTORS = GENERATIONAL, CONSERVATIVE = COLLECTORS - 1 };
enum { PRECISE_COLLECTORS = CONSERVATIVE };

enum { ROOTS = 8, NIL = 0 };

struct fixture {
    struct gc_heap *heap;
    gc_word roots[ROOTS];
    size_t more_globals; /* that hold NIL */
    gc_word operands[2]; /* roots too, while `cons` allocates */
    gc_word *stack;      /* one slot for each frame; the test provides the memory */
    size_t depth, watermark;
    uint64_t frames_visited;
    unsigned desired_gamma;
};

struct gc_program program_for(struct fixture *fixture);
/* Starts an empty fixture with a heap on one of the built-in collectors. */
void open_heap(struct fixture *fixture, int collector, struct gc_options options);
void close_heap(struct fixture *fixture);

static inline gc_word number(uint64_t value) {
    return value << 2;
}

static inline gc_word car(gc_word pair) {
    return gc_address(pair)->word[0];
}

static inline gc_word cdr(gc_word pair) {
    return gc_address(pair)->word[1];
}

/* These give NIL when memory runs out. A vector's words after its header are all NIL. */
gc_word cons(struct fixture *fixture, gc_word head, gc_word tail);
gc_word vector(struct fixture *fixture, size_t cells);

/* Adds the numbers 1 to `length` to the front of a root's list, in that order. */
void push_numbers(struct fixture *fixture, int root, size_t length);
/* Asserts that the list counts down from `length` to 1. */
void assert_numbers(gc_word list, size_t length);
/* Drops a root's list and cuts every link, so that a stray word can keep only one pair. */
void unlink_list(struct fixture *fixture, int root);
void make_garbage(struct fixture *fixture, size_t pairs);
/* Collects, and returns the live data. */
uint64_t live_cells(struct fixture *fixture);

/* Adds a test that runs once for each `_i` below `count`. */
void add_test(Suite *suite, const TTest *test, int count);

void add_shape_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_work_tests(Suite *suite);
void add_sizing_tests(Suite *suite);
void add_output_tests(Suite *suite);
void add_option_tests(Suite *suite);
void add_scarcity_tests(Suite *suite);

#endif
