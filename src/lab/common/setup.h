/* What compare, minheap and view all take from the command line: programs and collectors. */
#ifndef USCHEME_MEASURE_SETUP_H
#define USCHEME_MEASURE_SETUP_H

#include "collector.h"

#define SETUP_PROGRAM_HELP                                                                         \
    "A PROGRAM is a file, - for standard input, mergetest:SIZES or inserttest:SIZES.\n"            \
    "A size such as 500x20 sorts 500 numbers 20 times.\n"

/* The options that setup_take_option takes, for getopt_long, and their help but for --gc. */
// clang-format off
#define SETUP_OPTIONS                                                                              \
    {"gc", required_argument, NULL, 'c'}, {"dialect", required_argument, NULL, 'd'},               \
    {"growth-unit", required_argument, NULL, 'u'}, {"timeout", required_argument, NULL, 't'},      \
    {"help", no_argument, NULL, 'h'}
// clang-format on
#define SETUP_OPTIONS_HELP                                                                         \
    "  --dialect=NAME     standard or classic, as in uscheme\n"                                    \
    "  --growth-unit=N    grow the heap by multiples of N cells, as in uscheme\n"                  \
    "  --timeout=SECONDS  give up on a run after this long (60)\n"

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

/* Each fails with a message on bad input. This one takes SETUP_OPTIONS and getopt_long's errors. */
void setup_take_option(struct setup *setup, int option, char **argv, const char *help);
void setup_add_collectors(struct setup *setup, const char *list);
void setup_add_builtin_collectors(struct setup *setup);
void setup_add_programs(struct setup *setup, char **arguments);
/* In hundredths. */
unsigned setup_parse_gamma(const struct setup *setup, const char *text);
/* Fails now, and not after the runs, if `path` cannot be written or must not be. */
void setup_require_output(const struct setup *setup, const char *option, const char *path);
/* What output_refusal says of `path`, given the programs and collectors. */
const char *setup_refusal(const struct setup *setup, const char *option, const char *path);
void setup_free(struct setup *setup);

/* Calls `take` on each item of a list with commas. */
void for_each_item(const char *list, void (*take)(void *context, const char *item), void *context);

#endif
