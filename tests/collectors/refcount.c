/* refcount: what counts alone free, what takes trial deletion, and at what cost in work. */
#include "collectors.h"

static void set_word(struct fixture *fixture, gc_word object, size_t index, gc_word value) {
    gc_store(fixture->heap, gc_address(object), index, value);
}

/* Puts a ring of two-cell objects in a root. Each object's last word leads to the one before. */
static void make_ring(struct fixture *fixture, int root, size_t length) {
    gc_word first = fixture->roots[root] = vector(fixture, 2); /* refcount moves nothing */
    for (size_t i = 1; i < length; i++) {
        gc_word next = vector(fixture, 2);
        set_word(fixture, next, 3, fixture->roots[root]);
        fixture->roots[root] = next;
    }
    set_word(fixture, first, 3, fixture->roots[root]);
}

START_TEST(counts_alone_free_a_chain_in_linear_work) {
    bool is_list = _i == 0;
    size_t length = is_list ? 10000000 : 1000000;
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){0});
    for (size_t i = 0; i < length; i++) {
        f.roots[0] = is_list ? cons(&f, NIL, f.roots[0]) : cons(&f, f.roots[0], NIL);
    }
    ck_assert_uint_eq(run_pause(&f).live, length);
    ck_assert_uint_le(gc_totals(f.heap).work, 6 * length);
    f.roots[0] = NIL;
    struct logged_pause pause = run_pause(&f);
    ck_assert_str_eq(pause.kind, "minor");
    ck_assert_uint_eq(pause.by_counts, length);
    ck_assert_uint_eq(pause.work, length);
    ck_assert_uint_eq(pause.live, 0);
    close_heap(&f);
}
END_TEST

/* The ring has been through a trial already, so only its dropped root makes it a candidate. */
START_TEST(only_trial_deletion_frees_a_ring) {
    enum { LENGTH = 1000000, CELLS = 2 * LENGTH };
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){0});
    make_ring(&f, 0, LENGTH);
    ck_assert_uint_eq(live_cells(&f), CELLS);
    f.roots[0] = NIL;
    struct logged_pause pause = run_pause(&f);
    ck_assert_str_eq(pause.kind, "minor");
    ck_assert_uint_eq(pause.live, CELLS);
    ck_assert_uint_eq(live_cells(&f), 0);
    pause = latest_pause();
    ck_assert_uint_eq(pause.by_counts, 0);
    ck_assert_uint_eq(pause.by_trial_deletion, CELLS);
    ck_assert_uint_eq(pause.work, 2 * CELLS);
    close_heap(&f);
}
END_TEST

/* A dead pair leads to a ring, which leads to a dead pair, which leads to a live list. */
START_TEST(the_log_tells_the_two_ways_apart) {
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){.fixed_heap = 1000});
    push_numbers(&f, 0, 7);
    make_ring(&f, 1, 5);
    set_word(&f, f.roots[1], 1, cons(&f, NIL, cdr(f.roots[0])));
    cons(&f, f.roots[1], NIL);
    f.roots[1] = NIL;
    ck_assert_uint_eq(live_cells(&f), 7);
    ck_assert_uint_eq(latest_pause().by_counts, 1);
    ck_assert_uint_eq(latest_pause().by_trial_deletion, 5 * 2 + 1);
    assert_numbers(f.roots[0], 7);
    f.roots[0] = NIL;
    ck_assert_uint_eq(run_pause(&f).by_counts, 7);
    close_heap(&f);
}
END_TEST

/* A count that wrapped would free the pair too soon, and one that stuck would never free it. */
START_TEST(a_large_count_stays_exact) {
    size_t references = (size_t)1 << (8 + 8 * _i);
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){0});
    gc_word holder = f.roots[0] = vector(&f, references / 2 + 1);
    gc_word popular = cons(&f, number(1), NIL);
    for (size_t i = 1; i <= references; i++) {
        set_word(&f, holder, i, popular);
    }
    ck_assert_uint_eq(live_cells(&f), references / 2 + 2);
    for (size_t i = 2; i <= references; i++) {
        set_word(&f, holder, i, NIL);
    }
    ck_assert_uint_eq(run_pause(&f).by_counts, 0);
    set_word(&f, holder, 1, NIL);
    ck_assert_uint_eq(run_pause(&f).by_counts, 1);
    close_heap(&f);
}
END_TEST

/* The work of making garbage that refers to a live list, and of storing into that list. */
static struct gc_totals cost_beside(size_t live) {
    struct fixture f;
    open_heap(&f, REFCOUNT, (struct gc_options){.fixed_heap = 4000000});
    push_numbers(&f, 0, live);
    push_numbers(&f, 1, 100000); /* so that even the short list is far from doubling */
    live_cells(&f);
    struct gc_totals before = gc_totals(f.heap);
    for (int i = 0; i < 200000; i++) {
        set_word(&f, f.roots[0], 0, cons(&f, NIL, cdr(f.roots[0])));
    }
    struct gc_totals after = gc_totals(f.heap);
    close_heap(&f);
    return (struct gc_totals){.work = after.work - before.work,
                              .collections = after.collections - before.collections};
}

