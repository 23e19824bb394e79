/* What the instructor gets: a table with the findings under it, and a file of marks. */
#include "lab/common/lab.h"
#include "lab/common/table.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"

#include <stdlib.h>

static const char *result_word(const struct result *result) {
    if (result->summary == NULL) {
        return "-";
    }
    return result->has_passed ? "pass" : "FAIL";
}

static struct table create_table(const struct course *course) {
    static const char *const first[] = {"submission", "homework", "score", "build"};
    enum { FIRST = sizeof first / sizeof *first };
    struct table table = {.columns = FIRST + stage_count()};
    for (size_t i = 0; i < table.columns; i++) {
        table_add(&table, lab_format("%s", i < FIRST ? first[i] : stage_name(i - FIRST)));
    }
    for (size_t i = 0; i < table.columns; i++) {
        table_add(&table,
                  i < FIRST ? lab_format("%s", "") : lab_format("(%u)", course->points[i - FIRST]));
    }
    return table;
}

static void print_table(const struct course *course) {
    struct table table = create_table(course);
    for (size_t i = 0; i < course->entry_count; i++) {
        const struct entry *entry = &course->entries[i];
        table_add(&table, lab_format("%s", entry->submission->name));
        table_add(&table, lab_format("%s", homework_name(entry->homework)));
        table_add(&table, lab_format("%u", entry_score(course, entry)));
        table_add(&table, lab_format("%s", result_word(&entry->build)));
        for (size_t stage = 0; stage < stage_count(); stage++) {
            table_add(&table, lab_format("%s", result_word(&entry->stages[stage])));
        }
    }
    table_write_text(&table, stdout);
    table_free(&table);
}

static void print_findings(const struct course *course) {
    const char *heading = "\nThe first finding in each:\n";
    for (size_t i = 0; i < course->entry_count; i++) {
        const struct entry *entry = &course->entries[i];
        char *finding = entry_finding(entry);
        if (finding[0] != '\0') {
            printf("%s  %s, %s: %s\n", heading, entry->submission->name,
                   homework_name(entry->homework), finding);
            heading = "";
        }
        free(finding);
    }
}

static void print_challenge(const struct course *course, size_t index) {
    char *record = challenge_record(course, index);
    printf("  %s: %s\n", course->challenges[index].name, record);
    free(record);
    for (size_t i = 0; i < course->entry_count; i++) {
        const struct entry *entry = &course->entries[i];
        if (has_failed(&entry->challenges[index])) {
            printf("    breaks %s, %s: %s\n", entry->submission->name,
                   homework_name(entry->homework), entry->challenges[index].summary);
        }
    }
}

void print_gradebook(const struct course *course) {
    print_table(course);
    print_findings(course);
    if (course->challenge_count > 0) {
        puts("\nThe students' tests, which change no score:");
    }
    for (size_t i = 0; i < course->challenge_count; i++) {
        print_challenge(course, i);
    }
}

static void write_row(FILE *file, const struct course *course, const struct entry *entry) {
    text_write_csv(file, entry->submission->name);
    fprintf(file, ",%s,%u,%s,", homework_name(entry->homework), entry_score(course, entry),
            result_word(&entry->build));
    for (size_t stage = 0; stage < stage_count(); stage++) {
        const struct result *result = &entry->stages[stage];
        fprintf(file, "%s,", result->summary != NULL ? result_word(result) : "");
    }
    char *finding = entry_finding(entry);
    text_write_csv(file, finding);
    fputc('\n', file);
    free(finding);
}

void write_marks(const struct course *course, const char *path) {
    FILE *file = text_create(path, "w");
    fputs("submission,homework,score,build,", file);
    for (size_t stage = 0; stage < stage_count(); stage++) {
        fprintf(file, "%s,", stage_name(stage));
    }
    fputs("finding\n", file);
    for (size_t i = 0; i < course->entry_count; i++) {
        write_row(file, course, &course->entries[i]);
    }
    lab_close(file, path);
}
