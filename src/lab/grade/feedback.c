/* What a student gets: a text, or the same findings in Gradescope's JSON. */
#include "lab/grade/course.h"

#include <jansson.h>

static const char range_of_broken[] =
    "Programs go wrong on it, so it earns points for each trial that it passes, and none yet for\n"
    "its figures, cost or design.\n";

static const char *result_word(const struct result *result) {
    if (result->standing == NOT_RUN) {
        return "not run";
    }
    return has_failed(result) ? "FAILED" : "ok";
}

/* Each finding is given in full where it first showed, and only there. */
static char *result_text(const struct course *course, const struct entry *entry, size_t part) {
    const struct result *result = &entry->results[part];
    size_t first = first_to_show(entry, part);
    if (first != part) {
        return lab_format("the same finding as in %s\n", course->parts.items[first].name);
    }
    return lab_format("%s\n%s", has_failed(result) ? result->summary : result_word(result),
                      result->report);
}

/* The text */

static void write_points(FILE *file, const struct course *course, const struct entry *entry) {
    fprintf(file, "%s\n", entry->standing == BROKEN ? range_of_broken : "");
    for (size_t i = entry->standing == BROKEN ? 0 : 1; i < course->parts.count; i++) {
        const struct result *result = &entry->results[i];
        fprintf(file, "  %-7s %3u of %3u  %s: %s", result_word(result), result->earned,
                result->possible, course->parts.items[i].name, course->parts.items[i].title);
        if (has_failed(result) && entry->standing == BROKEN && course->parts.items[i].is_vital) {
            fprintf(file, " (passed %zu of %zu)", result->passed, result->total);
        } else if (has_failed(result) && result->earned > 0) {
            fputs(" (charged in another stage)", file);
        }
        fputc('\n', file);
    }
}

/* The student has no other way to get a classmate's file. */
static void write_challenge(FILE *file, const struct entry *entry,
                            const struct challenge *challenge) {
    enum { LONGEST_SHOWN = 16 << 10 };
    const char *kind = homework_name(entry->homework);
    fprintf(file,
            "\nTo see it again, build your collector as %s.so, and save the tests below:\n"
            "  uscheme -qq --gc=./%s.so --gc-verify %s tests.scm\n\n",
            kind, kind, challenge->builtins->stress);
    scoped char *tests = text_read(challenge->path);
    bool can_show = tests != NULL && strlen(tests) < LONGEST_SHOWN;
    write_printable_lines(file, can_show ? tests : "They are too long to show; ask for the file.");
    fputc('\n', file);
}

/* At most one is shown in full, since they are likely to meet the same mistake. */
static void write_breakages(FILE *file, const struct course *course, const struct entry *entry) {
    bool is_news = entry->standing < BROKEN;
    for (size_t i = 0; i < course->challenges.count; i++) {
        const struct result *result = &entry->challenges[i];
        if (result->standing != BROKEN) {
            continue;
        }
        fprintf(file, "\n--- broken by %s, which costs no points: %s\n",
                course->challenges.items[i].name, result->summary);
        if (is_news) {
            fputs(result->report, file);
            write_challenge(file, entry, &course->challenges.items[i]);
        }
        is_news = false;
    }
}

static void write_entry(FILE *file, const struct course *course, const struct entry *entry) {
    fprintf(file, "\n=== %s", homework_name(entry->homework));
    if (entry->standing != UNGRADED) {
        fprintf(file, ": %d of %d", entry->score, FULL_SCORE);
    }
    fprintf(file, "\n%s\n", entry->standing != PASSED ? entry->finding : "It passed every stage.");
    if (entry->standing <= BROKEN) {
        write_points(file, course, entry);
    }
    for (size_t i = 0; entry->standing != UNGRADED && i < course->parts.count; i++) {
        const struct result *result = &entry->results[i];
        if (result->report[0] != '\0' && first_to_show(entry, i) == i) {
            fprintf(file, "\n--- %s: %s\n%s", course->parts.items[i].name,
                    has_failed(result) ? result->summary : "warnings", result->report);
        }
    }
    write_breakages(file, course, entry);
}

void write_feedback(const struct course *course, size_t submission) {
    const struct submission *author = &course->submissions.items[submission];
    FILE *file = text_create(author->feedback, "w");
    fprintf(file, "Feedback on %s\nRun any command below in the folder that you handed in.\n",
            author->name);
    fputs(course->frame != NULL ? interpreter_blind_spots : "", file);
    for (size_t i = 0; i < course->homeworks.count; i++) {
        write_entry(file, course, &entries_of(course, submission)[i]);
    }
    for (size_t i = 0; i < course->challenges.count; i++) {
        const struct challenge *challenge = &course->challenges.items[i];
        if (challenge->author == author) {
            fprintf(file, "\n=== %s\n%s\n", challenge->name, challenge->record);
        }
    }
    close_written(file, author->feedback);
}

/* Gradescope. The homeworks share the full score equally. */

/* A share of the points, to two decimals. Rounding the running total of what is possible keeps that
 * sum exact. */
static json_t *share_of(unsigned points, unsigned *so_far, unsigned shares) {
    unsigned before = (100 * *so_far + shares / 2) / shares;
    *so_far += points;
    unsigned after = (100 * *so_far + shares / 2) / shares;
    return json_real((after - before) / 100.0);
}

/* Work that was not graded is one test, which has a reason and no score. */
static void add_tests(json_t *tests, const struct course *course, const struct entry *entry,
                      unsigned *so_far) {
    const char *kind = homework_name(entry->homework);
    for (size_t i = 0; i < (entry->standing != UNGRADED ? course->parts.count : 1); i++) {
        const struct result *result = &entry->results[i];
        scoped char *output = result_text(course, entry, i);
        json_t *test = json_pack(
            "{s:o, s:s, s:s}", "name", json_sprintf("%s: %s", kind, course->parts.items[i].name),
            "status", result->standing == PASSED ? "passed" : "failed", "output", output);
        if (entry->standing != UNGRADED) {
            unsigned shares = (unsigned)course->homeworks.count;
            json_object_set_new(test, "score",
                                share_of(result->earned, &(unsigned){*so_far}, shares));
            json_object_set_new(test, "max_score", share_of(result->possible, so_far, shares));
        }
        json_array_append_new(tests, test);
    }
}

void write_gradescope(const struct course *course, const char *path) {
    json_t *tests = json_array();
    char *output = NULL;
    unsigned so_far = 0;
    for (size_t i = 0; i < course->entries.count; i++) {
        const struct entry *entry = &course->entries.items[i];
        lab_append(&output, "%s: %s\n%s", homework_name(entry->homework),
                   entry->standing != PASSED ? entry->finding : "it passed every stage",
                   entry->standing == BROKEN ? range_of_broken : "");
        add_tests(tests, course, entry, &so_far);
    }
    json_t *results = checked(json_pack("{s:f, s:s, s:o}", "score", mean_score(course, 0), "output",
                                        output, "tests", tests));
    FILE *file = text_create(path, "w");
    json_dumpf(results, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file);
    close_written(file, path);
    json_decref(results);
    free(output);
}
