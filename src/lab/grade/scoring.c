/* Builds each entry and takes it through the stages, as one job. The job answers as it goes, so
 * that what was found stands even if the job is cut short. */
#include "lab/common/build.h"
#include "lab/common/lab.h"
#include "lab/common/scratch.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"
#include "lab/grade/jobs.h"

#include <stdlib.h>
#include <string.h>

extern const char source_plain_starter_c[];

static const char passed[] = "passed", failed[] = "failed", other_work[] = "other work";

/* In the job. Each result is three texts: one of the words above, a summary and a report. */

static void say_result(const char *word, const char *summary, const char *report) {
    job_say("%s", word);
    job_say("%.*s", (int)strcspn(summary, "\n"), summary);
    job_say("%s", report);
}

/* The compiler's first error, from the word that says so. */
static const char *first_error(const char *messages) {
    const char *error = strstr(messages, "error: ");
    return error != NULL ? error + strlen("error: ") : messages;
}

static void say_compile_error(const struct check *check, const char *messages) {
    char *summary = lab_format("compile error: %s", first_error(messages));
    char *word = lab_shell_word(check->label);
    char *report = lab_format("%s\nTo see it again:\n  %s check --homework=%s %s\n", messages,
                              check->lab, homework_name(check->homework), word);
    say_result(failed, summary, report);
    free(report);
    free(word);
    free(summary);
}

/* True if the collector loads. The student knows it by its label, not by where it was built. */
static bool say_whether_it_loads(const struct check *check, const char *warnings) {
    char *reason = check_load(check);
    if (reason == NULL) {
        say_result(passed, "", warnings);
        return true;
    }
    char *report = lab_replace(reason, check->collector, check->label);
    char *summary = lab_format("it does not load: %s", report);
    lab_append(&report, "\nOnly %s is compiled: no other .c file, and no Makefile.\n%s",
               check->label, warnings);
    say_result(failed, summary, report);
    free(summary);
    free(report);
    free(reason);
    return false;
}

static void say_stage(struct check *check, size_t stage) {
    struct outcome outcome = check_stage(check, stage);
    if (outcome.verdict == VERDICT_PASSED) {
        say_result(passed, "", "");
    } else {
        char *report = lab_format("In the trial: %s\n\n%s\nTo see it again:\n  %s\n", outcome.trial,
                                  outcome.report, outcome.replay);
        say_result(outcome.is_other_work ? other_work : failed, outcome.summary, report);
        free(report);
    }
    outcome_free(&outcome);
}

static void mark(void *context, size_t index) {
    const struct course *course = context;
    const struct entry *entry = &course->entries[index];
    if (entry->source == NULL) {
        return;
    }
    struct build build = build_collector(entry->source, entry->folder);
    const char *inner = submission_inner_path(entry->submission, entry->source);
    char *label = lab_format("%s%s", inner[0] == '-' ? "./" : "", inner);
    char *messages = lab_replace(build.messages, entry->source, inner);
    struct check check = check_create(build.library, entry->homework);
    check.label = label;
    check.seed = course->seed;
    check.patience = course->patience;
    job_enter(entry->folder);
    if (build.library == NULL) {
        say_compile_error(&check, messages);
    } else if (say_whether_it_loads(&check, messages)) {
        job_say("%s", strrchr(build.library, '/'));
        for (size_t stage = 0; stage < stage_count(); stage++) {
            say_stage(&check, stage);
        }
    }
    free(messages);
    free(label);
    build_free(&build);
}

/* In the lab */

static void take_result(struct entry *entry, struct result *result, struct answer *answer) {
    char *word = answer_take(answer);
    if (word[0] != '\0') {
        result->has_passed = strcmp(word, passed) == 0;
        result->summary = answer_take(answer);
        result->report = answer_take(answer);
    }
    if (strcmp(word, other_work) == 0 && entry->forfeit == NULL) {
        entry->forfeit = lab_format("%s", result->summary);
    }
    free(word);
}

static char *take_marks(void *context, size_t index, struct answer *answer) {
    const struct course *course = context;
    struct entry *entry = &course->entries[index];
    take_result(entry, &entry->build, answer);
    if (entry->build.has_passed) {
        char *file = answer_take(answer);
        entry->library = lab_format("%s%s", entry->folder, file);
        free(file);
    }
    for (size_t stage = 0; stage < stage_count(); stage++) {
        take_result(entry, &entry->stages[stage], answer);
    }
    if (answer->trouble != NULL) {
        entry->trouble = lab_format("%s", answer->trouble);
    }
    return lab_format("%s, %s: %u", entry->submission->name, homework_name(entry->homework),
                      entry_score(course, entry));
}

/* Otherwise a missing compiler, or a TMPDIR where nothing may run, would fail the whole class. */
static void require_working_compiler(void) {
    char *folder = scratch_folder();
    char *path = lab_format("%s/starter.c", folder);
    FILE *file = text_create(path, "w");
    fputs(source_plain_starter_c, file);
    lab_close(file, path);
    struct build build = build_collector(path, folder);
    struct check check = check_create(build.library, NO_HOMEWORK);
    const char *reason = build.library != NULL ? check_load(&check) : build.messages;
    if (reason != NULL) {
        lab_fail("even the starter does not build and load here, so nothing was graded; "
                 "look at CC and TMPDIR\n%s",
                 reason);
    }
    build_free(&build);
    free(path);
    free(folder);
}

void mark_entries(struct course *course) {
    require_working_compiler();
    for (size_t i = 0; i < course->entry_count; i++) {
        course->entries[i].folder = scratch_folder();
    }
    jobs_run(&(struct jobs){course->entry_count, course->jobs, course, mark, take_marks});
}
