/* Scheme programs that test themselves, run by uscheme on the collector. */
#ifndef USCHEME_LAB_PROGRAMS_H
#define USCHEME_LAB_PROGRAMS_H

#include "lab/common/process.h"

enum { MOST_PROGRAM_OPTIONS = 3 };

struct program_trial {
    const char *name, *text;
    const char *options[MOST_PROGRAM_OPTIONS + 1];
};

/* NULL follows the last. */
const struct program_trial *program_trial_at(size_t index);
/* Runs it within the request's limits. Its last test prints `last_word`. */
struct process_result program_trial_run(const struct program_trial *trial, const char *collector,
                                        const char *last_word, struct process_request request);
/* Runs it in place of this process. */
_Noreturn void program_trial_exec(const struct program_trial *trial, const char *collector);
/* The finding for a run that failed with these messages, though the verifier found nothing. */
char *program_trial_finding(const char *messages);

#endif
