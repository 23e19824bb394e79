/* The students' own tests. A file must pass on every built-in collector. It is then tried on the
 * homeworks' three, under the heaviest stress that they bear in about a second, and on every entry
 * under the same stress. */
#include "collector.h"
#include "lab/check/finding.h"
#include "lab/common/lab.h"
#include "lab/common/process.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNSTRESSED_SECONDS = 10, MOST_LIMITS_REACHED = 3, LONGEST_REPORT = 4000 };
enum { OUTPUT_LIMIT = 16 << 20, MEMORY_LIMIT = 1 << 30 };

/* The first is next to no stress. It shows what the tests cost by themselves. */
static const char *const stresses[] = {"--gc-stress=1000003", "--gc-stress", "--gc-stress=31",
                                       "--gc-stress=997", "--gc-stress=31991"};

struct attempt {
    char *summary, *report; /* NULL if the run ended well */
    bool has_tests, has_reached_a_limit;
    double seconds;
};

static struct attempt judge(const struct gc_finding *finding, const struct process_result *result,
                            const struct challenge *challenge) {
    const char *output = result->output.bytes;
    struct attempt attempt = {.has_tests = strstr(output, " test passed.\n") ||
                                           strstr(output, " tests passed.\n"),
                              .seconds = result->cpu_seconds};
    if (finding->kind != GC_HEAP_ENDED) {
        attempt.report = finding_text(finding);
        attempt.summary = lab_format("%s", finding->title.text);
        attempt.has_reached_a_limit = is_costly(finding->kind);
    } else if (result->code != 0) {
        char *errors = lab_replace(result->errors.bytes, challenge->path, challenge->name);
        attempt.report = lab_format("%.*s\n", LONGEST_REPORT, errors);
        attempt.summary = lab_format("%.*s", (int)strcspn(errors, "\n"), errors);
        free(errors);
    }
    return attempt;
}

static struct attempt attempt(const struct course *course, const struct challenge *challenge,
                              const char *collector, const char *stress, double seconds) {
    char *uscheme = lab_program_path("uscheme");
    char *option = lab_format("--gc=%s", collector);
    const char *words[] = {uscheme,           "-qq",  option,          "--gc-verify",
                           "--max-heap=256M", stress, challenge->path, NULL};
    struct process_result result;
    struct gc_finding finding = finding_run(
        &(struct process_request){.argv = words,
                                  .timeout = 30 + 20 * seconds,
                                  .sleep_limit = seconds,
                                  .cpu_seconds = (unsigned)lround(seconds),
                                  .output_limit = OUTPUT_LIMIT,
                                  .memory_limit = gc_min(MEMORY_LIMIT, course->memory_limit)},
        &result);
    struct attempt attempt = judge(&finding, &result, challenge);
    process_free(&result);
    free(option);
    free(uscheme);
    return attempt;
}

static void attempt_free(struct attempt *attempt) {
    free(attempt->summary);
    free(attempt->report);
}

/* The built-in collectors' turn */

/* Returns the first attempt that fails, or else the slowest. */
static struct attempt try_builtins(const struct course *course, const struct challenge *challenge,
                                   const char *stress, double seconds) {
    struct attempt worst = {0};
    for (size_t i = 0; gc_builtin_collector(i) != NULL && worst.summary == NULL; i++) {
        const char *name = gc_builtin_collector(i)->name;
        if (stress != stresses[0] && homework_named(name) == NO_HOMEWORK) {
            continue;
        }
        struct attempt next = attempt(course, challenge, name, stress, seconds);
        bool is_worse = next.summary != NULL || next.seconds >= worst.seconds;
        attempt_free(is_worse ? &worst : &next);
        worst = is_worse ? next : worst;
    }
    return worst;
}

