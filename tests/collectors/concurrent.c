/* concurrent: its two pauses, its thread, and what a process may do in mid-cycle. */
#include "collectors.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LENGTH = 500000 };

/* Leaves the marker at work on a long list. */
static void begin_cycle(struct fixture *fixture) {
    open_logged_heap(fixture, CONCURRENT, (struct gc_options){.fixed_heap = 4 * LENGTH});
    push_numbers(fixture, 0, LENGTH);
    live_cells(fixture);
    struct logged_pause pause = run_pause(fixture);
    ck_assert_str_eq(pause.kind, "step");
    ck_assert_uint_eq(pause.work, 0);
}

/* Overwrites every link of the list. */
static void reverse(struct fixture *fixture) {
    gc_word reversed = NIL;
    while (fixture->roots[0] != NIL) {
        gc_word pair = fixture->roots[0];
        fixture->roots[0] = cdr(pair);
        gc_store(fixture->heap, gc_address(pair), 1, reversed);
        reversed = pair;
    }
    fixture->roots[0] = reversed;
}

/* The cycle must have marked just the list, and the list must outlast reuse of the free cells. */
static void end_cycle(struct fixture *fixture) {
    struct logged_pause pause = run_pause(fixture);
    ck_assert_str_eq(pause.kind, "major");
    ck_assert_uint_eq(pause.work, LENGTH);
    make_garbage(fixture, 4 * LENGTH);
    assert_numbers(fixture->roots[0], LENGTH);
    close_heap(fixture);
}

/* The barrier goes off at the first new run after marking is done. Each vector takes a new run. */
static bool marker_finishes_alone(struct fixture *fixture) {
    for (long wait_ms = 1; wait_ms < 30000 && fixture->heap->barrier_on; wait_ms *= 2) {
        nanosleep(&(struct timespec){wait_ms / 1000, wait_ms % 1000 * 1000000}, NULL);
        vector(fixture, 5000);
    }
    return !fixture->heap->barrier_on;
}

START_TEST(the_marker_works_between_the_pauses) {
    struct fixture f;
    begin_cycle(&f);
    ck_assert(marker_finishes_alone(&f));
    ck_assert_str_eq(latest_pause().kind, "step");
    end_cycle(&f);
}
END_TEST

START_TEST(the_snapshot_is_marked_with_a_thread_or_without) {
    threads_are_refused = _i == 1;
    struct fixture f;
    begin_cycle(&f);
    reverse(&f);
    make_garbage(&f, 10000);
    reverse(&f);
    ck_assert(!threads_are_refused || f.heap->barrier_on);
    end_cycle(&f);
}
END_TEST

START_TEST(what_dies_or_is_born_in_a_cycle_lasts_until_the_next) {
    struct fixture f;
    begin_cycle(&f);
    gc_store(f.heap, gc_address(f.roots[0]), 1, NIL);
    make_garbage(&f, 100);
    ck_assert_uint_eq(run_pause(&f).live, LENGTH + 100);
    run_pause(&f);
    ck_assert_uint_eq(run_pause(&f).live, 1);
    close_heap(&f);
}
END_TEST

START_TEST(a_full_collection_in_mid_cycle_is_exact) {
    struct fixture f;
    begin_cycle(&f);
    gc_store(f.heap, gc_address(f.roots[0]), 1, NIL);
    ck_assert_uint_eq(live_cells(&f), 1);
    ck_assert_uint_eq(latest_pause().work, LENGTH + 1);
    close_heap(&f);
}
END_TEST

START_TEST(memory_may_run_out_in_mid_cycle) {
    struct fixture f;
    begin_cycle(&f);
    ck_assert_uint_eq(vector(&f, 3 * LENGTH + 1), NIL);
    ck_assert_uint_eq(live_cells(&f), LENGTH);
    ck_assert_str_eq(run_pause(&f).kind, "step");
    end_cycle(&f);
}
END_TEST

START_TEST(a_process_may_exit_in_mid_cycle) {
    static struct fixture f;
    begin_cycle(&f);
    if (_i == 1) {
        close_heap(&f);
    }
    exit(EXIT_SUCCESS);
}
END_TEST

/* Check's assertions stay in the parent. The child's marker must be a thread of its own. */
START_TEST(both_sides_of_a_fork_finish_the_cycle) {
    struct fixture f;
    begin_cycle(&f);
    pid_t child = fork();
    reverse(&f);
    reverse(&f);
    if (child == 0) {
        bool ok = marker_finishes_alone(&f) && gc_pause(f.heap) && gc_totals(f.heap).live >= LENGTH;
        _exit(ok && gc_heap_destroy(f.heap) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    end_cycle(&f);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}
END_TEST

/* A signal that the program blocks would go to any thread that does not, and kill the process. */
START_TEST(the_marker_takes_no_signal) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGPROF};
    struct fixture f;
    begin_cycle(&f);
    sigset_t set;
    sigset_t before;
    sigemptyset(&set);
    sigaddset(&set, signals[_i]);
    signal(signals[_i], SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &set, &before);
    ck_assert(!sigismember(&before, signals[_i]));
    kill(getpid(), signals[_i]);
    ck_assert(marker_finishes_alone(&f));
    sigpending(&set);
    ck_assert(sigismember(&set, signals[_i]));
    close_heap(&f);
}
END_TEST

/* The cycle expects 400 marks, in 101 allocations, and finds 100. Recorded or not, the figures are
 * the same. */
START_TEST(a_recorded_marker_advances_only_with_allocation) {
    enum { PAIRS = 400 };
    FILE *snapshots = tmpfile();
    struct gc_totals totals[2];
    for (int is_recorded = 0; is_recorded < 2; is_recorded++) {
        struct fixture f;
        struct gc_options options = {.fixed_heap = 10 * PAIRS,
                                     .snapshots = is_recorded ? snapshots : NULL};
        open_logged_heap(&f, CONCURRENT, options);
        push_numbers(&f, 0, PAIRS);
        live_cells(&f);
        live_cells(&f);
        f.roots[0] = NIL;
        push_numbers(&f, 0, PAIRS / 4);
        ck_assert_str_eq(run_pause(&f).kind, "step");
        make_garbage(&f, 30);
        ck_assert(!is_recorded || f.heap->barrier_on);
        make_garbage(&f, 20);
        ck_assert(!is_recorded || !f.heap->barrier_on);
        make_garbage(&f, 30 * PAIRS);
        totals[is_recorded] = gc_totals(f.heap);
        close_heap(&f);
    }
    ck_assert_uint_eq(totals[0].work, totals[1].work);
    ck_assert_uint_eq(totals[0].live, totals[1].live);
    ck_assert_uint_eq(totals[0].collections, totals[1].collections);
    fclose(snapshots);
}
END_TEST

void add_concurrent_tests(Suite *suite) {
    add_test(suite, a_recorded_marker_advances_only_with_allocation, 1);
    add_test(suite, the_marker_works_between_the_pauses, 1);
    add_test(suite, the_snapshot_is_marked_with_a_thread_or_without, 2);
    add_test(suite, what_dies_or_is_born_in_a_cycle_lasts_until_the_next, 1);
    add_test(suite, a_full_collection_in_mid_cycle_is_exact, 1);
    add_test(suite, memory_may_run_out_in_mid_cycle, 1);
    add_test(suite, a_process_may_exit_in_mid_cycle, 2);
    add_test(suite, both_sides_of_a_fork_finish_the_cycle, 1);
    add_test(suite, the_marker_takes_no_signal, 5);
}
