/* Builds each entry and takes it through the stages, as one job. */
#include "lab/check/stages.h"
#include "lab/common/build.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"

#include <ctype.h>

extern const char source_plain_starter_c[], source_corrector_c[];

/* Returns the path of a new file in a scratch folder of its own. */
static char *save_source(const char *text) {
    char *path = scratch_folder();
    lab_append(&path, "/uscheme-lab.c");
    FILE *file = text_create(path, "w");
    fputs(text, file);
    close_written(file, path);
    return path;
}

/* In the job */

struct examination {
    const struct course *course;
    const struct entry *entry;
    struct check check;
    char *corrected; /* the library with corrector.c in it, once that has been built */
    bool is_broken;
    bool has_misreported; /* so the stages now run on the corrected library */
};

static void say_result(size_t part, struct result result) {
    const char *summary = result.summary != NULL ? result.summary : "";
    job_say("%zu %d %zu %zu %zu", part, result.standing, result.passed, result.total, result.payer);
    job_say("%.*s", (int)strcspn(summary, "\n"), summary);
    job_say("%s", result.mistake != NULL ? result.mistake : "");
    job_say("%s", result.report != NULL ? result.report : "");
}

/* The student knows the file by its label, not by where it was built. True if it loads. */
static bool say_build(const struct examination *exam, const struct build *build) {
    const struct check *check = &exam->check;
    struct result result = {.standing = FORFEIT};
    result.report =
        lab_replace(build->messages, exam->entry->source->path, exam->entry->source->inner);
    char *reason = build->library != NULL && check->interpreter == NULL ? check_load(check) : NULL;
    if (build->is_refused) {
        result.standing = UNGRADED;
        result.summary = lab_format("%s", result.report);
    } else if (build->library == NULL) {
        const char *error = strstr(result.report, "error: ");
        char *word = lab_shell_word(check->label);
        result.summary = lab_format("compile %s", error != NULL ? error : "error");
        if (exam->course->frame == NULL) {
            lab_append(&result.report, "\nTo see it again:\n  %s check --homework=%s %s\n",
                       check->lab, homework_name(check->homework), word);
        }
        free(word);
    } else if (reason != NULL) {
        char *own = lab_replace(reason, check->collector, check->label);
        result.summary = lab_format("it does not load: %s", own);
        lab_append(&result.report, "%s\nOnly %s is compiled: no other .c file, and no Makefile.\n",
                   own, check->label);
        free(own);
    } else {
        result.standing = PASSED;
    }
    say_result(BUILD_PART, result);
    free(result.summary);
    free(result.report);
    free(reason);
    return result.standing == PASSED;
}

static size_t part_named(const struct course *course, const char *name, size_t otherwise) {
    for (size_t i = 0; i < course->parts.count; i++) {
        if (strcmp(course->parts.items[i].name, name) == 0) {
            return i;
        }
    }
    return otherwise;
}

static bool is_only_costly(const struct outcome *outcome) {
    return outcome->kind == GC_SLOWNESS || outcome->kind == GC_COST || outcome->cause == GC_COST;
}

static enum standing standing_of(const struct outcome *outcome, bool is_vital) {
    enum gc_finding_kind kind = outcome->kind;
    if (kind == GC_IMPORTS || kind == GC_OTHER_KIND || kind == GC_IDLE) {
        return FORFEIT;
    }
    bool is_damage = kind == GC_CORRUPTION || kind == GC_CRASH || kind == GC_WRONG_RESULT;
    return is_damage || (is_vital && !is_only_costly(outcome)) ? BROKEN : FLAWED;
}

static void say_failure(struct examination *exam, size_t part, const struct outcome *outcome) {
    struct result result = {standing_of(outcome, exam->course->parts.items[part].is_vital),
                            outcome->trials,
                            outcome->total,
                            part,
                            .summary = outcome->summary,
                            .mistake = outcome->mistake};
    if (outcome->kind == GC_MISREPORT) {
        result.payer = part_named(exam->course, "statistics", part);
    } else if (is_only_costly(outcome) || outcome->kind == GC_SIZING) {
        bool is_sizing = outcome->kind == GC_SIZING || outcome->cause == GC_SIZING;
        result.payer = part_named(exam->course, is_sizing ? "sizing" : "cost", part);
    }
    result.report = lab_format("In the trial: %s\n\n%s\nTo see it again:\n  %s\n", outcome->trial,
                               outcome->report, outcome->replay);
    say_result(part, result);
    exam->is_broken = exam->is_broken || result.standing == BROKEN;
    free(result.report);
}

/* A wrong figure ends every trial, and misleads the heap about its size. If true figures let more
 * trials pass, the finding goes to `statistics`, and the stages go on with true figures. */
static void retry_with_true_figures(struct examination *exam, size_t part,
                                    struct outcome *outcome) {
    if (exam->corrected == NULL) {
        char *corrector = save_source(source_corrector_c);
        char *folder = scratch_folder();
        struct build build = build_wrapped(exam->entry->source->path, corrector, folder);
        exam->corrected = build.library;
        free(build.messages);
        free(folder);
        free(corrector);
    }
    struct check check = exam->check;
    check.collector = exam->corrected != NULL ? exam->corrected : check.collector;
    struct outcome retried = check_stage(&check, exam->course->parts.items[part].stage);
    if (retried.trials <= outcome->trials) {
        outcome_free(&retried);
        return;
    }
    say_failure(exam, part_named(exam->course, "statistics", part), outcome);
    exam->has_misreported = true;
    exam->check = check;
    outcome_free(outcome);
    *outcome = retried;
}

