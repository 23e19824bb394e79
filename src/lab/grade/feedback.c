/* What a student gets: a text, or the same findings in Gradescope's JSON. */
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"
#include "lab/grade/jobs.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Naming the files */

/* The last `parts` names in a path, joined by dashes, with no dot to hide the file. */
static char *ending_of(const char *path, size_t parts) {
    enum { LONGEST = 200 };
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --parts > 0)) {
        start--;
    }
    start += strspn(start, "./");
    char *cut = lab_format("%.*s", LONGEST, *start != '\0' ? start : "submission");
    char *ending = lab_replace(cut, "/", "-");
    free(cut);
    return ending;
}

/* Some file systems ignore case. */
static bool is_ambiguous(const struct course *course, size_t index, size_t parts) {
    char *own = ending_of(course->submissions[index].path, parts);
    bool is_shared = false;
    for (size_t i = 0; i < course->submission_count && !is_shared; i++) {
        char *other = ending_of(course->submissions[i].path, parts);
        is_shared = i != index && strcasecmp(own, other) == 0;
        free(other);
    }
    free(own);
    return is_shared;
}

static bool is_taken(const struct paths *paths, const char *path) {
    for (size_t i = 0; i < paths->count; i++) {
        if (strcasecmp(paths->items[i], path) == 0) {
            return true;
        }
    }
    return false;
}

struct paths feedback_paths(const struct course *course, const char *folder) {
    enum { MOST_PARTS = 4 };
    struct paths paths = {0};
    for (size_t i = 0; i < course->submission_count; i++) {
        size_t parts = 1;
        while (parts < MOST_PARTS && is_ambiguous(course, i, parts)) {
            parts++;
        }
        char *name = ending_of(course->submissions[i].path, parts);
        char *path = lab_format("%s/%s.txt", folder, name);
        for (size_t number = 2; is_taken(&paths, path); number++) {
            free(path);
            path = lab_format("%s/%s-%zu.txt", folder, name, number);
        }
        paths_add(&paths, path);
        free(name);
    }
    return paths;
}

/* The text */

static const char *result_word(const struct result *result) {
    if (result->summary == NULL) {
        return "not run";
    }
    return result->has_passed ? "ok" : "FAILED";
}

static unsigned points_earned(const struct course *course, const struct entry *entry,
                              size_t stage) {
    return entry->stages[stage].has_passed && entry->forfeit == NULL ? course->points[stage] : 0;
}

static void write_report(FILE *file, const char *name, const struct result *result) {
    if (result->report != NULL && result->report[0] != '\0') {
        fprintf(file, "\n--- %s: %s\n%s", name, result->has_passed ? "warnings" : result->summary,
                result->report);
    }
}

/* The student has no other way to get a classmate's file. */
static void write_challenge(FILE *file, const struct entry *entry,
                            const struct challenge *challenge) {
    char text[16 << 10];
    FILE *tests = fopen(challenge->path, "r");
    size_t size = tests != NULL ? fread(text, 1, sizeof text, tests) : sizeof text;
    const char *kind = homework_name(entry->homework);
    fprintf(file, "\nTo see it again, build your collector as %s.so, and save the tests below:\n",
            kind);
    fprintf(file, "  uscheme -qq --gc=./%s.so --gc-verify %s tests.scm\n\n", kind,
            challenge->stress);
    if (size < sizeof text) {
        text[size] = '\0';
        char *lines = printable_lines(text);
        fprintf(file, "%s\n", lines);
        free(lines);
    } else {
        fputs("They are too long to show here; ask for the file.\n", file);
    }
    if (tests != NULL) {
        fclose(tests);
    }
}

/* Only the first is shown in full, since the others are likely to meet the same mistake. */
static void write_breakages(FILE *file, const struct course *course, const struct entry *entry) {
    bool is_first = true;
    for (size_t i = 0; i < course->challenge_count; i++) {
        const struct result *result = &entry->challenges[i];
        if (!has_failed(result)) {
            continue;
        }
        fprintf(file, "\n--- broken by %s, which costs no points: %s\n", course->challenges[i].name,
                result->summary);
        if (is_first) {
            fputs(result->report, file);
            write_challenge(file, entry, &course->challenges[i]);
        }
        is_first = false;
    }
}

static void write_entry(FILE *file, const struct course *course, const struct entry *entry) {
    char *finding = entry_finding(entry);
    fprintf(file, "\n=== %s: %u of %d\n%s\n", homework_name(entry->homework),
            entry_score(course, entry), FULL_SCORE,
            finding[0] != '\0' ? finding : "It passed every stage.");
    free(finding);
    for (size_t stage = 0; entry->build.has_passed && stage < stage_count(); stage++) {
        fprintf(file, "%s  %-7s %3u of %3u  %s: %s\n", stage == 0 ? "\n" : "",
                result_word(&entry->stages[stage]), points_earned(course, entry, stage),
                course->points[stage], stage_name(stage), stage_title(stage));
    }
    write_report(file, "build", &entry->build);
    for (size_t stage = 0; stage < stage_count(); stage++) {
        write_report(file, stage_name(stage), &entry->stages[stage]);
    }
    write_breakages(file, course, entry);
}

void write_feedback(const struct course *course, size_t submission, const char *path) {
    FILE *file = text_create(path, "w");
    fprintf(file, "Feedback on %s\nRun any command below in the folder that you handed in.\n",
            course->submissions[submission].name);
    for (size_t i = 0; i < course->homework_count; i++) {
        write_entry(file, course, &course->entries[submission * course->homework_count + i]);
    }
    for (size_t i = 0; i < course->challenge_count; i++) {
        if (course->challenges[i].author == &course->submissions[submission]) {
            char *record = challenge_record(course, i);
            fprintf(file, "\n=== %s\n%s\n", course->challenges[i].name, record);
            free(record);
        }
    }
    lab_close(file, path);
}

/* Gradescope. The homeworks share the full score equally. */

static json_t *gradescope_test(const struct entry *entry, const char *name,
                               const struct result *result, double score, double most) {
    char *finding = entry_finding(entry);
    const char *summary = has_failed(result) ? result->summary : result_word(result);
    bool needs_reason = result->summary == NULL || (result->has_passed && score < most);
    json_t *output = needs_reason ? json_sprintf("%s: %s", summary, finding)
                                  : json_sprintf("%s\n%s", summary, result->report);
    free(finding);
    return json_pack("{s:o, s:f, s:f, s:s, s:o}", "name",
                     json_sprintf("%s: %s", homework_name(entry->homework), name), "score", score,
                     "max_score", most, "status", result->has_passed ? "passed" : "failed",
                     "output", output);
}

void write_gradescope(const struct course *course, const char *path) {
    json_t *tests = json_array();
    double share = (double)course->entry_count;
    double total = 0;
    for (size_t i = 0; i < course->entry_count; i++) {
        const struct entry *entry = &course->entries[i];
        total += entry_score(course, entry);
        json_array_append_new(tests, gradescope_test(entry, "build", &entry->build, 0, 0));
        for (size_t stage = 0; stage < stage_count(); stage++) {
            json_array_append_new(tests,
                                  gradescope_test(entry, stage_name(stage), &entry->stages[stage],
                                                  points_earned(course, entry, stage) / share,
                                                  course->points[stage] / share));
        }
    }
    json_t *results = lab_checked(json_pack("{s:f, s:o}", "score", total / share, "tests", tests));
    FILE *file = text_create(path, "w");
    json_dumpf(results, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file);
    lab_close(file, path);
    json_decref(results);
}
