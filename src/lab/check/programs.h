/* The last stage: Scheme programs that test themselves, run by uscheme on the collector. */
#ifndef USCHEME_LAB_PROGRAMS_H
#define USCHEME_LAB_PROGRAMS_H

#include <stddef.h>

enum { MOST_PROGRAM_OPTIONS = 3 };

struct program_trial {
    const char *name, *text;
    const char *options[MOST_PROGRAM_OPTIONS + 1];
};

/* NULL follows the last. */
const struct program_trial *program_trial_at(size_t index);
/* Returns NULL if it passed, and else the finding. */
char *program_trial_run(const struct program_trial *trial, const char *collector, double patience);
/* The command to which the program's text is piped, for a shell. */
char *program_trial_command(const struct program_trial *trial, const char *collector);

#endif
