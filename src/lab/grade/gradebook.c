/* What the instructor gets: a table with the findings under it, and files of marks. */
#include "lab/common/table.h"
#include "lab/common/text.h"
#include "lab/grade/course.h"

char *entry_finding(const struct course *course, const struct entry *entry) {
    size_t part = 0;
    while (entry->results[part].standing != entry->standing) {
        part++;
    }
    const char *summary = entry->results[part].summary;
    if (entry->standing == UNGRADED) {
        return lab_format("not graded: %s", summary);
    }
    if (part == BUILD_PART) {
        return lab_format("%s", summary);
    }
    const char *heading = entry->standing == FORFEIT ? "no credit" : course->parts.items[part].name;
    return lab_format("%s: %s", heading, summary);
}

char *score_text(const struct entry *entry, const char *none) {
    return entry->score != NO_SCORE ? lab_format("%d", entry->score) : lab_format("%s", none);
}

static const char *result_word(const struct result *result, const char *none) {
    if (result->standing == NOT_RUN || result->standing == UNGRADED) {
        return none;
    }
    return has_failed(result) ? "FAIL" : "pass";
}

/* The table */

static struct table create_table(const struct course *course) {
    static const char *const first[] = {"submission", "homework", "score"};
    enum { FIRST = sizeof first / sizeof *first };
    struct table table = {.columns = FIRST + course->parts.count};
    struct result *results = allocate_items(course->parts.count, sizeof *results);
    share_full_score(course, results);
    for (size_t i = 0; i < table.columns; i++) {
        table_add(&table,
                  lab_format("%s", i < FIRST ? first[i] : course->parts.items[i - FIRST].name));
    }
    for (size_t i = 0; i < table.columns; i++) {
        table_add(&table, i <= FIRST + BUILD_PART
                              ? lab_format("%s", "")
                              : lab_format("(%u)", results[i - FIRST].possible));
    }
    free(results);
    return table;
}

static void print_table(const struct course *course) {
    struct table table = create_table(course);
    for (size_t i = 0; i < course->entries.count; i++) {
        const struct entry *entry = &course->entries.items[i];
        table_add(&table, lab_format("%s", entry->submission->name));
        table_add(&table, lab_format("%s", homework_name(entry->homework)));
        table_add(&table, score_text(entry, "-"));
        for (size_t part = 0; part < course->parts.count; part++) {
            table_add(&table, lab_format("%s", result_word(&entry->results[part], "-")));
        }
    }
    table_write_text(&table, stdout);
    table_free(&table);
}

static void print_findings(const struct course *course) {
    const char *heading = "\nThe main finding in each:\n";
    for (size_t i = 0; i < course->entries.count; i++) {
        const struct entry *entry = &course->entries.items[i];
        char *finding = entry_finding(course, entry);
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
    printf("  %s: %s\n", course->challenges.items[index].name, record);
    free(record);
    for (size_t i = 0; i < course->entries.count; i++) {
        const struct entry *entry = &course->entries.items[i];
        if (has_failed(&entry->challenges[index])) {
            printf("    breaks %s, %s: %s\n", entry->submission->name,
                   homework_name(entry->homework), entry->challenges[index].summary);
        }
    }
}

void print_marks(const struct course *course) {
    print_table(course);
    print_findings(course);
    if (course->challenges.count > 0) {
        puts("\nThe students' tests, which change no score:");
    }
    for (size_t i = 0; i < course->challenges.count; i++) {
        print_challenge(course, i);
    }
}

/* The files */

/* Frees the text. */
static void write_field(FILE *file, char *text, char end) {
    text_write_csv(file, text);
    fputc(end, file);
    free(text);
}

void write_marks(const struct course *course, const char *path) {
    FILE *file = text_create(path, "w");
    fputs("submission,homework,score,", file);
    for (size_t part = 0; part < course->parts.count; part++) {
        fprintf(file, "%s,", course->parts.items[part].name);
    }
    fputs("finding\n", file);
    for (size_t i = 0; i < course->entries.count; i++) {
        const struct entry *entry = &course->entries.items[i];
        text_write_csv(file, entry->submission->name);
        fprintf(file, ",%s,", homework_name(entry->homework));
        write_field(file, score_text(entry, ""), ',');
        for (size_t part = 0; part < course->parts.count; part++) {
            fprintf(file, "%s,", result_word(&entry->results[part], ""));
        }
        write_field(file, entry_finding(course, entry), '\n');
    }
    close_written(file, path);
}

/* A total would count what was not graded as 0, so then there is none. */
static void write_student(FILE *file, const struct course *course, size_t index) {
    const struct submission *submission = &course->submissions.items[index];
    char *note = lab_format("%s", submission->is_late ? "late" : "");
    bool has_total = true;
    write_field(file, lab_format("%s", submission->student), ',');
    write_field(file, lab_format("%s", submission->id), ',');
    for (size_t i = 0; i < course->homeworks.count; i++) {
        const struct entry *entry = &entries_of(course, index)[i];
        write_field(file, score_text(entry, ""), ',');
        has_total = has_total && entry->score != NO_SCORE;
        char *finding = entry_finding(course, entry);
        if (finding[0] != '\0') {
            lab_append(&note, "%s%s: %s", note[0] != '\0' ? "; " : "",
                       homework_name(entry->homework), finding);
        }
        free(finding);
    }
    if (has_total) {
        fprintf(file, "%g", mean_score(course, index) / 100.0);
    }
    if (has_total && submission->problem != NULL) {
        lab_append(&note, "%s%s", note[0] != '\0' ? "; " : "", submission->problem);
    }
    fputc(',', file);
    write_field(file, note, '\n');
}

void write_gradebook(const struct course *course, const char *path) {
    FILE *file = text_create(path, "w");
    fputs("student,id,", file);
    for (size_t i = 0; i < course->homeworks.count; i++) {
        fprintf(file, "%s,", homework_name(course->homeworks.items[i]));
    }
    fputs("total,note\n", file);
    for (size_t i = 0; i < course->submissions.count; i++) {
        write_student(file, course, i);
    }
    close_written(file, path);
}
