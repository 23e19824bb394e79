/* uscheme-lab check: takes a collector through the stages, and reports the first failure. */
#include "lab/check/examples.h"
#include "lab/check/programs.h"
#include "lab/check/replay.h"
#include "lab/check/shrink.h"
#include "lab/common/lab.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A longer script is replayed by running its stage again. */
enum { MOST_STEPS_SHOWN = 60, GREATEST_SEED = 1000000000, GREATEST_PATIENCE = 1000 };

static const char help[] =
    "Usage: uscheme-lab check [OPTION...] COLLECTOR\n"
    "Test a collector, given by name or as the path of a .so file. The first failure is\n"
    "shrunk to a few objects, and explained.\n\n"
    "  --stage=NAME       only this stage: heaps, random, growth, large, exhaustion or programs\n"
    "  --seed=N           other random scripts (1)\n"
    "  --patience=N       allow N times as long before calling it a hang (1)\n"
    "  --replay=SCRIPT    run only these steps, as a failure report gives them\n"
    "  --in-process       replay with no child process or time limit, for gdb or Valgrind\n"
    "  --program=NAME     print one of the last stage's programs, and test nothing\n\n"
    "Examples:\n"
    "  uscheme-lab check mine/mine.so\n"
    "  uscheme-lab check copy --replay='xs = pair 1 nil; word 1 of xs = xs; collect'\n";

static const struct option long_options[] = {
    {"stage", required_argument, NULL, 's'},    {"seed", required_argument, NULL, 'S'},
    {"patience", required_argument, NULL, 'p'}, {"replay", required_argument, NULL, 'r'},
    {"in-process", no_argument, NULL, 'i'},     {"program", required_argument, NULL, 'P'},
    {"help", no_argument, NULL, 'h'},           {0},
};

static const struct stage {
    const char *name, *title;
    script_maker *make; /* NULL for the programs */
} stages[] = {
    {"heaps", "hand-built heaps", make_hand_built},
    {"random", "random mutators against a model", make_random},
    {"growth", "growth units from 1 up", make_growing},
    {"large", "long lists, large objects and long runs", make_large},
    {"exhaustion", "running out of memory", make_exhausting},
    {"programs", "Scheme programs under stress", NULL},
};

enum { STAGE_COUNT = sizeof stages / sizeof *stages };

struct check {
    struct trial trial; /* with no script */
    const struct stage *only_stage;
    uint64_t seed;
    const char *replay;
    bool is_in_process;
};

/* Reporting */

static void print_replay(const struct check *check, const struct stage *stage,
                         const struct failure *failure) {
    const char *collector = check->trial.collector;
    if (failure->script.length > MOST_STEPS_SHOWN) {
        replay_print_stage(collector, stage->name, check->seed);
        return;
    }
    if (!trial_hung(failure->finding)) { /* a hang would cost its whole time limit again */
        replay_warn_if_it_passes(collector, &failure->script);
    }
    replay_print_script(collector, &failure->script);
}

static void print_script(const struct script *script) {
    size_t objects = script_objects(script);
    printf("\nThe smallest script found that fails has %zu object%s", objects,
           objects == 1 ? "" : "s");
    if (script->length == 0 || script->length > MOST_STEPS_SHOWN) {
        printf(" and %zu steps.\n", script->length);
        return;
    }
    char *text = script_text(script, "\n    ");
    printf(":\n    %s\n", text);
    free(text);
}

static void print_verdict(const struct stage *stage, size_t trials, const char *failed_title) {
    if (failed_title != NULL) {
        printf("FAILED  %s: %s\n", stage->title, failed_title);
    } else {
        printf("ok      %s (%zu trials)\n", stage->title, trials);
    }
    fflush(stdout);
}

/* Running. Each of these returns true if the collector passed. */

static bool run_script(const struct check *check, const struct stage *stage, const char *title,
                       const struct script *script) {
    struct trial trial = check->trial;
    trial.script = script;
    char *finding = trial_run(trial);
    if (finding == NULL) {
        return true;
    }
    print_verdict(stage, 0, title);
    struct failure failure = {script_copy(script), finding};
    shrink(&failure, check->trial);
    print_script(&failure.script);
    printf("\n%s", failure.finding);
    print_replay(check, stage, &failure);
    failure_free(&failure);
    return false;
}

static bool run_scripts(const struct check *check, const struct stage *stage) {
    for (size_t count = 0;; count++) {
        struct script script = {0};
        const char *title = stage->make(&script, count, check->seed);
        if (title == NULL) {
            print_verdict(stage, count, NULL);
            return true;
        }
        bool has_passed = run_script(check, stage, title, &script);
        script_free(&script);
        if (!has_passed) {
            return false;
        }
    }
}

