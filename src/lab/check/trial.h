/* One trial of a collector, in a process of its own, so that a crash or a hang is only a finding.
 * The lab itself never loads the collector. */
#ifndef USCHEME_LAB_TRIAL_H
#define USCHEME_LAB_TRIAL_H

#include "lab/check/rig.h"
#include "lab/check/script.h"

/* A Scheme program that tests itself, and uscheme's options for it. */
struct program_trial {
    const char *name, *text;
    const char *options[2];
};

/* One with no name ends the list. */
extern const struct program_trial program_trials[];

/* interpreter.c: a trial of a whole interpreter. One with no title ends a list. */
struct exam;
struct interpreter_trial {
    const char *name, *title;
    bool (*run)(struct exam *exam); /* false if there is a finding, or too little to judge by */
    const char *program;            /* defines (step) */
    int answer;                     /* which that returns every time */
};

extern const struct interpreter_trial interpreter_programs[], interpreter_statistics[],
    interpreter_sizing[];
struct gc_finding interpreter_trial_run(const struct check *check,
                                        const struct interpreter_trial *trial);

struct trial {
    struct check check;
    /* One of these is set; or none, just to load the collector. */
    const struct script *script;
    const struct experiment *experiment;
    const struct program_trial *program;
    const struct interpreter_trial *foreign;
    bool is_hurried;      /* it has no more time in all than between two allocations */
    bool draws_last_heap; /* of a script that passes */
};

/* A trial that passes gives GC_NOTHING_FOUND. With `is_in_process`, a finding ends the lab, and a
 * Scheme program takes its place. */
struct gc_finding trial_run(struct trial trial);

struct failure {
    struct script script;
    struct gc_finding finding;
};

/* The CPU time of all the child processes that have ended. */
double cpu_seconds_of_trials(void);
/* Makes a failing script as small as it will go, in about `cpu_seconds`. */
void shrink(struct failure *failure, struct check check, double cpu_seconds);

#endif
