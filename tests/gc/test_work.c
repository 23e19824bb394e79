/* How much work the collectors do. These are counts, so they are the same on every machine. */
#include "fixture.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* What it costs to make garbage beside a list that stays alive, leaving out the list's making. */
static struct gc_totals steady_state(int collector, struct gc_options options, size_t live,
                                     size_t garbage) {
    struct fixture f;
    open_heap(&f, collector, options);
    push_numbers(&f, 0, live);
    struct gc_totals before = gc_totals(f.heap);
    make_garbage(&f, garbage);
    struct gc_totals totals = gc_totals(f.heap);
    assert_numbers(f.roots[0], live);
    close_heap(&f);
    totals.allocated -= before.allocated;
    totals.work -= before.work;
    totals.swept -= before.swept;
    return totals;
}

static const unsigned gammas[] = {250, 300, 400, 600, 800};

START_TEST(work_is_within_3_percent_of_the_formulas) {
    int collector = _i % CLASSIC_COLLECTORS;
    struct gc_options options = {.gamma = gammas[_i / CLASSIC_COLLECTORS]};
    struct gc_totals totals = steady_state(collector, options, 20000, 5000000);
    double gamma = options.gamma / 100.0;
    double work = collector == COPY ? 2 / (gamma - 2) : 1 / (gamma - 1);
    ck_assert_double_eq_tol((double)totals.work / totals.allocated / work, 1, 0.03);
    if (collector == MS) {
        double swept = gamma / (gamma - 1);
        ck_assert_double_eq_tol((double)totals.swept / totals.allocated / swept, 1, 0.03);
    }
}
END_TEST

START_TEST(generational_copies_a_fifth_as_much_as_copy) {
    uint64_t work[2];
    for (int i = 0; i < 2; i++) {
        struct fixture f;
        open_heap(&f, i == 0 ? COPY : GENERATIONAL, (struct gc_options){.gamma = 300});
        push_numbers(&f, 0, 2000000);
        make_garbage(&f, 60000000);
        assert_numbers(f.roots[0], 2000000);
        work[i] = gc_totals(f.heap).work;
        close_heap(&f);
    }
    ck_assert_uint_ge(work[0], 5 * work[1]);
}
END_TEST

static uint64_t most_work_in_a_pause(int collector) {
    FILE *log = tmpfile();
    steady_state(collector, (struct gc_options){.gamma = 300, .log = log}, 500000, 3000000);
    rewind(log);
    json_int_t most = 0;
    for (json_t *record; (record = json_loadf(log, JSON_DISABLE_EOF_CHECK, NULL)) != NULL;) {
        json_int_t work = json_integer_value(json_object_get(record, "work"));
        if (json_object_get(record, "kind") != NULL && work > most) {
            most = work;
        }
        json_decref(record);
    }
    fclose(log);
    return most;
}

START_TEST(an_incremental_pause_marks_a_bounded_amount) {
    ck_assert_uint_eq(most_work_in_a_pause(MS), 500000);
    ck_assert_uint_eq(most_work_in_a_pause(INCREMENTAL), 16 * 1024);
}
END_TEST

START_TEST(figures_repeat) {
    struct gc_totals first = steady_state(_i, (struct gc_options){0}, 30000, 1000000);
    struct gc_totals again = steady_state(_i, (struct gc_options){0}, 30000, 1000000);
    first.pause_ns = again.pause_ns = first.max_pause_ns = again.max_pause_ns = 0;
    ck_assert_mem_eq(&first, &again, sizeof first);
}
END_TEST

/* Every frame makes garbage, and one in a thousand keeps a pair. */
static uint64_t frames_visited_going_down(int collector, size_t depth) {
    struct fixture f;
    open_heap(&f, collector, (struct gc_options){.gamma = 250});
    f.stack = calloc(depth, sizeof(gc_word));
    for (; f.depth < depth; f.depth++) {
        gc_word pair = cons(&f, number(f.depth), NIL);
        f.stack[f.depth] = f.depth % 1000 == 0 ? pair : NIL;
    }
    size_t intact = 0;
    while (intact < depth && car(f.stack[intact]) == number(intact)) {
        intact += 1000;
    }
    ck_assert_uint_ge(intact, depth);
    close_heap(&f);
    free(f.stack);
    return f.frames_visited;
}

/* One free cell for every 32 slots means about 32 visits a frame, if a pause visits once. */
START_TEST(deep_recursion_is_linear) {
    enum { DEPTH = 300000 };
    size_t visits = _i == COMPACT || _i == REFCOUNT ? 2 : 1;
    ck_assert_uint_le(frames_visited_going_down(_i, DEPTH), 40 * visits * DEPTH);
}
END_TEST

START_TEST(minor_collections_skip_old_frames) {
    enum { DEPTH = 8000000 };
    ck_assert_uint_le(frames_visited_going_down(GENERATIONAL, DEPTH), 2 * DEPTH);
}
END_TEST

/* Every hole is one cell and every request is two, so only growth makes room. */
START_TEST(useless_holes_do_not_cause_thrashing) {
    enum { LIVE = 50000 };
    struct fixture f;
    static const int sweepers[] = {MS, INCREMENTAL, REFCOUNT, CONCURRENT};
    open_heap(&f, sweepers[_i], (struct gc_options){.gamma = 200});
    push_numbers(&f, 0, 2 * LIVE);
    for (gc_word pair = f.roots[0]; pair != NIL; pair = cdr(pair)) {
        gc_store(f.heap, gc_address(pair), 1, cdr(cdr(pair)));
    }
    uint64_t before = gc_totals(f.heap).collections;
    for (int i = 0; i < 10 * LIVE; i++) {
        vector(&f, 2);
    }
    ck_assert_uint_le(gc_totals(f.heap).collections - before, 100);
    close_heap(&f);
}
END_TEST

void add_work_tests(Suite *suite) {
    add_test(suite, work_is_within_3_percent_of_the_formulas,
             CLASSIC_COLLECTORS * sizeof gammas / sizeof gammas[0]);
    add_test(suite, generational_copies_a_fifth_as_much_as_copy, 1);
    add_test(suite, an_incremental_pause_marks_a_bounded_amount, 1);
    add_test(suite, figures_repeat, PRECISE_COLLECTORS);
    add_test(suite, deep_recursion_is_linear, COLLECTORS);
    add_test(suite, minor_collections_skip_old_frames, 1);
    add_test(suite, useless_holes_do_not_cause_thrashing, 4);
}
