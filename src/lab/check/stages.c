#include "lab/check/stages.h"

#include "lab/check/examples.h"
#include "lab/check/finding.h"
#include "lab/check/programs.h"
#include "lab/check/shrink.h"
#include "lab/common/lab.h"

#include <stdlib.h>
#include <string.h>

static const struct stage {
    const char *name, *title;
    script_maker *make;
} stages[] = {
    {"heaps", "hand-built heaps", make_hand_built},
    {"random", "random mutators against a model", make_random},
    {"growth", "growth units from 1 up", make_growing},
    {"large", "long lists, large objects and long runs", make_large},
    {"exhaustion", "running out of memory", make_exhausting},
    {"programs", "Scheme programs under stress", NULL},
};

static const char *const homework_names[HOMEWORK_END] = {"", "copy", "ms", "compact"};

const char *homework_name(enum homework homework) {
    return homework_names[homework];
}

enum homework homework_named(const char *name) {
    enum homework homework = HOMEWORK_END - 1;
    while (homework != NO_HOMEWORK && strcmp(name, homework_names[homework]) != 0) {
        homework--;
    }
    return homework;
}

struct check check_create(const char *collector, enum homework homework) {
    return (struct check){collector, "uscheme-lab", collector, homework, .seed = 1, .patience = 1};
}

size_t stage_count(void) {
    return sizeof stages / sizeof *stages;
}

const char *stage_name(size_t stage) {
    return stages[stage].name;
}

const char *stage_title(size_t stage) {
    return stages[stage].title;
}

char *check_load(const struct check *check) {
    return trial_load(check->collector);
}

struct outcome check_stage(struct check *check, size_t stage) {
    for (size_t count = 0;; count++) {
        struct script script = {0};
        const struct program_trial *program = program_trial_at(count);
        const char *title = stages[stage].make ? stages[stage].make(&script, count, check->seed)
                            : program          ? program->name
                                               : NULL;
        if (title == NULL) {
            return (struct outcome){.trials = count};
        }
        char *finding = stages[stage].make
                            ? trial_run((struct trial){check->collector, &script, check->patience})
                            : program_trial_run(program, check->collector, check->patience);
        script_free(&script);
        if (finding != NULL) {
            const char *start = finding_in(finding);
            return (struct outcome){
                VERDICT_FAILED,
                count,
                lab_format("%s", title),
                lab_format("%.*s", (int)strcspn(start, "\n"), start),
                finding,
                lab_format("%s check --stage=%s", check->lab, stages[stage].name)};
        }
    }
}

void outcome_free(struct outcome *outcome) {
    free(outcome->trial);
    free(outcome->summary);
    free(outcome->report);
    free(outcome->replay);
}