static bool run_programs(const struct check *check, const struct stage *stage) {
    size_t count = 0;
    for (const struct program_trial *trial; (trial = program_trial_at(count)) != NULL; count++) {
        char *finding = program_trial_run(trial, check->trial.collector, check->trial.patience);
        if (finding != NULL) {
            print_verdict(stage, 0, trial->name);
            printf("\n%s", finding);
            replay_print_program(check->trial.collector, trial);
            free(finding);
            return false;
        }
    }
    print_verdict(stage, count, NULL);
    return true;
}

static bool run_stage(const struct check *check, const struct stage *stage) {
    return stage->make != NULL ? run_scripts(check, stage) : run_programs(check, stage);
}

/* The empty script comes first, so that a collector that does not load is always bad input. */
static bool run_stages(const struct check *check) {
    static const struct stage loading = {"heaps", "loading", NULL};
    if (!run_script(check, &loading, "making a heap and ending it", &(struct script){0})) {
        return false;
    }
    for (const struct stage *stage = stages; stage < stages + STAGE_COUNT; stage++) {
        bool is_wanted = check->only_stage == NULL || check->only_stage == stage;
        if (is_wanted && !run_stage(check, stage)) {
            return false;
        }
    }
    printf("%s passed%s.\n", check->trial.collector,
           check->only_stage == NULL ? " every stage" : " this stage");
    return true;
}

static bool replay(const struct check *check) {
    struct script script = {0};
    struct trial trial = check->trial;
    char *finding = NULL;
    script_add(&script, "%s", check->replay);
    trial.script = &script;
    if (check->is_in_process) {
        trial_run_here(trial);
    } else {
        finding = trial_run(trial);
    }
    bool has_passed = finding == NULL;
    if (has_passed) {
        printf("%s passed this script.\n", trial.collector);
    } else {
        fputs(finding, stdout);
    }
    free(finding);
    script_free(&script);
    return has_passed;
}

/* Options */

static const struct stage *find_stage(const char *name) {
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (strcmp(stages[i].name, name) == 0) {
            return &stages[i];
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

static double read_number(const char *option, bool is_whole, double greatest) {
    char *end = NULL;
    double number = is_whole ? (double)strtoll(optarg, &end, 10) : strtod(optarg, &end);
    if (*end != '\0' || !(number > 0 && number <= greatest)) {
        lab_fail_usage("check", "%s takes a %snumber above 0 and up to %.0f, not '%s'", option,
                       is_whole ? "whole " : "", greatest, optarg);
    }
    return number;
}

/* Returns text to print in place of checking, or NULL. */
static const char *take_option(struct check *check, int option, char **argv) {
    switch (option) {
    case 's':
        check->only_stage = find_stage(optarg);
        return NULL;
    case 'S':
        check->seed = (uint64_t)read_number("--seed", true, GREATEST_SEED);
        return NULL;
    case 'p':
        check->trial.patience = read_number("--patience", false, GREATEST_PATIENCE);
        return NULL;
    case 'r':
        check->replay = optarg;
        return NULL;
    case 'i':
        check->is_in_process = true;
        return NULL;
    case 'P':
        return find_program(optarg);
    case 'h':
        return help;
    default:
        lab_fail_option(option, argv);
    }
}

/* Otherwise a forgotten make looks like a repair that did not work. */
static void warn_if_stale(const char *collector) {
    const char *suffix = strrchr(collector, '.');
    if (suffix == NULL || strcmp(suffix, ".so") != 0) {
        return;
    }
    char *path = lab_format("%.*s.c", (int)(suffix - collector), collector);
    struct stat source;
    struct stat built;
    if (stat(path, &source) == 0 && stat(collector, &built) == 0 &&
        source.st_mtime > built.st_mtime) {
        fprintf(stderr,
                "uscheme-lab: warning: %s is newer than %s; run make to test your changes\n", path,
                collector);
    }
    free(path);
}

int lab_check(int argc, char **argv) {
    struct check check = {.trial.patience = 1, .seed = 1};
    for (int option = 0; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        const char *text = take_option(&check, option, argv);
        if (text != NULL) {
            fputs(text, stdout);
            return LAB_SUCCESS;
        }
    }
    if (argc - optind != 1) {
        lab_fail_usage(argv[0], "check takes one collector");
    }
    if (check.is_in_process && check.replay == NULL) {
        lab_fail_usage(argv[0], "--in-process needs a script: give one with --replay");
    }
    if (check.replay != NULL && check.only_stage != NULL) {
        lab_fail_usage(argv[0], "--replay and --stage cannot be used together");
    }
    check.trial.collector = argv[optind];
    warn_if_stale(check.trial.collector);
    bool has_passed = check.replay != NULL ? replay(&check) : run_stages(&check);
    return has_passed ? LAB_SUCCESS : LAB_FINDING;
}
