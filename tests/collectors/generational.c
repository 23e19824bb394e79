/* generational: allocation pays for each minor collection's visit to the roots. */
#include "collectors.h"

enum { MANY_ROOTS = 2000000, ALLOCATIONS = 6 * MANY_ROOTS };

static uint64_t visits;

/* The program keeps no watermark, so its frames are visited each time too. */
static void visit_many(void *kind, enum gc_frames frames, gc_root_visitor *visitor, void *visit) {
    static gc_word nil;
    (void)frames;
    for (size_t i = 0; i < MANY_ROOTS; i++) {
        visitor(visit, &nil, *(enum gc_root_kind *)kind, NULL);
    }
    visits++;
}

START_TEST(the_nursery_grows_with_the_roots) {
    enum gc_root_kind kind = _i == 0 ? GC_ROOT_GLOBAL : GC_ROOT_STACK;
    struct gc_error error;
    struct gc_options options = {.collector = gc_find_collector("generational", &error),
                                 .fixed_heap = 2 * MANY_ROOTS};
    struct gc_program program = {.context = &kind, .visit_roots = visit_many};
    struct fixture f = {.heap = gc_heap_create(&options, &program, &error)};
    make_garbage(&f, ALLOCATIONS);
    ck_assert_uint_le(visits, ALLOCATIONS / MANY_ROOTS + 1);
    close_heap(&f);
}
END_TEST

void add_generational_tests(Suite *suite) {
    add_test(suite, the_nursery_grows_with_the_roots, 2);
}
