/* What every program needs: memory, numbers, the time, and ways to end on an error. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include "base/array.h"
#include "base/map.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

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

#endif
