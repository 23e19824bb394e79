/* Checks, before any grading, that each output can be written and would destroy nothing. Old marks
 * stay until there are new ones. */
#include "lab/common/measure.h"
#include "lab/grade/course.h"

static const struct output_kind marks_kind = {"--csv", "submission,homework,score,"};
static const struct output_kind gradebook_kind = {"--gradebook", "student,id,(copy|ms|compact),"};
static const struct output_kind gradescope_kind = {"--gradescope", "\\{\n  \"score\": "};
static const struct output_kind feedback_kind = {"--feedback", "Feedback on "};

/* Naming the files of feedback. Some file systems ignore case. */

/* The last `parts` names in a path, joined by dashes, with no dot to hide the file. */
static char *ending_of(const char *path, size_t parts) {
    enum { LONGEST = 200 };
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --parts > 0)) {
        start--;
    }
    start += strspn(start, "./");
    scoped char *cut = lab_format("%.*s", LONGEST, *start != '\0' ? start : "submission");
    return lab_replace(cut, "/", "-");
}

static bool is_ambiguous(const struct course *course, size_t index, size_t parts) {
    scoped char *own = ending_of(course->submissions.items[index].name, parts);
    for (size_t i = 0; i < course->submissions.count; i++) {
        scoped char *other = ending_of(course->submissions.items[i].name, parts);
        if (i != index && strcasecmp(own, other) == 0) {
            return true;
        }
    }
    return false;
}

/* Where folders do not tell two submissions apart, their places in the class do. */
static char *feedback_path(const struct course *course, size_t index, const char *folder) {
    enum { MOST_PARTS = 4 };
    size_t parts = 1;
    while (parts < MOST_PARTS && is_ambiguous(course, index, parts)) {
        parts++;
    }
    scoped char *name = ending_of(course->submissions.items[index].name, parts);
    return is_ambiguous(course, index, parts) ? lab_format("%s/%s#%zu.txt", folder, name, index + 1)
                                              : lab_format("%s/%s.txt", folder, name);
}

/* Checking */

static void check_output(struct output_kind kind, const char *path) {
    if (path != NULL) {
        setup_require_output(&(struct setup){0}, kind, path);
    }
}

static void refuse_sharing(const char *a, const char *b) {
    if (a != NULL && b != NULL && strcmp(a, b) == 0 && strcmp(a, "/dev/null") != 0) {
        reject_usage("two options name the same file, %s", a);
    }
}

/* With its name left out, --feedback would take the first student's folder as its own. */
static void refuse_submission_as_folder(const struct course *course, const char *folder) {
    scoped char *parent = lab_format("%s/..", folder);
    scoped char *class = lab_format("%s/..", course->submissions.items[0].student);
    struct stat one;
    struct stat other;
    if (stat(parent, &one) == 0 && stat(class, &other) == 0 && one.st_dev == other.st_dev &&
        one.st_ino == other.st_ino) {
        static struct submission neighbour; /* with no quota, so no archive is opened */
        submission_add(&neighbour, folder);
        if (neighbour.sources.count > 0) {
            reject_usage("--feedback would write into the submission %s; did you forget to give "
                         "it a name of its own, as in --feedback=NAME?",
                         folder);
        }
    }
}

void prepare_outputs(struct course *course, const struct outputs *outputs) {
    refuse_sharing(outputs->csv, outputs->gradebook);
    refuse_sharing(outputs->csv, outputs->gradescope);
    refuse_sharing(outputs->gradebook, outputs->gradescope);
    check_output(marks_kind, outputs->csv);
    check_output(gradebook_kind, outputs->gradebook);
    check_output(gradescope_kind, outputs->gradescope);
    if (outputs->folder == NULL) {
        return;
    }
    refuse_submission_as_folder(course, outputs->folder);
    if (mkdir(outputs->folder, 0777) != 0 && errno != EEXIST) {
        fatal("cannot create %s: %s", outputs->folder, strerror(errno));
    }
    for (size_t i = 0; i < course->submissions.count; i++) {
        course->submissions.items[i].feedback = feedback_path(course, i, outputs->folder);
        check_output(feedback_kind, course->submissions.items[i].feedback);
    }
}