START_TEST(ordinary_pauses_cost_the_same_beside_any_live_data) {
    struct gc_totals small = cost_beside(10);
    struct gc_totals large = cost_beside(1000000);
    ck_assert_uint_ge(small.collections, 5);
    ck_assert_uint_eq(large.collections, small.collections);
    ck_assert_uint_eq(large.work, small.work);
    ck_assert_uint_le(large.work, 3 * 200000);
}
END_TEST

START_TEST(trial_deletion_is_no_trace_of_the_heap) {
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){.gamma = 200});
    push_numbers(&f, 0, 100000);
    live_cells(&f);
    make_ring(&f, 1, 10);
    f.roots[1] = NIL;
    ck_assert_uint_eq(live_cells(&f), 100000);
    ck_assert_uint_le(latest_pause().work, 4 * 20);
    close_heap(&f);
}
END_TEST

/* Each list more than doubles the live data, but is too short to pay for a search of the heap. */
START_TEST(a_little_growth_starts_no_trial) {
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){.fixed_heap = 4000000});
    make_garbage(&f, 20000);
    push_numbers(&f, 0, 1);
    live_cells(&f);
    push_numbers(&f, 1, 100);
    ck_assert_str_eq(run_pause(&f).kind, "minor");
    push_numbers(&f, 1, 1000);
    ck_assert_str_eq(run_pause(&f).kind, "major");
    close_heap(&f);
}
END_TEST

/* The links lie in consecutive cells. A root holds one of them, and a pair holds another. */
START_TEST(freeing_a_list_stops_at_a_shared_link) {
    struct fixture f;
    open_logged_heap(&f, REFCOUNT, (struct gc_options){.fixed_heap = 1000});
    push_numbers(&f, 0, 300);
    gc_word links[300];
    for (size_t i = 0; i < 300; i++) {
        links[i] = i == 0 ? f.roots[0] : cdr(links[i - 1]);
    }
    f.roots[0] = links[100];
    f.roots[1] = cons(&f, links[230], NIL);
    ck_assert_uint_eq(run_pause(&f).by_counts, 100);
    f.roots[0] = NIL;
    ck_assert_uint_eq(run_pause(&f).by_counts, 130);
    f.roots[1] = NIL;
    ck_assert_uint_eq(run_pause(&f).by_counts, 71);
    close_heap(&f);
}
END_TEST

START_TEST(garbage_cycles_do_not_pile_up) {
    enum { LIVE = 50000 };
    struct fixture f;
    open_heap(&f, REFCOUNT,
              _i == 0 ? (struct gc_options){.gamma = 200}
                      : (struct gc_options){.fixed_heap = LIVE + LIVE / 5});
    push_numbers(&f, 0, LIVE);
    for (int i = 0; i < 200000; i++) {
        make_ring(&f, 1, 3);
    }
    struct gc_totals totals = gc_totals(f.heap);
    ck_assert_uint_le(totals.peak_heap, 5 * LIVE);
    ck_assert_uint_le(totals.work, 5 * totals.allocated);
    assert_numbers(f.roots[0], LIVE);
    close_heap(&f);
}
END_TEST

/* The heap first shrinks to its newest object, and the next pause frees that one too. */
START_TEST(the_heap_shrinks_after_a_long_list_is_dropped) {
    struct fixture f;
    open_heap(&f, REFCOUNT, (struct gc_options){.gamma = 200, .shrink_gamma = 400});
    push_numbers(&f, 0, 1000000);
    f.roots[0] = NIL;
    for (int i = 0; i < 2000; i++) {
        f.roots[1] = NIL;
        push_numbers(&f, 1, 100);
    }
    ck_assert_uint_eq(live_cells(&f), 100);
    ck_assert_uint_le(gc_totals(f.heap).heap, 100000);
    assert_numbers(f.roots[1], 100);
    close_heap(&f);
}
END_TEST

/* The holes are of one cell, and the garbage is of two. */
START_TEST(allocation_pays_for_passing_useless_holes) {
    enum { LENGTH = 400000, VECTORS = 400000 };
    struct fixture f;
    open_heap(&f, REFCOUNT, (struct gc_options){.gamma = 200, .shrink_gamma = 210});
    push_numbers(&f, 0, LENGTH);
    drop_every_other_pair(&f, 0);
    struct gc_totals before = gc_totals(f.heap);
    for (size_t i = 0; i < VECTORS; i++) {
        f.roots[1] = vector(&f, 2);
    }
    struct gc_totals after = gc_totals(f.heap);
    ck_assert_uint_le(after.swept - before.swept, 4 * (after.allocated - before.allocated));
    close_heap(&f);
}
END_TEST

void add_refcount_tests(Suite *suite) {
    add_test(suite, allocation_pays_for_passing_useless_holes, 1);
    add_test(suite, counts_alone_free_a_chain_in_linear_work, 2);
    add_test(suite, only_trial_deletion_frees_a_ring, 1);
    add_test(suite, the_log_tells_the_two_ways_apart, 1);
    add_test(suite, a_large_count_stays_exact, 2);
    add_test(suite, ordinary_pauses_cost_the_same_beside_any_live_data, 1);
    add_test(suite, trial_deletion_is_no_trace_of_the_heap, 1);
    add_test(suite, a_little_growth_starts_no_trial, 1);
    add_test(suite, freeing_a_list_stops_at_a_shared_link, 1);
    add_test(suite, garbage_cycles_do_not_pile_up, 2);
    add_test(suite, the_heap_shrinks_after_a_long_list_is_dropped, 1);
}
