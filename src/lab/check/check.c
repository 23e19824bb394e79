/* uscheme-lab check: takes a collector through the stages, and reports what they find. */
#include "common/numbers.h"
#include "lab/check/programs.h"
#include "lab/check/stages.h"
#include "lab/common/build.h"
#include "lab/common/lab.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GREATEST_NUMBER = 1000000000, GREATEST_PATIENCE = 1000 };

#define ALL_STAGES SIZE_MAX

static const char help[] =
    "Usage: uscheme-lab check [OPTION...] COLLECTOR\n"
    "Test a collector, given by name or as the path of a .c or .so file. The first failure is\n"
    "shrunk to a few objects, and explained.\n\n"
    "  --homework=KIND    demand what the assignment does of copy, ms or compact; warnings fail\n"
    "  --keep-going       run every stage, even after a failure\n"
    "  --stage=NAME       only this stage: heaps, random, growth, large, exhaustion, programs,\n"
    "                     statistics, sizing, cost or design\n"
    "  --trial=N          only this trial of that stage\n"
    "  --seed=N           other random scripts (1)\n"
    "  --patience=N       allow N times as long before calling it a hang (1)\n"
    "  --replay=SCRIPT    run only these steps, as a failure report gives them\n"
    "  --in-process       replay with no child process or time limit, for gdb or Valgrind\n"
    "  --program=NAME     print one of the Scheme programs, and test nothing\n\n"
    "Examples:\n"
    "  uscheme-lab check --homework=copy mine/mine.c\n"
    "  uscheme-lab check copy --replay='xs = pair 1 nil; word 1 of xs = xs; collect'\n";

