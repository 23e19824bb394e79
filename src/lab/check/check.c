/* uscheme-lab check: takes a collector through the stages, and reports what they find. */
#include "lab/check/trial.h"
#include "lab/common/measure.h"

#include <sys/stat.h>
#include <unistd.h>

enum { GREATEST_PATIENCE = 1000 };

#define ALL_STAGES SIZE_MAX

struct request {
    struct check check;
    size_t only_stage;
    const char *replay, *program;
    bool keeps_going;
};

/* Running. Each of these returns true if the collector passed. */

static void print_outcome(size_t stage, const struct outcome *outcome) {
    if (outcome->verdict != VERDICT_PASSED) {
        printf("%-7s %s: %s\n\n%s\nTo see it again:\n  %s\n",
               outcome->verdict == VERDICT_FAILED ? "FAILED" : "warning", stages[stage].title,
               outcome->trial, outcome->report, outcome->replay);
    } else if (outcome->trials == 0) {
        printf("skipped %s: no trial applies to this collector\n", stages[stage].title);
    } else {
        printf("ok      %s (%zu trial%s)\n", stages[stage].title, outcome->trials,
               outcome->trials == 1 ? "" : "s");
    }
    fflush(stdout);
}

static bool is_wanted(const struct request *request, size_t stage) {
    if (request->check.interpreter != NULL && stages[stage].foreign == NULL) {
        return false;
    }
    if (request->only_stage != ALL_STAGES) {
        return stage == request->only_stage;
    }
    return stage != DESIGN_STAGE || request->check.homework != NO_HOMEWORK;
}

static void print_conclusion(const struct request *request, size_t failures, size_t warnings) {
    const char *label = request->check.label;
    fputs(request->check.interpreter != NULL ? interpreter_blind_spots : "", stdout);
    const char *what = request->only_stage != ALL_STAGES ? "this stage" : "every stage";
    if (request->check.only_trial != 0) {
        what = "this trial";
    } else if (request->check.has_left_out_trials) {
        what = "the trials that were run";
    }
    if (failures > 0) {
        printf("%s failed %zu stage%s.\n", label, failures, failures == 1 ? "" : "s");
    } else if (warnings > 0) {
        printf("%s passed %s, with %zu warning%s%s.\n", label, what, warnings,
               warnings == 1 ? "" : "s",
               request->check.homework == NO_HOMEWORK ? "; --homework makes most warnings failures"
                                                      : "");
    } else {
        printf("%s passed %s.\n", label, what);
    }
}

static bool run_stages(struct request *request) {
    size_t counts[VERDICT_FAILED + 1] = {0};
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        if (!is_wanted(request, stage)) {
            continue;
        }
        struct outcome outcome = check_stage(&request->check, stage);
        if (request->check.only_trial != 0 && outcome.report == NULL && outcome.trials == 0) {
            reject_usage("the stage '%s' has no trial %zu for this collector", stages[stage].name,
                         request->check.only_trial);
        }
        print_outcome(stage, &outcome);
        counts[outcome.verdict]++;
        outcome_free(&outcome);
        if (outcome.verdict == VERDICT_FAILED && !request->keeps_going) {
            return false;
        }
        fputs(outcome.verdict != VERDICT_PASSED ? "\n" : "", stdout);
    }
    print_conclusion(request, counts[VERDICT_FAILED], counts[VERDICT_WARNED]);
    return counts[VERDICT_FAILED] == 0;
}

static bool replay(struct request *request) {
    struct outcome outcome = check_script(&request->check, request->replay);
    fputs(outcome.report, stdout);
    if (outcome.verdict == VERDICT_PASSED) {
        printf("%s passed this script.\n", request->check.label);
    }
    outcome_free(&outcome);
    return outcome.verdict != VERDICT_FAILED;
}

/* Options */

static size_t find_stage(const char *name) {
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (strcmp(stages[i].name, name) == 0) {
            return i;
        }
    }
    reject_usage("there is no stage '%s'", name);
}

static const char *find_program(const char *name) {
    for (size_t i = 0; program_trials[i].name != NULL; i++) {
        if (strcmp(program_trials[i].name, name) == 0) {
            return program_trials[i].text;
        }
    }
    reject_usage("there is no program '%s'", name);
}

