/* The stages that a collector is taken through: all that the verbs check and grade need.
 *
 * Every trial is a child process, so the caller never loads the collector, and nothing that the
 * collector does can end the caller. Nothing here prints.
 */
#ifndef USCHEME_LAB_STAGES_H
#define USCHEME_LAB_STAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum homework { NO_HOMEWORK, HOMEWORK_COPY, HOMEWORK_MS, HOMEWORK_COMPACT, HOMEWORK_END };

/* "copy", "ms" or "compact"; and the reverse, with NO_HOMEWORK for any other name. */
const char *homework_name(enum homework homework);
enum homework homework_named(const char *name);

/* One collector's way through the stages. */
struct check {
    const char *collector; /* a built-in name, or the path of a .so */
    const char *lab;       /* how replay commands name uscheme-lab */
    const char *label;     /* how they name the collector: a .c file will do */
    enum homework homework;
    uint64_t seed;   /* 1 by default */
    double patience; /* multiplies every time limit; 1 by default */

    /* What earlier stages found, so that later ones do not pay for it again. */
    bool has_failed, has_hung, is_slow;
};

/* The defaults, with the collector as its own label. */
struct check check_create(const char *collector, enum homework homework);

enum verdict {
    VERDICT_PASSED,
    VERDICT_WARNED, /* the contract allows it; with a homework, this is a failure instead */
    VERDICT_FAILED
};

/* The texts are NULL if the stage passed. */
struct outcome {
    enum verdict verdict;
    size_t trials;
    char *trial;   /* the title of the trial that did not pass */
    char *summary; /* the finding in one line, such as "a live object was lost" */
    char *report;  /* all of it, in whole lines; it may quote what the collector printed */
    char *replay;  /* a shell command that shows it again */
};

/* The stages are numbered from 0, and are meant to run in order. The last, "homework", has no
 * trials unless the check has a homework. */
size_t stage_count(void);
const char *stage_name(size_t stage);
const char *stage_title(size_t stage);

/* Call this first. Returns why the collector does not load, or NULL if it does. */
char *check_load(const struct check *check);
struct outcome check_stage(struct check *check, size_t stage);
void outcome_free(struct outcome *outcome);

#endif
