/* Measured runs, for compare, minheap and view. */
#ifndef USCHEME_LAB_MEASURE_H
#define USCHEME_LAB_MEASURE_H

#include "host/profile.h"
#include "lab/common/lab.h"

/* setup.c: what compare, minheap and view all take from the command line: programs and collectors.
 */

#define SETUP_PROGRAM_HELP                                                                         \
    "A PROGRAM is a file, - for standard input, mergetest:SIZES or inserttest:SIZES.\n"            \
    "A size such as 500x20 sorts 500 numbers 20 times.\n"

/* The rows that each of those verbs has in its table of options. */
// clang-format off
#define SETUP_OPTIONS(setup)                                                                       \
    {"--dialect=standard|classic", "as in uscheme", .text = &(setup)->dialect},                    \
    {"--growth-unit=N", "grow the heap by multiples of N cells", .text = &(setup)->growth_unit},   \
    {"--debug", "as in uscheme: put nothing in line, keep every variable",                         \
     .flag = &(setup)->is_debug},                                                                  \
    {"--timeout=SECONDS", "give up on a run after this long (60)", .number = &(setup)->timeout,    \
     .most = LONGEST_TIME_LIMIT}
// clang-format on

/* A program that mergetest or inserttest wrote. */
struct sort {
    const char *generator; /* NULL for any other program */
    int64_t size, repeats;
};

struct program {
    char *label;
    struct sort sort;
    char *path; /* NULL if the program is `text`, which each run gets on standard input */
    char *text; /* mapped */
    size_t size;
    /* The output that runs must match, and the run that printed it; NULL until there is one. */
    FILE *expected;
    char *expected_from;
    size_t other_output_size; /* what else that run printed, such as a summary of tests */
    bool has_tried_builtin;
};

struct collector {
    const struct gc_collector *descriptor; /* NULL for the collector of a foreign interpreter */
    char *argument;                        /* for --gc; or the interpreter's path */
    char *label;
    struct gc_profile profile;
    unsigned least_gamma; /* in hundredths */
    double spaces;        /* the s of its formula, s / (gamma - s); 0 if it has none */
    bool is_builtin, ignores_gamma;
};

enum { DEFAULT_TIMEOUT = 60 };

/* It lasts until the lab ends, so each verb keeps its own in a static variable. */
struct setup {
    const char *dialect, *growth_unit; /* for uscheme to judge; NULL if not given */
    double timeout;
    bool is_debug;
    ARRAY(struct program) programs;
    ARRAY(struct collector) collectors;
};

/* Each fails with a message on bad input. The first is the `take` of --gc. */
void setup_add_collectors(void *setup, const char *list);
void setup_add_builtin_collectors(struct setup *setup);
void setup_add_programs(struct setup *setup, char **arguments);
/* Fails now, and not after the runs, if `path` cannot be written or must not be. */
void setup_require_output(const struct setup *setup, struct output_kind kind, const char *path);

/* As for_each_item, but one path may hold a comma. */
void for_each_path(const char *list, void (*take)(void *context, const char *path), void *context);
/* What to load for a collector that the user names: NAME.c is compiled, and NAME.so gets a warning
 * if its source is newer. The caller frees it. */
char *loadable_collector(const char *argument);

/* run.c: one run of one program on one collector, as a process of its own. */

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

/* figures.c: what a run's --gc-log or its statistics lines say, in a space that does not grow with
 * them. */

enum { HISTORY_SPANS = 128 };

/* Heap and live data are summed over the collections. */
struct counts {
    double collections, allocated, work, swept, heap_sum, live_sum;
};

/* The collections in one stretch of a run. Its heap is their largest, or 0 if there are none. */
struct span {
    double end, heap, least_live, most_live;
};

/* Sizes and work are in cells. A figure that is not known is NAN. */
struct figures {
    bool is_complete;      /* the log had its last record */
    bool is_past_start_up; /* after some collection, the heap did not have to grow */
    struct counts counts, whole_run;
    double peak_heap, peak_live, last_heap;
    double unreclaimed; /* cells in use at exit; 0 if the counts end at a collection */
    /* In the thread's CPU time. */
    double gc_ms, median_pause_ms, pause_99_ms, longest_pause_ms;
    struct span history[HISTORY_SPANS]; /* equal stretches of allocation */
};

/* If `is_steady`, `counts` and the pauses cover the whole cycles since the heap last grew, and are
 * NAN unless those make a steady state. */
struct figures figures_read(FILE *log, bool is_steady);
/* The lines do not say when a collection came, so the history's clock counts collections. */
struct figures figures_of_lines(const struct foreign_run *run);

#endif
