/* Sorts a course site's download by student. */
#include "lab/grade/course.h"

#include <limits.h>
#include <regex.h>

enum { MOST_CLASS_GIB = 4, MOST_CLASS_FILES = 500000, MOST_GROUPS = 5 };

/* In each, groups 1, 3 and 4 are the student, the id and the file's own name. Canvas has the number
 * of the upload after the id, and may have LATE before it. */
static const char moodle[] = "^(.+)(_)([0-9]+)_assignsubmission_[a-z]+_?(.*)$";
static const char canvas[] = "^([^_]+(_[^_0-9][^_]*)*)_([0-9]+)_[0-9]+_(.+)$";
/* Canvas numbers a name that the student has uploaded before. */
static const char numbered[] = "^(.+)-[0-9]+(\\.[^.]*)?$";

struct groups {
    char text[MOST_GROUPS][NAME_MAX + 1];
};

static bool match(const char *pattern, const char *name, struct groups *groups) {
    regex_t regex;
    regmatch_t places[MOST_GROUPS];
    require_memory(regcomp(&regex, pattern, REG_EXTENDED) == 0);
    bool matches = regexec(&regex, name, MOST_GROUPS, places, 0) == 0;
    for (size_t i = 0; matches && i < MOST_GROUPS; i++) {
        int length = (int)(places[i].rm_eo - places[i].rm_so);
        snprintf(groups->text[i], sizeof groups->text[i], "%.*s", length,
                 length > 0 ? name + places[i].rm_so : "");
    }
    regfree(&regex);
    return matches;
}

static struct submission *find_student(struct course *course, const char *student, const char *id) {
    for (size_t i = 0; i < course->submissions.count; i++) {
        struct submission *old = &course->submissions.items[i];
        if (strcmp(old->student, student) == 0 && strcmp(old->id, id) == 0) {
            return old;
        }
    }
    return submission_create(course, student, id);
}

/* A second file of one name gets a number, and stands as a second candidate. */
static void link_upload(const char *folder, const char *path, const char *stem,
                        const char *suffix) {
    char *link = lab_format("%s/%s%s", folder, stem, suffix);
    for (unsigned number = 2; symlink(path, link) != 0; number++) {
        if (errno != EEXIST) {
            fatal("cannot create %s: %s", link, strerror(errno));
        }
        free(link);
        link = lab_format("%s/%s (%u)%s", folder, stem, number, suffix);
    }
    free(link);
}

/* A header keeps its number too, since that might be the student's own. */
static void add_upload(struct submission *submission, const char *path, const char *name) {
    submission->links = submission->links != NULL ? submission->links : scratch_folder();
    struct groups parts;
    bool is_numbered = match(numbered, name, &parts);
    if (is_numbered) {
        link_upload(submission->links, path, parts.text[1], parts.text[2]);
    }
    if (!is_numbered || strcmp(parts.text[2], ".h") == 0) {
        match("^(.[^.]*)(.*)$", name, &parts);
        link_upload(submission->links, path, parts.text[1], parts.text[2]);
    }
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool cut_suffix(char *text, const char *suffix) {
    size_t stem = strlen(text) - strlen(suffix);
    bool has_it = strlen(text) > strlen(suffix) && strcasecmp(text + stem, suffix) == 0;
    if (has_it) {
        text[stem] = '\0';
    }
    return has_it;
}

static void add_entry(struct course *course, const char *path, char *name) {
    struct groups parts;
    if (!match(moodle, name, &parts) && (is_folder(path) || !match(canvas, name, &parts))) {
        if (!is_folder(path) && !cut_suffix(name, ".c") && archive_stem(name) > 0) {
            name[archive_stem(name)] = '\0';
        }
        submission_add(find_student(course, name, ""), path);
        return;
    }
    bool is_late = cut_suffix(parts.text[1], "_LATE");
    struct submission *submission = find_student(course, parts.text[1], parts.text[3]);
    submission->is_late = submission->is_late || is_late;
    if (is_folder(path) || parts.text[4][0] == '\0') {
        submission_add(submission, path);
    } else {
        add_upload(submission, path, parts.text[4]);
    }
}

/* An archive that was made of a folder holds the class inside that folder. */
static void read_folder(struct course *course, const char *folder, bool is_archive) {
    struct dirent **entries = NULL;
    int count = list_folder(folder, &entries);
    if (count < 0) {
        fatal("cannot read %s: %s", folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        char *name = entries[i]->d_name;
        scoped char *path = lab_format("%s/%s", folder, name);
        if (is_archive && count == 1 && is_folder(path) &&
            !match(moodle, name, &(struct groups){0})) {
            read_folder(course, path, false);
        } else {
            add_entry(course, path, name);
        }
        free(entries[i]);
    }
    free(entries);
}

void class_read(struct course *course, const char *path) {
    bool is_archive = !is_folder(path);
    scoped char *folder = is_archive ? scratch_folder() : checked(realpath(path, NULL));
    struct quota quota = {.most_bytes = (int64_t)MOST_CLASS_GIB << 30,
                          .most_entries = MOST_CLASS_FILES};
    const char *reason = is_archive ? archive_unpack(path, folder, &quota) : NULL;
    if (reason != NULL) {
        fatal("cannot read %s: %s", path, reason);
    }
    read_folder(course, folder, is_archive);
    for (size_t i = 0; i < course->submissions.count; i++) {
        struct submission *submission = &course->submissions.items[i];
        size_t namesakes = 0;
        for (size_t j = 0; j < course->submissions.count; j++) {
            namesakes += strcmp(course->submissions.items[j].student, submission->student) == 0;
        }
        if (namesakes > 1) {
            lab_append(&submission->name, " %s", submission->id);
        }
        if (submission->links != NULL) {
            submission_add(submission, submission->links);
        }
    }
}
