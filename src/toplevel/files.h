/* Finding, opening and reading source files. */
#ifndef TOPLEVEL_FILES_H
#define TOPLEVEL_FILES_H

#include "toplevel/session.h"

/* Runs a file that the command line names; "-" is standard input. */
void run_file(struct session *session, const char *path);

/* Adds (use file) to the top-level forms. It is the one form that runs a source of forms. */
void install_use(struct runtime *runtime);

#endif
