/* uscheme-lab grade: reads the options, finds the work, and has it marked and written up. */
#include "common/platform.h"
#include "lab/common/lab.h"
#include "lab/common/setup.h"
#include "lab/grade/course.h"

#include <stdlib.h>
#include <string.h>

enum { GREATEST_WEIGHT = 1000, GREATEST_SEED = 1000000000, GREATEST_PATIENCE = 1000 };
enum { MOST_JOBS = 64, USUAL_WEIGHT = 10 };

static void take_homework(void *context, const char *name) {
    struct course *course = context;
    enum homework homework = homework_named(name);
    if (homework == NO_HOMEWORK) {
        lab_fail_usage("grade", "--homework takes copy, ms or compact, not '%s'", name);
    }
    if (!course_asks_for(course, homework)) {
        course->homeworks[course->homework_count++] = homework;
    }
}

static unsigned *default_weights(void) {
    static const struct {
        const char *stage;
        unsigned weight;
    } unusual[] = {{"heaps", 20}, {"exhaustion", 5}, {"sizing", 5}, {"cost", 5}, {"design", 15}};
    unsigned *weights = lab_allocate(stage_count(), sizeof *weights);
    for (size_t stage = 0; stage < stage_count(); stage++) {
        weights[stage] = USUAL_WEIGHT;
        for (size_t i = 0; i < sizeof unusual / sizeof *unusual; i++) {
            if (strcmp(unusual[i].stage, stage_name(stage)) == 0) {
                weights[stage] = unusual[i].weight;
            }
        }
    }
    return weights;
}

/* Until share_points, a course's points are its weights. */
static void take_weight(void *context, const char *item) {
    struct course *course = context;
    char *names = NULL;
    for (size_t stage = 0; stage < stage_count(); stage++) {
        const char *name = stage_name(stage);
        if (strncmp(item, name, strlen(name)) == 0 && item[strlen(name)] == '=') {
            course->points[stage] =
                (unsigned)whole_value("a weight", item + strlen(name) + 1, 0, GREATEST_WEIGHT);
            free(names);
            return;
        }
        lab_append(&names, " %s", name);
    }
    lab_fail_usage("grade", "--weights takes STAGE=N, not '%s'; the stages are%s", item, names);
}

/* Rounding the running total keeps the points whole, and their sum exact. */
static void share_points(unsigned *points) {
    unsigned total = 0;
    for (size_t stage = 0; stage < stage_count(); stage++) {
        total += points[stage];
    }
    if (total == 0) {
        lab_fail_usage("grade", "--weights leaves no stage with any weight");
    }
    for (unsigned stage = 0, weight = 0, given = 0; stage < stage_count(); stage++) {
        weight += points[stage];
        points[stage] = (weight * FULL_SCORE + total / 2) / total - given;
        given += points[stage];
    }
}

static void take_homeworks(void *course, const char *list) {
    for_each_item(list, take_homework, course);
}

static void take_weights(void *course, const char *list) {
    for_each_item(list, take_weight, course);
}

/* The students' tests may take far longer than the marking, so the marks do not wait for them. */
static void mark_and_report(struct course *course, const struct outputs *outputs) {
    mark_entries(course);
    if (outputs->csv != NULL) {
        write_marks(course, outputs->csv);
    }
    if (outputs->gradescope != NULL) {
        write_gradescope(course, outputs->gradescope);
    }
    run_challenges(course);
    for (size_t i = 0; i < outputs->feedback.count; i++) {
        write_feedback(course, i, outputs->feedback.items[i]);
    }
    print_gradebook(course);
}

static int grade(struct course *course, struct outputs *outputs, char **operands, size_t count) {
    if (course->homework_count == 0) {
        lab_fail_usage("grade", "say what to grade, as in --homework=copy,ms");
    }
    if (count == 0) {
        lab_fail_usage("grade", "grade takes one or more submissions");
    }
    if (count > 1 && outputs->gradescope != NULL) {
        lab_fail_usage("grade", "--gradescope is for one submission, and there are %zu", count);
    }
    share_points(course->points);
    course_enrol(course, operands, count);
    check_outputs(course, outputs, operands);
    mark_and_report(course, outputs);
    bool are_all_full = true;
    for (size_t i = 0; i < course->entry_count; i++) {
        are_all_full = are_all_full && entry_score(course, &course->entries[i]) == FULL_SCORE;
    }
    paths_free(&outputs->feedback);
    course_free(course);
    return are_all_full ? LAB_SUCCESS : LAB_FINDING;
}

int lab_grade(int argc, char **argv) {
    struct course course = {
        .points = default_weights(), .seed = 1, .patience = 1, .jobs = system_core_count()};
    struct outputs outputs = {0};
    size_t seed = course.seed;
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab grade --homework=KIND,... [OPTION...] SUBMISSION...\n"
                 "Build each student's collector, run every stage of check, and give a score out "
                 "of 100.\n"
                 "A SUBMISSION is a folder that holds copy.c, ms.c or compact.c at any depth, or "
                 "one .c file.\n"
                 "This runs students' code with your rights. It is no sandbox.\n"},
        {"--homework=KIND,...", "what to grade: copy, ms or compact", .take = take_homeworks,
         .context = &course},
        {"--csv=FILE", "write the marks, with a row for each submission and kind",
         .text = &outputs.csv},
        {"--feedback=DIR", "write a text for each student, with findings and replay commands",
         .text = &outputs.folder},
        {"--gradescope=FILE", "write Gradescope's results.json; for one submission",
         .text = &outputs.gradescope},
        {"--weights=STAGE=N,...", "change these stages' weights, which the table's heading shows",
         .take = take_weights, .context = &course},
        {"--jobs=N", "grade N at once (one for each core)", .count = &course.jobs,
         .most = MOST_JOBS},
        {"--seed=N", "other random scripts (1)", .count = &seed, .most = GREATEST_SEED},
        {"--patience=N", "allow N times as long before calling it a hang (1)",
         .number = &course.patience, .most = GREATEST_PATIENCE},
        {.help = "\nExample:\n  uscheme-lab grade --homework=copy,ms --csv=marks.csv "
                 "--feedback=feedback class/*"},
        {0},
    };
    char **operands = parse_options(rows, argc, argv);
    course.seed = seed;
    return grade(&course, &outputs, operands, (size_t)(argv + argc - operands));
}
