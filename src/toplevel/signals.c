/* The program's one owner of signals and timers.
 *
 * After SIGTERM and its like, the run stops as it does after a failed write, writes its output and
 * closing lines, and dies by that signal. If it is too slow, it dies without the closing lines. */
#include "toplevel/toplevel.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/time.h>

enum { MICROSECONDS = 1000000, TICKER_STACK_BYTES = 1 << 18 };

/* The longest that the time limit goes unchecked, in seconds. */
static const double CHECK_PERIOD = 0.01;

/* The seconds that a run gets to finish. A loaded collector may be stuck for good, but a built-in
 * one can only be busy with a large heap. */
enum { LOADED_PATIENCE = 1, BUILT_IN_PATIENCE = 10 };

/* A run ends this many seconds before a hard limit on its CPU time. */
static const double CPU_MARGIN = 0.1;

/* After a soft limit, a collector that takes this many more seconds of CPU time hangs. */
static const double CPU_GRACE = 0.5;

static const int endings[] = {SIGTERM, SIGHUP, SIGINT, SIGXCPU, SIGALRM};

/* Handlers take no context. */
static struct session *volatile watched;
static volatile sig_atomic_t ending, seconds_left;
static int outputs[5];           /* standard output and error, and three reports; -1 for none */
static volatile double deadline; /* of the running form, in CPU seconds; 0 for none */
static atomic_bool is_form_running;

/* With SA_RESTART, a signal never makes a write fail. */
static void handle(int signal, void (*handler)(int), int flags) {
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void unblock(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

/* Never zero, which would stop a timer. */
static struct timeval timer_value(double seconds) {
    long long microseconds = 1 + (seconds > 0 ? (long long)(seconds * MICROSECONDS) : 0);
    return (struct timeval){microseconds / MICROSECONDS, microseconds % MICROSECONDS};
}

/* The time limit, and the ticks of --profile-time */

static void notice_tick(int signal) {
    (void)signal;
    if (deadline > 0 && clock_seconds(CLOCK_PROCESS_CPUTIME_ID) >= deadline &&
        watched->runtime.interrupt == NOT_INTERRUPTED) {
        interrupt_machine(&watched->machine, INTERRUPTED_BY_TIMER);
    }
    request_sample(&watched->machine);
}

/* A timer of CPU time fires only at the scheduler's ticks, too seldom for a short program. */
static void *send_ticks(void *interpreter) {
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = TICK_NS}, NULL);
        if (is_form_running) {
            pthread_kill(*(pthread_t *)interpreter, SIGVTALRM);
        }
    }
    return NULL;
}

/* The new thread inherits a mask that blocks every signal. */
static void start_ticker(void) {
    static pthread_t interpreter;
    interpreter = pthread_self();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TICKER_STACK_BYTES);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&(pthread_t){0}, &attributes, send_ticks, &interpreter);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        fatal("--profile-time cannot start a thread: %s", strerror(error));
    }
}

/* This timer leaves out the system's share of the time, so it only says when to read the clock. */
void start_clock(struct session *session, double seconds) {
    watched = session;
    is_form_running = true;
    if (seconds > 0) {
        handle(SIGVTALRM, notice_tick, SA_RESTART);
        struct timeval period = timer_value(seconds < CHECK_PERIOD ? seconds : CHECK_PERIOD);
        deadline = clock_seconds(CLOCK_PROCESS_CPUTIME_ID) + seconds;
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
    }
}

void stop_clock(void) {
    is_form_running = false;
    if (deadline > 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
        deadline = 0;
        if (watched->runtime.interrupt == INTERRUPTED_BY_TIMER) {
            watched->runtime.interrupt = NOT_INTERRUPTED;
        }
    }
}

/* Ctrl-C at the prompt */

static void notice_ctrl_c(int signal) {
    (void)signal;
    interrupt_machine(&watched->machine, INTERRUPTED_BY_USER);
}

void catch_ctrl_c(void) {
    handle(SIGINT, notice_ctrl_c, SA_RESTART);
}

