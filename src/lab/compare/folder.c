/* The files of a report. A list in the folder has the checksum of each file as the report wrote it,
 * so that the next report can tell its own files from a user's, and from those that were edited. */
#include "lab/compare/compare.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".checksums";
static const char list_heading[] = "The files that uscheme-lab compare wrote here:\n";

char *folder_chart_file(const struct question *question, const struct row *first, size_t which) {
    static const char *const suffixes[CHART_FILES] = {".gp", ".svg", "-narrow.svg"};
    const struct run_request *request = &first->request;
    char *name =
        lab_format("%s-%td", question->name, request->program - request->setup->programs.items + 1);
    if (row_is_foreign(first) && !question->is_against_gamma) {
        lab_append(&name, "-%td", request->collector - request->setup->collectors.items + 1);
    }
    lab_append(&name, "%s", suffixes[which]);
    return name;
}

/* NULL if it is no ordinary file. */
static char *read_file(const char *folder, const char *name) {
    scoped char *path = lab_format("%s/%s", folder, name);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? text_read(path) : NULL;
}

/* The line that the list would have for the file as it now is. */
static char *list_line(const char *folder, const char *name) {
    scoped char *text = read_file(folder, name);
    uint64_t checksum = text != NULL ? hash_bytes(text, strlen(text)) : 0;
    return checksum != 0 ? lab_format("%016" PRIx64 " %s\n", checksum, name) : NULL;
}

static bool is_as_written(const char *folder, const char *name) {
    scoped char *list = read_file(folder, list_name);
    scoped char *line = list != NULL && strstr(list, name) != NULL ? list_line(folder, name) : NULL;
    return line != NULL && strstr(list, line) != NULL;
}

FILE *folder_open(const char *folder, const char *name, const char *mode) {
    scoped char *path = lab_format("%s/%s", folder, name);
    return text_create(path, mode);
}

void folder_record(const char *folder, const char *name) {
    scoped char *line = list_line(folder, name);
    FILE *list = folder_open(folder, list_name, "a");
    fputs(line != NULL ? line : "", list);
    close_written(list, list_name);
}

void folder_clear(const char *path) {
    DIR *listing = opendir(path);
    if (listing != NULL) {
        for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
            if (is_as_written(path, entry->d_name)) {
                unlinkat(dirfd(listing), entry->d_name, 0);
            }
        }
        closedir(listing);
    }
    FILE *list = folder_open(path, list_name, "w");
    fputs(list_heading, list);
    close_written(list, list_name);
}

/* As mkdir -p. Whatever fails here is explained when the page cannot be written. */
static void make_folders(const char *folder) {
    scoped char *path = lab_format("%s/", folder);
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* The list itself is known by how it begins, as other outputs are. */
static void require_file(const struct setup *setup, const char *folder, const char *name) {
    scoped char *path = lab_format("%s/%s", folder, name);
    struct stat status;
    bool is_list = name == list_name;
    if (!is_list && lstat(path, &status) == 0 && status.st_size > 0 &&
        !is_as_written(folder, name)) {
        fatal("--report would overwrite %s, which was edited or is not listed in %s; rename or "
              "remove that file, or choose another folder",
              path, list_name);
    }
    setup_require_output(setup, (struct output_kind){"--report", is_list ? list_heading : "^"},
                         path);
}

void folder_prepare(const struct experiment *experiment, const char *path) {
    const struct setup *setup = &experiment->setup;
    if (path[0] == '\0') {
        reject_usage("--report needs the name of a folder");
    }
    make_folders(path);
    require_file(setup, path, "index.html");
    require_file(setup, path, "results.csv");
    require_file(setup, path, list_name);
    struct rows all = experiment_rows(experiment);
    FOR_EACH_GROUP(group, all, BY_INTERPRETER) {
        for (size_t i = 0; i < (size_t)QUESTION_COUNT * CHART_FILES; i++) {
            scoped char *name =
                folder_chart_file(&questions[i / CHART_FILES], group.start, i % CHART_FILES);
            require_file(setup, path, name);
        }
    }
}
