/* Errors. Raising one abandons the innermost attempt. */
#ifndef RUNTIME_FAILURE_H
#define RUNTIME_FAILURE_H

#include "runtime/print.h"

#include <limits.h>
#include <setjmp.h>

enum failure_kind { FAILURE_RUN_TIME, FAILURE_SYNTAX, FAILURE_LOWERING, FAILURE_INTERRUPT };

struct place {
    const char *file; /* NULL in predefined code */
    uint32_t line;
};

/* The file of a place that is in no file. */
#define STANDARD_INPUT "standard input"

/* "at f.scm line 2". Editors follow that, if a comma or the end of the line comes next. */
struct place_text {
    char text[PATH_MAX + sizeof "at  line 4294967295"];
};

struct place_text place_text(struct place place);

enum { MOST_CALLERS = 18 };

/* Whoever knows the place, the call or a hint fills it in before the error is raised. */
struct failure {
    jmp_buf *attempt;
    enum failure_kind kind;
    struct place place;
    struct place test; /* of the unit test that the error cut short */
    struct brief call; /* the user's call, when the error is inside a predefined function */
    char message[4 * BRIEF_LENGTH];
    char callers[MOST_CALLERS * 3 * BRIEF_LENGTH]; /* whole lines */
    struct brief detail; /* an overflow's operands, or the roots that filled the heap */
    char hint[2 * BRIEF_LENGTH];
    size_t names_compared; /* in all the searches for a near spelling so far */
};

/* Runs `action`. False means that it raised the error that `failure` now describes. */
bool attempt(struct failure *failure, void (*action)(void *), void *argument);

_Noreturn void fail(struct failure *failure, enum failure_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Raises the error that `failure` already describes. */
_Noreturn void raise_failure(struct failure *failure);

void set_hint(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Adds a line to the calls that led to the error. It takes no indent and no newline. */
void add_caller(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* False if NOERRORLOC is in the environment. Messages then leave out files and lines. */
bool shows_places(void);

/* Writes the message, then its details, to standard error. */
void report_failure(const struct failure *failure);
/* Writes just the indented lines: the test, the place, the callers, the detail and the hint. */
void report_details(const struct failure *failure);
void report_test_place(struct place test);
void print_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
