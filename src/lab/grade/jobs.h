/* Runs many jobs, a few at a time, each in a copy of the lab. A job answers in a series of texts.
 */
#ifndef USCHEME_LAB_JOBS_H
#define USCHEME_LAB_JOBS_H

#include <stddef.h>

struct answer {
    const char *next, *end;
    char *trouble; /* why the job ended before its time, or NULL */
};

struct jobs {
    size_t count, at_once;
    void *context;
    /* Runs in the child. */
    void (*work)(void *context, size_t index);
    /* Runs in the lab, and returns a line of progress, which is then freed. */
    char *(*take)(void *context, size_t index, struct answer *answer);
};

void jobs_run(const struct jobs *jobs);

/* In a job: moves to the folder, and limits the files that students' code can write from now on. */
void job_enter(const char *folder);
/* A copy with each byte that is not fit to print spelt out, but with its lines and tabs kept. */
char *printable_lines(const char *bytes);
/* In a job: adds a text to the answer, as printable lines. */
void job_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A copy of the next text, which is empty after the last. */
char *answer_take(struct answer *answer);

#endif
