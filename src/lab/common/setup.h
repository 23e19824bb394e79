/* What compare, minheap and view all take from the command line: programs and collectors. */
#ifndef USCHEME_MEASURE_SETUP_H
#define USCHEME_MEASURE_SETUP_H

#include "base/array.h"
#include "common/outputs.h"
#include "host/profile.h"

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

#endif
