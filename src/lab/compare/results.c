/* Writes the rows of an experiment as a table, and as CSV. */
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/experiment.h"

#include <math.h>
#include <string.h>

static const char *const headings[][2] = {
    {"", "program"}, {"", "collector"},  {"", "gamma"},       {"measured", "gamma"},
    {"", "GCs"},     {"work/", "alloc"}, {"", "formula"},     {"peak heap", "cells"},
    {"CPU", "ms"},   {"GC", "ms"},       {"max pause", "ms"}, {"timed", "runs"},
};

static double count_of(const struct row *row, uint64_t count) {
    return row->figures.has_counts ? (double)count : NAN;
}

/* The table */

static char *format_number(double number, int decimals) {
    return isnan(number) ? lab_format("-") : lab_format("%.*f", decimals, number);
}

static char *format_time(const struct row *row, size_t cost, bool shows_spread) {
    const struct samples *samples = &row->costs[cost];
    double ms = samples_median(samples);
    char *text = format_number(ms, ms < 1 && cost == MAX_PAUSE_MS ? 3 : ms < 100);
    if (shows_spread && samples->count > 1) {
        lab_append(&text, "±%.0f%%", 100 * samples_spread(samples));
    }
    return text;
}

static void add_figures(struct table *table, const struct row *row, enum medium medium,
                        bool shows_spread) {
    char *collections = format_number(count_of(row, row->figures.counts.collections), 0);
    if (medium != FOR_SCRIPT && row_is_start_up(row)) {
        lab_append(&collections, "*");
    }
    table_add(table, format_number(row_measured_gamma(row), 2));
    table_add(table, collections);
    table_add(table, format_number(row_work_per_allocation(row), 3));
    table_add(table, format_number(row_predicted(row), 3));
    table_add(table, format_number((double)row->figures.peak_heap, 0));
    table_add(table, format_time(row, CPU_MS, shows_spread));
    table_add(table, format_time(row, GC_MS, shows_spread));
    table_add(table, format_time(row, MAX_PAUSE_MS, shows_spread));
    if (medium == FOR_PAGE) {
        table_add(table, lab_format("%zu", row->costs[CPU_MS].count));
    }
}

static void add_names(struct table *table, const struct run_request *request) {
    table_add(table, lab_format("%s", request->program->label));
    table_add(table, lab_format("%s", request->collector->label));
    table_add(table, request->gamma != 0 ? format_number(request->gamma / 100.0, 2)
                                         : lab_format(request->heap != NULL ? "fixed" : "auto"));
}

struct table results_table(const struct experiment *experiment, enum medium medium) {
    size_t columns = sizeof headings / sizeof *headings;
    struct table table = table_create(headings, medium == FOR_PAGE ? columns : columns - 1);
    for (size_t i = 0; i < experiment->row_count; i++) {
        const struct row *row = &experiment->rows[i];
        add_names(&table, &row->request);
        if (row_is_measured(row)) {
            add_figures(&table, row, medium, medium == FOR_PAGE || experiment->runs > 1);
        } else {
            table_add(&table, lab_format(row->verdict == RUN_TIMED_OUT ? "timeout" : "failed"));
        }
        while (table.count % table.columns != 0) {
            table_add(&table, lab_format("%s", ""));
        }
    }
    return table;
}

/* CSV */

static void write_number(FILE *file, double number, int decimals) {
    fputc(',', file);
    if (!isnan(number)) {
        fprintf(file, "%.*f", decimals, number);
    }
}

static void write_csv_row(FILE *file, const struct row *row) {
    const struct counts *counts = &row->figures.counts;
    text_write_csv(file, row->request.program->label);
    fputc(',', file);
    text_write_csv(file, row->request.collector->label);
    write_number(file, row->request.gamma == 0 ? NAN : row->request.gamma / 100.0, 2);
    write_number(file, row_measured_gamma(row), 4);
    write_number(file, count_of(row, counts->collections), 0);
    write_number(file, count_of(row, counts->allocated), 0);
    write_number(file, count_of(row, counts->work), 0);
    write_number(file, count_of(row, counts->swept), 0);
    write_number(file, row_work_per_allocation(row), 6);
    write_number(file, row_predicted(row), 6);
    write_number(file, (double)row->figures.peak_heap, 0);
    write_number(file, (double)row->figures.peak_live, 0);
    write_number(file, row_cpu_ms(row), 3);
    write_number(file, samples_median(&row->costs[GC_MS]), 3);
    write_number(file, samples_median(&row->costs[MAX_PAUSE_MS]), 4);
    write_number(file, samples_median(&row->costs[PEAK_RSS_KB]), 0);
    fputc('\n', file);
}

void results_write_csv(const struct experiment *experiment, const char *path) {
    FILE *file = strcmp(path, "-") == 0 ? stdout : text_create(path, "w");
    fputs("program,collector,gamma,measured_gamma,collections,allocated,work,swept,"
          "work_per_allocation,predicted,peak_heap,peak_live,cpu_ms,gc_ms,max_pause_ms,"
          "peak_rss_kb\n",
          file);
    for (size_t i = 0; i < experiment->row_count; i++) {
        if (row_is_measured(&experiment->rows[i])) {
            write_csv_row(file, &experiment->rows[i]);
        }
    }
    if (file != stdout) {
        lab_close(file, path);
    }
}
