#include "lab/grade/submission.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void paths_add(struct paths *paths, char *path) {
    paths->items = lab_reallocate(paths->items, paths->count + 2, sizeof *paths->items);
    paths->items[paths->count++] = path;
    paths->items[paths->count] = NULL;
}

void paths_free(struct paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    free(paths->items);
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *submission_inner_path(const struct submission *submission, const char *path) {
    size_t length = strlen(submission->path);
    return submission->is_folder && path[length] == '/' ? path + length + 1 : base_name(path);
}

/* Finding the files. Case does not matter, since it does not on many students' machines. */

static bool is_source_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcasecmp(dot, ".c") == 0;
}

static bool is_tests_name(const char *name) {
    return strcasecmp(name, "tests") == 0 || strcasecmp(name, "tests.scm") == 0 ||
           strcasecmp(name, "tests.txt") == 0;
}

static void note_problem(struct submission *submission, const char *path, const char *reason) {
    if (submission->problem == NULL) {
        submission->problem =
            lab_format("cannot read %s: %s", submission_inner_path(submission, path), reason);
    }
}

/* Reading a pipe or a device might never end. */
static void add_file(struct submission *submission, struct paths *paths, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        note_problem(submission, path, strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        note_problem(submission, path, "it is not an ordinary file");
    } else {
        paths_add(paths, lab_format("%s", path));
    }
}

/* Leaves out .git and its like, and the shadow files in an archive that was made on a Mac. */
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

/* A link to a folder is not followed: it could lead in a circle, or to the whole disk. */
static void search(struct submission *submission, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        note_problem(submission, folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        char *path = lab_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            search(submission, path);
        } else if (is_source_name(entries[i]->d_name)) {
            add_file(submission, &submission->sources, path);
        } else if (is_tests_name(entries[i]->d_name)) {
            add_file(submission, &submission->tests, path);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
}

struct submission submission_read(const char *path) {
    int length = (int)strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    struct submission submission = {.path = lab_format("%.*s", length, path)};
    submission.name = text_printable(submission.path);
    struct stat status;
    bool exists = stat(submission.path, &status) == 0;
    submission.is_folder = exists && S_ISDIR(status.st_mode);
    if (submission.is_folder) {
        search(&submission, submission.path);
    } else if (!exists || is_source_name(submission.path)) {
        add_file(&submission, &submission.sources, submission.path);
    } else {
        note_problem(&submission, submission.path,
                     "it is neither a folder nor a .c file; an archive must be unpacked first");
    }
    return submission;
}

void submission_free(struct submission *submission) {
    paths_free(&submission->sources);
    paths_free(&submission->tests);
    free(submission->problem);
    free(submission->name);
    free(submission->path);
}

/* Choosing among them */

typedef bool source_test(const char *path, enum homework homework);

static bool is_named_for(const char *path, enum homework homework) {
    const char *kind = homework_name(homework);
    const char *name = base_name(path);
    return strlen(name) == strlen(kind) + strlen(".c") &&
           strncasecmp(name, kind, strlen(kind)) == 0;
}

/* `new` names the file for its folder, and says in the first line what it is for. */
static bool was_starter_for(const char *path, enum homework homework) {
    char line[128] = "";
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }
    char *words = lab_format("for --homework=%s.", homework_name(homework));
    bool has_words = fgets(line, sizeof line, file) != NULL && strstr(line, words) != NULL;
    free(words);
    fclose(file);
    return has_words;
}

enum homework homework_of_file(const char *path) {
    enum homework started_as = NO_HOMEWORK;
    for (enum homework homework = HOMEWORK_COPY; homework < HOMEWORK_END; homework++) {
        if (is_named_for(path, homework)) {
            return homework;
        }
        started_as = was_starter_for(path, homework) ? homework : started_as;
    }
    return started_as;
}

bool is_same_file(const char *a, const char *b) {
    struct stat one;
    struct stat other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static char *explain_absence(const struct submission *submission, enum homework homework) {
    enum { MOST_NAMED = 5 };
    char *text = lab_format("missing file: there is no %s.c", homework_name(homework));
    for (size_t i = 0; i < submission->sources.count && i < MOST_NAMED; i++) {
        lab_append(&text, "%s%s", i == 0 ? ", only " : ", ",
                   submission_inner_path(submission, submission->sources.items[i]));
    }
    lab_append(&text, "%s", submission->sources.count > MOST_NAMED ? " and others" : "");
    if (submission->problem != NULL) {
        lab_append(&text, "; %s", submission->problem);
    }
    return text;
}

/* The first source that is for the homework, and is not the file `other`; or NULL. */
static const char *find(const struct paths *sources, source_test *test, enum homework homework,
                        const char *other) {
    for (size_t i = 0; i < sources->count; i++) {
        if (test(sources->items[i], homework) && !is_same_file(sources->items[i], other)) {
            return sources->items[i];
        }
    }
    return NULL;
}

const char *submission_source(const struct submission *submission, enum homework homework,
                              char **why_not) {
    const struct paths *sources = &submission->sources;
    source_test *test = find(sources, is_named_for, homework, "") ? is_named_for : was_starter_for;
    const char *first = find(sources, test, homework, "");
    if (first == NULL) {
        *why_not = explain_absence(submission, homework);
        return NULL;
    }
    const char *second = find(sources, test, homework, first);
    if (second != NULL) {
        *why_not = lab_format("two candidates, and no way to choose: %s and %s",
                              submission_inner_path(submission, first),
                              submission_inner_path(submission, second));
        return NULL;
    }
    return first;
}
