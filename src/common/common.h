/* What uscheme, uscheme-lab and the sorting programs share. */
#ifndef USCHEME_COMMON_H
#define USCHEME_COMMON_H

#include "base/array.h"
#include "base/map.h"
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/types.h>
#include <time.h>

/* program.c: what every program needs: memory, numbers, the time, and ways to end on an error. */

enum { EXIT_USAGE = 2 };

struct identity {
    const char *name;    /* starts each message */
    const char *command; /* what explains itself with --help, such as "uscheme-lab check" */
    const char *out_of_memory;
    int fatal_status;
    void (*on_fatal)(const char *format, va_list arguments); /* takes the message, if it is set */
};

/* main fills this in first. */
extern struct identity this_program;

/* Use this for exit, which a leak checker would fault for all that the callers still hold. */
_Noreturn void exit_early(int status);
/* Each prints the program's name and a line. The second points to --help, and gives EXIT_USAGE. */
_Noreturn void fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void reject_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Closes a file that was written. It is fatal if any of the writing failed. */
void close_written(FILE *file, const char *name);
/* Ends a program whose whole job was to print something, such as its version. */
_Noreturn void exit_after_printing(void);

/* True if all of the text is a decimal whole number from `least` to `most`. */
bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *number);
double clock_seconds(clockid_t clock);

/* With no memory, all of these are fatal. */
_Noreturn void out_of_system_memory(void);
void *checked(void *allocated) __attribute__((returns_nonnull));
void *allocate(size_t size) __attribute__((returns_nonnull));                     /* zeroed */
void *allocate_items(size_t count, size_t size) __attribute__((returns_nonnull)); /* zeroed */

static inline void require_memory(bool has_it) {
    if (!has_it) {
        out_of_system_memory();
    }
}

#define array_reserve(array, wanted) require_memory(array_try_reserve(array, wanted))
#define array_push(array, ...) require_memory(array_try_push(array, __VA_ARGS__))
#define map_put(map, key, value) require_memory(map_try_put(map, key, value))

/* options.c: a command's options, as one table that both reads them and prints --help. The man
 * pages and the completion are made from that help. */

enum { LONGEST_TIME_LIMIT = 100000000 };

/* A row with no `spelling` is lines of the help, as they stand. A row of zeros ends the table. */
struct option_row {
    const char *spelling; /* "-q", "--sweep", "--runs=N", "--stress[=N]" or "--stats=all|none" */
    const char *help;     /* a phrase, which is wrapped to fit */

    /* Where the value goes. Give one, or `flag` and one other. */
    bool *flag;        /* becomes true */
    const char **text; /* if the spelling lists words, it is one of them */
    size_t *count;     /* from 1 to `most`; 1 if the value is left out */
    double *number;    /* above 0, and up to `most` */
    size_t *cells;
    unsigned *gamma; /* in hundredths */
    void (*take)(void *context, const char *text);

    void *context;
    size_t most;
};

/* Returns the operands, which end with NULL. It ends the program after --help or a mistake. */
char **parse_options(const struct option_row *rows, int argc, char **argv);

/* For a `take` that reads a list. A bad value ends the program, with a message that names `what`.
 */
void for_each_item(const char *list, void (*take)(void *context, const char *item), void *context);
int64_t whole_value(const char *what, const char *text, int64_t least, int64_t most);
size_t cells_value(const char *what, const char *text);
unsigned gamma_value(const char *what, const char *text);

/* outputs.c: what keeps a program's output from landing in the wrong file. */

struct output_kind {
    const char *option; /* such as "--csv" */
    /* An extended regular expression for how its text begins, in this release and all before it. */
    const char *beginning;
};

/* The one rule for every output. An existing regular file is replaced only if it is empty or begins
 * as this kind of output does, and is neither standard input nor one of `inputs`.
 *
 * Returns NULL if `path` may be written. Otherwise returns the message to refuse it with, which
 * lasts until the next call. `inputs` ends with NULL, or is NULL. */
const char *output_refusal(struct output_kind kind, const char *path, char *const *inputs);

/* True if `path` leads to the regular file that `descriptor` has open. */
bool is_open_as(const char *path, int descriptor);

/* Call this first in main. If standard input, output or error is closed, the next file opened would
 * take its number. This holds the number with a file on which reading or writing still fails. */
void reserve_standard_descriptors(void);

/* The lab sets this, to tell what a program prints from what its collector does. */
#define VALUES_ONLY_VARIABLE "USCHEME_VALUES_ONLY"
/* The stream for a program's values: stdout, unless that variable is set. Then this stream alone
 * leads to standard output, and stdout leads to standard error. */
FILE *open_value_stream(void);

/* platform.c: what the programs need of the system, and POSIX does not offer. */

/* ru_maxrss in KiB, whatever unit the system gives it in. */
long system_peak_kib(const struct rusage *usage);
/* The memory that a running process occupies now, or 0 if the system will not say. */
size_t system_resident_bytes(pid_t process);
/* True if every thread of it is known to be asleep now, as opposed to waiting for a core. */
bool system_is_asleep(pid_t process);

/* What this process and its children may use in all: the machine's, or a container's if less. */
struct system_limits {
    double bytes, cores; /* Gradescope's default has half a core */
};

struct system_limits system_limits(void);
/* Whole cores, and at least 1. */
size_t system_core_count(void);
/* The processor, its cores and the system, for a reader. The text lasts until the next call. */
const char *system_description(void);

/* Makes a new thread share the first one's malloc arena. glibc would reserve 64 MiB of address
 * space for another. */
void share_malloc_arena(void);
/* Gives freed memory back to the system, where malloc would keep it. */
void return_free_memory(void);

#endif
