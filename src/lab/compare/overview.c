/* The table that leads a report on several programs or sizes. */
#include "lab/common/lab.h"
#include "lab/compare/findings.h"
#include "lab/compare/race.h"

#include <stdlib.h>
#include <string.h>

/* One collector's error, or two collectors' crossing by some measure. */
struct column {
    const struct collector *collector, *rival;
    const struct measure *measure;
};

/* Returns their number. */
static size_t choose_columns(const struct setup *setup, struct column *columns) {
    const struct collector *all = setup->collectors;
    size_t count = 0;
    for (size_t i = 0; i < setup->collector_count; i++) {
        if (formula_spaces(&all[i]) > 0) {
            columns[count++] = (struct column){.collector = &all[i]};
        }
    }
    for (size_t i = 0; i < setup->collector_count; i++) {
        for (size_t j = 0; j < setup->collector_count; j++) {
            if (are_rivals(&all[i], &all[j])) {
                columns[count++] = (struct column){&all[i], &all[j], &cells_touched};
                columns[count++] = (struct column){&all[i], &all[j], &cpu_time};
            }
        }
    }
    return count;
}

static void add_headings(struct table *table, const struct column *columns, size_t count) {
    table_add(table, lab_format("%s", ""));
    table_add(table, lab_format("%s", ""));
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &columns[i];
        table_add(table, column->measure == NULL
                             ? lab_format("%s", column->collector->label)
                             : lab_format("%s and %s cross", column->collector->label,
                                          column->rival->label));
    }
    table_add(table, lab_format("no."));
    table_add(table, lab_format("program"));
    for (const struct column *column = columns; column < columns + count; column++) {
        table_add(table, column->rival == NULL ? lab_format("error")
                                               : lab_format("in %s", column->measure->name));
    }
}

static struct rows series_of(struct rows program, const struct collector *collector) {
    struct rows series = series_at(program, program.start);
    while (has_rows(series) && series.start->request.collector != collector) {
        series = series_at(program, series.end);
    }
    return series;
}

static char *error_cell(struct rows series) {
    const struct row *low = rows_least(series, row_formula_error);
    if (low == NULL) {
        return lab_format("-");
    }
    char *text = format_error(row_formula_error(low));
    char *most = format_error(row_formula_error(rows_greatest(series, row_formula_error)));
    if (strcmp(text, most) != 0) {
        lab_append(&text, " to %s", most);
    }
    free(most);
    return text;
}

static char *crossing_cell(struct rows program, const struct column *column) {
    struct race race = race_run(series_of(program, column->collector),
                                series_of(program, column->rival), column->measure);
    enum timing timing = column->measure == &cpu_time ? timing_of(program) : TIMING_SOUND;
    if (!race.is_run) {
        return lab_format("-");
    }
    if (timing != TIMING_SOUND) {
        return lab_format(timing == TIMING_TOO_SHORT ? "runs too short" : "too few runs");
    }
    if (race.crossings == 0) {
        return lab_format("not seen in %.2f to %.2f", race.low, race.high);
    }
    const char *which = race.crossings > 1 ? "last at " : "";
    return column->measure->is_exact
               ? lab_format("%sγ = %.2f", which, race.from)
               : lab_format("%sγ = %.2f to %.2f", which, race.last_trailed, race.from);
}

static void add_line(struct table *table, struct rows program, const struct column *columns,
                     size_t count) {
    table_add(table, lab_format("%zu", program_number(program.start)));
    table_add(table, lab_format("%s", program.start->request.program->label));
    for (const struct column *column = columns; column < columns + count; column++) {
        table_add(table, column->rival == NULL ? error_cell(series_of(program, column->collector))
                                               : crossing_cell(program, column));
    }
}

struct table overview_table(const struct experiment *experiment) {
    size_t collectors = experiment->setup.collector_count;
    struct column *columns = lab_allocate(collectors * (1 + 2 * collectors), sizeof *columns);
    size_t count = choose_columns(&experiment->setup, columns);
    struct table table = {.columns = 2 + count};
    add_headings(&table, columns, count);
    struct rows all = experiment_rows(experiment);
    for (struct rows program = collected_program_at(all, all.start); has_rows(program);
         program = collected_program_at(all, program.end)) {
        add_line(&table, program, columns, count);
    }
    free(columns);
    return table;
}
