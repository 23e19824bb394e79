#include "lab/check/trial.h"

enum {
    MOST_STEPS_SHOWN = 60,    /* a longer script is replayed by its number */
    MOST_SLOW_OBJECTS = 50000 /* a collector whose cost is quadratic is spared longer scripts */
};

const struct stage stages[STAGE_COUNT] = {
    {"heaps", "hand-built heaps", .make = make_hand_built},
    {"random", "random mutators against a model", .make = make_random},
    {"growth", "growth units from 1 up", .make = make_growing},
    {"large", "long lists, large objects and long runs", .make = make_large},
    {"exhaustion", "running out of memory", .make = make_exhausting},
    {"programs", "Scheme programs under stress", .foreign = interpreter_programs},
    {"statistics", "the figures that it reports", .experiments = statistics_experiments,
     interpreter_statistics},
    {"sizing", "the use and growth of the heap", .experiments = sizing_experiments,
     interpreter_sizing},
    {"cost", "time and memory", .experiments = cost_experiments},
    {"design", "what the homework demands", .experiments = design_experiments},
};

struct check check_create(const char *collector, enum homework homework) {
    size_t affordable = (size_t)(system_limits().bytes * 3 / 4);
    return (struct check){collector,
                          lab_program_name("uscheme-lab"),
                          collector,
                          homework,
                          .seed = 1,
                          .patience = 1,
                          .memory_limit = gc_min((size_t)2 << 30, affordable)};
}

/* Whatever else goes wrong here, the first stage will find too. The dynamic loader and the
 * sanitizer have no way to speak but in words. */
char *check_load(const struct check *check) {
    struct trial trial = {.check = *check};
    trial.check.is_in_process = false;
    struct gc_finding finding = trial_run(trial);
    if (strstr(finding.printed, "ASan runtime") || strstr(finding.found.text, "__asan_")) {
        return lab_format(
            "the collector was built with AddressSanitizer, whose library must be loaded first.\n"
            "Put this before the command, if GCC built it:\n"
            "  ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD=$(gcc -print-file-name=libasan.so)\n"
            "or this, if Clang did:\n"
            "  ASAN_OPTIONS=detect_leaks=0 "
            "LD_PRELOAD=$(clang -print-file-name=libclang_rt.asan-$(uname -m).so)");
    }
    return finding.kind == GC_NOT_LOADED ? lab_format("%s", finding.found.text) : NULL;
}

/* Replaying */

static void append_word(char **command, const char *before, const char *word) {
    scoped char *quoted = lab_shell_word(word);
    lab_append(command, "%s%s", before, quoted);
}

static char *start_command(const struct check *check) {
    char *command = NULL;
    append_word(&command, "", check->lab);
    const char *before = check->label[0] == '-' ? " check ./" : " check ";
    append_word(&command, check->interpreter != NULL ? " check --interpreter=" : before,
                check->label);
    if (check->patience != 1) {
        lab_append(&command, " --patience=%g", check->patience);
    }
    return command;
}

char *replay_trial_command(const struct check *check, const char *stage, size_t trial) {
    char *command = start_command(check);
    if (check->homework != NO_HOMEWORK) {
        lab_append(&command, " --homework=%s%s", homework_name(check->homework),
                   check->own_sizing ? " --own-sizing" : "");
    }
    lab_append(&command, " --stage=%s", stage);
    if (trial != 0) {
        lab_append(&command, " --trial=%zu", trial);
    }
    if (check->seed != 1) {
        lab_append(&command, " --seed=%" PRIu64, check->seed);
    }
    return command;
}

/* A trial is a copy of the lab, and its malloc hands out whatever the lab left there. So only a
 * fresh program can tell what the user will see. */
static bool replay_passes(const struct check *check, const char *steps) {
    scoped char *lab = lab_program_path("uscheme-lab");
    const char *words[] = {lab, "check", "--replay", steps, "--", check->collector, NULL};
    struct process_result result = process_run(&(struct process_request){.argv = words});
    bool has_passed = result.ending == PROCESS_EXITED && result.code == LAB_SUCCESS;
    process_free(&result);
    return has_passed;
}

/* Causes */

/* Returns the first warning of the experiments from `first` on, if there is one. A limit ends the
 * search, since each of the rest might reach it too. */
static struct gc_finding consult(const struct check *check, const struct experiment *first,
                                 size_t most) {
    struct trial trial = {.check = *check};
    trial.check.homework = NO_HOMEWORK;
    trial.check.is_in_process = false;
    trial.check.patience /= 2;
    struct gc_finding finding = {.kind = GC_NOTHING_FOUND};
    for (size_t i = 0;
         i < most && first[i].title != NULL && !finding.is_warning && !is_costly(finding.kind);
         i++) {
        trial.experiment = &first[i];
        finding = trial_run(trial);
        finding.is_warning = finding.is_warning && is_fault(finding.kind);
    }
    finding.kind = finding.is_warning ? finding.kind : GC_NOTHING_FOUND;
    finding.is_warning = false;
    finding.printed[0] = '\0';
    return finding;
}