static const struct option long_options[] = {
    {"homework", required_argument, NULL, 'H'},
    {"keep-going", no_argument, NULL, 'k'},
    {"stage", required_argument, NULL, 's'},
    {"trial", required_argument, NULL, 't'},
    {"seed", required_argument, NULL, 'S'},
    {"patience", required_argument, NULL, 'p'},
    {"replay", required_argument, NULL, 'r'},
    {"in-process", no_argument, NULL, 'i'},
    {"program", required_argument, NULL, 'P'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct request {
    struct check check;
    size_t only_stage;
    const char *replay;
    bool keeps_going;
};

/* Running. Each of these returns true if the collector passed. */

static void print_outcome(size_t stage, const struct outcome *outcome) {
    if (outcome->verdict != VERDICT_PASSED) {
        printf("%-7s %s: %s\n\n%s\nTo see it again:\n  %s\n",
               outcome->verdict == VERDICT_FAILED ? "FAILED" : "warning", stage_title(stage),
               outcome->trial, outcome->report, outcome->replay);
    } else if (outcome->trials == 0) {
        printf("skipped %s: no trial applies to this collector\n", stage_title(stage));
    } else {
        printf("ok      %s (%zu trial%s)\n", stage_title(stage), outcome->trials,
               outcome->trials == 1 ? "" : "s");
    }
    fflush(stdout);
}

static bool is_wanted(const struct request *request, size_t stage) {
    if (request->only_stage != ALL_STAGES) {
        return stage == request->only_stage;
    }
    return stage + 1 < stage_count() || request->check.homework != NO_HOMEWORK;
}

static void print_conclusion(const struct request *request, size_t failures, size_t warnings) {
    const char *label = request->check.label;
    const char *what = request->only_stage != ALL_STAGES ? "this stage" : "every stage";
    if (request->check.only_trial != 0) {
        what = "this trial";
    } else if (request->check.has_left_out_trials) {
        what = "the trials that were run";
    }
    if (failures > 0) {
        printf("%s failed %zu stage%s.\n", label, failures, failures == 1 ? "" : "s");
    } else if (warnings > 0) {
        printf("%s passed %s, with %zu warning%s; --homework makes a warning a failure.\n", label,
               what, warnings, warnings == 1 ? "" : "s");
    } else {
        printf("%s passed %s.\n", label, what);
    }
}

static bool run_stages(struct request *request) {
    size_t counts[VERDICT_FAILED + 1] = {0};
    for (size_t stage = 0; stage < stage_count(); stage++) {
        if (!is_wanted(request, stage)) {
            continue;
        }
        struct outcome outcome = check_stage(&request->check, stage);
        if (request->check.only_trial != 0 && outcome.report == NULL && outcome.trials == 0) {
            lab_fail_usage("check", "the stage '%s' has no trial %zu for this collector",
                           stage_name(stage), request->check.only_trial);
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
    if (outcome.verdict == VERDICT_PASSED) {
        printf("%s passed this script.\n", request->check.label);
    } else {
        fputs(outcome.report, stdout);
    }
    outcome_free(&outcome);
    return outcome.verdict != VERDICT_FAILED;
}

/* Options */

static size_t find_stage(const char *name) {
    for (size_t i = 0; i < stage_count(); i++) {
        if (strcmp(stage_name(i), name) == 0) {
            return i;
        }
    }
    lab_fail_usage("check", "there is no stage '%s'", name);
}

static const char *find_program(const char *name) {
    for (size_t i = 0; program_trial_at(i) != NULL; i++) {
        if (strcmp(program_trial_at(i)->name, name) == 0) {
            return program_trial_at(i)->text;
        }
    }
    lab_fail_usage("check", "there is no program '%s'", name);
}

static enum homework find_homework(const char *name) {
    if (homework_named(name) == NO_HOMEWORK) {
        lab_fail_usage("check", "--homework takes copy, ms or compact, not '%s'", name);
    }
    return homework_named(name);
}

static size_t read_count(const char *option, const char *text) {
    int64_t number = 0;
    if (!parse_whole(text, 1, GREATEST_NUMBER, &number)) {
        lab_fail_usage("check", "%s takes a whole number above 0 and up to %d, not '%s'", option,
                       GREATEST_NUMBER, text);
    }
    return (size_t)number;
}

static double read_patience(const char *text) {
    double factor = 0;
    if (!parse_seconds(text, &factor) || factor > GREATEST_PATIENCE) {
        lab_fail_usage("check", "--patience takes a number above 0 and up to %d, not '%s'",
                       GREATEST_PATIENCE, text);
    }
    return factor;
}

/* Returns text to print in place of checking, or NULL. */
static const char *take_option(struct request *request, int option, char **argv) {
    switch (option) {
    case 'H':
        request->check.homework = find_homework(optarg);
        return NULL;
    case 'k':
        request->keeps_going = true;
        return NULL;
    case 's':
        request->only_stage = find_stage(optarg);
        return NULL;
    case 't':
        request->check.only_trial = read_count("--trial", optarg);
        return NULL;
    case 'S':
        request->check.seed = read_count("--seed", optarg);
        return NULL;
    case 'p':
        request->check.patience = read_patience(optarg);
        return NULL;
    case 'r':
        request->replay = optarg;
        return NULL;
    case 'i':
        request->check.is_in_process = true;
        return NULL;
    case 'P':
        return find_program(optarg);
    case 'h':
        return help;
    default:
        lab_fail_option(option, argv);
    }
}

static void check_combination(const struct request *request) {
    const struct check *check = &request->check;
    if (check->is_in_process && request->replay == NULL && check->only_trial == 0) {
        lab_fail_usage("check", "--in-process needs a script or a trial: give one with --replay, "
                                "or with --stage and --trial");
    }
    if (request->replay != NULL && request->only_stage != ALL_STAGES) {
        lab_fail_usage("check", "--replay and --stage cannot be used together");
    }
    if (check->only_trial != 0 && request->only_stage == ALL_STAGES) {
        lab_fail_usage("check", "--trial needs --stage");
    }
    if (request->only_stage == stage_count() - 1 && check->homework == NO_HOMEWORK) {
        lab_fail_usage("check", "--stage=design needs --homework");
    }
}

/* By its name if a shell would find this very program, and else by its path. */
static char *name_lab(void) {
    const char *name = lab_program_name("uscheme-lab");
    char *path = lab_program_path("uscheme-lab");
    char *found = lab_find_command(name);
    char *word = lab_format("%s", found != NULL && strcmp(found, path) == 0 ? name : path);
    free(found);
    free(path);
    return word;
}

/* The collector */

static bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcmp(dot, suffix) == 0;
}

/* Otherwise a forgotten make looks like a repair that did not work. */
static void warn_if_stale(const char *library) {
    char *path = lab_format("%.*s.c", (int)(strlen(library) - strlen(".so")), library);
    struct stat source;
    struct stat built;
    if (stat(path, &source) == 0 && stat(library, &built) == 0 &&
        source.st_mtime > built.st_mtime) {
        fprintf(stderr,
                "uscheme-lab: warning: %s is newer than %s; run make to test your changes\n", path,
                library);
    }
    free(path);
}

static struct build build_source(const char *source) {
    if (access(source, R_OK) != 0) {
        lab_fail("cannot read %s: %s", source, strerror(errno));
    }
    char *folder = scratch_folder();
    struct build build = build_collector(source, folder);
    free(folder);
    fputs(build.messages, stderr);
    if (build.library == NULL) {
        lab_fail("%s does not compile", source);
    }
    return build;
}

int lab_check(int argc, char **argv) {
    struct request request = {check_create(NULL, NO_HOMEWORK), .only_stage = ALL_STAGES};
    struct check *check = &request.check;
    for (int option = 0; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        const char *text = take_option(&request, option, argv);
        if (text != NULL) {
            fputs(text, stdout);
            return LAB_SUCCESS;
        }
    }
    if (argc - optind != 1) {
        lab_fail_usage(argv[0], "check takes one collector");
    }
    check_combination(&request);
    struct build build = {0};
    char *lab = name_lab();
    check->lab = lab;
    check->collector = check->label = argv[optind];
    if (has_suffix(check->label, ".c")) {
        build = build_source(check->label);
        check->collector = build.library;
    } else if (has_suffix(check->label, ".so")) {
        warn_if_stale(check->label);
    }
    char *refusal = check_load(check);
    if (refusal != NULL) {
        char *message = lab_replace(refusal, check->collector, check->label);
        free(refusal);
        build_free(&build);
        lab_fail("%s", message);
    }
    bool has_passed = request.replay != NULL ? replay(&request) : run_stages(&request);
    build_free(&build);
    free(lab);
    return has_passed ? LAB_SUCCESS : LAB_FINDING;
}
