/* What the tests of refcount and concurrent share. */
#ifndef TESTS_COLLECTORS_PAUSES_H
#define TESTS_COLLECTORS_PAUSES_H

#include "../gc/fixture.h"

/* Some of a pause's record in the log. */
struct logged_pause {
    char kind[8];
    uint64_t live, work, by_counts, by_trial_deletion;
};

/* Opens a heap whose log `latest_pause` reads. */
void open_logged_heap(struct fixture *fixture, int collector, struct gc_options options);
struct logged_pause latest_pause(void);
/* Runs a pause of the collector's choosing. */
struct logged_pause run_pause(struct fixture *fixture);

extern bool threads_are_refused;

void add_counting_tests(Suite *suite);
void add_marking_tests(Suite *suite);

#endif
