/* The size of the heap: gamma, growth units, the floor, the ceiling, shrinking and stress. */
#include "fixture.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t heap_size(const struct fixture *fixture) {
    return gc_totals(fixture->heap).heap;
}

static uint64_t round_up(uint64_t cells, uint64_t unit) {
    return (cells + unit - 1) / unit * unit;
}

static const size_t units[] = {1, 3, 24, 1001};

START_TEST(the_heap_grows_to_the_least_size_that_gamma_allows) {
    int collector = _i % COLLECTORS;
    size_t unit = units[_i / COLLECTORS];
    uint64_t evenness = collector == COPY ? 2 : 1;
    struct fixture f;
    open_heap(&f, collector, (struct gc_options){.gamma = 275, .growth_unit = unit});
    ck_assert_uint_eq(heap_size(&f), round_up(unit, evenness));
    while (gc_totals(f.heap).live < 3000) {
        struct gc_totals before = gc_totals(f.heap);
        f.roots[0] = cons(&f, NIL, f.roots[0]);
        struct gc_totals after = gc_totals(f.heap);
        uint64_t least = round_up(after.live * 275, 100) / 100;
        if (after.collections != before.collections) {
            ck_assert_uint_eq(after.heap, least <= before.heap
                                              ? before.heap
                                              : round_up(round_up(least, unit), evenness));
        }
    }
    close_heap(&f);
}
END_TEST

START_TEST(the_heap_grows_to_fit_a_large_object) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.gamma = 250, .growth_unit = 10});
    ck_assert_uint_ne(vector(&f, 995), NIL);
    ck_assert_uint_eq(heap_size(&f), _i == COPY ? 1990 : 1000);
    close_heap(&f);
}
END_TEST

START_TEST(the_program_may_ask_for_a_gamma_unless_the_options_do) {
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.gamma = _i == 0 ? 0 : 400, .growth_unit = 100});
    push_numbers(&f, 0, 100);
    f.desired_gamma = 900;
    live_cells(&f);
    ck_assert_uint_eq(heap_size(&f), _i == 0 ? 900 : 400);
    close_heap(&f);
}
END_TEST

START_TEST(with_no_gamma_the_heap_doubles_to_a_floor) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.growth_unit = 1024});
    uint64_t size = 1024;
    for (; live_cells(&f) == 0 && heap_size(&f) > size; size *= 2) {
        ck_assert_uint_eq(heap_size(&f), 2 * size);
    }
    ck_assert_uint_ge(size * sizeof(gc_cell), 1 << 20);
    ck_assert_uint_le(size * sizeof(gc_cell), 8 << 20);
    close_heap(&f);
}
END_TEST

START_TEST(with_no_gamma_roots_count_as_live_data) {
    enum { DEPTH = 1000000 };
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.growth_unit = 1});
    f.stack = calloc(DEPTH, sizeof(gc_word));
    f.depth = DEPTH;
    ck_assert_uint_eq(live_cells(&f), 0);
    ck_assert_uint_eq(heap_size(&f), 4 * ((DEPTH + ROOTS + 2) / 2 + DEPTH / 4));
    close_heap(&f);
    free(f.stack);
}
END_TEST

START_TEST(a_deep_stack_gets_a_free_cell_for_every_32_slots) {
    static gc_word stack[32000];
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.gamma = 250, .growth_unit = 1});
    f.stack = stack;
    f.depth = 32000;
    live_cells(&f);
    ck_assert_uint_eq(heap_size(&f), _i == COPY ? 2000 : 1000);
    close_heap(&f);
}
END_TEST

START_TEST(from_2000_roots_on_every_8_get_a_free_cell) {
    static const size_t roots[] = {1999, 2000, 40000};
    static const size_t sizes[] = {1, 250, 5000};
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.gamma = 250, .growth_unit = 1});
    f.more_globals = roots[_i] - ROOTS - sizeof f.operands / sizeof *f.operands;
    live_cells(&f);
    ck_assert_uint_eq(heap_size(&f), sizes[_i]);
    close_heap(&f);
}
END_TEST

START_TEST(a_pause_grows_only_a_full_heap) {
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.gamma = 300, .growth_unit = 10, .max_heap = 500});
    push_numbers(&f, 0, 9);
    ck_assert(gc_pause(f.heap) && heap_size(&f) == 10);
    push_numbers(&f, 1, 1);
    ck_assert(gc_pause(f.heap) && heap_size(&f) == 30);
    ck_assert_uint_eq(gc_ceiling(f.heap), 500);
    close_heap(&f);
}
END_TEST

START_TEST(a_fixed_heap_keeps_its_size) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.fixed_heap = 1001, .growth_unit = 5000});
    f.desired_gamma = 900;
    push_numbers(&f, 0, 400);
    make_garbage(&f, 10000);
    ck_assert_uint_eq(gc_totals(f.heap).peak_heap, _i == COPY ? 1002 : 1001);
    close_heap(&f);
}
END_TEST

START_TEST(under_2_percent_free_at_the_ceiling_is_out_of_memory) {
    size_t ceiling = _i == COPY ? 2000 : 1000;
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.max_heap = ceiling});
    push_numbers(&f, 0, 980);
    make_garbage(&f, 1000);
    live_cells(&f);
    push_numbers(&f, 1, 1);
    int made = 0;
    while (made < 1000 && cons(&f, NIL, NIL) != NIL) {
        made++;
    }
    ck_assert_int_le(made, 19);
    close_heap(&f);
}
END_TEST

