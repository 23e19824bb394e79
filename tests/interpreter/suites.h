/* The Check suites of the interpreter. Each test has a new session. */
#ifndef INTERPRETER_SUITES_H
#define INTERPRETER_SUITES_H

#include "toplevel/toplevel.h"

#include <check.h>

extern struct session session;

void add_reader_tests(TCase *group);
void add_compiler_tests(TCase *group);

#endif
