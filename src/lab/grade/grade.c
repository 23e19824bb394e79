/* uscheme-lab grade: reads the options, finds the work, and has it marked and written up. */
#include "lab/grade/course.h"

#include <assert.h>

enum { GREATEST_WEIGHT = 1000, GREATEST_SEED = 1000000000, GREATEST_PATIENCE = 1000 };
enum { MOST_JOBS = 64, LEAST_JOB_BYTES = 1 << 30 };

/* Static, so that a leak checker can see that what it holds is in use to the end. */
static struct course course;
static struct outputs outputs;

static void take_homework(void *context, const char *name) {
    (void)context;
    enum homework homework = homework_named(name);
    if (homework == NO_HOMEWORK) {
        reject_usage("--homework takes copy, ms or compact, not '%s'", name);
    }
    if (homework == HOMEWORK_COMPACT && course.frame != NULL) {
        reject_usage("with --frame, --homework takes copy or ms");
    }
    for (size_t i = 0; i < course.homeworks.count; i++) {
        if (course.homeworks.items[i] == homework) {
            return;
        }
    }
    array_push(&course.homeworks, homework);
}

static void take_weight(void *context, const char *item) {
    (void)context;
    char *names = NULL;
    for (size_t i = BUILD_PART + 1; i < course.parts.count; i++) {
        struct part *part = &course.parts.items[i];
        size_t length = strlen(part->name);
        if (strncmp(item, part->name, length) == 0 && item[length] == '=') {
            part->weight = (unsigned)whole_value("a weight", item + length + 1, 0, GREATEST_WEIGHT);
            free(names);
            return;
        }
        lab_append(&names, " %s", part->name);
    }
    reject_usage("--weights takes STAGE=N, not '%s'; the stages are%s", item, names);
}

/* An option that takes a list may be given more than once. */
static void add_to_list(void *list, const char *items) {
    lab_append(list, "%s%s", *(char **)list != NULL ? "," : "", items);
}

static void choose_parts(const char *weights) {
    static const struct part usual[] = {{"heaps", .weight = 20, .is_vital = true},
                                        {"random", .weight = 10, .is_vital = true},
                                        {"growth", .weight = 10, .is_vital = true},
                                        {"large", .weight = 10, .is_vital = true},
                                        {"exhaustion", .weight = 5, .is_vital = true},
                                        {"programs", .weight = 10, .is_vital = true},
                                        {"statistics", .weight = 10},
                                        {"sizing", .weight = 5},
                                        {"cost", .weight = 5},
                                        {"design", .weight = 15}};
    assert(STAGE_COUNT == sizeof usual / sizeof *usual);
    array_push(&course.parts,
               (struct part){"build", "it loads, and tries to collect", .is_vital = true});
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        assert(strcmp(usual[stage].name, stages[stage].name) == 0);
        struct part part = usual[stage];
        part.title = stages[stage].title;
        part.stage = stage;
        if (course.frame != NULL && part.is_vital) {
            part.weight = 35; /* it stands for all the stages that cannot be run */
        }
        if (course.frame == NULL || stages[stage].foreign != NULL) {
            array_push(&course.parts, part);
        }
    }
    if (weights != NULL) {
        for_each_item(weights, take_weight, NULL);
    }
    unsigned total = 0;
    for (size_t i = 0; i < course.parts.count; i++) {
        total += course.parts.items[i].weight;
    }
    if (total == 0) {
        reject_usage("--weights leaves no stage with any weight");
    }
}

/* A leak must reach its job's limit before the container reaches its own. Asking for more jobs than
 * fit does not lower that limit, since it would then fail correct collectors. */
static void fit_the_machine(void) {
    double bytes = system_limits().bytes * 3 / 4;
    size_t fitting = (size_t)fmax(1, fmin((double)system_core_count(), bytes / LEAST_JOB_BYTES));
    course.jobs = course.jobs != 0 ? course.jobs : fitting;
    course.check.memory_limit = (size_t)fmin(2.0 * LEAST_JOB_BYTES, bytes / (double)fitting);
}

static void add_submission(char *path) {
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--) {
        path[length - 1] = '\0';
    }
    scoped char *here = checked(realpath(".", NULL));
    scoped char *absolute =
        path[0] == '/' ? lab_format("%s", path) : lab_format("%s/%s", here, path);
    submission_add(submission_create(&course, path, ""), absolute);
}

