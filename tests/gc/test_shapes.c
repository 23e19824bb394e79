/* Hand-built heaps, on every collector. */
#include "fixture.h"

#include <string.h>

/* Only the conservative collector may keep more than is reachable. */
static void assert_live(struct fixture *fixture, int collector, uint64_t cells) {
    uint64_t live = live_cells(fixture);
    ck_assert_uint_ge(live, cells);
    if (collector != CONSERVATIVE) {
        ck_assert_uint_eq(live, cells);
    }
}

START_TEST(a_cycle_survives_and_then_dies) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    f.roots[0] = cons(&f, number(1), NIL);
    make_garbage(&f, 100);
    gc_word second = cons(&f, number(2), f.roots[0]);
    gc_store(f.heap, gc_address(f.roots[0]), 1, second);
    make_garbage(&f, 1000);
    assert_live(&f, _i, 2);
    ck_assert_uint_eq(car(cdr(f.roots[0])), number(2));
    ck_assert_uint_eq(cdr(cdr(f.roots[0])), f.roots[0]);
    f.roots[0] = NIL;
    assert_live(&f, _i, 0);
    close_heap(&f);
}
END_TEST

START_TEST(an_object_may_refer_to_itself) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    make_garbage(&f, 5);
    f.roots[0] = cons(&f, NIL, NIL);
    gc_store(f.heap, gc_address(f.roots[0]), 0, f.roots[0]);
    gc_store(f.heap, gc_address(f.roots[0]), 1, f.roots[0]);
    assert_live(&f, _i, 1);
    ck_assert_uint_eq(car(f.roots[0]), f.roots[0]);
    ck_assert_uint_eq(cdr(f.roots[0]), f.roots[0]);
    close_heap(&f);
}
END_TEST

/* As a tree this has 2^100 leaves. */
START_TEST(sharing_is_kept) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    for (int i = 0; i < 100; i++) {
        make_garbage(&f, 3);
        f.roots[0] = cons(&f, f.roots[0], f.roots[0]);
    }
    f.roots[1] = f.roots[0];
    assert_live(&f, _i, 100);
    ck_assert_uint_eq(f.roots[1], f.roots[0]);
    for (gc_word pair = f.roots[0]; pair != NIL; pair = cdr(pair)) {
        ck_assert_uint_eq(car(pair), cdr(pair));
    }
    close_heap(&f);
}
END_TEST

/* Each link also holds a pair on its other side, which a marker has to put off until later. */
START_TEST(a_million_links_through_car_or_cdr) {
    enum { LINKS = 1000000 };
    int collector = _i / 2;
    int side = _i % 2;
    struct fixture f;
    open_heap(&f, collector, (struct gc_options){0});
    for (size_t i = 1; i <= LINKS; i++) {
        gc_word leaf = cons(&f, number(i), NIL);
        f.roots[0] = side == 0 ? cons(&f, f.roots[0], leaf) : cons(&f, leaf, f.roots[0]);
    }
    assert_live(&f, collector, 2 * LINKS);
    size_t left = LINKS;
    gc_word link = f.roots[0];
    for (; link != NIL && car(gc_address(link)->word[1 - side]) == number(left); left--) {
        link = gc_address(link)->word[side];
    }
    ck_assert_uint_eq(left, 0);
    close_heap(&f);
}
END_TEST

/* The sizes straddle the 64 cells whose marks share a word. Each object's last word leads on. */
START_TEST(objects_of_mixed_sizes_keep_their_last_words) {
    static const size_t sizes[] = {1, 2, 3, 63, 64, 65, 1, 127, 128, 129, 5000, 2, 300000};
    enum { COUNT = sizeof sizes / sizeof sizes[0] };
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    size_t total = 0;
    for (size_t i = 0; i < COUNT; i++) {
        vector(&f, sizes[i] + 1);
        gc_word object = vector(&f, sizes[i]);
        gc_store(f.heap, gc_address(object), 2 * sizes[i] - 1, f.roots[0]);
        f.roots[0] = object;
        total += sizes[i];
    }
    assert_live(&f, _i, total);
    make_garbage(&f, gc_totals(f.heap).heap);
    gc_word object = f.roots[0];
    for (size_t i = COUNT; i-- > 0; object = gc_words(gc_address(object))[2 * sizes[i] - 1]) {
        ck_assert_uint_eq(object & GC_TAG_MASK, GC_OBJECT_TAG);
        ck_assert_uint_eq(gc_cells_in(gc_address(object)), sizes[i]);
    }
    ck_assert_uint_eq(object, NIL);
    close_heap(&f);
}
END_TEST

