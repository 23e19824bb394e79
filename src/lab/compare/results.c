/* Names and formats the figures, and writes the rows of an experiment as a table and as CSV. */
#include "lab/compare/compare.h"

static const struct {
    const char *heading[2];
    int decimals; /* a time has as many as its size needs */
    bool is_time;
    const char *csv;
    int csv_decimals;
} formats[FIGURE_COUNT] = {
    [GAMMA] = {{"", "gamma"}, 2, .csv = "gamma", 2},
    [MEASURED_GAMMA] = {{"measured", "gamma"}, 2, .csv = "measured_gamma", 4},
    [COLLECTIONS] = {{"", "GCs"}, .csv = "collections"},
    [ALLOCATED] = {.csv = "allocated"},
    [WORK] = {.csv = "work"},
    [SWEPT] = {.csv = "swept"},
    [WORK_PER_CELL] = {{"work/", "alloc"}, 3, .csv = "work_per_allocation", 6},
    [PREDICTED] = {{"", "formula"}, 3, .csv = "predicted", 6},
    [PEAK_HEAP] = {{"peak heap", "cells"}, .csv = "peak_heap"},
    [PEAK_LIVE] = {{"peak live", "cells"}, .csv = "peak_live"},
    [CPU_MS] = {{"CPU", "ms"}, .is_time = true, "cpu_ms", 3},
    [GC_MS] = {{"GC", "ms"}, .is_time = true, "gc_ms", 3},
    [LONGEST_PAUSE] = {{"max pause", "ms"}, .is_time = true, "max_pause_ms", 4},
    [PEAK_RSS_KB] = {.csv = "peak_rss_kb"},
    [MEDIAN_PAUSE] = {{"median", "ms"}, .is_time = true},
    [PAUSE_99] = {{"99%", "ms"}, .is_time = true},
    [FORMULA] = {.heading = {"", "formula"}},
    [ERROR] = {.heading = {"", "error"}},
};

struct phrase format_value(enum figure figure, double value) {
    struct phrase phrase = {"-"};
    int time_decimals = value > 0 && value < 0.01 ? 4 : value < 1 ? 3 : value < 100;
    int decimals = formats[figure].is_time ? time_decimals : formats[figure].decimals;
    if (isnan(value)) {
        return phrase;
    }
    if (figure == FORMULA) {
        snprintf(phrase.text, sizeof phrase.text, "%g/(γ−%g)", value, value);
    } else if (figure == ERROR) {
        snprintf(phrase.text, sizeof phrase.text, fabs(value) < 0.05 ? "0.0%%" : "%+.1f%%", value);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%.*f", decimals, value);
    }
    return phrase;
}

struct phrase format_range(enum figure figure, double low, double high) {
    struct phrase first = format_value(figure, low);
    struct phrase second = format_value(figure, high);
    struct phrase both;
    snprintf(both.text, sizeof both.text, "%.30s to %.30s", first.text, second.text);
    return strcmp(first.text, second.text) == 0 ? first : both;
}

struct phrase format_rows(enum figure figure, struct rows rows) {
    return format_range(figure, least_value(rows, figure), greatest_value(rows, figure));
}

struct table table_of_figures(const char *first, const char *second, const enum figure *columns) {
    const char *headings[FIGURE_COUNT][2] = {{"", first}, {"", second}};
    size_t count = 2;
    for (; *columns != NO_FIGURE; columns++) {
        memcpy(headings[count++], formats[*columns].heading, sizeof *headings);
    }
    return table_create((const char *const(*)[2])headings, count);
}

/* The table of all rows */

static char *format_cell(const struct row *row, enum figure figure, bool has_star,
                         bool has_spread) {
    char *text = lab_format("%s", format_value(figure, row->value[figure]).text);
    if (figure == COLLECTIONS && has_star && row_is_start_up(row)) {
        lab_append(&text, "*");
    } else if (has_spread && !isnan(row->value[figure]) && row->samples[figure].count > 1) {
        lab_append(&text, "±%.0f%%", 100 * samples_spread(&row->samples[figure]));
    }
    return text;
}

