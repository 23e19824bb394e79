/* Writes the rows of an experiment as a table, and as CSV. */
#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/experiment.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const headings[][2] = {
    {"", "program"}, {"", "collector"},  {"", "gamma"},       {"measured", "gamma"},
    {"", "GCs"},     {"work/", "alloc"}, {"", "formula"},     {"peak heap", "cells"},
    {"CPU", "ms"},   {"GC", "ms"},       {"max pause", "ms"},
};

static char *format_ratio(double ratio, int decimals) {
    return isnan(ratio) ? lab_format("-") : lab_format("%.*f", decimals, ratio);
}

static char *format_time(const struct row *row, size_t cost, size_t runs) {
    double ms = row->median[cost];
    int decimals = ms < 1 && cost == MAX_PAUSE_MS ? 3 : ms < 100;
    if (runs == 1) {
        return lab_format("%.*f", decimals, ms);
    }
    return lab_format("%.*f±%.0f%%", decimals, ms, 100 * row->spread[cost]);
}

static void add_figures(struct table *table, const struct row *row, size_t runs) {
    table_add(table, format_ratio(row_measured_gamma(row), 2));
    table_add(table, lab_format("%" PRIu64, row->figures.counts.collections));
    table_add(table, format_ratio(row_work_per_allocation(row), 3));
    table_add(table, format_ratio(row_predicted(row), 3));
    table_add(table, lab_format("%" PRIu64, row->figures.peak_heap));
    table_add(table, format_time(row, CPU_MS, runs));
    table_add(table, format_time(row, GC_MS, runs));
    table_add(table, format_time(row, MAX_PAUSE_MS, runs));
}

static void add_row(struct table *table, const struct row *row, size_t runs) {
    unsigned gamma = row->request.gamma;
    table_add(table, lab_format("%s", row->request.program->label));
    table_add(table, lab_format("%s", row->request.collector->label));
    table_add(table, gamma == 0 ? lab_format("auto") : format_ratio(gamma / 100.0, 2));
    if (row_is_measured(row)) {
        add_figures(table, row, runs);
    } else {
        table_add(table, lab_format("%s", row->verdict == RUN_TIMED_OUT ? "timeout" : "failed"));
    }
    while (table->count % table->columns != 0) {
        table_add(table, lab_format("%s", ""));
    }
}

struct table results_table(const struct experiment *experiment) {
    struct table table = table_create(headings, sizeof headings / sizeof *headings);
    for (size_t i = 0; i < experiment->row_count; i++) {
        add_row(&table, &experiment->rows[i], experiment->runs);
    }
    return table;
}

static void write_number(FILE *file, double number, int decimals) {
    fputc(',', file);
    if (!isnan(number)) {
        fprintf(file, "%.*f", decimals, number);
    }
}

static void write_csv_row(FILE *file, const struct row *row) {
    const struct figures *figures = &row->figures;
    text_write_csv(file, row->request.program->label);
    fputc(',', file);
    text_write_csv(file, row->request.collector->label);
    write_number(file, row->request.gamma == 0 ? NAN : row->request.gamma / 100.0, 2);
    write_number(file, row_measured_gamma(row), 4);
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, figures->counts.collections,
            figures->counts.allocated, figures->counts.work, figures->counts.swept);
    write_number(file, row_work_per_allocation(row), 6);
    write_number(file, row_predicted(row), 6);
    fprintf(file, ",%" PRIu64 ",%" PRIu64 ",%.3f,%.3f,%.4f,%.0f\n", figures->peak_heap,
            figures->peak_live, row->median[CPU_MS], row->median[GC_MS], row->median[MAX_PAUSE_MS],
            row->median[PEAK_RSS_KB]);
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
