#include "lab/common/lab.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_NS = 20 * 1000 * 1000 };

pid_t lab_fork(void) {
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, there would be no status to wait for */
    fflush(NULL);
    pid_t pid = fork();
    if (pid < 0) {
        fatal("cannot start a process: %s", strerror(errno));
    }
    return pid;
}

/* The guard is born with every signal blocked. An orphan gets a new parent. */
pid_t guard_start(void (*tidy_up)(void)) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t lab = getpid();
    pid_t guard = lab_fork();
    if (guard == 0) {
        while (getppid() == lab) {
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
        }
        tidy_up();
        _exit(0);
    }
    setpgid(guard, guard);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return guard;
}

void guard_dismiss(pid_t guard) {
    kill(-guard, SIGKILL);
    while (waitpid(guard, NULL, 0) < 0 && errno == EINTR) {
    }
}
