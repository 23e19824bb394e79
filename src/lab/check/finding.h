/* A fault that the checker finds for itself, and prints in the same form as the verifier's. */
#ifndef USCHEME_LAB_FINDING_H
#define USCHEME_LAB_FINDING_H

#include <stdbool.h>

struct finding {
    const char *title, *mistake;
    const char *root, *path; /* may be NULL */
};

/* `found` says what was found. */
char *finding_text(struct finding finding, const char *found);
/* Prints the finding to standard error, and exits with LAB_FINDING. */
_Noreturn void finding_exit(struct finding finding, const char *found, ...)
    __attribute__((format(printf, 2, 3)));

/* Where a finding starts in a process's messages, or NULL. */
const char *finding_in(const char *messages);
/* True if two texts hold findings with the same likely mistake. */
bool findings_agree(const char *a, const char *b);

#endif
