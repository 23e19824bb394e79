#include "lab/check/trial.h"

#include "lab/check/ending.h"
#include "lab/check/mutator.h"
#include "lab/common/lab.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_STACK_BYTES = 8 << 20, PROGRAM_SECONDS = 20, EXPERIMENT_SECONDS = 12 };

/* Many times what the built-in collectors need, since a plain collector may be slow. The contract
 * sets no speed, but the homework does, and there a hang should not hold up a class. */
static double usual_cpu_seconds(const struct trial *trial) {
    double share = trial->homework == NO_HOMEWORK ? 1 : 0.5;
    if (trial->script != NULL) {
        size_t objects = gc_min(script_objects(trial->script), script_ceiling(trial->script));
        return 4 + share * (double)objects / 50000;
    }
    return trial->experiment != NULL ? EXPERIMENT_SECONDS
           : trial->program != NULL  ? share * PROGRAM_SECONDS
                                     : 4;
}

static double cpu_seconds(const struct trial *trial) {
    return trial->patience * usual_cpu_seconds(trial) / (trial->is_hasty ? 4 : 1);
}

/* The trial of imports sleeps while nm runs, which on a busy machine may take a while. */
static double sleep_seconds(const struct trial *trial) {
    double usual = trial->experiment == imports_experiment ? 30 : 3;
    return trial->patience * usual / (trial->is_hasty ? 3 : 1);
}

/* The time by the clock allows for a busy machine. */
static struct process_request request_within_limits(const struct trial *trial) {
    double seconds = cpu_seconds(trial);
    return (struct process_request){.timeout = 10 + 20 * seconds,
                                    .sleep_limit = sleep_seconds(trial),
                                    .output_limit = trial->is_hasty ? 16 << 20 : 0,
                                    .memory_limit = (size_t)(trial->is_hasty ? 768 : 2048) << 20};
}

/* A word that the child prints last. A collector that exits early, with whatever status and
 * message, does not know it. */
static const char *password(void) {
    static char word[sizeof "end-0123456789abcdef"];
    if (word[0] == '\0') {
        uint64_t number = lab_scramble((uint64_t)time(NULL) << 24 ^ (uint64_t)getpid());
        snprintf(word, sizeof word, "end-%016" PRIx64, number);
    }
    return word;
}

/* In the child */

/* The first signal lets a collector that is only slow reach the next allocation. At the second it
 * is stuck, and the verifier says in which function. */
static void on_time_up(int signal) {
    (void)signal;
    if (subject_is_out_of_time) {
        gc_report_hang();
        raise(SIGXCPU);
    }
    subject_is_out_of_time = true;
}

static struct timeval as_timeval(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timeval){whole, (suseconds_t)((seconds - (double)whole) * 1e6) | 1};
}

static void limit_cpu_time(double seconds) {
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_time_up, .sa_flags = SA_RESTART}, NULL);
    struct itimerval timer = {.it_value = as_timeval(seconds),
                              .it_interval = as_timeval(seconds / 8)};
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* Whether a recursion is too deep should not depend on the user's ulimit. */
static void limit_stack(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = gc_min(USUAL_STACK_BYTES, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

static bool run_experiment(const struct trial *trial, const struct gc_collector *collector) {
    bool is_loaded = strpbrk(trial->collector, "/.") != NULL;
    struct rig rig = {.collector = collector,
                      .path = is_loaded ? trial->collector : NULL,
                      .homework = trial->homework};
    bool applies = trial->experiment->run(&rig);
    rig_stop(&rig);
    return applies;
}

struct trial_result trial_run_here(struct trial trial) {
    if (trial.program != NULL) {
        program_trial_exec(trial.program, trial.collector);
    }
    limit_stack();
    struct gc_error error;
    const struct gc_collector *collector = gc_find_collector(trial.collector, &error);
    if (collector == NULL) {
        return (struct trial_result){TRIAL_DID_NOT_LOAD, lab_format("%s", error.message)};
    }
    if (trial.script != NULL) {
        mutator_run(collector, trial.script);
    }
    bool applies = trial.experiment == NULL || run_experiment(&trial, collector);
    return (struct trial_result){applies ? TRIAL_PASSED : TRIAL_DID_NOT_APPLY, NULL};
}

static int run_as_child(const void *argument) {
    const struct trial *trial = argument;
    limit_cpu_time(cpu_seconds(trial));
    struct trial_result result = trial_run_here(*trial);
    fputs(result.text != NULL ? result.text : "", stderr);
    free(result.text);
    puts(password());
    return (int)result.ending;
}

/* In the lab */

/* The collector may have printed anything, NULs too. */
static bool has_finished(const struct process_result *result) {
    return result->ending == PROCESS_EXITED && memmem(result->output.bytes, result->output.size,
                                                      password(), strlen(password())) != NULL;
}

static struct trial_result judge_child(const struct process_result *result) {
    bool has_loaded = result->code != TRIAL_DID_NOT_LOAD;
    if (has_finished(result) &&
        (result->code == TRIAL_PASSED || result->code == TRIAL_DID_NOT_APPLY)) {
        return (struct trial_result){result->code, NULL};
    }
    char *advice = explain_missing_sanitizer(result->errors.bytes);
    if (advice != NULL && strstr(result->errors.bytes, "ERROR: ") == NULL) {
        return (struct trial_result){TRIAL_DID_NOT_LOAD, advice};
    }
    free(advice);
    if (has_finished(result) && !has_loaded) {
        return (struct trial_result){TRIAL_DID_NOT_LOAD, lab_format("%s", result->errors.bytes)};
    }
    return (struct trial_result){TRIAL_FOUND, explain_ending(result)};
}

static struct trial_result judge_program(const struct process_result *result) {
    bool has_failed_tests = result->ending == PROCESS_EXITED && result->code != 0 &&
                            finding_in(result->errors.bytes) == NULL;
    if (has_finished(result) && result->code == 0) {
        return (struct trial_result){TRIAL_PASSED, NULL};
    }
    return (struct trial_result){TRIAL_FOUND, has_failed_tests
                                                  ? program_trial_finding(result->errors.bytes)
                                                  : explain_ending(result)};
}

struct trial_result trial_run(struct trial trial) {
    struct process_request request = request_within_limits(&trial);
    struct process_result result;
    const char *word = password(); /* before the child starts, so that both have the same one */
    if (trial.program != NULL) {
        request.cpu_seconds = 1 + (unsigned)cpu_seconds(&trial);
        result = program_trial_run(trial.program, trial.collector, word, request);
    } else {
        request.function = run_as_child;
        request.argument = &trial;
        result = process_run(&request);
    }
    if (result.ending == PROCESS_NOT_STARTED) {
        lab_fail("cannot start a trial: %s", strerror(result.code));
    }
    struct trial_result judged =
        trial.program != NULL ? judge_program(&result) : judge_child(&result);
    process_free(&result);
    return judged;
}
