#include "toplevel/interrupts.h"

#include <poll.h>
#include <sys/time.h>

enum { MICROSECONDS = 1000000 };

static struct machine *watched;
static bool is_clock_running;

static void notice_signal(int signal) {
    interrupt_machine(watched, signal == SIGINT ? INTERRUPTED_BY_USER : INTERRUPTED_BY_TIMER);
}

/* With SA_RESTART, a signal never makes a write fail. */
static void watch(struct session *session, int signal) {
    watched = &session->machine;
    sigaction(signal, &(struct sigaction){.sa_handler = notice_signal, .sa_flags = SA_RESTART},
              NULL);
}

void catch_ctrl_c(struct session *session) {
    watch(session, SIGINT);
}

/* Unlike read, poll is never restarted after a signal. */
bool wait_for_input(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

void start_clock(struct session *session, double seconds) {
    if (seconds > 0) {
        /* Rounded up, since zero would stop the timer. */
        long long limit = (long long)(seconds * MICROSECONDS) + 1;
        struct itimerval timer = {.it_value = {limit / MICROSECONDS, limit % MICROSECONDS}};
        watch(session, SIGPROF);
        setitimer(ITIMER_PROF, &timer, NULL);
        is_clock_running = true;
    }
}

void stop_clock(struct session *session) {
    if (is_clock_running) {
        is_clock_running = false;
        setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
        if (session->runtime.interrupt == INTERRUPTED_BY_TIMER) {
            session->runtime.interrupt = NOT_INTERRUPTED;
        }
    }
}
