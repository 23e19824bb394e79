/* The stages that a collector is taken through: all that the verbs check and grade need.
 *
 * Every trial is a child process, so the caller never loads the collector, and nothing that the
 * collector does can end the caller. Nothing here prints.
 */
#ifndef USCHEME_LAB_STAGES_H
#define USCHEME_LAB_STAGES_H

#include "lab/common/lab.h"
#include "verify/finding.h"

#include <inttypes.h>

/* The kinds of collector that the assignment asks for. */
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
    const char *interpreter; /* if set, this program is judged, and there is no `collector` */
    bool saves_programs;     /* that it fails on, in the current folder; or else they are quoted */
    uint64_t seed;           /* 1 by default */
    double patience;         /* multiplies every time limit; 1 by default */
    bool own_sizing;         /* the homework includes choose_size */
    size_t memory_limit; /* on a trial's resident bytes; by default, 2 GiB or what the system has */
    FILE *log, *snapshots; /* for a script's heap to write to; NULL by default */

    bool counts_trials; /* a stage goes on after its first finding, until a trial reaches a limit */
    size_t only_trial;  /* of a stage, counted from 1; 0 runs them all */
    bool is_in_process; /* for a debugger: no child processes, so a finding ends the caller */

    /* What earlier stages found, so that later ones do not pay as much for it again. */
    bool has_failed, has_reached_a_limit;
    bool has_left_out_trials; /* that the collector is too slow for */
};

/* The defaults, with the collector as its own label. */
struct check check_create(const char *collector, enum homework homework);

enum verdict {
    VERDICT_PASSED,
    VERDICT_WARNED, /* the contract allows it, and so does the homework if there is one */
    VERDICT_FAILED
};

/* The texts are NULL if the stage passed. */
struct outcome {
    enum verdict verdict;
    size_t trials; /* that passed */
    size_t total;  /* that apply, run or not; it is complete only with `counts_trials` */
    enum gc_finding_kind kind,
        cause;         /* of the first finding; of another trial's, that explains it */
    char *mistake;     /* the hint, or NULL */
    const char *trial; /* the title of the trial that did not pass */
    char *summary;     /* the finding in one line, such as "a live object was lost" */
    char *report;      /* all of it, in whole lines; it may quote what the collector printed */
    char *replay;      /* a shell command that shows it again */
};

/* Fills an empty script with a stage's `index`th, and returns its title; NULL follows the last. */
struct script;
typedef const char *script_maker(struct script *script, size_t index, uint64_t seed);

/* The trials of a stage are scripts, or experiments, or else the Scheme programs. */
struct stage {
    const char *name, *title;
    script_maker *make;
    const struct experiment *experiments;
    const struct interpreter_trial *foreign; /* in their place, for a whole interpreter; or NULL */
};

/* They are meant to run in order. The last needs a homework. */
enum { STAGE_COUNT = 10, DESIGN_STAGE = STAGE_COUNT - 1 };
extern const struct stage stages[STAGE_COUNT];
/* What the stages cannot see in a whole interpreter, in whole lines. */
extern const char interpreter_blind_spots[];

/* Call this first. Returns why the collector does not load, or NULL if it does. */
char *check_load(const struct check *check);
struct outcome check_stage(struct check *check, size_t index);
/* Runs the steps of one script, as they are. If they pass, the report is what the collector
 * printed, and the heap at the end. */
struct outcome check_script(struct check *check, const char *steps);
/* Trials are counted from 1, and 0 is the whole stage. */
char *replay_trial_command(const struct check *check, const char *stage, size_t trial);
void outcome_free(struct outcome *outcome);

/* finding.c: making findings, getting them from a child process, and wording them. */

/* `mistake` may be NULL, and `found` is a format. */
struct gc_finding finding_make(enum gc_finding_kind kind, const char *title, const char *mistake,
                               const char *found, ...) __attribute__((format(printf, 4, 5)));
/* For the process of a trial: delivers the finding, and exits. A warning exits with LAB_SUCCESS. */
_Noreturn void finding_exit(bool is_warning, struct gc_finding finding);
#define finding_fail(...) finding_exit(false, finding_make(__VA_ARGS__))
/* In whole lines. The caller frees the text. */
char *finding_text(const struct gc_finding *finding);

static inline bool is_fault(enum gc_finding_kind kind) {
    return kind != GC_NOTHING_FOUND && kind < GC_NOT_APPLICABLE;
}

/* True if a trial reached a limit, so that each repetition would cost as much again. */
static inline bool is_costly(enum gc_finding_kind kind) {
    return kind == GC_HANG || kind == GC_SLOWNESS || kind == GC_OVER_LIMIT;
}

/* Runs a child with a channel, and returns the last finding that it sent; or else, that of its
 * ending. A run of `uscheme --gc-verify` that reaches its end sends GC_HEAP_ENDED. The caller frees
 * `result`. */
struct gc_finding finding_run(const struct process_request *request, struct process_result *result);
/* For a process that should not have ended as it did: by a signal, at a limit, or with an exit. */
struct gc_finding finding_of_ending(const struct process_result *result);
/* Fills in `printed`. */
void finding_quote(struct gc_finding *finding, const struct process_result *result);

#endif
