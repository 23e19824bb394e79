/* Tries smaller scripts, and keeps each one that still fails. */
#include "lab/check/trial.h"

enum {
    FEW_OBJECTS = 5,
    HOPELESS_OBJECTS = 100000, /* what still takes so many will not be shown by a few */
    MOST_SECONDS = 30,
    EXACT_COUNTS = 64, /* above this, a count is found only to within an eighth */
    HASTE = 30         /* a hang costs its whole time limit, so the limit is divided by this */
};

struct shrinker {
    struct failure best;
    struct check check;
    bool keeps_mistake; /* a script counts as failing only with the same likely mistake */
    bool has_shrunk;
    time_t deadline;
    double cpu_deadline;
};

double cpu_seconds_of_trials(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static bool has_time(const struct shrinker *shrinker) {
    return time(NULL) < shrinker->deadline && cpu_seconds_of_trials() <= shrinker->cpu_deadline;
}

static void append(struct script *script, const struct script *from, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        array_push(script, from->items[i]);
    }
}

/* A copy, less `count` steps from `first` on. */
static struct script without(const struct script *script, size_t first, size_t count) {
    struct script copy = {0};
    append(&copy, script, 0, first);
    append(&copy, script, first + count, script->count);
    return copy;
}

/* Both point to the same mistake or, if to none, are the same thing. */
static bool findings_agree(const struct gc_finding *a, const struct gc_finding *b) {
    return a->kind == b->kind && strcmp(a->mistake.text, b->mistake.text) == 0 &&
           (a->mistake.text[0] != '\0' || strcmp(a->title.text, b->title.text) == 0);
}

/* Takes the script over. */
static bool try_script(struct shrinker *shrinker, struct script script) {
    struct failure failure = {.script = script};
    if (has_time(shrinker)) {
        failure.finding = trial_run((struct trial){shrinker->check, .script = &script});
    }
    bool fails =
        is_fault(failure.finding.kind) &&
        (!shrinker->keeps_mistake || findings_agree(&failure.finding, &shrinker->best.finding));
    free(fails ? shrinker->best.script.items : script.items);
    if (fails) {
        shrinker->best = failure;
        shrinker->has_shrunk = true;
    }
    return fails;
}

static bool try_step(struct shrinker *shrinker, size_t index, struct step step) {
    const struct script *best = &shrinker->best.script;
    struct script script = without(best, index, best->count - index);
    array_push(&script, step);
    append(&script, best, index + 1, best->count);
    return try_script(shrinker, script);
}

/* Works from the end, where the steps after the failure go at once. */
static void delete_steps(struct shrinker *shrinker) {
    for (size_t count = (shrinker->best.script.count + 1) / 2; count > 0; count /= 2) {
        for (size_t end = shrinker->best.script.count; end >= count && has_time(shrinker);
             end -= count) {
            try_script(shrinker, without(&shrinker->best.script, end - count, count));
        }
    }
}

static void lower_number(struct shrinker *shrinker, size_t index, size_t operand, int64_t least) {
    struct step step = shrinker->best.script.items[index];
    int64_t *number = &step.operands[operand].number;
    int64_t failing = *number;
    for (*number = least; *number < failing && *number <= FEW_OBJECTS; ++*number) {
        if (try_step(shrinker, index, step)) {
            return;
        }
    }
    int64_t passing = FEW_OBJECTS;
    while (failing - passing > (failing > EXACT_COUNTS ? failing / 8 : 1)) {
        *number = (passing + failing) / 2;
        if (try_step(shrinker, index, step)) {
            failing = *number;
        } else {
            passing = *number;
        }
    }
}

static void simplify_operand(struct shrinker *shrinker, size_t index, size_t operand) {
    struct step step = shrinker->best.script.items[index];
    enum role role = step.operands[operand].role;
    if (role == ROLE_COUNT || role == ROLE_INDEX) {
        lower_number(shrinker, index, operand, role == ROLE_COUNT ? 1 : 0);
    } else if (role == ROLE_VALUE && step.operands[operand].is_root) {
        step.operands[operand] = script_number(0);
        try_step(shrinker, index, step);
    }
}

