/* Runs a child process, with no shell, and collects what it printed and what it cost. The child and
 * whatever it starts end together, and never outlive the lab, however the lab ends. */
#ifndef USCHEME_LAB_PROCESS_H
#define USCHEME_LAB_PROCESS_H

#include "lab/common/lab.h"

#include <sys/resource.h>

enum { PROCESS_OUTPUT_LIMIT = 256 << 20 };

struct process_request {
    /* Ends with NULL. A program with no slash in its name is looked for on PATH. */
    const char *const *argv;
    /* If set, the child calls this in place of a program, and exits with its result. */
    int (*function)(const void *argument);
    const void *argument;
    const char *input; /* all of standard input; NULL is empty */
    size_t input_size;
    const char *folder;   /* where to run; NULL is here */
    double timeout;       /* seconds by the clock; 0 is no limit */
    double sleep_limit;   /* seconds on end for which it may be asleep; 0 is no limit */
    unsigned cpu_seconds; /* after which the child gets SIGXCPU; 0 is no limit */
    size_t output_limit;  /* bytes; 0 is PROCESS_OUTPUT_LIMIT */
    size_t memory_limit;  /* resident bytes of the child itself; 0 is no limit */
};

enum process_ending {
    PROCESS_EXITED,     /* `code` is the exit status */
    PROCESS_SIGNALLED,  /* `code` is the signal */
    PROCESS_TIMED_OUT,  /* killed at the timeout, or the sleep limit */
    PROCESS_FLOODED,    /* killed at the output limit */
    PROCESS_SWOLLEN,    /* killed at the memory limit */
    PROCESS_NOT_STARTED /* `code` is errno; ENOENT means that there is no such program */
};

/* A NUL follows the last byte. */
struct process_text {
    char *bytes;
    size_t size, capacity;
};

struct process_result {
    enum process_ending ending;
    int code;
    struct process_text output, errors;
    /* ru_maxrss is in KiB on every system. A child starts as a copy of the lab, so that is at least
     * the lab's size at the time. */
    struct rusage usage;
    double cpu_seconds; /* user and system together */
};

struct process_result process_run(const struct process_request *request);
void process_free(struct process_result *result);

/* process_run in steps, for several children at once. process_poll waits for a moment at most, and
 * returns true when it is time for process_finish, which frees the process. */
struct process *process_start(const struct process_request *request);
bool process_poll(struct process *process);
struct process_result process_finish(struct process *process);

#endif
