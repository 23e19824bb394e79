#include "toplevel/toplevel.h"

#include <poll.h>
#include <time.h>

enum { MICROSECONDS = 1000000 };

/* The longest that the time limit goes unchecked, in seconds. */
static const double CHECK_PERIOD = 0.01;

static struct machine *watched;
static double deadline; /* in CPU seconds; 0 while there is none */

/* With SA_RESTART, a signal never makes a write fail. */
static void watch(struct session *session, int signal, void (*handler)(int)) {
    watched = &session->machine;
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static void notice_ctrl_c(int signal) {
    (void)signal;
    interrupt_machine(watched, INTERRUPTED_BY_USER);
}

void catch_ctrl_c(struct session *session) {
    watch(session, SIGINT, notice_ctrl_c);
}

/* Unlike read, poll is never restarted after a signal. */
bool wait_for_input(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

double cpu_seconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

struct timeval timer_value(double seconds) {
    long long microseconds = 1 + (seconds > 0 ? (long long)(seconds * MICROSECONDS) : 0);
    return (struct timeval){microseconds / MICROSECONDS, microseconds % MICROSECONDS};
}

static void check_deadline(int signal) {
    (void)signal;
    if (cpu_seconds() >= deadline && watched->runtime->interrupt == NOT_INTERRUPTED) {
        interrupt_machine(watched, INTERRUPTED_BY_TIMER);
    }
}

/* This timer leaves out the system's share of the time, so it only says when to read the clock.
 * endings.c needs the one that counts both. */
void start_clock(struct session *session, double seconds) {
    if (seconds > 0) {
        struct timeval period = timer_value(seconds < CHECK_PERIOD ? seconds : CHECK_PERIOD);
        deadline = cpu_seconds() + seconds;
        watch(session, SIGVTALRM, check_deadline);
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
    }
}

void stop_clock(struct session *session) {
    if (deadline > 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
        deadline = 0;
        if (session->runtime.interrupt == INTERRUPTED_BY_TIMER) {
            session->runtime.interrupt = NOT_INTERRUPTED;
        }
    }
}
