/* What compare, minheap and view all take from the command line: programs and collectors. */
#ifndef USCHEME_MEASURE_SETUP_H
#define USCHEME_MEASURE_SETUP_H

#include "collector.h"

#define SETUP_PROGRAM_HELP                                                                         \
    "A PROGRAM is a file, - for standard input, mergetest:SIZES or inserttest:SIZES.\n"
#define SETUP_TIMEOUT_HELP "  --timeout=SECONDS  give up on a run after this long (60)\n"

struct program {
    char *label;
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
    double timeout;
    struct program *programs;
    size_t program_count;
    struct collector *collectors;
    size_t collector_count;
};

struct setup setup_create(const char *verb);

/* Each fails with a message on bad input. This one takes --gc ('c'), --timeout ('t'), --help ('h')
 * and getopt_long's errors. */
void setup_take_option(struct setup *setup, int option, char **argv, const char *help);
void setup_add_collectors(struct setup *setup, const char *list);
void setup_add_builtin_collectors(struct setup *setup);
void setup_add_programs(struct setup *setup, char **arguments);
/* In hundredths. */
unsigned setup_parse_gamma(const struct setup *setup, const char *text);
/* Fails now, and not after the runs, if `path` cannot be written or is one of the inputs. */
void setup_check_output(const struct setup *setup, const char *path);
void setup_free(struct setup *setup);

/* Calls `take` on each item of a list with commas. */
void for_each_item(const char *list, void (*take)(void *context, const char *item), void *context);
/* False unless the text is all digits, and their value is at most `most`. */
bool parse_count(const char *text, unsigned long most, unsigned long *count);

#endif
