#include "toplevel/toplevel.h"

#include <errno.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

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
static int outputs[5]; /* standard output and error, and three reports; -1 for none */

static void handle(int signal, void (*handler)(int), int flags) {
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void unblock(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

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
        if (watched != NULL) {
            end_early(watched);
        }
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
        after_cpu_time((double)limit.rlim_max - CPU_MARGIN - cpu_seconds(), notice_hard_limit);
    }
}

/* A signal that was ignored at the start, as under nohup, stays so. */
static void catch_ending(int signal) {
    struct sigaction old;
    if (sigaction(signal, NULL, &old) == 0 && old.sa_handler != SIG_IGN) {
        handle(signal, notice_ending, SA_RESTART);
    }
}

void catch_endings(const struct options *options) {
    FILE *files[] = {stdout, stderr, options->heap.stats, options->heap.log,
                     options->heap.snapshots};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        outputs[i] = files[i] != NULL ? fileno(files[i]) : -1;
    }
    seconds_left = options->collector_path != NULL ? LOADED_PATIENCE : BUILT_IN_PATIENCE;
    unblock(SIGALRM);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        catch_ending(endings[i]);
    }
    forestall_cpu_limit();
}

void stop_on_ending(struct session *session) {
    watched = session;
    if (ending != 0) {
        end_early(session);
    }
    if (session->options->collector_path != NULL && is_verified(session->options)) {
        handle(SIGXCPU, notice_soft_limit, SA_RESTART);
    }
}
