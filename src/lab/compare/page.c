/* The report's page: for each question an answer, charts and a table, and then all the results. */
#include "lab/compare/compare.h"

extern const char source_report_css[]; /* the build embeds it */

/* Leaves the element out if there is no text. */
static void write_element(FILE *file, const char *tag, const char *class, const char *text) {
    if (text != NULL) {
        fprintf(file, "<%s class=\"%s\">", tag, class);
        text_write_html(file, text);
        fprintf(file, "</%s>\n", tag);
    }
}

/* A wrong answer casts doubt on all of a collector's runs. */
static bool is_trusted(struct rows all, const struct collector *collector) {
    FOR_EACH_ROW(row, all) {
        if (row->request.collector == collector && row->verdict == RUN_DISAGREED) {
            return false;
        }
    }
    return true;
}

static bool is_taken_by(const struct question *question, struct rows all, const struct row *row) {
    if (question->is_of_typical_row) {
        return row == rows_least(group_of(all, row, BY_COLLECTOR), FROM_TYPICAL);
    }
    if (question->answer == answer_time) {
        return row_is_measured(row) &&
               rows_count(group_of(all, row, BY_INTERPRETER), row_has_collected) > 0;
    }
    return row_has_collected(row) &&
           (question->answer == answer_work || row_copies(row) || row_sweeps(row));
}

static void write_question(struct report *report, const struct question *question,
                           struct rows all) {
    const char *heading = question->heading;
    const char *explanation = NULL;
    char *said = NULL; /* the last answer, which the next part need not repeat */
    for (struct rows part = {all.start, all.start}; part.end < all.end;) {
        part = question->is_against_gamma ? all : group_of(all, part.end, BY_INTERPRETER);
        struct answer answer = {0};
        question->answer(&answer, part);
        bool is_new = answer.sentences && (said == NULL || strcmp(said, answer.sentences) != 0);
        if (is_new || table_has_rows(&answer.table)) {
            bool is_all = part.start == all.start && part.end == all.end;
            scoped char *name =
                lab_format(row_is_foreign(part.start) ? "%s on %s" : "%s",
                           part.start->request.program->label, collector_of(part)->label);
            write_element(report->page, "h2", "question", heading);
            write_element(report->page, "h3", "part", is_all ? NULL : name);
            write_element(report->page, "p", "answer", is_new ? answer.sentences : NULL);
            heading = NULL;
        }
        if (table_has_rows(&answer.table)) {
            charts_write(report, question, part);
            table_write_html(&answer.table, report->page);
            explanation = question->explanation;
        }
        write_element(report->page, "p", "aside", answer.remark);
        free(said);
        said = answer.sentences;
        free(answer.remark);
        table_free(&answer.table);
    }
    free(said);
    write_element(report->page, "p", "aside", explanation);
}

static void write_questions(struct report *report, struct rows all) {
    scoped struct row *taken = allocate_items((size_t)(all.end - all.start), sizeof *taken);
    for (size_t i = 0; i < QUESTION_COUNT; i++) {
        size_t count = 0;
        FOR_EACH_ROW(row, all) {
            if (is_taken_by(&questions[i], all, row) && is_trusted(all, row->request.collector)) {
                taken[count++] = *row;
            }
        }
        write_question(report, &questions[i], (struct rows){taken, taken + count});
    }
}

static void write_results(FILE *file, const struct experiment *experiment) {
    fprintf(
        file,
        "<h2>All results</h2>\n<p class=\"aside\">“Gamma” is what was asked for, and the counts "
        "cover %s. A star marks a run that was start-up only: its heap grew after every "
        "collection. Times are medians, ± half their range (interleaved rounds: %s). "
        "<a href=\"results.csv\">results.csv</a> has more columns.</p>\n<div class=\"results\">",
        experiment->is_steady ? "the collections since the heap last grew" : "whole runs",
        format_rows(TIMED_RUNS, experiment_rows(experiment)).text);
    struct table table = results_table(experiment, FOR_PAGE);
    table_write_html(&table, file);
    table_free(&table);
    fputs("</div>\n<p class=\"aside\">Measured by " PACKAGE_STRING " on ", file);
    text_write_html(file, system_description());
    fputs(".</p>\n", file);
}

bool page_write(const struct experiment *experiment, const char *folder, const char *command) {
    folder_prepare(experiment, folder); /* again, for an edit that was saved during the runs */
    folder_clear(folder);
    FILE *csv = folder_open(folder, "results.csv", "w");
    results_write_csv(experiment, csv);
    close_written(csv, "results.csv");
    folder_record(folder, "results.csv");

    struct report report = {folder, .page = folder_open(folder, "index.html", "w")};
    fprintf(report.page,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>Garbage collectors compared</title>\n<style>\n%s</style>\n"
            "<h1>Garbage collectors compared</h1>\n",
            source_report_css);
    write_element(report.page, "code", "aside", command);
    write_element(report.page, "p", "note", experiment->notes);
    write_questions(&report, experiment_rows(experiment));
    write_results(report.page, experiment);
    close_written(report.page, "index.html");
    folder_record(folder, "index.html");
    fprintf(stderr, "Wrote %s/index.html; open it in a browser.\n", folder);
    return !report.has_failed_chart;
}
