/* Finds the collectors, and checks the numbers and the output files, that a command names. */
#include "lab/common/setup.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 60 };

struct setup setup_create(const char *verb) {
    return (struct setup){.verb = verb, .timeout = DEFAULT_TIMEOUT};
}

/* A built-in collector's place in the list; for a loaded one, the length of the list. */
static size_t builtin_place(const struct gc_collector *descriptor) {
    size_t place = 0;
    while (gc_builtin_collector(place) != NULL && gc_builtin_collector(place) != descriptor) {
        place++;
    }
    return place;
}

static bool is_builtin(const struct gc_collector *descriptor) {
    return gc_builtin_collector(builtin_place(descriptor)) != NULL;
}

/* Loaded collectors follow the built-in ones, in the order given. */
static size_t choose_style(const struct setup *setup, const struct gc_collector *descriptor) {
    size_t style = builtin_place(descriptor);
    for (size_t i = 0; i < setup->collector_count; i++) {
        style += setup->collectors[i].style == style;
    }
    return style;
}

static bool is_name_taken(const struct setup *setup, const struct gc_collector *descriptor) {
    bool is_taken = false;
    for (size_t i = 0; gc_builtin_collector(i) != NULL; i++) {
        const struct gc_collector *builtin = gc_builtin_collector(i);
        is_taken |= builtin != descriptor && strcmp(builtin->name, descriptor->name) == 0;
    }
    for (size_t i = 0; i < setup->collector_count; i++) {
        is_taken |= strcmp(setup->collectors[i].descriptor->name, descriptor->name) == 0;
    }
    return is_taken;
}

static void add_collector(void *context, const char *argument) {
    struct setup *setup = context;
    struct gc_error error = {0};
    const struct gc_collector *descriptor = gc_find_collector(argument, &error);
    if (descriptor == NULL) {
        lab_fail("%s", error.message);
    }
    for (size_t i = 0; i < setup->collector_count; i++) {
        if (setup->collectors[i].descriptor == descriptor) {
            return;
        }
    }
    const char *label = is_name_taken(setup, descriptor) ? argument : descriptor->name;
    struct collector collector = {descriptor, lab_format("%s", argument), text_printable(label),
                                  choose_style(setup, descriptor)};
    setup->collectors =
        lab_reallocate(setup->collectors, setup->collector_count + 1, sizeof collector);
    setup->collectors[setup->collector_count++] = collector;
}

/* A path may hold a comma. */
void setup_add_collectors(void *setup, const char *list) {
    if (access(list, F_OK) == 0) {
        add_collector(setup, list);
    } else {
        for_each_item(list, add_collector, setup);
    }
}

void setup_add_builtin_collectors(struct setup *setup) {
    for (size_t i = 0; gc_builtin_collector(i) != NULL; i++) {
        add_collector(setup, gc_builtin_collector(i)->name);
    }
}

const char *setup_refusal(const struct setup *setup, struct output_kind kind, const char *path) {
    char **inputs = lab_allocate(setup->program_count + setup->collector_count + 1, sizeof *inputs);
    size_t count = 0;
    for (size_t i = 0; i < setup->program_count; i++) {
        if (setup->programs[i].path != NULL) {
            inputs[count++] = setup->programs[i].path;
        }
    }
    for (size_t i = 0; i < setup->collector_count; i++) {
        if (!is_builtin(setup->collectors[i].descriptor)) {
            inputs[count++] = setup->collectors[i].argument;
        }
    }
    const char *refusal = output_refusal(kind, path, inputs);
    free(inputs);
    return refusal;
}

void setup_require_output(const struct setup *setup, struct output_kind kind, const char *path) {
    const char *refusal = setup_refusal(setup, kind, path);
    if (refusal != NULL) {
        lab_fail_usage(setup->verb, "%s", refusal);
    }
    struct stat status;
    bool is_new = lstat(path, &status) != 0;
    if (is_new || !S_ISFIFO(status.st_mode)) {
        lab_close(text_create(path, "a"), path);
    }
    if (is_new) {
        unlink(path);
    }
}

static void free_program(struct program *program) {
    if (program->expected != NULL) {
        fclose(program->expected);
    }
    if (program->size > 0) {
        munmap(program->text, program->size);
    }
    free(program->label);
    free(program->path);
    free(program->expected_from);
}

void setup_free(struct setup *setup) {
    for (size_t i = 0; i < setup->program_count; i++) {
        free_program(&setup->programs[i]);
    }
    for (size_t i = 0; i < setup->collector_count; i++) {
        free(setup->collectors[i].argument);
        free(setup->collectors[i].label);
    }
    free(setup->programs);
    free(setup->collectors);
}
