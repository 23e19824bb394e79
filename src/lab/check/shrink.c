/* Tries smaller scripts, and keeps each one that still fails. */
#include "lab/check/shrink.h"

#include "lab/check/finding.h"
#include "lab/lab.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FEW_OBJECTS = 5,
    MOST_SECONDS = 10,
    EXACT_COUNTS = 64, /* above this, a count is found only to within an eighth */
    HASTE = 30         /* a hang costs its whole time limit, so the limit is divided by this */
};

struct shrinker {
    struct failure best;
    struct trial trial;
    bool keeps_mistake; /* a script counts as failing only with the same likely mistake */
    bool has_shrunk;
    time_t deadline;
};

void failure_free(struct failure *failure) {
    script_free(&failure->script);
    free(failure->finding);
}

static bool has_time(const struct shrinker *shrinker) {
    return time(NULL) < shrinker->deadline;
}

/* Takes the script over. */
static bool try_script(struct shrinker *shrinker, struct script script) {
    shrinker->trial.script = &script;
    struct failure failure = {script, has_time(shrinker) ? trial_run(shrinker->trial) : NULL};
    shrinker->trial.script = NULL;
    bool fails =
        failure.finding != NULL &&
        (!shrinker->keeps_mistake || findings_agree(failure.finding, shrinker->best.finding));
    failure_free(fails ? &shrinker->best : &failure);
    if (fails) {
        shrinker->best = failure;
        shrinker->has_shrunk = true;
    }
    return fails;
}

static bool try_without(struct shrinker *shrinker, size_t first, size_t count) {
    struct script script = script_copy(&shrinker->best.script);
    script.length -= count;
    memmove(&script.steps[first], &script.steps[first + count],
            (script.length - first) * sizeof *script.steps);
    return try_script(shrinker, script);
}

static bool try_step(struct shrinker *shrinker, size_t index, struct step step) {
    struct script script = script_copy(&shrinker->best.script);
    script.steps[index] = step;
    return try_script(shrinker, script);
}

/* Works from the end, where the steps after the failure go at once. */
static void delete_steps(struct shrinker *shrinker) {
    for (size_t count = (shrinker->best.script.length + 1) / 2; count > 0; count /= 2) {
        for (size_t end = shrinker->best.script.length; end >= count && has_time(shrinker);
             end -= count) {
            try_without(shrinker, end - count, count);
        }
    }
}

static void lower_count(struct shrinker *shrinker, size_t index, size_t operand) {
    struct step step = shrinker->best.script.steps[index];
    int64_t *count = &step.operands[operand].number;
    int64_t failing = *count;
    for (*count = 1; *count < failing && *count <= FEW_OBJECTS; ++*count) {
        if (try_step(shrinker, index, step)) {
            return;
        }
    }
    for (int64_t passing = FEW_OBJECTS;
         failing - passing > (failing > EXACT_COUNTS ? failing / 8 : 1);) {
        *count = (passing + failing) / 2;
        *(try_step(shrinker, index, step) ? &failing : &passing) = *count;
    }
}

/* Many allocations are there only to cause a pause, and many large objects need not be. */
static void simplify_step(struct shrinker *shrinker, size_t index) {
    struct step step = shrinker->best.script.steps[index];
    struct step pair = {MAKE_PAIR, {step.operands[0], {OPERAND_NUMBER, 1}, step.operands[2]}};
    if (step_objects(&step) > 0 && (try_step(shrinker, index, (struct step){.action = COLLECT}) ||
                                    try_step(shrinker, index, (struct step){.action = PAUSE}))) {
        return;
    }
    if (step.action >= MAKE_OBJECT && step.action <= MAKE_FAN && try_step(shrinker, index, pair)) {
        return;
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        if (step.operands[i].kind == OPERAND_COUNT) {
            lower_count(shrinker, index, i);
        }
    }
}

static void shrink_fully(struct shrinker *shrinker) {
    do {
        shrinker->has_shrunk = false;
        delete_steps(shrinker);
        for (size_t i = 0; i < shrinker->best.script.length && has_time(shrinker); i++) {
            simplify_step(shrinker, i);
        }
    } while (shrinker->has_shrunk);
}

/* A script that only seemed to hang, for lack of time, must not stand in for the real failure. */
static void keep_if_it_fails(struct failure *failure, const struct failure *shrunk,
                             struct trial trial) {
    trial.script = &shrunk->script;
    char *finding = trial_run(trial);
    if (finding != NULL) {
        failure_free(failure);
        *failure = (struct failure){script_copy(&shrunk->script), finding};
    }
}

/* The first finding is usually the plainest, so another is taken only for the sake of a few
 * objects.
 */
void shrink(struct failure *failure, struct trial trial) {
    struct shrinker shrinker = {
        .best = {script_copy(&failure->script), lab_format("%s", failure->finding)},
        .trial = trial,
        .keeps_mistake = true,
        .deadline = time(NULL) + MOST_SECONDS};
    shrinker.trial.patience /= trial_hung(failure->finding) ? HASTE : 1;
    shrink_fully(&shrinker);
    keep_if_it_fails(failure, &shrinker.best, trial);
    if (script_objects(&failure->script) > FEW_OBJECTS) {
        shrinker.keeps_mistake = false;
        shrink_fully(&shrinker);
        if (script_objects(&shrinker.best.script) <= FEW_OBJECTS) {
            keep_if_it_fails(failure, &shrinker.best, trial);
        }
    }
    failure_free(&shrinker.best);
}
