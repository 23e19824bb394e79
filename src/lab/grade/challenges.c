/* The students' own tests. A file must pass on every built-in collector. It is then tried on the
 * homeworks' three, under the heaviest stress that they bear in about a second, and on every entry
 * under the same stress. */
#include "lab/grade/course.h"

enum { UNSTRESSED_SECONDS = 10, MOST_LIMITS_REACHED = 3 };
enum {
    OUTPUT_LIMIT = 16 << 20,
    MEMORY_LIMIT = 1 << 30,
    LONGEST_SUMMARY = 300,
    LONGEST_REPORT = 4000
};

/* The first is next to no stress. It shows what the tests cost by themselves. */
static const char *const stresses[] = {"--gc-stress=1000003", "--gc-stress", "--gc-stress=31",
                                       "--gc-stress=997", "--gc-stress=31991"};

/* BROKEN if the run goes wrong, and FORFEIT if it holds no test. */
static struct result attempt(const struct course *course, const struct challenge *challenge,
                             const char *collector, const char *stress, double seconds) {
    const char *words[] = {lab_program_path("uscheme"),
                           "-qq",
                           lab_format("--gc=%s", collector),
                           "--gc-verify",
                           "--max-heap=256M",
                           stress,
                           challenge->path,
                           NULL};
    struct process_result run;
    struct gc_finding finding = finding_run(
        &(struct process_request){.argv = words,
                                  .timeout = 30 + 20 * seconds,
                                  .sleep_limit = seconds,
                                  .cpu_seconds = (unsigned)lround(seconds),
                                  .output_limit = OUTPUT_LIMIT,
                                  .memory_limit = gc_min(MEMORY_LIMIT, course->check.memory_limit)},
        &run);
    struct result result = {BROKEN, .stress = stress, .seconds = run.cpu_seconds,
                            .has_reached_a_limit = is_costly(finding.kind)};
    if (finding.kind != GC_HEAP_ENDED) {
        result.summary = lab_format("%s", finding.title.text);
        result.report = finding_text(&finding);
    } else if (run.code != 0) {
        char *errors = lab_format("%.*s\n", LONGEST_REPORT, run.errors.bytes);
        result.report = lab_replace(errors, challenge->path, challenge->name);
        result.summary = lab_format("%.*s", LONGEST_SUMMARY, result.report);
    } else {
        bool has_tests = strstr(run.output.bytes, " test passed.\n") ||
                         strstr(run.output.bytes, " tests passed.\n");
        result.standing = has_tests ? PASSED : FORFEIT;
    }
    process_free(&run);
    return result;
}

/* The built-in collectors' turn */

/* Returns the first attempt that fails, or else the slowest. */
static struct result try_builtins(const struct course *course, const struct challenge *challenge,
                                  const char *stress, double seconds) {
    struct result worst = {0};
    for (size_t i = 0; gc_builtin_collector(i) != NULL && !has_failed(&worst); i++) {
        const char *name = gc_builtin_collector(i)->name;
        if (stress == stresses[0] || homework_named(name) != NO_HOMEWORK) {
            struct result next = attempt(course, challenge, name, stress, seconds);
            worst = has_failed(&next) || next.seconds >= worst.seconds ? next : worst;
        }
    }
    return worst;
}

static void qualify(const struct course *course, size_t index, struct result *best) {
    const struct challenge *challenge = &course->challenges.items[index];
    job_enter(scratch_folder()); /* or `use` would find files here that it will not find later */
    double seconds = course->check.patience * UNSTRESSED_SECONDS + 1;
    *best = try_builtins(course, challenge, stresses[0], seconds);
    for (size_t i = 1; !has_failed(best) && i < sizeof stresses / sizeof *stresses; i++) {
        struct result stressed = try_builtins(course, challenge, stresses[i], best->seconds + 1);
        if (!stressed.has_reached_a_limit) {
            *best = stressed;
            break;
        }
    }
    if (best->has_reached_a_limit) {
        best->summary = "they take too much time, memory or output on the built-in collectors";
    } else if (best->standing == BROKEN) {
        best->summary =
            lab_format("they do not pass on the built-in collectors: %s", best->summary);
    } else if (best->standing == FORFEIT) {
        best->summary = "the file holds no unit test";
    }
}

static char *take_qualification(struct course *course, size_t index, struct result *result) {
    struct challenge *challenge = &course->challenges.items[index];
    challenge->builtins = result;
    return lab_format("%s: %s", challenge->name, has_failed(result) ? "not used" : "used");
}

/* The entries' turn */

static void face_all(const struct course *course, size_t index, struct result *results) {
    const struct entry *entry = &course->entries.items[index];
    job_enter(entry->folder);
    bool loads = entry->results[BUILD_PART].standing == PASSED;
    size_t limits = 0;
    for (size_t i = 0; loads && i < course->challenges.count && limits < MOST_LIMITS_REACHED; i++) {
        const struct challenge *challenge = &course->challenges.items[i];
        if (!has_failed(challenge->builtins)) {
            double seconds = 1 + course->check.patience * (3 + 10 * challenge->builtins->seconds);
            results[i] = attempt(course, challenge, "./" BUILD_LIBRARY, challenge->builtins->stress,
                                 seconds);
            limits += results[i].has_reached_a_limit;
        }
    }
}

static char *take_breakages(struct course *course, size_t index, struct result *results) {
    struct entry *entry = &course->entries.items[index];
    entry->challenges = results;
    return lab_format("%s, %s: the students' tests are done", entry->submission->name,
                      homework_name(entry->homework));
}

static char *record_of(const struct course *course, size_t index) {
    const struct result *builtins = course->challenges.items[index].builtins;
    if (has_failed(builtins)) {
        return lab_format("not used, since %s", builtins->summary);
    }
    size_t counts[UNGRADED + 1] = {0};
    for (size_t i = 0; i < course->entries.count; i++) {
        counts[course->entries.items[i].challenges[index].standing]++;
    }
    return lab_format("broke %zu of %zu collectors, under %s", counts[BROKEN],
                      counts[BROKEN] + counts[PASSED], builtins->stress);
}

/* Identical copies in one submission are one. */
static void add_challenges(struct course *course, const struct submission *author) {
    for (size_t i = 0; i < author->tests.count; i++) {
        const struct file *file = &author->tests.items[i];
        const struct file *first = author->tests.items;
        while (first->hash != file->hash) {
            first++;
        }
        if (first == file) {
            array_push(&course->challenges,
                       (struct challenge){author, .path = file->path,
                                          .name = lab_format("%s/%s", author->name, file->name)});
        }
    }
}

void run_challenges(struct course *course) {
    for (size_t i = 0; course->frame == NULL && i < course->submissions.count; i++) {
        add_challenges(course, &course->submissions.items[i]);
    }
    size_t count = course->challenges.count;
    if (count == 0) {
        return;
    }
    jobs_run(&(struct jobs){course, count, 1, qualify, take_qualification});
    jobs_run(&(struct jobs){course, course->entries.count, count, face_all, take_breakages});
    for (size_t i = 0; i < count; i++) {
        course->challenges.items[i].record = record_of(course, i);
    }
}
