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

/* Runs code of the interpreter's own, in which any error is raised. */
void run_predefined(struct session *session, const char *text, size_t length);

/* files.c */
/* Runs a file that the command line names; "-" is standard input. */
void run_file(struct session *session, const char *path);
/* Runs a file from the current folder, or else from beside the source being read. */
void use_file(struct session *session, const char *path);

/* prompt.c */
/* Runs what is typed at the terminal on standard input, up to Ctrl-D. */
void run_prompt(struct session *session);

#endif
