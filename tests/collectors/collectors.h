/* What the tests of single collectors share. */
#ifndef TESTS_COLLECTORS_H
#define TESTS_COLLECTORS_H

#include "../gc/fixture.h"

/* Some of a pause's record in the log. */
struct logged_pause {
    char kind[8];
    uint64_t live, work, by_counts, by_trial_deletion;
};

/* As open_heap, on the collector that the options name. */
void open_heap_on(struct fixture *fixture, struct gc_options options);
/* Unlinks the second pair of a root's list, the fourth, and so on. The length must be even. */
void drop_every_other_pair(struct fixture *fixture, int root);

/* Opens a heap whose log `latest_pause` reads. */
void open_logged_heap(struct fixture *fixture, int collector, struct gc_options options);
struct logged_pause latest_pause(void);
/* Runs a pause of the collector's choosing. */
struct logged_pause run_pause(struct fixture *fixture);

extern bool threads_are_refused;

void add_support_tests(Suite *suite);
void add_own_sizing_tests(Suite *suite);
void add_ms_tests(Suite *suite);
void add_generational_tests(Suite *suite);
void add_conservative_tests(Suite *suite);
void add_refcount_tests(Suite *suite);
void add_concurrent_tests(Suite *suite);

#endif
