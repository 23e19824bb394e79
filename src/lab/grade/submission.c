/* Finds the sources and tests in a submission, and chooses the source to grade. Case does not
 * matter in a name, since it does not on many students' machines. */
#include "lab/grade/course.h"

#include <fnmatch.h>

enum { MOST_UNPACKED_BYTES = 256 << 20, MOST_UNPACKED_FILES = 20000, DEEPEST_ARCHIVE = 3 };
enum { LONGEST_TEXT = 1 << 20 }; /* no more of a file is looked at */

struct submission *submission_create(struct course *course, const char *student, const char *id) {
    struct quota quota = {.most_bytes = MOST_UNPACKED_BYTES, .most_entries = MOST_UNPACKED_FILES};
    array_push(&course->submissions,
               (struct submission){lab_format("%s", student), lab_format("%s", id),
                                   text_printable(student), .quota = quota});
    return &array_last(&course->submissions);
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* Finding the files */

struct search {
    struct submission *submission;
    size_t top;           /* where the inner part of a path starts */
    const char *archives; /* that hold the files, as in "a.zip/b.zip/" */
    size_t depth;         /* how many those are */
    size_t headers;       /* in the folder that is being searched */
};

static void note_problem(struct search search, const char *path, const char *reason) {
    if (search.submission->problem == NULL) {
        const char *inner = strlen(path) > search.top ? path + search.top : base_name(path);
        scoped char *problem = lab_format("cannot read %s%s: %s", search.archives, inner, reason);
        search.submission->problem = text_printable(problem);
    }
}

/* A starter says what it is for. Failing that, a descriptor may show it. */
static enum homework homework_of_text(const char *text) {
    static const char *const signs[][HOMEWORK_END] = {
        {NULL, "for --homework=copy.", "for --homework=ms.", "for --homework=compact."},
        {NULL, "= GC_COPIED", ".swept =", "= GC_SLIDES"}};
    for (size_t row = 0; row < sizeof signs / sizeof *signs; row++) {
        for (enum homework kind = HOMEWORK_END - 1; kind != NO_HOMEWORK; kind--) {
            if (strstr(text, signs[row][kind]) != NULL) {
                return kind;
            }
        }
    }
    return NO_HOMEWORK;
}

static void add_file(struct search search, const char *path, bool is_source) {
    static char text[LONGEST_TEXT + 1];
    FILE *stream = fopen(path, "rb");
    if (stream == NULL) {
        note_problem(search, path, strerror(errno));
        return;
    }
    size_t size = 0;
    for (int c, left = LONGEST_TEXT; left > 0 && (c = getc(stream)) != EOF; left--) {
        if (c != '\r' && c != '\0') { /* without its zeros, UTF-16 reads as ASCII does */
            text[size++] = (char)c;
        }
    }
    text[size] = '\0';
    fclose(stream);
    scoped char *name = lab_format("%s%s", search.archives, path + search.top);
    struct file file = {.path = lab_format("%s", path),
                        .name = text_printable(name),
                        .hash = hash_bytes(text, size),
                        .headers = search.headers,
                        .is_collector = strstr(text, "gc_loaded_collector") != NULL,
                        .visits_roots = strstr(text, "gc_visit_roots") != NULL,
                        .homework = homework_of_text(text)};
    file.inner = file.path + search.top;
    array_push(is_source ? &search.submission->sources : &search.submission->tests, file);
}

/* Leaves out .git and its like, and the shadow files in an archive that was made on a Mac. */
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

int list_folder(const char *folder, struct dirent ***entries) {
    return scandir(folder, entries, is_visible, alphasort);
}

static void search_file(struct search search, const char *path);

/* A link to a folder is not followed: it could lead in a circle, or to the whole disk. */
static void search_folder(struct search search, const char *folder) {
    struct dirent **entries = NULL;
    int count = list_folder(folder, &entries);
    if (count < 0) {
        note_problem(search, folder, strerror(errno));
    }
    search.headers = 0;
    for (int i = 0; i < count; i++) {
        search.headers += fnmatch("*.h", entries[i]->d_name, 0) == 0;
    }
    for (int i = 0; i < count; i++) {
        scoped char *path = lab_format("%s/%s", folder, entries[i]->d_name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            search_folder(search, path);
        } else {
            search_file(search, path);
        }
        free(entries[i]);
    }
    free(entries);
}

/* Part of an archive might lack a header, so one that fails is not used at all. */
static void search_archive(struct search search, const char *path) {
    scoped char *folder = scratch_folder();
    scoped char *archives = lab_format("%s%s/", search.archives, path + search.top);
    scoped char *reason = search.depth < DEEPEST_ARCHIVE
                              ? archive_unpack(path, folder, &search.submission->quota)
                              : lab_format("archives are opened only %d deep", DEEPEST_ARCHIVE);
    if (reason != NULL) {
        note_problem(search, path, reason);
    } else {
        search_folder((struct search){search.submission, strlen(folder) + 1, archives,
                                      .depth = search.depth + 1},
                      folder);
    }
}

static void search_file(struct search search, const char *path) {
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    bool is_source = dot != NULL && strcasecmp(dot, ".c") == 0;
    bool is_tests = strcasecmp(name, "tests") == 0 || strcasecmp(name, "tests.scm") == 0 ||
                    strcasecmp(name, "tests.txt") == 0;
    struct stat status;
    if (!is_source && !is_tests && archive_stem(name) == 0) {
        return;
    }
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) { /* reading it might never end */
        note_problem(search, path, "it is not an ordinary file");
    } else if (is_source || is_tests) {
        add_file(search, path, is_source);
    } else {
        search_archive(search, path);
    }
}