/* Unlike read, poll is never restarted after a signal. */
bool wait_for_input(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Signals that end the run */

bool is_signalled(void) {
    return ending != 0;
}

void die_if_signalled(void) {
    if (ending != 0) {
        handle(ending, SIG_DFL, 0);
        unblock(ending);
        raise(ending);
        _exit(128 + ending); /* the first process of a container cannot signal itself */
    }
}

/* A pipe that nobody reads must not keep the other files from being finished. */
static bool close_full_outputs(void) {
    bool has_closed = false;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (outputs[i] >= 0 && poll(&(struct pollfd){outputs[i], POLLOUT, 0}, 1, 0) == 0) {
            close(outputs[i]);
            outputs[i] = -1;
            has_closed = true;
        }
    }
    return has_closed;
}

/* Runs each second after the signal. A run that has not stopped, and is not blocked in a write, is
 * not inside stdio, so it is safe to flush. Should that hang all the same, the next second ends it.
 */
static void notice_overtime(int signal) {
    (void)signal;
    int error = errno;
    alarm(1);
    if (!close_full_outputs() && --seconds_left <= 0) {
        if (seconds_left == 0) {
            fflush(stdout);
        }
        die_if_signalled();
    }
    errno = error;
}

/* Later signals change nothing: `timeout` sends its signal twice. The alarm has no SA_RESTART, so
 * it breaks a system call that is blocked. */
static void notice_ending(int signal) {
    if (ending == 0) {
        ending = signal;
        handle(SIGALRM, notice_overtime, SA_NODEFER);
        alarm(1);
        end_early(watched);
    }
}

/* Only this timer counts time as a limit does; on a busy machine, other clocks stray far. */
static void after_cpu_time(double seconds, void (*handler)(int)) {
    handle(SIGPROF, handler, SA_RESTART);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = timer_value(seconds)}, NULL);
}

static void tell_verifier(int signal) {
    (void)signal;
    gc_report_hang();
    die_if_signalled();
}

/* It may be the program that never ends, and not the collector. So the verifier hears of the signal
 * only if the run is slow to stop. */
static void notice_soft_limit(int signal) {
    if (ending == 0) {
        notice_ending(signal);
        seconds_left = BUILT_IN_PATIENCE;
        after_cpu_time(CPU_GRACE, tell_verifier);
    }
}

static void notice_hard_limit(int signal) {
    (void)signal;
    notice_ending(SIGKILL);
}

/* At the hard limit, which plain `ulimit -t` sets, the system sends SIGKILL with no warning. */
static void forestall_cpu_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_CPU, &limit) == 0 && limit.rlim_max < LONGEST_TIME_LIMIT) {
        after_cpu_time((double)limit.rlim_max - CPU_MARGIN -
                           clock_seconds(CLOCK_PROCESS_CPUTIME_ID),
                       notice_hard_limit);
    }
}

/* Starting */

void survive_failed_writes(void) {
    handle(SIGPIPE, SIG_IGN, 0);
    handle(SIGXFSZ, SIG_IGN, 0);
}

void watch_session(struct session *session) {
    const struct options *options = session->options;
    FILE *files[] = {stdout, stderr, options->heap.stats, options->heap.log,
                     options->heap.snapshots};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        outputs[i] = files[i] != NULL ? fileno(files[i]) : -1;
    }
    watched = session;
    seconds_left = options->loads_collector ? LOADED_PATIENCE : BUILT_IN_PATIENCE;
    unblock(SIGALRM);
    /* A signal that was ignored at the start, as under nohup, stays so. */
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
            handle(endings[i], notice_ending, SA_RESTART);
        }
    }
    if (options->loads_collector && is_verified(options)) {
        handle(SIGXCPU, notice_soft_limit, SA_RESTART);
    }
    forestall_cpu_limit();
    if (options->profiles_time) {
        handle(SIGVTALRM, notice_tick, SA_RESTART);
        start_ticker();
    }
}