/* Only `design` can find a forfeit, which would make the other stages pointless. */
static bool say_forfeit(struct examination *exam) {
    size_t design = part_named(exam->course, "design", BUILD_PART);
    if (design == BUILD_PART) {
        return false;
    }
    struct check check = exam->check;
    check.counts_trials = false;
    struct outcome outcome = check_stage(&check, exam->course->parts.items[design].stage);
    bool is_forfeit = standing_of(&outcome, false) == FORFEIT;
    if (is_forfeit) {
        say_failure(exam, design, &outcome);
    }
    outcome_free(&outcome);
    return is_forfeit;
}

static void examine_part(struct examination *exam, size_t index) {
    const struct part *part = &exam->course->parts.items[index];
    if ((exam->is_broken && !part->is_vital) ||
        (exam->has_misreported && strcmp(part->name, "statistics") == 0)) {
        return;
    }
    exam->check.counts_trials = part->is_vital;
    struct outcome outcome = check_stage(&exam->check, part->stage);
    bool may_be_a_figure = outcome.kind == GC_MISREPORT || outcome.kind == GC_BREACH;
    if (may_be_a_figure && part->is_vital && !exam->has_misreported) {
        retry_with_true_figures(exam, index, &outcome);
    }
    if (outcome.verdict != VERDICT_FAILED) {
        say_result(index, (struct result){.standing = PASSED});
    } else {
        say_failure(exam, index, &outcome);
    }
    outcome_free(&outcome);
}

/* The answer is the results, and then the library that the students' tests are to run on. */
static void examine(const struct course *course, size_t index) {
    const struct entry *entry = &course->entries.items[index];
    if (entry->source == NULL) {
        return;
    }
    struct examination exam = {.course = course, .entry = entry};
    struct build build = course->frame != NULL
                             ? build_in_frame(course->frame, homework_name(entry->homework),
                                              entry->source->path, entry->folder)
                             : build_collector(entry->source->path, entry->folder);
    const char *inner = entry->source->inner;
    char *label = lab_format("%s%s", inner[0] == '-' ? "./" : "", inner);
    exam.check = check_create(build.library, entry->homework);
    if (course->frame != NULL && build.library != NULL) {
        free(label);
        label = lab_format(".%s", strrchr(build.library, '/'));
        exam.check.interpreter = build.library;
    }
    exam.check.label = label;
    exam.check.seed = course->seed;
    exam.check.patience = course->patience;
    exam.check.own_sizing = course->own_sizing;
    exam.check.memory_limit = course->memory_limit;
    job_enter(entry->folder);
    bool loads = say_build(&exam, &build);
    bool has_merit = loads && !say_forfeit(&exam);
    for (size_t part = BUILD_PART + 1; has_merit && part < course->parts.count; part++) {
        examine_part(&exam, part);
    }
    job_say("%s", loads && course->frame == NULL ? exam.check.collector : "");
    free(exam.corrected);
    free(label);
    build_free(&build);
}

/* In the lab */

static void leave_ungraded(struct entry *entry, const char *reason) {
    entry->results[BUILD_PART] =
        (struct result){UNGRADED, .summary = text_printable(reason), .mistake = "", .report = ""};
}

static char *take_results(struct course *course, size_t index, struct answer *answer) {
    struct entry *entry = &course->entries.items[index];
    char *text = NULL;
    while (text = answer_take(answer), isdigit((unsigned char)text[0])) {
        char *next = text;
        struct result *result = &entry->results[strtoul(next, &next, 10)];
        result->standing = (enum standing)strtoul(next, &next, 10);
        result->passed = strtoul(next, &next, 10);
        result->total = strtoul(next, &next, 10);
        result->payer = strtoul(next, &next, 10);
        result->summary = answer_take(answer);
        result->mistake = answer_take(answer);
        result->report = answer_take(answer);
        free(text);
    }
    entry->library = text;
    if (answer->trouble != NULL) {
        leave_ungraded(entry, answer->trouble);
    }
    score_entry(course, entry);
    char *score = score_text(entry, "not graded");
    char *progress =
        lab_format("%s, %s: %s", entry->submission->name, homework_name(entry->homework), score);
    free(score);
    return progress;
}

/* Otherwise a missing compiler, or a TMPDIR where nothing may run, would fail the whole class. */
static void require_working_compiler(void) {
    char *path = save_source(source_plain_starter_c);
    char *folder = scratch_folder();
    struct build build = build_collector(path, folder);
    struct check check = check_create(build.library, NO_HOMEWORK);
    const char *reason = build.library != NULL ? check_load(&check) : build.messages;
    if (reason != NULL) {
        fatal("even the starter does not build and load here, so nothing was graded; "
              "look at CC and TMPDIR\n%s",
              reason);
    }
    build_free(&build);
    free(path);
    free(folder);
}

static void add_entry(struct course *course, const struct submission *submission,
                      enum homework homework) {
    char *why_not = NULL;
    struct entry entry = {submission, homework, submission_source(submission, homework, &why_not),
                          .folder = scratch_folder(),
                          .results = allocate_items(course->parts.count, sizeof *entry.results)};
    if (why_not != NULL) {
        leave_ungraded(&entry, why_not);
    }
    free(why_not);
    array_push(&course->entries, entry);
}

void examine_submissions(struct course *course) {
    if (course->frame == NULL) {
        require_working_compiler();
    }
    for (size_t i = 0; i < course->submissions.count; i++) {
        for (size_t kind = 0; kind < course->homeworks.count; kind++) {
            add_entry(course, &course->submissions.items[i], course->homeworks.items[kind]);
        }
    }
    jobs_run(&(struct jobs){course, course->entries.count, examine, take_results});
}
