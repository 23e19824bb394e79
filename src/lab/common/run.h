/* One run of one program on one collector, as a process of its own. */
#ifndef USCHEME_MEASURE_RUN_H
#define USCHEME_MEASURE_RUN_H

#include "lab/common/process.h"
#include "lab/common/setup.h"

struct run_request {
    struct program *program;
    const struct collector *collector;
    unsigned gamma;   /* 0 leaves it to the program and the collector */
    const char *heap; /* for --heap, or NULL */
    const struct setup *setup;
    bool is_plain; /* to be timed, so it writes no log */
    bool wants_snapshots;
    struct process_result (*launch)(const struct process_request *); /* NULL is process_run */
};

enum run_verdict {
    RUN_SUCCEEDED,
    RUN_DISAGREED, /* it ran to the end, but its output was wrong */
    RUN_FAILED,    /* with a status other than 0 */
    RUN_CRASHED,
    RUN_TIMED_OUT
};

struct run {
    enum run_verdict verdict;
    char *problem;         /* what the run did, to follow its name; NULL if it succeeded */
    FILE *log, *snapshots; /* all that was written, however the run ended; NULL if not wanted */
    double cpu_ms, peak_rss_kb;
    bool has_extra_output; /* its collector prints */
};

/* Fails if uscheme refuses the options. */
struct run run_program(const struct run_request *request);
void run_free(struct run *run);

/* For a process that was started in another way: takes its costs, and judges how it ended. */
void run_judge(struct run *run, const struct run_request *request,
               const struct process_result *result);
void run_blame(struct run *run, enum run_verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* What the program prints on a built-in collector, rewound; NULL if it fails there. */
FILE *run_expected_output(const struct run_request *request);

/* The first line that tells of an error, or else the first that is no warning. */
char *run_first_error(const char *errors);
/* Such as "sort.scm on ms at gamma 3". The caller frees both. */
char *run_name(const struct run_request *request);
/* Prints the name and the problem on standard error, in place of the progress. */
void run_complain(const struct run_request *request, const char *problem);

/* At a terminal, a line that says what is running. `total` is 0 if it is not known. */
void progress_show(const struct run_request *request, size_t number, size_t total);
void progress_clear(void);

#endif