/* Many objects may be there only to cause a pause, or to take up room as one large one would. */
static bool replace_objects(struct shrinker *shrinker, size_t index) {
    struct step step = shrinker->best.script.items[index];
    size_t objects = step_objects(&step);
    struct operand spare_root = {ROLE_ROOT, true, FIRST_CONSTANT - 1};
    struct operand root = step.operands[0].is_root ? step.operands[0] : spare_root;
    struct operand size = {ROLE_COUNT, false, (int64_t)objects};
    struct step large = {MAKE_OBJECT, {root, size, script_number(0)}};
    struct step pair = {MAKE_PAIR, {root, script_number(1), step.operands[2]}};
    return objects > 0 && (try_step(shrinker, index, (struct step){.action = COLLECT}) ||
                           try_step(shrinker, index, (struct step){.action = PAUSE}) ||
                           (step.action == MAKE_OBJECT && try_step(shrinker, index, pair)) ||
                           (objects > 2 && try_step(shrinker, index, large)));
}

static void simplify_steps(struct shrinker *shrinker) {
    for (size_t i = 0; i < shrinker->best.script.count && has_time(shrinker); i++) {
        for (size_t operand = 0; operand < MOST_OPERANDS; operand++) {
            simplify_operand(shrinker, i, operand);
        }
        replace_objects(shrinker, i);
    }
}

static bool may_reach_few(const struct script *script, size_t most_objects) {
    return script_objects(script) > FEW_OBJECTS && script_objects(script) < most_objects;
}

static void reduce(struct shrinker *shrinker) {
    do {
        shrinker->has_shrunk = false;
        delete_steps(shrinker);
        simplify_steps(shrinker);
    } while (shrinker->has_shrunk && script_objects(&shrinker->best.script) < HOPELESS_OBJECTS);
}

/* An added step may let fewer objects do, by making the heap smaller or pauses more frequent. */
static void reduce_with(struct shrinker *shrinker, const char *before, const char *after,
                        size_t most_objects) {
    if (!may_reach_few(&shrinker->best.script, most_objects)) {
        return;
    }
    struct script script = {0};
    script_add(&script, "%s", before);
    append(&script, &shrinker->best.script, 0, shrinker->best.script.count);
    script_add(&script, "%s", after);
    if (try_script(shrinker, script)) {
        simplify_steps(shrinker);
        reduce(shrinker);
    }
}

static void shrink_fully(struct shrinker *shrinker) {
    enum { MOST_STRESSED = 2000 }; /* a collection for each object costs their number squared */
    reduce(shrinker);
    reduce_with(shrinker, "", "collect", HOPELESS_OBJECTS);
    reduce_with(shrinker, "growth-unit 1; gamma least + 1", "collect", MOST_STRESSED);
    reduce_with(shrinker, "stress 1", "", MOST_STRESSED);
}

/* A script that only seemed to hang, for lack of time, must not stand in for the real failure. */
static void keep_if_it_fails(struct failure *failure, const struct failure *shrunk,
                             struct check check) {
    struct gc_finding finding = trial_run((struct trial){check, .script = &shrunk->script});
    if (is_fault(finding.kind)) {
        free(failure->script.items);
        *failure = (struct failure){without(&shrunk->script, 0, 0), finding};
    }
}

/* The first finding is usually the plainest, so another is taken only if a few objects show it. */
void shrink(struct failure *failure, struct check check, double cpu_seconds) {
    bool hangs = failure->finding.kind == GC_HANG;
    bool is_quick_hang =
        hangs && !check.has_reached_a_limit && script_objects(&failure->script) < HOPELESS_OBJECTS;
    if (is_costly(failure->finding.kind) && !is_quick_hang) {
        return;
    }
    struct shrinker shrinker = {.best = {without(&failure->script, 0, 0), failure->finding},
                                .check = check,
                                .keeps_mistake = true,
                                .deadline = time(NULL) + MOST_SECONDS,
                                .cpu_deadline = cpu_seconds_of_trials() + cpu_seconds};
    shrinker.check.patience /= hangs ? HASTE : 1;
    shrink_fully(&shrinker);
    keep_if_it_fails(failure, &shrinker.best, check);
    if (may_reach_few(&failure->script, HOPELESS_OBJECTS)) {
        shrinker.keeps_mistake = false;
        shrink_fully(&shrinker);
        if (script_objects(&shrinker.best.script) <= FEW_OBJECTS) {
            keep_if_it_fails(failure, &shrinker.best, check);
        }
    }
    free(shrinker.best.script.items);
}
