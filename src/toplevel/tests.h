/* Unit tests: check-expect, check-assert and check-error. They wait for the end of their file. */
#ifndef TOPLEVEL_TESTS_H
#define TOPLEVEL_TESTS_H

#include "toplevel/session.h"

/* A zeroed list is empty. */
struct tests {
    struct form *forms;
    size_t count, capacity;
    size_t started; /* the rest are pending */
};

/* Checks the syntax, then takes over the form's memory. */
void add_test(struct runtime *runtime, struct tests *tests, struct form *form);
/* Runs the pending ones, reports each failure, and prints the summary. Raises only an interrupt. */
void run_tests(struct session *session, struct tests *tests);
void free_tests(struct runtime *runtime, struct tests *tests);

#endif
