#include "common/common.h"

#include <errno.h>

struct identity this_program = {"uscheme", "uscheme", "out of memory", EXIT_FAILURE, NULL};

static bool is_leaving_early;

/* AddressSanitizer asks this at exit, and would change the status for what it took to be leaks. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
    return is_leaving_early;
}

void exit_early(int status) {
    is_leaving_early = true;
    exit(status);
}

static void print_error(const char *format, va_list arguments) {
    fflush(NULL);
    fprintf(stderr, "%s: ", this_program.name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (this_program.on_fatal != NULL ? this_program.on_fatal : print_error)(format, arguments);
    va_end(arguments);
    exit_early(this_program.fatal_status);
}

void reject_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", this_program.command);
    exit_early(EXIT_USAGE);
}

void close_written(FILE *file, const char *name) {
    int failed = ferror(file);
    if (fclose(file) != 0 || failed) {
        fatal("cannot write %s: %s", name, strerror(errno));
    }
}

void exit_after_printing(void) {
    close_written(stdout, "standard output");
    exit_early(EXIT_SUCCESS);
}

bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0 && *number >= least && *number <= most;
}

double clock_seconds(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void out_of_system_memory(void) {
    fatal("%s", this_program.out_of_memory);
}

void *checked(void *allocated) {
    require_memory(allocated != NULL);
    return allocated;
}

void *allocate_items(size_t count, size_t size) {
    return checked(calloc(count > 0 ? count : 1, size));
}

void *allocate(size_t size) {
    return allocate_items(size, 1);
}
