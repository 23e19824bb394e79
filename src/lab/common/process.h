/* Runs a child process, with no shell, and collects what it printed and what it cost. The child
 * never outlives the lab, however the lab ends. */
#ifndef USCHEME_LAB_PROCESS_H
#define USCHEME_LAB_PROCESS_H

#include <stddef.h>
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
    unsigned cpu_seconds; /* after which the child gets SIGXCPU; 0 is no limit */
};

enum process_ending {
    PROCESS_EXITED,     /* `code` is the exit status */
    PROCESS_SIGNALLED,  /* `code` is the signal */
    PROCESS_TIMED_OUT,  /* killed at the timeout */
    PROCESS_FLOODED,    /* killed for printing more than PROCESS_OUTPUT_LIMIT bytes */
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
    /* A child starts as a copy of the lab, so ru_maxrss is at least the lab's size at the time. */
    struct rusage usage;
};

struct process_result process_run(const struct process_request *request);
void process_free(struct process_result *result);

/* A file in memory that children inherit, and can open as /dev/fd/N. It leaves nothing behind. */
int process_memory_file(const char *bytes, size_t size);

#endif
