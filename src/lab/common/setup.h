/* What compare, minheap and view all take from the command line: programs and collectors. */
#ifndef USCHEME_MEASURE_SETUP_H
#define USCHEME_MEASURE_SETUP_H

#include "collector.h"
#include "common/outputs.h"

#define SETUP_PROGRAM_HELP                                                                         \
    "A PROGRAM is a file, - for standard input, mergetest:SIZES or inserttest:SIZES.\n"            \
    "A size such as 500x20 sorts 500 numbers 20 times.\n"

/* The rows that each of those verbs has in its table of options. */
// clang-format off
#define SETUP_OPTIONS(setup)                                                                       \
    {"--dialect=standard|classic", "as in uscheme", .text = &(setup)->dialect},                    \
    {"--growth-unit=N", "grow the heap by multiples of N cells", .text = &(setup)->growth_unit},   \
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
    /* What the first run to succeed printed, and which run that was; NULL until then. */
    FILE *expected;
    char *expected_from;
};

struct collector {
    const struct gc_collector *descriptor;
    char *argument; /* for --gc */
    char *label;
    size_t style; /* its colour and marker, the same in every chart and report */
};

struct setup {
    const char *verb;
    const char *dialect, *growth_unit; /* for uscheme to judge; NULL if not given */
    double timeout;
    struct program *programs;
    size_t program_count;
    struct collector *collectors;
    size_t collector_count;
};

struct setup setup_create(const char *verb);

/* Each fails with a message on bad input. The first is the `take` of --gc. */
void setup_add_collectors(void *setup, const char *list);
void setup_add_builtin_collectors(struct setup *setup);
void setup_add_programs(struct setup *setup, char **arguments);
/* Fails now, and not after the runs, if `path` cannot be written or must not be. */
void setup_require_output(const struct setup *setup, struct output_kind kind, const char *path);
/* What output_refusal says of `path`, given the programs and collectors. */
const char *setup_refusal(const struct setup *setup, struct output_kind kind, const char *path);
void setup_free(struct setup *setup);

#endif
