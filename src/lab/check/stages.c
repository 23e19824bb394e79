#include "lab/check/stages.h"

#include "lab/check/examples.h"
#include "lab/check/replay.h"
#include "lab/check/shrink.h"
#include "lab/common/lab.h"

enum {
    MOST_STEPS_SHOWN = 60,    /* a longer script is replayed by its number */
    MOST_SLOW_OBJECTS = 50000 /* a collector whose cost is quadratic is spared longer scripts */
};

/* The trials of a stage are scripts, or experiments, or else the Scheme programs. */
static const struct stage {
    const char *name, *title;
    script_maker *make;
    const struct experiment *experiments;
} stages[] = {
    {"heaps", "hand-built heaps", make_hand_built, NULL},
    {"random", "random mutators against a model", make_random, NULL},
    {"growth", "growth units from 1 up", make_growing, NULL},
    {"large", "long lists, large objects and long runs", make_large, NULL},
    {"exhaustion", "running out of memory", make_exhausting, NULL},
    {"programs", "Scheme programs under stress", NULL, NULL},
    {"statistics", "the figures that it reports", NULL, statistics_experiments},
    {"sizing", "the use and growth of the heap", NULL, sizing_experiments},
    {"cost", "time and memory", NULL, cost_experiments},
    {"design", "what the homework demands", NULL, design_experiments},
};

size_t stage_count(void) {
    return sizeof stages / sizeof *stages;
}

const char *stage_name(size_t stage) {
    return stages[stage].name;
}

const char *stage_title(size_t stage) {
    return stages[stage].title;
}

struct check check_create(const char *collector, enum homework homework) {
    return (struct check){
        collector, lab_program_name("uscheme-lab"), collector, homework, .seed = 1, .patience = 1};
}

/* Running trials */

static struct trial empty_trial(const struct check *check) {
    return (struct trial){check->collector, check->homework, check->patience,
                          .is_hasty = check->has_reached_a_limit};
}

char *check_load(const struct check *check) {
    struct trial_result result = trial_run(empty_trial(check));
    if (result.ending == TRIAL_DID_NOT_LOAD) {
        return result.text;
    }
    free(result.text); /* the first stage will find the same */
    return NULL;
}

static struct trial_result run(const struct check *check, struct trial trial) {
    struct trial_result result = check->is_in_process ? trial_run_here(trial) : trial_run(trial);
    if (result.ending == TRIAL_DID_NOT_LOAD) { /* though it did at first */
        char *reason = result.text;
        result.text = finding_text((struct finding){.title = "the collector did not load"}, reason);
        free(reason);
    }
    return result;
}

/* Returns the first warning of the experiments from `first` on, or NULL. A failure ends the search,
 * since it might be a hang that each of the rest would repeat. */
static char *consult(const struct check *check, const struct experiment *first, size_t most) {
    struct trial trial = empty_trial(check);
    trial.homework = NO_HOMEWORK;
    trial.patience /= 2;
    char *finding = NULL;
    for (size_t i = 0; i < most && first[i].title != NULL && finding == NULL; i++) {
        trial.experiment = &first[i];
        finding = trial_run(trial).text;
    }
    if (finding != NULL && finding_in(finding) != NULL && finding_is_warning(finding)) {
        return finding;
    }
    free(finding);
    return NULL;
}

/* A script can tell that memory or time ran out, but an experiment can tell why. */
static void add_cause(const struct check *check, char **finding) {
    bool is_slow = finding_is(*finding, FINDING_SLOWNESS);
    if (!is_slow && !finding_is(*finding, FINDING_EXHAUSTION)) {
        return;
    }
    char *cause = consult(check, sizing_experiments, SIZE_MAX);
    if (cause == NULL && is_slow) {
        cause = consult(check, speed_experiment, 1);
    }
    if (cause != NULL) {
        char *symptom = *finding;
        *finding = finding_with_cause(symptom, cause);
        free(symptom);
        free(cause);
    }
}

/* The contract sets no cost, and an experiment may ask for a larger heap than any script does. So
 * without a homework, one that reaches a limit has shown no fault. */
static void excuse_limit(const struct trial *trial, char **finding) {
    if (trial->experiment == NULL || trial->homework != NO_HOMEWORK || *finding == NULL ||
        !finding_is_costly(*finding)) {
        return;
    }
    char *title = finding_title(*finding);
    char *found = lab_format("it was stopped at a limit, as if %s", title);
    free(*finding);
    *finding = finding_text(
        (struct finding){.title = "the measurement was not finished", .is_warning = true}, found);
    free(found);
    free(title);
}

/* Reporting */

/* Takes the finding over. */
static struct outcome outcome_of(struct check *check, const char *title, char *finding) {
    bool is_warning = finding_is_warning(finding) && check->homework == NO_HOMEWORK;
    add_cause(check, &finding);
    check->has_failed = check->has_failed || !is_warning;
    check->has_reached_a_limit = check->has_reached_a_limit || finding_is_costly(finding);
    return (struct outcome){.verdict = is_warning ? VERDICT_WARNED : VERDICT_FAILED,
                            .trial = lab_format("%s", title),
                            .summary = finding_title(finding),
                            .report = finding,
                            .is_other_work = finding_is(finding, FINDING_IMPORTS) ||
                                             finding_is(finding, FINDING_OTHER_KIND)};
}

