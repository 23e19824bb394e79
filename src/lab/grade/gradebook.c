/* What the instructor gets: a table with the findings under it, and files of marks. */
#include "lab/grade/course.h"

/* The table and --csv have these columns, and then one for each part. */
enum { FIRST_PART = 3 };

static const char *heading(const struct course *course, size_t column) {
    static const char *const first[FIRST_PART] = {"submission", "homework", "score"};
    return column < FIRST_PART ? first[column] : course->parts.items[column - FIRST_PART].name;
}

/* Empty where nothing is known. */
static const char *cell(const struct entry *entry, size_t column) {
    static const char *const words[] = {[NOT_RUN] = "",    [PASSED] = "pass",  [FLAWED] = "FAIL",
                                        [BROKEN] = "FAIL", [FORFEIT] = "FAIL", [UNGRADED] = ""};
    const char *first[] = {entry->submission->name, homework_name(entry->homework), entry->mark};
    return column < FIRST_PART ? first[column]
                               : words[entry->results[column - FIRST_PART].standing];
}

static void print_table(const struct course *course) {
    struct table table = {.columns = FIRST_PART + course->parts.count};
    for (size_t column = 0; column < table.columns; column++) {
        table_add(&table, lab_format("%s", heading(course, column)));
    }
    for (size_t column = 0; column < table.columns; column++) {
        size_t part = column > FIRST_PART ? column - FIRST_PART : BUILD_PART;
        unsigned points = points_possible(course, part, PASSED);
        table_add(&table, part != BUILD_PART ? lab_format("(%u)", points) : lab_format("%s", ""));
    }
    for (size_t i = 0; i < course->entries.count * table.columns; i++) {
        const char *text = cell(&course->entries.items[i / table.columns], i % table.columns);
        table_add(&table, lab_format("%s", text[0] != '\0' ? text : "-"));
    }
    table_write_text(&table, stdout);
    table_free(&table);
}

static void print_about(const char *before, const struct entry *entry, const char *text) {
    printf("%s%s, %s: %s\n", before, entry->submission->name, homework_name(entry->homework), text);
}

void print_marks(const struct course *course) {
    const struct entry *entries = course->entries.items;
    print_table(course);
    const char *before = "\nThe main finding in each:\n  ";
    for (size_t i = 0; i < course->entries.count; i++) {
        if (entries[i].standing != PASSED) {
            print_about(before, &entries[i], entries[i].finding);
            before = "  ";
        }
    }
    if (course->challenges.count > 0) {
        puts("\nThe students' tests, which change no score:");
    }
    for (size_t i = 0; i < course->challenges.count; i++) {
        printf("  %s: %s\n", course->challenges.items[i].name, course->challenges.items[i].record);
        for (size_t j = 0; j < course->entries.count; j++) {
            if (entries[j].challenges[i].standing == BROKEN) {
                print_about("    breaks ", &entries[j], entries[j].challenges[i].summary);
            }
        }
    }
}

/* The files */

static void write_field(FILE *file, const char *text, char end) {
    text_write_csv(file, text);
    fputc(end, file);
}

void write_marks(const struct course *course, const char *path) {
    FILE *file = text_create(path, "w");
    size_t columns = FIRST_PART + course->parts.count;
    for (size_t column = 0; column < columns; column++) {
        write_field(file, heading(course, column), ',');
    }
    fputs("finding\n", file);
    for (size_t i = 0; i < course->entries.count; i++) {
        for (size_t column = 0; column < columns; column++) {
            write_field(file, cell(&course->entries.items[i], column), ',');
        }
        write_field(file, course->entries.items[i].finding, '\n');
    }
    close_written(file, path);
}

/* A total would count what was not graded as 0, so then there is none. */
static void write_student(FILE *file, const struct course *course, size_t index) {
    const struct submission *submission = &course->submissions.items[index];
    scoped char *student = text_printable(submission->student);
    char *note = lab_format("%s", submission->is_late ? "late" : "");
    bool has_total = true;
    write_field(file, student, ',');
    write_field(file, submission->id, ',');
    for (size_t i = 0; i < course->homeworks.count; i++) {
        const struct entry *entry = &entries_of(course, index)[i];
        write_field(file, entry->mark, ',');
        has_total = has_total && entry->standing != UNGRADED;
        if (entry->standing != PASSED) {
            lab_append(&note, "%s%s: %s", note[0] != '\0' ? "; " : "",
                       homework_name(entry->homework), entry->finding);
        }
    }
    if (has_total) {
        fprintf(file, "%g", mean_score(course, index));
    }
    if (submission->problem != NULL && strstr(note, submission->problem) == NULL) {
        lab_append(&note, "%s%s", note[0] != '\0' ? "; " : "", submission->problem);
    }
    fputc(',', file);
    write_field(file, note, '\n');
    free(note);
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