static const char *failed_cell(struct rows line, enum figure figure) {
    enum run_verdict verdict = line.start->verdict;
    if (figure == MEASURED_GAMMA) {
        return verdict == RUN_DISAGREED ? "wrong" : verdict == RUN_TIMED_OUT ? "timeout" : "failed";
    }
    const char *heap = line.end - line.start == 1 ? line.start->request.heap : NULL;
    return figure == PEAK_HEAP && heap != NULL ? heap : "";
}

/* A page has the first two names as one heading, to leave room for the figures. */
static void add_names(struct table *table, struct rows rows, enum medium medium) {
    const struct run_request *request = &rows.start->request;
    bool is_series = request->collector == rows.end[-1].request.collector;
    const char *collector = is_series ? request->collector->label : "all";
    if (medium == FOR_PAGE) {
        table_add(table, lab_format("%s on %s", request->program->label, collector));
    } else {
        table_add(table, lab_format("%s", request->program->label));
        table_add(table, lab_format("%s", collector));
    }
    struct phrase gamma = format_value(GAMMA, request->gamma / 100.0);
    const char *setting = request->gamma != 0 ? gamma.text : request->heap ? "fixed" : "auto";
    table_add(table, lab_format("%s", rows.end - rows.start > 1 ? "all" : setting));
}

static bool has_one_verdict(struct rows group) {
    bool has_one = true;
    FOR_EACH_ROW(row, group) {
        has_one = has_one && row->verdict == group.start->verdict;
    }
    return has_one;
}

/* A program or a series that failed throughout, and in one way, is one line. */
static struct rows line_at(struct rows all, const struct row *row) {
    struct rows program = group_of(all, row, BY_PROGRAM);
    struct rows series = group_of(all, row, BY_COLLECTOR);
    if (row_is_measured(row) || !has_one_verdict(series)) {
        return (struct rows){row, row + 1};
    }
    return has_one_verdict(program) ? program : series;
}

struct table results_table(const struct experiment *experiment, enum medium medium) {
    bool is_page = medium == FOR_PAGE;
    const enum figure columns[] = {GAMMA,         MEASURED_GAMMA, COLLECTIONS, WORK_PER_CELL,
                                   PREDICTED,     PEAK_HEAP,      CPU_MS,      GC_MS,
                                   LONGEST_PAUSE, NO_FIGURE};
    struct table table = is_page ? table_of_figures("", "gamma", columns + 1)
                                 : table_of_figures("program", "collector", columns);
    struct rows all = experiment_rows(experiment);
    for (const struct row *row = all.start; row < all.end; row = line_at(all, row).end) {
        struct rows line = line_at(all, row);
        add_names(&table, line, medium);
        bool has_spread = is_page || experiment->runs > 1;
        for (size_t i = 1; columns[i] != NO_FIGURE; i++) {
            table_add(&table, row_is_measured(row)
                                  ? format_cell(row, columns[i], medium != FOR_SCRIPT, has_spread)
                                  : lab_format("%s", failed_cell(line, columns[i])));
        }
    }
    return table;
}

/* CSV */

static void write_csv_row(FILE *file, const struct row *row) {
    text_write_csv(file, row->request.program->label);
    fputc(',', file);
    text_write_csv(file, row->request.collector->label);
    for (enum figure figure = GAMMA; figure <= PEAK_RSS_KB; figure++) {
        double value = row->value[figure];
        fprintf(file, isnan(value) ? "," : ",%.*f", formats[figure].csv_decimals, value);
    }
    fputc('\n', file);
}

void results_write_csv(const struct experiment *experiment, FILE *file) {
    fputs("program,collector", file);
    for (enum figure figure = GAMMA; figure <= PEAK_RSS_KB; figure++) {
        fprintf(file, ",%s", formats[figure].csv);
    }
    fputc('\n', file);
    struct rows all = experiment_rows(experiment);
    FOR_EACH_ROW(row, all) {
        if (row_is_measured(row)) {
            write_csv_row(file, row);
        }
    }
}
