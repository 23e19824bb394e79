/* Reads a file of test cases. scheme-tests/README.md gives the format. */
#ifndef CASES_H
#define CASES_H

#include <stdbool.h>
#include <stdio.h>

/* Each string points into the file's text. A part that is absent is NULL. */
struct test_case {
    char *title; /* the name, then the options */
    char *program;
    char *out;
    char *err;      /* standard error without its indented lines */
    char *messages; /* all of standard error */
    char *status;
    char *except; /* arguments of the command with which the case does not run */
};

/* The whole of a file, malloc-ed. Like next_case, it ends the process on an error. */
char *read_text(FILE *file);

/* Skips the description that opens a file. NULL when no case follows. */
char *first_case(char *text);

/* Cuts the next case out of `*text`, and advances past it. False at the end. */
bool next_case(char **text, struct test_case *test);

#endif