static void enrol(const char *class, char **paths) {
    if (class != NULL) {
        class_read(&course, class);
    }
    for (; *paths != NULL; paths++) {
        add_submission(*paths);
    }
    if (course.submissions.count == 0) {
        reject_usage("grade takes one or more submissions, or a --class that holds some");
    }
    if (course.submissions.count > 1 && outputs.gradescope != NULL) {
        reject_usage("--gradescope is for one submission, and there are %zu",
                     course.submissions.count);
    }
}

/* The students' tests may take far longer than the marking, so the marks do not wait for them. */
static int mark_and_report(void) {
    examine_submissions(&course);
    if (outputs.csv != NULL) {
        write_marks(&course, outputs.csv);
    }
    if (outputs.gradebook != NULL) {
        write_gradebook(&course, outputs.gradebook);
    }
    if (outputs.gradescope != NULL) {
        write_gradescope(&course, outputs.gradescope);
    }
    run_challenges(&course);
    for (size_t i = 0; outputs.folder != NULL && i < course.submissions.count; i++) {
        write_feedback(&course, i);
    }
    print_marks(&course);
    for (size_t i = 0; i < course.entries.count; i++) {
        if (course.entries.items[i].score != FULL_SCORE) {
            return LAB_FINDING;
        }
    }
    return LAB_SUCCESS;
}

int lab_grade(int argc, char **argv) {
    char *homeworks = NULL;
    char *weights = NULL;
    const char *class = NULL;
    const char *frame = NULL;
    course.check = check_create(NULL, NO_HOMEWORK);
    size_t seed = course.check.seed;
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab grade --homework=KIND,... [OPTION...] [SUBMISSION...]\n"
                 "Build each student's collector, run the stages of check, and give a score out of "
                 "100.\n"
                 "A SUBMISSION is a folder, a zip or tar archive, or one .c file.\n"
                 "This runs students' code with your rights. It is no sandbox.\n"},
        {"--homework=KIND,...", "what to grade: copy, ms or compact", .take = add_to_list,
         .context = &homeworks},
        {"--own-sizing", "require each collector to have its own choose_size",
         .flag = &course.check.own_sizing},
        {"--frame=DIR", "the book's interpreter as you handed it out, to build each file in",
         .text = &frame},
        {"--class=PATH", "a folder or archive of the whole class, as from Canvas or Moodle",
         .text = &class},
        {"--gradebook=FILE", "write the scores as CSV, with a row for each student",
         .text = &outputs.gradebook},
        {"--csv=FILE", "write each stage's result, with a row for each submission and kind",
         .text = &outputs.csv},
        {"--feedback=DIR", "write a text for each student, with findings and replay commands",
         .text = &outputs.folder},
        {"--gradescope=FILE", "write Gradescope's results.json; for one submission",
         .text = &outputs.gradescope},
        {"--weights=STAGE=N,...", "change these stages' weights, which the table's heading shows",
         .take = add_to_list, .context = &weights},
        {"--jobs=N", "grade N at once (as many as the cores and the memory allow)",
         .count = &course.jobs, .most = MOST_JOBS},
        {"--seed=N", "other random scripts (1)", .count = &seed, .most = GREATEST_SEED},
        {"--patience=N", "allow N times as long before calling it a hang (1)",
         .number = &course.check.patience, .most = GREATEST_PATIENCE},
        {.help = "\nExample:\n  uscheme-lab grade --homework=copy,ms --class=submissions.zip "
                 "--gradebook=marks.csv"},
        {0},
    };
    char **paths = parse_options(rows, argc, argv);
    if (homeworks == NULL) {
        reject_usage("say what to grade, as in --homework=copy,ms");
    }
    if (frame != NULL && (course.frame = realpath(frame, NULL)) == NULL) {
        fatal("cannot read %s: %s", frame, strerror(errno));
    }
    course.check.seed = seed;
    for_each_item(homeworks, take_homework, NULL);
    choose_parts(weights);
    free(homeworks);
    free(weights);
    fit_the_machine();
    enrol(class, paths);
    prepare_outputs(&course, &outputs);
    return mark_and_report();
}