/* A script can tell that memory or time ran out, but an experiment can tell why. */
static struct gc_finding find_cause(const struct check *check, enum gc_finding_kind symptom) {
    struct gc_finding cause = {.kind = GC_NOTHING_FOUND};
    if (symptom == GC_EXHAUSTION || symptom == GC_SLOWNESS) {
        cause = consult(check, sizing_experiments, SIZE_MAX);
    }
    if (cause.kind == GC_NOTHING_FOUND && symptom == GC_SLOWNESS) {
        cause = consult(check, cost_experiments, 1);
    }
    return cause;
}

/* Reporting */

/* A cause takes the place of the finding's own guess. */
static struct outcome explained_outcome(struct check *check, const char *title,
                                        struct gc_finding finding, const struct gc_finding *cause) {
    bool has_cause = cause->kind != GC_NOTHING_FOUND;
    const char *mistake = has_cause ? cause->mistake.text : finding.mistake.text;
    struct outcome outcome = {.verdict = finding.is_warning ? VERDICT_WARNED : VERDICT_FAILED,
                              .trial = title,
                              .summary = lab_format("%s", finding.title.text),
                              .mistake = mistake[0] != '\0' ? lab_format("%s", mistake) : NULL,
                              .kind = finding.kind,
                              .cause = cause->kind};
    finding.mistake = gc_phrase("%s", has_cause ? "" : finding.mistake.text);
    outcome.report = finding_text(&finding);
    if (has_cause) {
        scoped char *text = finding_text(cause);
        lab_append(&outcome.report, "\nAnother trial points to the cause.\n\n%s", text);
    }
    check->has_failed = check->has_failed || !finding.is_warning;
    check->has_reached_a_limit = check->has_reached_a_limit || is_costly(finding.kind);
    return outcome;
}

static struct outcome outcome_of(struct check *check, const char *title,
                                 struct gc_finding finding) {
    struct gc_finding cause = find_cause(check, finding.kind);
    return explained_outcome(check, title, finding, &cause);
}

static const char unrepeatable[] =
    "\nThis script passed when it was run again, so the guess above may be wrong. The collector\n"
    "probably reads memory that it never set: a table or field from malloc or realloc. To find\n"
    "the line, run the command below under valgrind --track-origins=yes, with --in-process.\n";

/* The first failure is the one that most deserves the time to shrink it. */
static struct outcome shrunk_outcome(struct check *check, const char *title,
                                     struct failure *failure) {
    shrink(failure, *check, check->patience * (check->has_failed ? 0.5 : 4));
    struct outcome outcome = outcome_of(check, title, failure->finding);
    size_t objects = script_objects(&failure->script);
    size_t length = failure->script.count;
    char *report = lab_format("The smallest script found that fails has %zu object%s", objects,
                              objects == 1 ? "" : "s");
    if (length > MOST_STEPS_SHOWN) {
        lab_append(&report, " and %zu steps.\n\n%s", length, outcome.report);
    } else {
        scoped char *steps = script_text(&failure->script);
        scoped char *lines = lab_replace(length > 0 ? steps : "(no steps)", "; ", "\n    ");
        bool passes = !is_costly(outcome.kind) && replay_passes(check, steps);
        lab_append(&report, ":\n    %s\n\n%s%s", lines, outcome.report, passes ? unrepeatable : "");
        outcome.replay = start_command(check);
        append_word(&outcome.replay, " --replay=", steps);
    }
    free(outcome.report);
    outcome.report = report;
    return outcome;
}

void outcome_free(struct outcome *outcome) {
    free(outcome->summary);
    free(outcome->mistake);
    free(outcome->report);
    free(outcome->replay);
}

/* Stages */

/* Fills in the stage's `index`th trial, and returns its title; NULL follows the last. */
static const char *choose_trial(const struct stage *stage, size_t index, struct trial *trial,
                                struct script *script) {
    if (trial->check.interpreter != NULL) {
        trial->foreign = &stage->foreign[index];
        return trial->foreign->title;
    }
    if (stage->make != NULL) {
        trial->script = script;
        return stage->make(script, index, trial->check.seed);
    }
    if (stage->experiments != NULL) {
        trial->experiment = &stage->experiments[index];
        return trial->experiment->title;
    }
    trial->program = &program_trials[index];
    return trial->program->name;
}

/* The contract sets no cost, and an experiment may ask for a larger heap than any script does. So
 * without a homework, one that reaches a limit has shown no fault. */
static struct gc_finding run_fairly(struct trial trial) {
    struct gc_finding finding = trial_run(trial);
    if (trial.experiment != NULL && trial.check.homework == NO_HOMEWORK &&
        is_costly(finding.kind)) {
        finding = finding_make(GC_COST, "the measurement was not finished", NULL,
                               "it was stopped at a limit, as if %s", finding.title.text);
        finding.is_warning = true;
    }
    finding.kind = finding.kind == GC_NOT_LOADED ? GC_CRASH : finding.kind; /* it did at first */
    return finding;
}

