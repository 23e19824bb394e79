/* ms: its pause only marks. This copy of it counts its searches of the bitmap. */
#include "collectors.h"

#include "collector.h"

static uint64_t searches;

#define gc_next_set(...) (searches++, gc_next_set(__VA_ARGS__))
#define gc_next_clear(...) (searches++, gc_next_clear(__VA_ARGS__))
#define gc_previous_set(...) (searches++, gc_previous_set(__VA_ARGS__))
#define gc_ms_collector counted_ms
#include "../../gc/ms.c" // NOLINT(bugprone-suspicious-include)

enum { PAIRS = 10000, SIZE = 2 * PAIRS };

static uint64_t searches_in_pauses;

static bool watched_collect(void *state, bool full, struct gc_report *report) {
    uint64_t before = searches;
    bool is_done = collect(state, full, report);
    searches_in_pauses += searches - before;
    return is_done;
}

static size_t watched_size_needed(void *state, size_t cells) {
    uint64_t before = searches;
    size_t needed = size_needed(state, cells);
    searches_in_pauses += searches - before;
    return needed;
}

/* Fills the heap with a list, of which the last cell stays and every other one dies. */
static void make_holes(struct fixture *fixture) {
    static struct gc_collector watched;
    watched = counted_ms;
    watched.collect = watched_collect;
    watched.size_needed = watched_size_needed;
    open_heap_on(fixture,
                 (struct gc_options){.collector = &watched, .gamma = 101, .growth_unit = SIZE});
    push_numbers(fixture, 0, SIZE);
    drop_every_other_pair(fixture, 0);
}

START_TEST(the_allocator_finds_that_no_hole_fits) {
    struct fixture f;
    make_holes(&f);
    ck_assert_uint_ne(vector(&f, 2), NIL);
    struct gc_totals totals = gc_totals(f.heap);
    ck_assert_uint_eq(searches_in_pauses, 0);
    ck_assert_uint_ge(searches, PAIRS);
    ck_assert_uint_eq(totals.collections, 1);
    ck_assert_uint_eq(totals.heap, 2 * SIZE);
    close_heap(&f);
}
END_TEST

START_TEST(a_hole_that_fits_saves_growing) {
    struct fixture f;
    make_holes(&f);
    gc_store(f.heap, gc_address(f.roots[0]), 1, cdr(cdr(f.roots[0])));
    ck_assert_uint_ne(vector(&f, 3), NIL);
    ck_assert_uint_eq(searches_in_pauses, 0);
    ck_assert_uint_eq(gc_totals(f.heap).heap, SIZE);
    close_heap(&f);
}
END_TEST

/* The free cells at the end must count towards the object, or it would pass the ceiling. */
START_TEST(growth_lengthens_the_last_hole) {
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.gamma = 101, .growth_unit = 1000, .max_heap = 1300});
    push_numbers(&f, 0, 800);
    drop_every_other_pair(&f, 0);
    f.roots[1] = vector(&f, 400);
    ck_assert_ptr_eq(gc_address(f.roots[1]), gc_address(f.roots[0]) + 1);
    close_heap(&f);
}
END_TEST

void add_ms_tests(Suite *suite) {
    add_test(suite, the_allocator_finds_that_no_hole_fits, 1);
    add_test(suite, a_hole_that_fits_saves_growing, 1);
    add_test(suite, growth_lengthens_the_last_hole, 1);
}