static bool is_resident(gc_word reference) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    unsigned char flags = 0; /* a char on some systems */
    ck_assert_int_eq(mincore((void *)(reference / page * page), 1, (void *)&flags), 0);
    return (flags & 1) != 0;
}

START_TEST(shrinking_gives_pages_back) {
    bool shrinks = _i % 2 == 0;
    struct fixture f;
    open_heap(&f, _i / 2, (struct gc_options){.gamma = 300, .shrink_gamma = shrinks ? 600 : 0});
    push_numbers(&f, 0, 80);
    push_numbers(&f, 1, 100000);
    gc_word newest = f.roots[1];
    ck_assert(is_resident(newest));
    f.roots[1] = NIL;
    ck_assert_uint_eq(live_cells(&f), 80);
    ck_assert_uint_eq(heap_size(&f), shrinks ? 240 : gc_totals(f.heap).peak_heap);
    ck_assert(is_resident(newest) != shrinks);
    push_numbers(&f, 1, 100000);
    assert_numbers(f.roots[0], 80);
    assert_numbers(f.roots[1], 100000);
    close_heap(&f);
}
END_TEST

/* The program always has a few new pairs, which are the last in the heap when it runs out. */
START_TEST(a_busy_program_shrinks_too) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.gamma = 300, .shrink_gamma = 600});
    push_numbers(&f, 0, 500);
    push_numbers(&f, 1, 100000);
    live_cells(&f);
    unlink_list(&f, 1);
    for (uint64_t i = 3 * heap_size(&f); i > 0; i--) {
        f.roots[1] = cons(&f, NIL, i % 50 == 0 ? NIL : f.roots[1]);
    }
    ck_assert_uint_le(heap_size(&f), 6 * 1200);
    assert_numbers(f.roots[0], 500);
    close_heap(&f);
}
END_TEST

/* A mark left over from before the heap shrank would stand in the way of the large object. */
START_TEST(cells_that_come_back_after_shrinking_are_free) {
    struct fixture f;
    open_heap(&f, _i % COLLECTORS, (struct gc_options){.gamma = 300, .shrink_gamma = 400});
    push_numbers(&f, 0, 1000);
    live_cells(&f);
    unlink_list(&f, 0);
    for (int i = 0; i <= _i / COLLECTORS; i++) {
        live_cells(&f);
    }
    ck_assert_uint_ne(vector(&f, 5000), NIL);
    close_heap(&f);
}
END_TEST

START_TEST(ms_shrinks_only_as_far_as_its_last_object) {
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.gamma = 200, .shrink_gamma = 300, .growth_unit = 1});
    push_numbers(&f, 0, 1000);
    gc_store(f.heap, gc_address(f.roots[0]), 1, NIL);
    ck_assert_uint_eq(live_cells(&f), 1);
    ck_assert_uint_eq(heap_size(&f), 1000);
    close_heap(&f);
}
END_TEST

START_TEST(stress_collects_often_but_grows_only_a_full_heap) {
    int collector = _i % CLASSIC_COLLECTORS;
    size_t period = _i < CLASSIC_COLLECTORS ? 1 : 5;
    struct fixture f;
    open_heap(&f, collector, (struct gc_options){.stress = period, .growth_unit = 100});
    push_numbers(&f, 0, 45);
    make_garbage(&f, 155);
    ck_assert_uint_eq(gc_totals(f.heap).collections, 200 / period);
    ck_assert_uint_eq(heap_size(&f), 100);
    push_numbers(&f, 1, 100);
    ck_assert_uint_gt(heap_size(&f), 100);
    close_heap(&f);
}
END_TEST

/* Cycles that stress starts early use few of the free cells, which is no sign of fragmentation. */
START_TEST(occasional_stress_does_not_inflate_the_heap) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){.gamma = 300, .stress = 2500});
    push_numbers(&f, 0, 30000);
    make_garbage(&f, 100000);
    ck_assert_uint_le(heap_size(&f), 4 * 30000);
    close_heap(&f);
}
END_TEST

void add_sizing_tests(Suite *suite) {
    add_test(suite, the_heap_grows_to_the_least_size_that_gamma_allows,
             COLLECTORS * sizeof units / sizeof units[0]);
    add_test(suite, the_heap_grows_to_fit_a_large_object, COLLECTORS);
    add_test(suite, the_program_may_ask_for_a_gamma_unless_the_options_do, 2);
    add_test(suite, with_no_gamma_the_heap_doubles_to_a_floor, COLLECTORS);
    add_test(suite, with_no_gamma_roots_count_as_live_data, 1);
    add_test(suite, a_deep_stack_gets_a_free_cell_for_every_32_slots, COLLECTORS);
    add_test(suite, from_2000_roots_on_every_8_get_a_free_cell, 3);
    add_test(suite, a_pause_grows_only_a_full_heap, 1);
    add_test(suite, a_fixed_heap_keeps_its_size, COLLECTORS);
    add_test(suite, under_2_percent_free_at_the_ceiling_is_out_of_memory, PRECISE_COLLECTORS);
    add_test(suite, shrinking_gives_pages_back, 2 * PRECISE_COLLECTORS);
    add_test(suite, a_busy_program_shrinks_too, COLLECTORS);
    add_test(suite, occasional_stress_does_not_inflate_the_heap, COLLECTORS);
    add_test(suite, cells_that_come_back_after_shrinking_are_free, 2 * COLLECTORS);
    add_test(suite, ms_shrinks_only_as_far_as_its_last_object, 1);
    add_test(suite, stress_collects_often_but_grows_only_a_full_heap, 2 * CLASSIC_COLLECTORS);
}
