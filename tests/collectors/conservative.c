/* What only the conservative collector does. */
#include "collectors.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

/* The second time, no file can be opened, which is how a system without /proc looks. */
START_TEST(a_c_program_needs_no_root_callback) {
    struct rlimit files;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &files), 0);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){_i == 0 ? files.rlim_cur : 0, files.rlim_max});
    struct gc_error error;
    struct gc_options options = {.collector = gc_find_collector("conservative", &error),
                                 .gamma = 200};
    struct gc_heap *heap = gc_heap_create(&options, NULL, &error);
    gc_word list = NIL;
    for (size_t i = 1; i <= 1000000; i++) {
        gc_cell *pair = gc_allocate(heap, 1);
        *pair = (gc_cell){{number(i / 100), list}};
        list = i % 100 == 0 ? gc_pair_reference(pair) : list;
    }
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &files), 0);
    assert_numbers(list, 10000);
    ck_assert_uint_lt(gc_totals(heap).peak_heap, 21000);
    ck_assert(gc_heap_destroy(heap));
}
END_TEST

/* Makes objects of three cells, and leaves on the program's stack a pointer to each one's Nth byte.
 * They are many, since stray words on the C stack may keep a few. */
enum { OBJECTS = 960, CELLS = 3, STRAYS = 30 * CELLS };

static void point_into_objects(struct fixture *fixture, gc_word *stack) {
    open_heap(fixture, CONSERVATIVE, (struct gc_options){.fixed_heap = 10000});
    fixture->stack = stack;
    for (; fixture->depth < OBJECTS; fixture->depth++) {
        gc_cell *object = gc_address(vector(fixture, CELLS));
        stack[fixture->depth] = (uintptr_t)object + fixture->depth % (CELLS * sizeof(gc_cell));
    }
}

START_TEST(a_pointer_to_any_byte_keeps_the_whole_object) {
    static gc_word stack[OBJECTS];
    struct fixture f;
    point_into_objects(&f, stack);
    ck_assert_uint_eq(live_cells(&f), OBJECTS * CELLS);
    close_heap(&f);
}
END_TEST

START_TEST(a_pointer_to_a_freed_object_is_ignored) {
    static gc_word stack[OBJECTS];
    struct fixture f;
    point_into_objects(&f, stack);
    f.depth = 0;
    ck_assert_uint_le(live_cells(&f), STRAYS);
    f.depth = OBJECTS;
    ck_assert_uint_le(live_cells(&f), STRAYS);
    close_heap(&f);
}
END_TEST

/* The words cover the heap, its unused part, and as much again on either side. */
START_TEST(wild_words_keep_only_real_objects) {
    static gc_word stack[300];
    struct fixture f;
    open_heap(&f, CONSERVATIVE, (struct gc_options){.fixed_heap = 100});
    uintptr_t start = (uintptr_t)gc_address(vector(&f, 7));
    make_garbage(&f, 3);
    for (f.stack = stack; f.depth < 300; f.depth++) {
        stack[f.depth] = start + (f.depth - 100) * sizeof(gc_cell);
    }
    ck_assert_uint_eq(live_cells(&f), 10);
    close_heap(&f);
}
END_TEST

/* The first object of the run is freed, and a new one then takes only a part of its place. */
START_TEST(an_object_is_found_beyond_free_cells) {
    static gc_word stack[OBJECTS];
    struct fixture f;
    open_heap(&f, CONSERVATIVE, (struct gc_options){.fixed_heap = 10000});
    for (size_t i = 0; i < OBJECTS; i++) {
        vector(&f, 2 * CELLS);
        gc_word kept = vector(&f, CELLS);
        gc_store(f.heap, gc_address(kept), 1, f.roots[0]);
        f.roots[0] = kept;
        stack[i] = (uintptr_t)(gc_address(kept) + CELLS - 1);
    }
    ck_assert(gc_collect(f.heap));
    for (size_t i = 0; i < OBJECTS / 2; i++) {
        vector(&f, CELLS + 1);
    }
    f.roots[0] = NIL;
    f.stack = stack;
    f.depth = OBJECTS;
    uint64_t live = live_cells(&f);
    ck_assert_uint_ge(live, OBJECTS * CELLS);
    ck_assert_uint_le(live, OBJECTS * CELLS + 2 * STRAYS);
    close_heap(&f);
}
END_TEST

static struct fixture elsewhere;
static volatile sig_atomic_t has_collected;

static void collect_in_handler(int signal) {
    (void)signal;
    has_collected = gc_collect(elsewhere.heap);
}

/* A signal's stack stands in for a coroutine's, which not every C library can make. The second
 * time, the thread's own stack is already known. */
START_TEST(it_refuses_a_stack_that_is_not_the_threads) {
    static char stack[1 << 18];
    open_heap(&elsewhere, CONSERVATIVE, (struct gc_options){.fixed_heap = 1000});
    push_numbers(&elsewhere, 0, 100);
    ck_assert(_i == 0 || gc_collect(elsewhere.heap));
    struct sigaction action = {.sa_handler = collect_in_handler, .sa_flags = SA_ONSTACK};
    ck_assert_int_eq(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL), 0);
    ck_assert_int_eq(sigaction(SIGUSR1, &action, NULL), 0);
    ck_assert_int_eq(raise(SIGUSR1), 0);
    ck_assert(!has_collected);
    ck_assert_ptr_nonnull(strstr(gc_failure(elsewhere.heap), "coroutine"));
    make_garbage(&elsewhere, 10000);
    assert_numbers(elsewhere.roots[0], 100);
    close_heap(&elsewhere);
}
END_TEST

void add_conservative_tests(Suite *suite) {
    add_test(suite, it_refuses_a_stack_that_is_not_the_threads, 2);
    add_test(suite, a_c_program_needs_no_root_callback, 2);
    add_test(suite, a_pointer_to_any_byte_keeps_the_whole_object, 1);
    add_test(suite, a_pointer_to_a_freed_object_is_ignored, 1);
    add_test(suite, an_object_is_found_beyond_free_cells, 1);
    add_test(suite, wild_words_keep_only_real_objects, 1);
}