static char *describe_script(const struct script *script) {
    size_t objects = script_objects(script);
    char *text = lab_format("The smallest script found that fails has %zu object%s", objects,
                            objects == 1 ? "" : "s");
    if (script->length == 0 || script->length > MOST_STEPS_SHOWN) {
        lab_append(&text, " and %zu steps.\n", script->length);
        return text;
    }
    char *steps = script_text(script, "\n    ");
    lab_append(&text, ":\n    %s\n", steps);
    free(steps);
    return text;
}

static const char unrepeatable[] =
    "\nThis script passed when it was run again, so the guess above may be wrong. The collector\n"
    "probably reads memory that it never set: a table or field from malloc or realloc. To find\n"
    "the line, run the command below under valgrind --track-origins=yes, with --in-process.\n";

/* The first failure is the one that most deserves the time to shrink it. */
static struct outcome shrunk_outcome(struct check *check, const char *title,
                                     const struct script *script, char *finding) {
    struct failure failure = {script_copy(script), finding};
    shrink(&failure, empty_trial(check), check->patience * (check->has_failed ? 0.5 : 4));
    bool is_short = failure.script.length <= MOST_STEPS_SHOWN;
    bool passes =
        is_short && !finding_is_costly(failure.finding) && replay_passes(check, &failure.script);
    struct outcome outcome = outcome_of(check, title, failure.finding);
    char *report = describe_script(&failure.script);
    lab_append(&report, "\n%s%s", outcome.report, passes ? unrepeatable : "");
    free(outcome.report);
    outcome.report = report;
    outcome.replay = is_short ? replay_script_command(check, &failure.script) : NULL;
    script_free(&failure.script);
    return outcome;
}

void outcome_free(struct outcome *outcome) {
    free(outcome->trial);
    free(outcome->summary);
    free(outcome->report);
    free(outcome->replay);
}

/* Stages */

/* Fills in the stage's `index`th trial, and returns its title; NULL follows the last. */
static const char *choose_trial(const struct check *check, const struct stage *stage, size_t index,
                                struct trial *trial, struct script *script) {
    if (stage->make != NULL) {
        trial->script = script;
        return stage->make(script, index, check->seed);
    }
    if (stage->experiments == design_experiments && check->homework == NO_HOMEWORK) {
        return NULL;
    }
    if (stage->experiments != NULL) {
        trial->experiment = &stage->experiments[index];
        return trial->experiment->title;
    }
    trial->program = program_trial_at(index);
    return trial->program != NULL ? trial->program->name : NULL;
}

static struct outcome run_trials(struct check *check, const struct stage *stage,
                                 size_t most_objects) {
    struct outcome outcome = {0};
    size_t passed = 0;
    for (size_t number = 1; outcome.verdict == VERDICT_PASSED; number++) {
        struct script script = {0};
        struct trial trial = empty_trial(check);
        const char *title = choose_trial(check, stage, number - 1, &trial, &script);
        if (title == NULL) {
            break;
        }
        struct trial_result result = {TRIAL_DID_NOT_APPLY, NULL};
        if ((check->only_trial == 0 || check->only_trial == number) &&
            script_objects(&script) <= most_objects) {
            result = run(check, trial);
            excuse_limit(&trial, &result.text);
        }
        passed += result.ending == TRIAL_PASSED;
        if (result.text != NULL) {
            outcome = trial.script != NULL ? shrunk_outcome(check, title, &script, result.text)
                                           : outcome_of(check, title, result.text);
        }
        if (result.text != NULL && outcome.replay == NULL) {
            outcome.replay = replay_trial_command(check, stage->name, number);
        }
        script_free(&script);
    }
    outcome.trials = passed;
    return outcome;
}

/* Each of the longest scripts would use up its time, and show only what the warning says. */
static struct outcome run_sparingly(struct check *check, const struct stage *stage,
                                    const char *warning) {
    struct outcome outcome = run_trials(check, stage, MOST_SLOW_OBJECTS);
    if (outcome.verdict != VERDICT_PASSED) {
        return outcome;
    }
    size_t passed = outcome.trials;
    char *symptom =
        finding_text((struct finding){.title = "the longest trials were left out",
                                      .is_warning = check->homework == NO_HOMEWORK},
                     "the collector is too slow for them, so they have not been passed");
    outcome = outcome_of(check, speed_experiment->title, finding_with_cause(symptom, warning));
    outcome.trials = passed;
    check->has_left_out_trials = true;
    outcome.replay = replay_trial_command(check, "cost", 1);
    free(symptom);
    return outcome;
}

struct outcome check_stage(struct check *check, size_t index) {
    const struct stage *stage = &stages[index];
    bool may_be_spared = stage->make == make_large && check->only_trial == 0 &&
                         !check->is_in_process && check->patience <= 1;
    char *warning = may_be_spared ? consult(check, speed_experiment, 1) : NULL;
    struct outcome outcome =
        warning != NULL ? run_sparingly(check, stage, warning) : run_trials(check, stage, SIZE_MAX);
    free(warning);
    return outcome;
}

struct outcome check_script(struct check *check, const char *steps) {
    struct script script = {0};
    script_add(&script, "%s", steps);
    struct trial trial = empty_trial(check);
    trial.script = &script;
    char *finding = run(check, trial).text;
    script_free(&script);
    return finding != NULL ? outcome_of(check, "a script", finding) : (struct outcome){.trials = 1};
}
