/* The students' own tests. Each file is first tried on the built-in collectors, under the heaviest
 * stress that they bear in about a second, and then on every entry under the same stress. */
#include "lab/check/finding.h"
#include "lab/common/lab.h"
#include "lab/common/process.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"
#include "lab/grade/jobs.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { UNSTRESSED_SECONDS = 10, MOST_HANGS = 3, LONGEST_REPORT = 4000 };
enum { OUTPUT_LIMIT = 16 << 20, MEMORY_LIMIT = 1 << 30 };

/* The first is next to no stress. It shows what the tests cost by themselves. */
static const char *const stresses[] = {"--gc-stress=1000003", "--gc-stress", "--gc-stress=31",
                                       "--gc-stress=997", "--gc-stress=31991"};
static const char hang[] = "it ran out of time";

struct attempt {
    char *summary; /* NULL if the run ended well */
    char *output, *errors;
    double seconds;
};

static char *first_line(const char *text) {
    return lab_format("%.*s", (int)strcspn(text, "\n"), text);
}

static char *summarize(const struct process_result *result) {
    const char *finding = finding_in(result->errors.bytes);
    bool is_signalled = result->ending == PROCESS_SIGNALLED;
    if (result->ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot run uscheme: %s", strerror(result->code));
    }
    if (result->ending == PROCESS_TIMED_OUT || (is_signalled && result->code == SIGXCPU)) {
        return first_line(hang);
    }
    if (result->ending == PROCESS_FLOODED || result->ending == PROCESS_SWOLLEN) {
        return lab_format("it %s", result->ending == PROCESS_FLOODED ? "printed too much"
                                                                     : "took too much memory");
    }
    if (finding != NULL) {
        return first_line(finding);
    }
    if (is_signalled) {
        return lab_format("it crashed: %s", strsignal(result->code));
    }
    if (result->code != 0 && result->errors.size == 0) {
        return lab_format("it exited with status %d", result->code);
    }
    return result->code != 0 ? first_line(result->errors.bytes) : NULL;
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static struct attempt attempt(const char *path, const char *collector, const char *stress,
                              double seconds) {
    unsigned limit = (unsigned)lround(seconds);
    char *uscheme = lab_program_path("uscheme");
    char *option = lab_format("--gc=%s", collector);
    const char *words[] = {uscheme, "-qq",          option, "--gc-verify", "--max-heap=256M",
                           stress,  "--stats=none", path,   NULL};
    struct process_result result =
        process_run(&(struct process_request){.argv = words,
                                              .timeout = 10 + 5 * seconds,
                                              .cpu_seconds = limit,
                                              .output_limit = OUTPUT_LIMIT,
                                              .memory_limit = MEMORY_LIMIT});
    struct attempt attempt = {summarize(&result), result.output.bytes, result.errors.bytes,
                              seconds_in(result.usage.ru_utime) +
                                  seconds_in(result.usage.ru_stime)};
    if (attempt.summary != NULL && attempt.seconds > limit - 0.1) {
        free(attempt.summary); /* the verifier calls it a hang, though it may only be slow */
        attempt.summary = first_line(hang);
    }
    free(option);
    free(uscheme);
    return attempt;
}

static void attempt_free(struct attempt *attempt) {
    free(attempt->summary);
    free(attempt->output);
    free(attempt->errors);
}

static bool has_hung(const struct attempt *attempt) {
    return attempt->summary != NULL && strcmp(attempt->summary, hang) == 0;
}

/* The built-in collectors' turn */

/* Returns the first attempt that fails, or else the slowest. */
static struct attempt try_builtins(const char *path, const char *stress, double seconds) {
    struct attempt worst = {0};
    for (enum homework kind = HOMEWORK_COPY; kind < HOMEWORK_END && worst.summary == NULL; kind++) {
        struct attempt next = attempt(path, homework_name(kind), stress, seconds);
        bool is_worse = next.summary != NULL || next.seconds >= worst.seconds;
        attempt_free(is_worse ? &worst : &next);
        worst = is_worse ? next : worst;
    }
    return worst;
}

/* uscheme's status is 0 for a file with no tests, too; and a collector might exit with 0. */
static bool ran_tests(const struct attempt *attempt) {
    return strstr(attempt->output, " test passed.\n") != NULL ||
           strstr(attempt->output, " tests passed.\n") != NULL;
}

/* The answer is a refusal, or else an empty text, the stress and the seconds. */
static void qualify(void *context, size_t index) {
    const struct course *course = context;
    const char *path = course->challenges[index].path;
    const char *stress = stresses[0];
    struct attempt best = try_builtins(path, stress, course->patience * UNSTRESSED_SECONDS + 1);
    for (size_t i = 1; best.summary == NULL && i < sizeof stresses / sizeof *stresses; i++) {
        struct attempt stressed = try_builtins(path, stresses[i], best.seconds + 1);
        if (!has_hung(&stressed)) {
            attempt_free(&best);
            best = stressed;
            stress = stresses[i];
            break;
        }
        attempt_free(&stressed);
    }
    if (best.summary != NULL) {
        job_say("they do not pass on the built-in collectors: %.300s", best.summary);
    } else if (!ran_tests(&best)) {
        job_say("the file holds no unit test");
    } else {
        job_say("%s", "");
        job_say("%s", stress);
        job_say("%f", best.seconds);
    }
    attempt_free(&best);
}

static char *take_qualification(void *context, size_t index, struct answer *answer) {
    struct challenge *challenge = &((struct course *)context)->challenges[index];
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

/* Says a summary and a report; the summary is empty for a pass. Returns true for a hang. */
static bool face(const struct course *course, const struct entry *entry,
                 const struct challenge *challenge) {
    double seconds = 1 + course->patience * (3 + 10 * challenge->seconds);
    struct attempt run = attempt(challenge->path, entry->library, challenge->stress, seconds);
    if (run.summary == NULL && !ran_tests(&run)) {
        run.summary = first_line("it exited before the tests had run");
    }
    const char *finding = finding_in(run.errors);
    job_say("%.300s", run.summary != NULL ? run.summary : "");
    job_say("%.*s", run.summary != NULL ? LONGEST_REPORT : 0,
            finding != NULL ? finding : run.errors);
    bool is_hang = has_hung(&run);
    attempt_free(&run);
    return is_hang;
}

static void face_all(void *context, size_t index) {
    const struct course *course = context;
    const struct entry *entry = &course->entries[index];
    job_enter(entry->folder);
    size_t hangs = 0;
    for (size_t i = 0; entry->library != NULL && i < course->challenge_count; i++) {
        if (course->challenges[i].refusal == NULL && hangs < MOST_HANGS) {
            hangs += face(course, entry, &course->challenges[i]);
        }
    }
}

static char *take_breakages(void *context, size_t index, struct answer *answer) {
    const struct course *course = context;
    struct entry *entry = &course->entries[index];
    size_t tried = 0;
    size_t broken = 0;
    for (size_t i = 0; i < course->challenge_count && answer->next < answer->end; i++) {
        if (course->challenges[i].refusal == NULL) {
            struct result *result = &entry->challenges[i];
            result->summary = answer_take(answer);
            result->report = answer_take(answer);
            result->has_passed = result->summary[0] == '\0';
            broken += !result->has_passed;
            tried++;
        }
    }
    return lab_format("%s, %s: broken by %zu of %zu files of tests", entry->submission->name,
                      homework_name(entry->homework), broken, tried);
}

static void add_challenge(struct course *course, const struct submission *author,
                          const char *path) {
    char *absolute = realpath(path, NULL); /* for jobs in other folders */
    course->challenges =
        lab_reallocate(course->challenges, course->challenge_count + 1, sizeof *course->challenges);
    course->challenges[course->challenge_count++] =
        (struct challenge){.author = author,
                           .path = absolute != NULL ? absolute : lab_format("%s", path),
                           .name = text_printable(path)};
}

void run_challenges(struct course *course) {
    for (size_t i = 0; i < course->submission_count; i++) {
        const struct submission *author = &course->submissions[i];
        for (size_t j = 0; j < author->tests.count; j++) {
            add_challenge(course, author, author->tests.items[j]);
        }
    }
    for (size_t i = 0; i < course->entry_count; i++) {
        course->entries[i].challenges =
            lab_allocate(course->challenge_count, sizeof(struct result));
    }
    jobs_run(
        &(struct jobs){course->challenge_count, course->jobs, course, qualify, take_qualification});
    size_t count = course->challenge_count > 0 ? course->entry_count : 0;
    jobs_run(&(struct jobs){count, course->jobs, course, face_all, take_breakages});
}

char *challenge_record(const struct course *course, size_t index) {
    const struct challenge *challenge = &course->challenges[index];
    if (challenge->refusal != NULL) {
        return lab_format("not used, since %s", challenge->refusal);
    }
    size_t tried = 0;
    size_t broken = 0;
    for (size_t i = 0; i < course->entry_count; i++) {
        tried += course->entries[i].challenges[index].summary != NULL;
        broken += has_failed(&course->entries[i].challenges[index]);
    }
    return lab_format("broke %zu of %zu collectors, under %s", broken, tried, challenge->stress);
}