/* Returns the operands. */
static char **read_options(struct request *request, int argc, char **argv) {
    struct check *check = &request->check;
    const char *kind = NULL;
    const char *stage = NULL;
    size_t seed = check->seed;
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab check [OPTION...] COLLECTOR\n"
                 "   or: uscheme-lab check [OPTION...] --interpreter=PATH --homework=copy|ms\n"
                 "Test a collector, given by name or as the path of a .c or .so file. The first "
                 "failure is\nshrunk to a few objects, and explained.\n"},
        {"--homework=copy|ms|compact", "demand what that assignment does; warnings fail",
         .text = &kind},
        {"--own-sizing", "with --homework: demand that it size its own heap",
         .flag = &check->own_sizing},
        {"--interpreter=PATH", "test a whole interpreter, such as the book's, by what it prints",
         .text = &check->interpreter},
        {"--keep-going", "run every stage, even after a failure", .flag = &request->keeps_going},
        {"--stage=NAME",
         "only this stage: heaps, random, growth, large, exhaustion, programs, statistics, "
         "sizing, cost or design",
         .text = &stage},
        {"--trial=N", "only this trial of that stage", .count = &check->only_trial,
         .most = GREATEST_NUMBER},
        {"--seed=N", "other random scripts (1)", .count = &seed, .most = GREATEST_NUMBER},
        {"--patience=N", "allow N times as long before calling it a hang (1)",
         .number = &check->patience, .most = GREATEST_PATIENCE},
        {"--replay=SCRIPT", "run only these steps, as a failure report gives them",
         .text = &request->replay},
        {"--in-process", "replay with no child process or time limit, for gdb or Valgrind",
         .flag = &check->is_in_process},
        {"--program=NAME", "print one of the Scheme programs, and test nothing",
         .text = &request->program},
        {.help = "\nExamples:\n"
                 "  uscheme-lab check --homework=copy mine/mine.c\n"
                 "  uscheme-lab check copy --replay='xs = pair 1 nil; word 1 of xs = xs; collect'"},
        {0},
    };
    char **operands = parse_options(rows, argc, argv);
    check->seed = seed;
    check->homework = kind != NULL ? homework_named(kind) : NO_HOMEWORK;
    request->only_stage = stage != NULL ? find_stage(stage) : ALL_STAGES;
    return operands;
}

/* A name means the student's program, if that is here, before one on PATH. */
static char *find_interpreter(const char *name) {
    struct stat status;
    if (stat(name, &status) == 0 && S_ISREG(status.st_mode) && access(name, X_OK) == 0) {
        return lab_format("%s%s", strchr(name, '/') == NULL ? "./" : "", name);
    }
    scoped char *path = lab_find_command(name);
    if (path == NULL) {
        fatal("%s is not a program that can be run", name);
    }
    fprintf(stderr, "uscheme-lab: there is no ./%s, so this tests the one on PATH\n", name);
    return lab_format("%s", name); /* a link's own name may matter, as for uscheme-ms */
}

static void reject_if(bool is_wrong, const char *message) {
    if (is_wrong) {
        reject_usage("%s", message);
    }
}

static void check_combination(const struct request *request, char **operands) {
    const struct check *check = &request->check;
    bool has_stage = request->only_stage != ALL_STAGES;
    bool has_homework = check->homework != NO_HOMEWORK;
    if (check->interpreter != NULL) {
        reject_if(operands[0] != NULL || request->replay != NULL || check->is_in_process,
                  "--interpreter goes with no collector, --replay or --in-process");
        reject_if(check->homework != HOMEWORK_COPY && check->homework != HOMEWORK_MS,
                  "--interpreter needs --homework=copy or --homework=ms");
        reject_if(has_stage && stages[request->only_stage].foreign == NULL,
                  "with --interpreter, the stages are programs, statistics and sizing");
    } else {
        reject_if(operands[0] == NULL || operands[1] != NULL, "check takes one collector");
    }
    reject_if(check->is_in_process && request->replay == NULL && check->only_trial == 0,
              "--in-process needs a script or a trial: give one with --replay, "
              "or with --stage and --trial");
    reject_if(request->replay != NULL && has_stage, "--replay and --stage cannot be used together");
    reject_if(check->only_trial != 0 && !has_stage, "--trial needs --stage");
    reject_if(request->only_stage == DESIGN_STAGE && !has_homework,
              "--stage=design needs --homework");
    reject_if(check->own_sizing && !has_homework, "--own-sizing needs --homework");
}

int lab_check(int argc, char **argv) {
    static struct request request; /* so that a leak checker sees its texts in use to the end */
    struct check *check = &request.check;
    *check = check_create(NULL, NO_HOMEWORK);
    char **operands = read_options(&request, argc, argv);
    if (request.program != NULL) {
        fputs(find_program(request.program), stdout);
        return LAB_SUCCESS;
    }
    check_combination(&request, operands);
    check->lab = lab_own_command();
    if (check->interpreter != NULL) {
        check->interpreter = check->label = find_interpreter(check->interpreter);
        check->saves_programs = true;
    } else {
        check->label = operands[0];
        check->collector = loadable_collector(check->label);
        char *refusal = check_load(check);
        if (refusal != NULL) {
            fatal("%s", lab_replace(refusal, check->collector, check->label));
        }
    }
    bool has_passed = request.replay != NULL ? replay(&request) : run_stages(&request);
    return has_passed ? LAB_SUCCESS : LAB_FINDING;
}
