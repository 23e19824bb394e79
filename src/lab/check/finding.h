/* A fault that the checker finds for itself, and prints in the same form as the verifier's. */
#ifndef USCHEME_LAB_FINDING_H
#define USCHEME_LAB_FINDING_H

#include <stdarg.h>
#include <stdbool.h>

struct finding {
    const char *title;
    const char *mistake;     /* NULL if the evidence points to none */
    const char *root, *path; /* may be NULL */
    bool is_warning;
};

/* Titles that the lab acts on. The verifier has the first too. */
#define FINDING_HANG "the collector hangs"
#define FINDING_STALL "the collector waits for ever"
#define FINDING_FLOOD "the collector prints without end"
#define FINDING_SWELLING "the collector takes memory without end"
#define FINDING_SLOWNESS "the collector is too slow"
#define FINDING_EXHAUSTION "memory ran out too soon"
#define FINDING_IMPORTS "the collector imports work that the homework asks for"
#define FINDING_OTHER_KIND "the collector is not of the homework's kind"

/* `found` says what was found. */
char *finding_text(struct finding finding, const char *found);
/* Prints the finding to standard error, and exits: with LAB_FINDING, unless it is a warning. */
_Noreturn void finding_exit(struct finding finding, const char *found, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void finding_vexit(struct finding finding, const char *found, va_list arguments);

/* Where a finding starts in a process's messages, or NULL. */
const char *finding_in(const char *messages);

/* The rest take texts that hold a finding. The caller frees a text that is returned. */
char *finding_title(const char *text);
bool finding_is(const char *text, const char *title);
bool finding_is_warning(const char *text);
/* True if a trial reached a limit, so that each repetition would cost as much again. */
bool finding_is_costly(const char *text);
/* True if both have the same likely mistake or, if they have none, the same title. */
bool findings_agree(const char *a, const char *b);
/* The symptom, with the evidence and the likely mistake of a warning in place of its own guess. */
char *finding_with_cause(const char *symptom, const char *warning);

#endif