/* The answer is a refusal, or else an empty text, the stress and the seconds. */
static void qualify(const struct course *course, size_t index) {
    const struct challenge *challenge = &course->challenges.items[index];
    job_enter(scratch_folder()); /* or `use` would find files here that it will not find later */
    const char *stress = stresses[0];
    struct attempt best =
        try_builtins(course, challenge, stress, course->patience * UNSTRESSED_SECONDS + 1);
    for (size_t i = 1; best.summary == NULL && i < sizeof stresses / sizeof *stresses; i++) {
        struct attempt stressed = try_builtins(course, challenge, stresses[i], best.seconds + 1);
        if (!stressed.has_reached_a_limit) {
            attempt_free(&best);
            best = stressed;
            stress = stresses[i];
            break;
        }
        attempt_free(&stressed);
    }
    if (best.has_reached_a_limit) {
        job_say("they take too much time, memory or output on the built-in collectors");
    } else if (best.summary != NULL) {
        job_say("they do not pass on the built-in collectors: %.300s", best.summary);
    } else if (!best.has_tests) {
        job_say("the file holds no unit test");
    } else {
        job_say("%s", "");
        job_say("%s", stress);
        job_say("%f", best.seconds);
    }
    attempt_free(&best);
}

static char *take_qualification(struct course *course, size_t index, struct answer *answer) {
    struct challenge *challenge = &course->challenges.items[index];
    char *refusal = answer_take(answer);
    challenge->stress = answer_take(answer);
    char *seconds = answer_take(answer);
    challenge->seconds = strtod(seconds, NULL);
    if (refusal[0] != '\0' || answer->trouble != NULL) {
        challenge->refusal = lab_format("%s", refusal[0] != '\0' ? refusal : answer->trouble);
    }
    free(seconds);
    free(refusal);
    return lab_format("%s: %s", challenge->name, challenge->refusal != NULL ? "not used" : "used");
}

/* The entries' turn */

/* Says a summary and a report; the summary is empty for a pass. True if it reached a limit. */
static bool face(const struct course *course, const struct entry *entry,
                 const struct challenge *challenge) {
    double seconds = 1 + course->patience * (3 + 10 * challenge->seconds);
    struct attempt run = attempt(course, challenge, entry->library, challenge->stress, seconds);
    job_say("%.300s", run.summary != NULL ? run.summary : "");
    job_say("%s", run.summary != NULL ? run.report : "");
    attempt_free(&run);
    return run.has_reached_a_limit;
}

static void face_all(const struct course *course, size_t index) {
    const struct entry *entry = &course->entries.items[index];
    job_enter(entry->folder);
    size_t limits = 0;
    for (size_t i = 0; entry->library[0] != '\0' && i < course->challenges.count; i++) {
        if (course->challenges.items[i].refusal == NULL && limits < MOST_LIMITS_REACHED) {
            limits += face(course, entry, &course->challenges.items[i]);
        }
    }
}

static char *take_breakages(struct course *course, size_t index, struct answer *answer) {
    struct entry *entry = &course->entries.items[index];
    size_t tried = 0;
    size_t broken = 0;
    for (size_t i = 0; i < course->challenges.count && answer->next < answer->end; i++) {
        if (course->challenges.items[i].refusal == NULL) {
            struct result *result = &entry->challenges[i];
            result->summary = answer_take(answer);
            result->report = answer_take(answer);
            result->standing = result->summary[0] == '\0' ? PASSED : BROKEN;
            broken += has_failed(result);
            tried++;
        }
    }
    return lab_format("%s, %s: broken by %zu of %zu files of tests", entry->submission->name,
                      homework_name(entry->homework), broken, tried);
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
    for (size_t i = 0; i < course->entries.count; i++) {
        course->entries.items[i].challenges =
            lab_allocate(course->challenges.count, sizeof(struct result));
    }
    jobs_run(&(struct jobs){course, course->challenges.count, qualify, take_qualification});
    bool is_any_used = false;
    for (size_t i = 0; i < course->challenges.count; i++) {
        is_any_used = is_any_used || course->challenges.items[i].refusal == NULL;
    }
    if (is_any_used) {
        jobs_run(&(struct jobs){course, course->entries.count, face_all, take_breakages});
    }
}

char *challenge_record(const struct course *course, size_t index) {
    const struct challenge *challenge = &course->challenges.items[index];
    if (challenge->refusal != NULL) {
        return lab_format("not used, since %s", challenge->refusal);
    }
    size_t tried = 0;
    size_t broken = 0;
    for (size_t i = 0; i < course->entries.count; i++) {
        tried += course->entries.items[i].challenges[index].summary != NULL;
        broken += has_failed(&course->entries.items[i].challenges[index]);
    }
    return lab_format("broke %zu of %zu collectors, under %s", broken, tried, challenge->stress);
}
