/* Finds the collectors, and checks the numbers and the output files, that a command names. */
#include "lab/common/measure.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Otherwise a forgotten make looks like a repair that did not work. */
static void warn_if_stale(const char *library) {
    const char *dot = strrchr(library, '.');
    scoped char *path = lab_format("%.*s.c", dot != NULL ? (int)(dot - library) : 0, library);
    struct stat source;
    struct stat built;
    if (stat(path, &source) == 0 && stat(library, &built) == 0 &&
        source.st_mtime > built.st_mtime) {
        fprintf(stderr,
                "uscheme-lab: warning: %s is newer than %s; run make to test your changes\n", path,
                library);
    }
}

char *loadable_collector(const char *argument) {
    const char *dot = strrchr(argument, '.');
    if (dot == NULL || strcmp(dot, ".c") != 0) {
        warn_if_stale(argument);
        return lab_format("%s", argument);
    }
    if (access(argument, R_OK) != 0) {
        fatal("cannot read %s: %s", argument, strerror(errno));
    }
    scoped char *folder = scratch_folder();
    struct build build = build_collector(argument, folder);
    fputs(build.messages, stderr);
    if (build.library == NULL) {
        fatal(build.is_refused ? "%s was not compiled" : "%s does not compile", argument);
    }
    free(build.messages);
    return build.library;
}

static const struct gc_collector *builtin_named(const char *name) {
    size_t i = 0;
    while (gc_builtin_collector(i) != NULL && strcmp(gc_builtin_collector(i)->name, name) != 0) {
        i++;
    }
    return gc_builtin_collector(i);
}

static void add_collector(void *context, const char *argument) {
    struct setup *setup = context;
    struct gc_error error = {0};
    char *loadable = loadable_collector(argument);
    const struct gc_collector *descriptor = gc_find_collector(loadable, &error);
    if (descriptor == NULL) {
        fatal("%s", lab_replace(error.message, loadable, argument));
    }
    const struct gc_collector *namesake = builtin_named(descriptor->name);
    bool is_name_taken = namesake != NULL && namesake != descriptor;
    for (size_t i = 0; i < setup->collectors.count; i++) {
        if (setup->collectors.items[i].descriptor == descriptor) {
            free(loadable);
            return;
        }
        is_name_taken |= strcmp(setup->collectors.items[i].label, descriptor->name) == 0;
    }
    struct collector collector = {descriptor,
                                  loadable,
                                  text_printable(is_name_taken ? argument : descriptor->name),
                                  gc_profile_of(descriptor),
                                  descriptor->least_gamma,
                                  .is_builtin = namesake == descriptor};
    /* One that traces just the live data L, all at once, in a heap H of s equal spaces does L work
     * for every H / s - L cells allocated. Its least gamma is s. */
    collector.spaces = collector.profile.is_plain ? descriptor->least_gamma / 100.0 : 0;
    array_push(&setup->collectors, collector);
}

void for_each_path(const char *list, void (*take)(void *context, const char *path), void *context) {
    if (access(list, F_OK) == 0) {
        take(context, list);
    } else {
        for_each_item(list, take, context);
    }
}

void setup_add_collectors(void *setup, const char *list) {
    for_each_path(list, add_collector, setup);
}

void setup_add_builtin_collectors(struct setup *setup) {
    for (size_t i = 0; gc_builtin_collector(i) != NULL; i++) {
        add_collector(setup, gc_builtin_collector(i)->name);
    }
}

void setup_require_output(const struct setup *setup, struct output_kind kind, const char *path) {
    scoped char **inputs =
        allocate_items(setup->programs.count + setup->collectors.count + 1, sizeof *inputs);
    size_t count = 0;
    for (size_t i = 0; i < setup->programs.count; i++) {
        if (setup->programs.items[i].path != NULL) {
            inputs[count++] = setup->programs.items[i].path;
        }
    }
    for (size_t i = 0; i < setup->collectors.count; i++) {
        if (!setup->collectors.items[i].is_builtin) {
            inputs[count++] = setup->collectors.items[i].argument;
        }
    }
    const char *refusal = output_refusal(kind, path, inputs);
    if (refusal != NULL) {
        reject_usage("%s", refusal);
    }
    struct stat status;
    bool is_new = lstat(path, &status) != 0;
    if (is_new || !S_ISFIFO(status.st_mode)) {
        close_written(text_create(path, "a"), path);
    }
    if (is_new) {
        unlink(path);
    }
}
