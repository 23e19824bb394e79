/* Turns each PROGRAM argument into programs that can be run any number of times. */
#include "lab/common/measure.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shared mapping, unlike the lab's own memory, does not count in a child's resident size. */
static void add_mapped_file(struct setup *setup, const char *name, int file, size_t size) {
    char *text = size > 0 ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : NULL;
    if (text == MAP_FAILED) {
        fatal("cannot hold %s in memory: %s", name, strerror(errno));
    }
    close(file);
    array_push(&setup->programs,
               (struct program){text_printable(name), .text = text, .size = size});
}

static void add_stream(struct setup *setup, const char *name, FILE *stream) {
    int source = scratch_file(NULL, 0);
    char buffer[BUFSIZ];
    size_t total = 0;
    while (!feof(stream)) {
        size_t count = fread(buffer, 1, sizeof buffer, stream);
        if (ferror(stream) || write(source, buffer, count) != (ssize_t)count) {
            fatal("cannot read %s: %s", name, strerror(errno));
        }
        total += count;
        if (total > PROCESS_OUTPUT_LIMIT) {
            fatal("%s is over %d MiB; save it as a file", name, PROCESS_OUTPUT_LIMIT >> 20);
        }
    }
    add_mapped_file(setup, name, source, total);
}

/* An ordinary file is run where it is, so that `use` finds the files beside it. A pipe can be read
 * only once, and a child's /dev/stdin is not ours. */
static void add_file(struct setup *setup, const char *path) {
    struct stat status;
    FILE *file = fopen(path, "r");
    if (file == NULL || fstat(fileno(file), &status) != 0) {
        fatal("cannot read %s: %s", path, strerror(errno));
    }
    if (S_ISREG(status.st_mode) && strcmp(path, "/dev/stdin") != 0) {
        char *argument = lab_format("%s%s", path[0] == '-' ? "./" : "", path);
        array_push(&setup->programs, (struct program){text_printable(path), .path = argument});
    } else {
        add_stream(setup, path, file);
    }
    fclose(file);
}

struct sort_test {
    struct setup *setup;
    const char *generator;
};

/* An item such as 500x20 has the generator's two arguments. */
static void add_sort_test(void *context, const char *item) {
    const struct sort_test *test = context;
    size_t length = strcspn(item, "x");
    scoped char *size = lab_format("%.*s", (int)length, item);
    const char *repeats = item[length] == 'x' ? item + length + 1 : "1";
    struct sort sort = {test->generator, whole_value("a sort's size", size, 0, INT32_MAX),
                        whole_value("the x of a sort's size", repeats, 1, INT32_MAX)};
    scoped char *path = lab_program_path(test->generator);
    scoped char *name =
        lab_format(sort.repeats > 1 ? "%s:%sx%s" : "%s:%s", test->generator, size, repeats);
    struct process_result made =
        process_run(&(struct process_request){.argv = (const char *[]){path, size, repeats, NULL}});
    if (made.ending != PROCESS_EXITED || made.code != 0) {
        fatal("cannot make %s: %.*s", name, (int)strcspn(made.errors.bytes, "\n"),
              made.ending == PROCESS_FLOODED ? "" : made.errors.bytes);
    }
    int file = scratch_file(made.output.bytes, made.output.size);
    add_mapped_file(test->setup, name, file, made.output.size);
    array_last(&test->setup->programs).sort = sort;
    process_free(&made);
}

static bool add_sort_tests(struct setup *setup, const char *generator, const char *argument) {
    size_t length = strlen(generator);
    if (strncmp(argument, generator, length) != 0 || argument[length] != ':') {
        return false;
    }
    for_each_item(argument + length + 1, add_sort_test, &(struct sort_test){setup, generator});
    return true;
}

void setup_add_programs(struct setup *setup, char **arguments) {
    if (arguments[0] == NULL) {
        reject_usage("name a program: a file, -, or a test such as mergetest:1234");
    }
    for (; *arguments != NULL; arguments++) {
        if (strcmp(*arguments, "-") == 0) {
            if (feof(stdin)) {
                reject_usage("standard input can be named only once");
            }
            add_stream(setup, "stdin", stdin);
        } else if (!add_sort_tests(setup, "mergetest", *arguments) &&
                   !add_sort_tests(setup, "inserttest", *arguments)) {
            add_file(setup, *arguments);
        }
    }
}
