#include "lab/check/trial.h"

#include "collector.h"
#include "lab/check/finding.h"
#include "lab/check/mutator.h"
#include "lab/common/lab.h"

#include <signal.h>
#include <time.h>

/* No status that a collector might exit with by itself. */
enum { PASSED = 71, NOT_LOADED = 72 };
enum { USUAL_STACK_BYTES = 8 << 20, MOST_MESSAGE_LINES = 40 };

/* Many times what the built-in collectors need, since a plain collector may be slow. */
static double cpu_seconds_for(struct trial trial) {
    size_t objects = gc_min(script_objects(trial.script), script_ceiling(trial.script));
    return trial.patience * (4 + (double)objects / 50000);
}

double trial_timeout(double cpu_seconds) {
    return 10 + 5 * cpu_seconds;
}

/* In the child */

/* The verifier catches the signal, and says which function was running. */
static void limit_cpu_time(double seconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGXCPU};
    time_t whole = (time_t)seconds;
    struct itimerspec limit = {.it_value = {whole, (long)((seconds - (double)whole) * 1e9) | 1}};
    timer_t timer = NULL;
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0) {
        timer_settime(timer, 0, &limit, NULL);
    }
}

/* Whether a recursion is too deep should not depend on the user's ulimit. */
static void limit_stack(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = gc_min(USUAL_STACK_BYTES, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

static bool load_and_run(const struct trial *trial, struct gc_error *error) {
    limit_stack();
    const struct gc_collector *collector = gc_find_collector(trial->collector, error);
    if (collector != NULL) {
        mutator_run(collector, trial->script);
    }
    return collector != NULL;
}

static int run_as_child(const void *argument) {
    const struct trial *trial = argument;
    struct gc_error error;
    limit_cpu_time(cpu_seconds_for(*trial));
    if (!load_and_run(trial, &error)) {
        fputs(error.message, stderr);
        return NOT_LOADED;
    }
    return PASSED;
}

void trial_run_here(struct trial trial) {
    struct gc_error error;
    if (!load_and_run(&trial, &error)) {
        lab_fail("%s", error.message);
    }
}

/* In the lab */

static char *explain_ending(const struct process_result *result) {
    struct finding finding = {
        .title = "the collector crashed",
        .mistake = "The collector wrote past the end of a table or stack, or damaged a live "
                   "object, and the crash came later: replay it under Valgrind, with --in-process. "
                   "If the script has no steps, create crashed."};
    char *found = NULL;
    if (result->ending == PROCESS_FLOODED || result->ending == PROCESS_EXITED) {
        finding.title = "the collector did not let the program finish";
        finding.mistake = "A collector must not exit or print. When memory runs out, take_run and "
                          "collect return false, and resize returns the size that it has.";
        found = result->ending == PROCESS_FLOODED
                    ? lab_format("the process printed without end")
                    : lab_format("the process exited with status %d", result->code);
    } else if (result->ending == PROCESS_TIMED_OUT || result->code == SIGXCPU) {
        finding.title = "the collector hangs";
        finding.mistake = "A loop never ends, or each allocation costs as much as the whole heap. "
                          "Does take_run go on from where it stopped, and hand out whole holes?";
        found = lab_format("the process was still running when the time was up");
    } else {
        found = lab_format("the process was stopped by a signal: %s", strsignal(result->code));
    }
    char *text = finding_text(finding, found);
    free(found);
    return text;
}

static const char *last_lines(const char *start, const char *end) {
    enum { MOST_BYTES = 200 * MOST_MESSAGE_LINES };
    const char *first = end;
    for (int lines = 0; first > start && end - first < MOST_BYTES; first--) {
        if (first[-1] == '\n' && ++lines > MOST_MESSAGE_LINES) {
            break;
        }
    }
    return first;
}

/* What came before the finding may be an assertion's message, or the author's own tracing. */
char *trial_explain(const struct process_result *result) {
    const char *messages = result->errors.bytes;
    if (strstr(messages, "uscheme-lab: out of memory") ||
        strstr(messages, "gc-verify: out of memory")) {
        lab_fail("out of memory: the system refused a trial more; is ulimit -v too low?");
    }
    const char *finding = finding_in(messages);
    const char *end = finding != NULL ? finding : messages + strlen(messages);
    const char *start = last_lines(messages, end);
    char *ending = finding != NULL ? lab_format("%s", finding) : explain_ending(result);
    char *text = lab_format("%.*s%s%s", (int)(end - start), start,
                            end > start && end[-1] != '\n' ? "\n" : "", ending);
    free(ending);
    return text;
}

bool trial_hung(const char *finding) {
    return strstr(finding, "the collector hangs") != NULL;
}

char *trial_run(struct trial trial) {
    struct process_result result = process_run(&(struct process_request){
        .function = run_as_child,
        .argument = &trial,
        .timeout = trial_timeout(cpu_seconds_for(trial)),
    });
    bool has_exited = result.ending == PROCESS_EXITED;
    if (result.ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot start a trial: %s", strerror(result.code));
    }
    if (has_exited && result.code == NOT_LOADED) {
        lab_fail("%s", result.errors.bytes);
    }
    char *finding = has_exited && result.code == PASSED ? NULL : trial_explain(&result);
    process_free(&result);
    return finding;
}

static int load_as_child(const void *collector) {
    struct gc_error error;
    if (gc_find_collector(collector, &error) == NULL) {
        fputs(error.message, stderr);
        return NOT_LOADED;
    }
    return PASSED;
}

char *trial_load(const char *collector) {
    struct process_result result = process_run(&(struct process_request){
        .function = load_as_child, .argument = collector, .timeout = trial_timeout(1)});
    bool has_loaded = result.ending == PROCESS_EXITED && result.code == PASSED;
    char *reason = has_loaded ? NULL : lab_format("%s", result.errors.bytes);
    process_free(&result);
    return reason;
}
