/* Builds each entry and takes it through the stages, as one job. */
#include "lab/grade/course.h"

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
    const struct file *source;
    struct result *results;
    struct check check;
    char *corrected; /* the library with corrector.c in it, once that has been built */
    bool is_broken;
    bool has_misreported; /* so the corrected library has taken the other's place */
};

/* The student knows the file by its label, not by where it was built. */
static struct result judge_build(const struct examination *exam, const struct build *build) {
    const struct check *check = &exam->check;
    char *report = lab_replace(build->messages, exam->source->path, exam->source->inner);
    if (build->is_refused) {
        return (struct result){UNGRADED, .summary = report};
    }
    if (build->library == NULL) {
        const char *error = strstr(report, "error: ");
        char *summary = lab_format("compile %s", error != NULL ? error : "error");
        if (exam->course->frame == NULL) {
            lab_append(&report, "\nTo see it again:\n  %s check --homework=%s %s\n", check->lab,
                       homework_name(check->homework), lab_shell_word(check->label));
        }
        return (struct result){FORFEIT, summary, .report = report};
    }
    char *reason = check->interpreter == NULL ? check_load(check) : NULL;
    if (reason == NULL) {
        return (struct result){PASSED, .report = report};
    }
    reason = lab_replace(reason, check->collector, check->label);
    lab_append(&report, "%s\nOnly %s is compiled: no other .c file, and no Makefile.\n", reason,
               check->label);
    return (struct result){FORFEIT, lab_format("it does not load: %s", reason), .report = report};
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

static struct result judge_stage(const struct course *course, size_t part,
                                 const struct outcome *outcome) {
    if (outcome->verdict != VERDICT_FAILED) {
        return (struct result){.standing = PASSED};
    }
    size_t payer = part;
    if (outcome->kind == GC_MISREPORT) {
        payer = part_named(course, "statistics", part);
    } else if (outcome->kind == GC_SIZING || outcome->cause == GC_SIZING) {
        payer = part_named(course, "sizing", part);
    } else if (is_only_costly(outcome)) {
        payer = part_named(course, "cost", part);
    }
    return (struct result){standing_of(outcome, course->parts.items[part].is_vital),
                           outcome->summary,
                           outcome->mistake,
                           lab_format("In the trial: %s\n\n%s\nTo see it again:\n  %s\n",
                                      outcome->trial, outcome->report, outcome->replay),
                           .passed = outcome->trials,
                           .total = outcome->total,
                           .payer = payer};
}

/* A wrong figure ends every trial, and misleads the heap about its size. If true figures let more
 * trials pass, the finding goes to `statistics`, and the stages go on with true figures. */
static struct outcome retry_with_true_figures(struct examination *exam, size_t part,
                                              struct outcome outcome) {
    if (exam->corrected == NULL) {
        char *corrector = save_source(source_corrector_c);
        exam->corrected = build_wrapped(exam->source->path, corrector, scratch_folder()).library;
    }
    if (exam->corrected == NULL) {
        return outcome;
    }
    struct check check = exam->check;
    check.collector = exam->corrected;
    struct outcome retried = check_stage(&check, exam->course->parts.items[part].stage);
    if (retried.trials <= outcome.trials || rename(exam->corrected, exam->check.collector) != 0) {
        return outcome;
    }
    size_t statistics = part_named(exam->course, "statistics", part);
    exam->results[statistics] = judge_stage(exam->course, statistics, &outcome);
    exam->has_misreported = true;
    return retried;
}

/* Only `design` can find a forfeit, which would make the other stages pointless. A file that never
 * visits the roots, and dies in the first collection, is no slip in a finished collector. */
static bool is_forfeit(struct examination *exam) {
    size_t design = part_named(exam->course, "design", BUILD_PART);
    if (design == BUILD_PART) {
        return false;
    }
    struct check check = exam->check;
    struct outcome outcome = check_stage(&check, exam->course->parts.items[design].stage);
    struct result result = judge_stage(exam->course, design, &outcome);
    bool has_collected = outcome.trials > 1; /* the first trial only lists its imports */
    if (result.standing != FORFEIT && !has_collected && !exam->source->visits_roots) {
        result.standing = FORFEIT;
        lab_append(&result.summary, ", and it never visits the roots");
    }
    if (result.standing == FORFEIT) {
        exam->results[design] = result;
    }
    return result.standing == FORFEIT;
}

static void examine_part(struct examination *exam, size_t index) {
    const struct part *part = &exam->course->parts.items[index];
    if ((exam->is_broken && !part->is_vital) || exam->results[index].standing != NOT_RUN) {
        return;
    }
    exam->check.counts_trials = part->is_vital;
    struct outcome outcome = check_stage(&exam->check, part->stage);
    bool may_be_a_figure = outcome.kind == GC_MISREPORT || outcome.kind == GC_BREACH;
    if (may_be_a_figure && part->is_vital && !exam->has_misreported &&
        exam->course->frame == NULL) {
        outcome = retry_with_true_figures(exam, index, outcome);
    }
    exam->results[index] = judge_stage(exam->course, index, &outcome);
    exam->is_broken = exam->is_broken || exam->results[index].standing == BROKEN;
}

static void examine(const struct course *course, size_t index, struct result *results) {
    const struct entry *entry = &course->entries.items[index];
    const struct file *source =
        submission_source(entry->submission, entry->homework, &results[BUILD_PART].summary);
    if (source == NULL) {
        results[BUILD_PART].standing = UNGRADED;
        return;
    }
    const char *kind = homework_name(entry->homework);
    struct build build = course->frame != NULL
                             ? build_in_frame(course->frame, kind, source->path, entry->folder)
                             : build_collector(source->path, entry->folder);
    struct examination exam = {course, source, results, .check = course->check};
    exam.check.homework = entry->homework;
    exam.check.collector = build.library;
    exam.check.label = lab_format("%s%s", source->inner[0] == '-' ? "./" : "", source->inner);
    if (course->frame != NULL && build.library != NULL) {
        exam.check.label = lab_format(".%s", strrchr(build.library, '/'));
        exam.check.interpreter = build.library;
    }
    job_enter(entry->folder);
    results[BUILD_PART] = judge_build(&exam, &build);
    bool has_merit = results[BUILD_PART].standing == PASSED && !is_forfeit(&exam);
    for (size_t part = BUILD_PART + 1; has_merit && part < course->parts.count; part++) {
        examine_part(&exam, part);
    }
}

/* In the lab */

static char *take_results(struct course *course, size_t index, struct result *results) {
    struct entry *entry = &course->entries.items[index];
    entry->results = results;
    score_entry(course, entry);
    return lab_format("%s, %s: %s", entry->submission->name, homework_name(entry->homework),
                      entry->standing != UNGRADED ? entry->mark : "not graded");
}

/* Otherwise a missing compiler, or a TMPDIR where nothing may run, would fail the whole class. */
static void require_working_compiler(void) {
    scoped char *path = save_source(source_plain_starter_c);
    scoped char *folder = scratch_folder();
    struct build build = build_collector(path, folder);
    struct check check = check_create(build.library, NO_HOMEWORK);
    const char *reason = build.library != NULL ? check_load(&check) : build.messages;
    if (reason != NULL) {
        fatal("even the starter does not build and load here, so nothing was graded; "
              "look at CC and TMPDIR\n%s",
              reason);
    }
    build_free(&build);
}

void examine_submissions(struct course *course) {
    if (course->frame == NULL) {
        require_working_compiler();
    }
    for (size_t i = 0; i < course->submissions.count; i++) {
        for (size_t kind = 0; kind < course->homeworks.count; kind++) {
            array_push(&course->entries,
                       (struct entry){&course->submissions.items[i], course->homeworks.items[kind],
                                      .folder = scratch_folder()});
        }
    }
    jobs_run(
        &(struct jobs){course, course->entries.count, course->parts.count, examine, take_results});
}