/* Slow scripts could take an hour in all. So the wide margin, for each and for the stage, is only
 * for a collector whose slowness no flaw explains. */
struct allowance {
    size_t most_objects;
    double seconds;          /* that the stage has taken, over the patience */
    struct gc_finding cause; /* of the slowness */
    bool has_sought_cause, has_refused;
};

/* If the cost is quadratic, each long script would use up its time, and show only that. */
static struct allowance allowance_for(const struct check *check, const struct stage *stage) {
    bool may_spare = stage->make == make_large && check->only_trial == 0 && check->patience <= 1;
    struct gc_finding cause = consult(check, cost_experiments, may_spare ? 1 : 0);
    bool is_quadratic = cause.kind != GC_NOTHING_FOUND;
    return (struct allowance){is_quadratic ? MOST_SLOW_OBJECTS : SIZE_MAX, .cause = cause,
                              .has_sought_cause = is_quadratic};
}

static bool is_explained(const struct check *check, struct allowance *allowance) {
    if (!allowance->has_sought_cause) {
        allowance->cause = find_cause(check, GC_SLOWNESS);
        allowance->has_sought_cause = true;
    }
    return allowance->cause.kind != GC_NOTHING_FOUND;
}

static bool can_afford(const struct check *check, struct allowance *allowance,
                       const struct script *script) {
    enum { USUAL_SECONDS = 5, MOST_SECONDS = 120 };
    bool has_time = allowance->seconds <= USUAL_SECONDS ||
                    (allowance->seconds <= MOST_SECONDS && !is_explained(check, allowance) &&
                     !check->has_left_out_trials);
    bool can = has_time && script_objects(script) <= allowance->most_objects;
    allowance->has_refused = allowance->has_refused || !can;
    return can;
}

static struct gc_finding run_allowed(struct trial trial, struct allowance *allowance) {
    double start = cpu_seconds_of_trials();
    trial.is_hurried = trial.script != NULL &&
                       (!allowance->has_sought_cause || is_explained(&trial.check, allowance));
    struct gc_finding finding = run_fairly(trial);
    if (finding.kind == GC_SLOWNESS && trial.is_hurried && !is_explained(&trial.check, allowance)) {
        trial.is_hurried = false;
        finding = run_fairly(trial);
    }
    allowance->seconds += (cpu_seconds_of_trials() - start) / trial.check.patience;
    return finding;
}

struct outcome check_stage(struct check *check, size_t index) {
    const struct stage *stage = &stages[index];
    struct allowance allowance = allowance_for(check, stage);
    struct outcome outcome = {0};
    size_t passed = 0;
    size_t total = 0;
    size_t failed = 0; /* the number of the trial */
    bool goes_on = true;
    for (size_t number = 1; goes_on || check->counts_trials; number++) {
        struct failure run = {.finding.kind = GC_NOT_APPLICABLE};
        struct trial trial = {.check = *check};
        const char *title = choose_trial(stage, number - 1, &trial, &run.script);
        if (title == NULL) {
            break;
        }
        bool is_wanted = check->only_trial == 0 || check->only_trial == number;
        bool is_run = is_wanted && goes_on &&
                      (trial.script == NULL || can_afford(check, &allowance, trial.script));
        if (is_run) {
            run.finding = run_allowed(trial, &allowance);
        }
        enum gc_finding_kind kind = run.finding.kind;
        passed += kind == GC_NOTHING_FOUND;
        total += is_run ? kind != GC_NOT_APPLICABLE : is_wanted;
        goes_on = goes_on && (check->counts_trials ? !is_costly(kind) : !is_fault(kind));
        if (is_fault(kind) && failed == 0) {
            failed = number;
            outcome = trial.script != NULL ? shrunk_outcome(check, title, &run)
                                           : outcome_of(check, title, run.finding);
        }
        free(run.script.items);
    }
    if (allowance.has_refused && failed == 0) {
        struct gc_finding symptom =
            finding_make(GC_COST, "some trials were left out", NULL,
                         "the collector is too slow for them, so they have not been passed");
        symptom.is_warning = check->homework == NO_HOMEWORK;
        outcome = explained_outcome(check, "the time that they take", symptom, &allowance.cause);
    }
    if (outcome.verdict != VERDICT_PASSED && outcome.replay == NULL) {
        outcome.replay = replay_trial_command(check, stage->name, failed);
    }
    check->has_left_out_trials = check->has_left_out_trials || allowance.has_refused;
    outcome.trials = passed;
    outcome.total = total;
    return outcome;
}

struct outcome check_script(struct check *check, const char *steps) {
    struct script script = {0};
    script_add(&script, "%s", steps);
    struct gc_finding finding = run_allowed(
        (struct trial){*check, &script, .draws_last_heap = true}, &(struct allowance){0});
    free(script.items);
    if (is_fault(finding.kind)) {
        return outcome_of(check, "a script", finding);
    }
    return (struct outcome){.report = lab_format("%s%s", finding.printed, finding.drawing)};
}