void submission_add(struct submission *submission, const char *path) {
    struct search search = {submission, (size_t)(base_name(path) - path), .archives = ""};
    struct stat status;
    if (stat(path, &status) != 0) {
        note_problem(search, path, strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        search.top = strlen(path) + 1;
        search_folder(search, path);
    } else {
        search_file(search, path);
    }
}

/* Choosing among them */

/* Sites and browsers number a second copy, as in "copy-1.c" and "copy (1).c". */
static enum homework homework_of_name(const char *name) {
    for (enum homework kind = HOMEWORK_COPY; kind < HOMEWORK_END; kind++) {
        size_t length = strlen(homework_name(kind));
        if (strncasecmp(name, homework_name(kind), length) == 0 &&
            strcasecmp(name + length + strspn(name + length, " -()0123456789"), ".c") == 0) {
            return kind;
        }
    }
    return NO_HOMEWORK;
}

/* Why a file might be the one for a homework, from the weakest reason to the strongest. */
enum claim { NO_CLAIM, ONLY_SOURCE, SOME_COLLECTOR, BY_TEXT, BY_NAME };

static enum claim claim_of(const struct submission *submission, const struct file *file,
                           enum homework homework) {
    enum homework named = homework_of_name(base_name(file->path));
    if (named != NO_HOMEWORK) {
        return named == homework ? BY_NAME : NO_CLAIM;
    }
    if (file->homework != NO_HOMEWORK) {
        return file->homework == homework ? BY_TEXT : NO_CLAIM;
    }
    if (file->is_collector) {
        return SOME_COLLECTOR;
    }
    for (size_t i = 0; i < submission->sources.count; i++) {
        if (submission->sources.items[i].hash != file->hash) {
            return NO_CLAIM;
        }
    }
    return ONLY_SOURCE;
}

static char *explain_absence(const struct submission *submission, enum homework homework) {
    enum { MOST_NAMED = 5 };
    char *text = lab_format("there is no %s.c", homework_name(homework));
    for (size_t i = 0; i < submission->sources.count && i < MOST_NAMED; i++) {
        lab_append(&text, "%s%s", i == 0 ? ", only " : ", ", submission->sources.items[i].name);
    }
    lab_append(&text, "%s", submission->sources.count > MOST_NAMED ? " and others" : "");
    if (submission->problem != NULL) {
        lab_append(&text, "; %s", submission->problem);
    }
    return text;
}

/* Of identical copies, one may lack the headers that it needs. */
static bool is_better_copy(const struct file *file, const struct file *other) {
    return file->headers != other->headers ? file->headers > other->headers
                                           : strlen(file->name) < strlen(other->name);
}

const struct file *submission_source(const struct submission *submission, enum homework homework,
                                     char **why_not) {
    enum claim strongest = NO_CLAIM;
    const struct file *chosen = NULL;
    const struct file *rival = NULL;
    for (size_t i = 0; i < submission->sources.count; i++) {
        const struct file *file = &submission->sources.items[i];
        enum claim claim = claim_of(submission, file, homework);
        if (claim > strongest) {
            strongest = claim;
            chosen = file;
            rival = NULL;
        } else if (chosen != NULL && claim == strongest && file->hash != chosen->hash) {
            rival = file;
        } else if (chosen != NULL && claim == strongest && is_better_copy(file, chosen)) {
            chosen = file;
        }
    }
    if (chosen == NULL) {
        *why_not = explain_absence(submission, homework);
    } else if (rival != NULL) {
        *why_not = lab_format("two candidates, and no way to choose: %s and %s", chosen->name,
                              rival->name);
    }
    return rival == NULL ? chosen : NULL;
}
