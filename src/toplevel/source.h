/* Running a source of forms to its end. */
#ifndef TOPLEVEL_SOURCE_H
#define TOPLEVEL_SOURCE_H

#include "syntax/reader.h"
#include "toplevel/tests.h"

#include <sys/stat.h>

struct source {
    struct input input; /* first, so that `refill` can find the rest */
    struct session *session;
    struct reader reader;
    /* Only the prompt has this. It runs in place of run_form, and Ctrl-C goes no further. */
    void (*run_typed_form)(struct source *source, struct form *form);
    struct stat file;    /* zero if it is no file */
    struct source *user; /* the source that was being read when this one began */
    struct tests tests;
};

/* Runs the forms, then the tests among them. An error is reported, and abandons just its form.
 * False if an interrupt abandoned the source; the caller must raise that again. */
bool run_source(struct source *source);

/* Gives a new session its top-level forms and predefined functions, and then applies the options
 * that are for the user's program alone. */
void load_predefined(struct session *session);

#endif
