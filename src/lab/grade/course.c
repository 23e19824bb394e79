/* Makes the entries from the submissions, and scores them. */
#include "lab/grade/course.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"

#include <stdlib.h>

bool course_asks_for(const struct course *course, enum homework homework) {
    for (size_t i = 0; i < course->homework_count; i++) {
        if (course->homeworks[i] == homework) {
            return true;
        }
    }
    return false;
}

/* A lone .c file is graded whatever its name, unless it is for another of the kinds asked for. */
static struct entry make_entry(const struct course *course, const struct submission *submission,
                               enum homework homework) {
    struct entry entry = {submission, homework,
                          .stages = lab_allocate(stage_count(), sizeof *entry.stages)};
    char *why_not = NULL;
    if (!submission->is_folder && submission->sources.count == 1 &&
        !course_asks_for(course, homework_of_file(submission->path))) {
        entry.source = submission->path;
    } else {
        entry.source = submission_source(submission, homework, &why_not);
    }
    if (why_not != NULL) {
        entry.build = (struct result){false, text_printable(why_not), lab_format("%s", "")};
    }
    free(why_not);
    return entry;
}

void course_enrol(struct course *course, char **paths, size_t count) {
    course->submissions = lab_allocate(count, sizeof *course->submissions);
    course->entries = lab_allocate(count * course->homework_count, sizeof *course->entries);
    for (size_t i = 0; i < count; i++) {
        course->submissions[course->submission_count++] = submission_read(paths[i]);
        for (size_t kind = 0; kind < course->homework_count; kind++) {
            course->entries[course->entry_count++] =
                make_entry(course, &course->submissions[i], course->homeworks[kind]);
        }
    }
}

static void results_free(struct result *results, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(results[i].summary);
        free(results[i].report);
    }
}

void course_free(struct course *course) {
    for (size_t i = 0; i < course->entry_count; i++) {
        struct entry *entry = &course->entries[i];
        results_free(&entry->build, 1);
        results_free(entry->stages, stage_count());
        results_free(entry->challenges, course->challenge_count);
        free(entry->stages);
        free(entry->challenges);
        free(entry->folder);
        free(entry->library);
        free(entry->forfeit);
        free(entry->trouble);
    }
    for (size_t i = 0; i < course->challenge_count; i++) {
        free(course->challenges[i].path);
        free(course->challenges[i].name);
        free(course->challenges[i].refusal);
        free(course->challenges[i].stress);
    }
    for (size_t i = 0; i < course->submission_count; i++) {
        submission_free(&course->submissions[i]);
    }
    free(course->challenges);
    free(course->entries);
    free(course->submissions);
    free(course->points);
}

/* A failed stage keeps the score below full, even if it is worth no points. */
unsigned entry_score(const struct course *course, const struct entry *entry) {
    unsigned score = 0;
    bool is_perfect = entry->trouble == NULL;
    for (size_t stage = 0; stage < stage_count(); stage++) {
        score += entry->stages[stage].has_passed ? course->points[stage] : 0;
        is_perfect = is_perfect && entry->stages[stage].has_passed;
    }
    if (entry->forfeit != NULL) {
        return 0;
    }
    return score == FULL_SCORE && !is_perfect ? FULL_SCORE - 1 : score;
}

char *entry_finding(const struct entry *entry) {
    if (entry->forfeit != NULL) {
        return lab_format("no score: %s", entry->forfeit);
    }
    if (entry->trouble != NULL) {
        return lab_format("grading stopped early, so the score may be too low: %s", entry->trouble);
    }
    if (!entry->build.has_passed) {
        return lab_format("%s", entry->build.summary);
    }
    for (size_t stage = 0; stage < stage_count(); stage++) {
        if (!entry->stages[stage].has_passed) {
            return lab_format("%s: %s", stage_name(stage), entry->stages[stage].summary);
        }
    }
    return lab_format("%s", "");
}