START_TEST(exhaustion_leaves_the_heap_usable) {
    bool is_fixed = _i % 2 == 0;
    struct fixture f;
    open_heap(&f, _i / 2,
              is_fixed ? (struct gc_options){.fixed_heap = 1000}
                       : (struct gc_options){.max_heap = 1001});
    size_t length = 0;
    for (gc_word pair; (pair = cons(&f, number(length + 1), f.roots[0])) != NIL; length++) {
        f.roots[0] = pair;
    }
    ck_assert_uint_ge(length, _i / 2 == COPY ? 490 : 980);
    ck_assert_uint_le(gc_totals(f.heap).peak_heap, 1001);
    ck_assert_ptr_eq(strstr(gc_failure(f.heap), "out of memory"), gc_failure(f.heap));
    ck_assert_ptr_nonnull(strstr(gc_failure(f.heap), is_fixed ? "raise --heap" : "--max-heap"));
    assert_numbers(f.roots[0], length);
    unlink_list(&f, 0);
    push_numbers(&f, 0, 400);
    make_garbage(&f, 10000);
    assert_numbers(f.roots[0], 400);
    close_heap(&f);
}
END_TEST

START_TEST(an_impossible_request_is_refused) {
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    push_numbers(&f, 0, 10);
    ck_assert_ptr_null(gc_allocate(f.heap, SIZE_MAX));
    ck_assert_ptr_nonnull(strstr(gc_failure(f.heap), "raise --max-heap"));
    make_garbage(&f, 100);
    assert_numbers(f.roots[0], 10);
    close_heap(&f);
}
END_TEST

START_TEST(compaction_keeps_order_and_leaves_no_gaps) {
    struct fixture f;
    open_heap(&f, COMPACT, (struct gc_options){.fixed_heap = 1000});
    gc_cell *next = gc_address(cons(&f, NIL, NIL));
    for (int i = ROOTS - 1; i >= 0; i--) {
        make_garbage(&f, 30);
        f.roots[i] = vector(&f, 1 + i % 3);
    }
    live_cells(&f);
    for (int i = ROOTS - 1; i >= 0; next += 1 + i % 3, i--) {
        ck_assert_ptr_eq(gc_address(f.roots[i]), next);
    }
    ck_assert_ptr_eq(gc_address(cons(&f, NIL, NIL)), next);
    close_heap(&f);
}
END_TEST

START_TEST(the_pause_of_ms_sweeps_nothing) {
    struct fixture f;
    open_heap(&f, MS, (struct gc_options){.fixed_heap = 1000});
    f.roots[0] = cons(&f, NIL, NIL);
    gc_word dead = cons(&f, number(7), number(8));
    f.roots[1] = cons(&f, NIL, NIL);
    ck_assert_uint_eq(live_cells(&f), 2);
    ck_assert_uint_eq(gc_totals(f.heap).swept, 3);
    ck_assert_uint_eq(car(dead), number(7));
    ck_assert_uint_eq(cons(&f, NIL, NIL), dead);
    ck_assert_uint_eq(gc_totals(f.heap).swept, 3 + 2);
    close_heap(&f);
}
END_TEST

void add_shape_tests(Suite *suite) {
    add_test(suite, a_cycle_survives_and_then_dies, COLLECTORS);
    add_test(suite, an_object_may_refer_to_itself, COLLECTORS);
    add_test(suite, sharing_is_kept, COLLECTORS);
    add_test(suite, a_million_links_through_car_or_cdr, 2 * COLLECTORS);
    add_test(suite, objects_of_mixed_sizes_keep_their_last_words, COLLECTORS);
    add_test(suite, exhaustion_leaves_the_heap_usable, 2 * COLLECTORS);
    add_test(suite, an_impossible_request_is_refused, COLLECTORS);
    add_test(suite, compaction_keeps_order_and_leaves_no_gaps, 1);
    add_test(suite, the_pause_of_ms_sweeps_nothing, 1);
}
