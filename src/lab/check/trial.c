#include "lab/check/trial.h"

#include "support/system.h"

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

/* Files that the build embeds. */
extern const char source_lists_scm[], source_closures_scm[], source_stack_scm[], source_sort_scm[];

const struct program_trial program_trials[] = {
    {"lists", source_lists_scm, {"--gc-stress"}},
    {"closures", source_closures_scm, {"--gc-stress"}},
    {"closures", source_closures_scm, {"--gc-stress=7", "--growth-unit=1"}},
    {"stack", source_stack_scm, {"--gc-stress=97"}},
    {"sort", source_sort_scm, {"--gc-stress=997"}},
    {"sort", source_sort_scm, {NULL}},
    {0},
};

/* Limits. A hang should not hold up a class, but a correct collector may be very slow. So there is
 * one limit on the CPU time between two allocations, and a far wider one on the whole trial. */

enum { USUAL_STACK_BYTES = 8 << 20, TICKS_TO_HANG = 8, SLOW_MARGIN = 5, HASTE = 4 };

static double seconds_to_hang(const struct trial *trial) {
    double usual = trial->experiment != NULL || trial->program != NULL ? 10 : 4;
    if (trial->script != NULL) {
        usual += (double)gc_min(script_objects(trial->script), script_ceiling(trial->script)) / 1e5;
    }
    return trial->check.patience * usual / (trial->check.has_reached_a_limit ? HASTE : 1);
}

static int slow_margin(const struct trial *trial) {
    return trial->is_hurried || trial->check.has_reached_a_limit ? 1 : SLOW_MARGIN;
}

/* The time by the clock allows for a busy machine. The first of `design` sleeps while nm runs. */
static struct process_request request_within_limits(const struct trial *trial) {
    const struct check *check = &trial->check;
    bool is_hasty = check->has_reached_a_limit;
    double seconds = seconds_to_hang(trial) * slow_margin(trial);
    double sleep = trial->experiment == design_experiments ? 30 : 3;
    return (struct process_request){
        .timeout = 10 + 20 * seconds,
        .sleep_limit = check->patience * sleep / (is_hasty ? 3 : 1),
        .cpu_seconds = trial->program != NULL ? 1 + (unsigned)seconds : 0,
        .output_limit = is_hasty ? 16 << 20 : 0,
        .memory_limit = gc_min(check->memory_limit, is_hasty ? 768 << 20 : SIZE_MAX)};
}

/* In the child. This is the lab's only handler; the verifier has those for crashes. */

static volatile sig_atomic_t ticks_left, ticks_stuck;

static void on_tick(int signal) {
    (void)signal;
    ticks_stuck = subject_has_gone_on ? 0 : ticks_stuck + 1;
    subject_has_gone_on = false;
    subject_is_out_of_time = --ticks_left < 0;
    if (ticks_stuck >= TICKS_TO_HANG) {
        gc_report_hang();
        raise(SIGXCPU);
    }
}

static void limit_cpu_time(const struct trial *trial) {
    long microseconds = 1 + (long)(1e6 * seconds_to_hang(trial) / TICKS_TO_HANG);
    struct timeval tick = {microseconds / 1000000, microseconds % 1000000};
    ticks_left = TICKS_TO_HANG * slow_margin(trial);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

/* Whether a recursion is too deep should not depend on the user's ulimit. */
static void limit_stack(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = gc_min(USUAL_STACK_BYTES, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

static _Noreturn void become_uscheme(const struct program_trial *program, const char *collector) {
    char *path = lab_program_path("uscheme");
    char *option = lab_format("--gc=%s", collector);
    const char *words[] = {path,
                           "-qq",
                           option,
                           "--gc-verify",
                           "--max-heap=64M",
                           program->options[0],
                           program->options[1],
                           NULL};
    fflush(NULL);
    if (dup2(scratch_file(program->text, strlen(program->text)), STDIN_FILENO) >= 0) {
        execv(path, (char *const *)words);
    }
    fatal("cannot run %s: %s", path, strerror(errno));
}

static struct gc_finding run_here(const struct trial *trial) {
    const struct check *check = &trial->check;
    if (trial->program != NULL) {
        become_uscheme(trial->program, check->collector);
    }
    limit_stack();
    struct gc_error error;
    const struct gc_collector *collector = gc_find_collector(check->collector, &error);
    if (collector == NULL) {
        return finding_make(GC_NOT_LOADED, "the collector did not load", NULL, "%s", error.message);
    }
    gc_watch_collector(collector);
    struct gc_finding finding = {.kind = GC_NOTHING_FOUND};
    if (trial->script != NULL) {
        gc_draw_last_heap(trial->draws_last_heap ? &finding : NULL);
        mutator_run(check, collector, trial->script);
        gc_draw_last_heap(NULL);
    }
    if (trial->experiment != NULL) {
        struct rig rig = {check, collector, .profile = gc_profile_of(collector)};
        trial->experiment->run(&rig);
        subject_destroy(&rig.subject);
    }
    return finding;
}

/* The lab's own trouble is no finding about the collector. */
static void send_trouble(const char *format, va_list arguments) {
    static struct gc_finding finding = {.kind = GC_TROUBLE};
    vsnprintf(finding.title.text, sizeof finding.title.text, format, arguments);
    gc_send_finding(&finding);
}

/* With one stream, and no more than a line held back, the collector's output keeps its order. */
static int run_as_child(const void *argument) {
    const struct trial *trial = argument;
    this_program.on_fatal = send_trouble;
    dup2(STDOUT_FILENO, STDERR_FILENO);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (trial->program == NULL) {
        limit_cpu_time(trial);
    }
    struct gc_finding finding = run_here(trial);
    gc_send_finding(&finding);
    return LAB_SUCCESS;
}

/* In the lab */

static struct gc_finding judge_program(const struct gc_finding *end,
                                       const struct process_result *result) {
    if (result->code == 0) {
        return (struct gc_finding){.kind = GC_NOTHING_FOUND};
    }
    struct gc_finding finding =
        end->found.text[0] != '\0'
            ? finding_make(GC_EXHAUSTION, "memory ran out too soon", NULL, "%s", end->found.text)
            : finding_make(GC_WRONG_RESULT, "a program went wrong",
                           "The verifier passed every pause, so the collector probably wrote to a "
                           "live object between pauses.",
                           "the program's own tests, which pass on the built-in collectors, did "
                           "not pass");
    finding_quote(&finding, result);
    return finding;
}

struct gc_finding trial_run(struct trial trial) {
    if (trial.foreign != NULL) {
        return interpreter_trial_run(&trial.check, trial.foreign);
    }
    if (trial.check.is_in_process) {
        return run_here(&trial);
    }
    void *frame = NULL;
    gc_backtrace(&frame, 1); /* loads a library once, and not in each child */
    struct process_request request = request_within_limits(&trial);
    struct process_result result;
    request.function = run_as_child;
    request.argument = &trial;
    struct gc_finding finding = finding_run(&request, &result);
    if (finding.kind == GC_HEAP_ENDED) {
        finding = trial.program ? judge_program(&finding, &result) : finding_of_ending(&result);
    }
    process_free(&result);
    return finding;
}
