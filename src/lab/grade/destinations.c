/* Checks, before any grading, that each output can be written and would destroy nothing. */
#include "common/outputs.h"
#include "lab/common/lab.h"
#include "lab/common/setup.h"
#include "lab/grade/course.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct output_kind marks_kind = {"--csv", "submission,homework,score,"};
static const struct output_kind gradescope_kind = {"--gradescope", "\\{\n  \"score\": "};
static const struct output_kind feedback_kind = {"--feedback", "Feedback on "};

/* Fails now, and not after the grading. Old marks stay until there are new ones. */
static void check_output(const struct course *course, struct output_kind kind, const char *path,
                         char **operands) {
    const char *refusal = output_refusal(kind, path, operands);
    for (size_t i = 0; i < course->submission_count && refusal == NULL; i++) {
        refusal = output_refusal(kind, path, course->submissions[i].tests.items);
    }
    if (refusal != NULL) {
        lab_fail_usage("grade", "%s", refusal);
    }
    setup_require_output(&(struct setup){.verb = "grade"}, kind, path);
}

/* With its name left out, --feedback would take the first student's folder as its own. */
static void refuse_submission_as_folder(const struct course *course, const char *folder) {
    char *parent = lab_format("%s/..", folder);
    char *class = lab_format("%s/..", course->submissions[0].path);
    if (is_same_file(parent, class)) {
        struct submission neighbour = submission_read(folder);
        if (neighbour.sources.count > 0) {
            lab_fail_usage("grade",
                           "--feedback would write into the submission %s; did you forget to give "
                           "it a name of its own, as in --feedback=NAME?",
                           neighbour.name);
        }
        submission_free(&neighbour);
    }
    free(class);
    free(parent);
}

void check_outputs(const struct course *course, struct outputs *outputs, char **operands) {
    if (outputs->csv != NULL && outputs->gradescope != NULL &&
        strcmp(outputs->csv, outputs->gradescope) == 0 && strcmp(outputs->csv, "/dev/null") != 0) {
        lab_fail_usage("grade", "--csv and --gradescope name the same file");
    }
    if (outputs->csv != NULL) {
        check_output(course, marks_kind, outputs->csv, operands);
    }
    if (outputs->gradescope != NULL) {
        check_output(course, gradescope_kind, outputs->gradescope, operands);
    }
    if (outputs->folder != NULL) {
        refuse_submission_as_folder(course, outputs->folder);
        outputs->feedback = feedback_paths(course, outputs->folder);
        if (mkdir(outputs->folder, 0777) != 0 && errno != EEXIST) {
            lab_fail("cannot create %s: %s", outputs->folder, strerror(errno));
        }
    }
    for (size_t i = 0; i < outputs->feedback.count; i++) {
        check_output(course, feedback_kind, outputs->feedback.items[i], operands);
    }
}
