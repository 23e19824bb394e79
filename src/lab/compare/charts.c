/* Lays a question's series out in panels, writes the gnuplot script, and has gnuplot draw it. */
#include "lab/compare/compare.h"

extern const char source_styles_gp[], source_layout_gp[]; /* the build embeds them */

/* styles.gp has a line style for each series of a panel. */
enum { MOST_SERIES = 4, MOST_PROGRAMS = 6, GNUPLOT_TIMEOUT = 60 };

struct chart {
    const struct question *question;
    struct rows rows;
    collector_set collectors; /* those that have points */
    bool is_shared;           /* each program has a panel; otherwise each collector has one */
};

/* A logarithmic axis cannot show 0. One run of a collector that ignores gamma makes no curve. */
static bool has_point(const struct question *question, const struct row *row) {
    return row->value[question->point[0]] > 0 && row->value[question->point[1]] > 0 &&
           (question->is_of_typical_row || !row->request.collector->ignores_gamma);
}

static size_t count_points(const struct question *question, struct rows rows) {
    size_t count = 0;
    FOR_EACH_ROW(row, rows) {
        count += has_point(question, row);
    }
    return count;
}

/* Scripts */

/* Live data is not known after the last collection. */
static void write_history(FILE *file, const struct row *row) {
    for (size_t i = 0; i < HISTORY_SPANS; i++) {
        const struct span *span = &row->figures.history[i];
        if (span->heap > 0) {
            fprintf(file, "%.0f %.0f %.0f %.0f\n", span->end, span->heap, span->least_live,
                    span->most_live);
        }
    }
    if (!row_is_foreign(row)) {
        fprintf(file, "%.0f %.0f NaN NaN\n", row->figures.whole_run.allocated,
                row->figures.last_heap);
    }
}

static void write_points(FILE *file, const struct question *question, struct rows series) {
    const enum figure *columns = question->point;
    FOR_EACH_ROW(row, series) {
        if (question->answer == answer_heap) {
            write_history(file, row);
        } else if (has_point(question, row)) {
            fprintf(file, "%.8g %.8g %.8g %.8g\n", row->value[columns[0]], row->value[columns[1]],
                    row->value[columns[2]], row->value[columns[3]]);
        }
    }
    fputs("\n\n", file);
}

static void write_text(FILE *file, const char *array, size_t index, const char *text) {
    fprintf(file, "; %s[%zu] = ", array, index);
    text_write_gnuplot(file, text);
}

/* Where it can, a collector keeps one style throughout the report. */
static size_t style_of(struct chart *chart, const struct run_request *request) {
    size_t place = request->setup->collectors.count <= MOST_SERIES
                       ? (size_t)(request->collector - request->setup->collectors.items)
                       : set_add(&chart->collectors, request->collector);
    return chart->is_shared ? place + 1 : 1;
}

static void write_names(FILE *file, struct chart *chart) {
    bool has_programs = has_several_programs(chart->rows);
    const struct program *last = NULL;
    size_t count = 0;
    size_t panels = 0;
    FOR_EACH_GROUP(series, chart->rows, BY_COLLECTOR) {
        const struct run_request *request = &series.start->request;
        const char *program = has_programs ? request->program->label : "";
        if (count_points(chart->question, series) == 0) {
            continue;
        }
        count++;
        if (!chart->is_shared || request->program != last) {
            fprintf(file, "\nfirst[%zu] = %zu", ++panels, count);
            write_text(file, "heading", panels,
                       chart->is_shared ? program : request->collector->label);
        }
        last = request->program;
        size_t style = style_of(chart, request);
        fprintf(file, "\nstyle[%zu] = %zu; spaces[%zu] = %g", count, style, count,
                request->collector->spaces);
        write_text(file, "key", style, chart->is_shared ? request->collector->label : "");
    }
    fprintf(file, "\nseries = %zu; panels = %zu; first[panels + 1] = series + 1\ntitle = ", count,
            panels);
    text_write_gnuplot(file, has_programs ? "" : chart->rows.start->request.program->label);
}

static void write_script(FILE *file, struct chart *chart, char *const *names) {
    fputs("# One chart of a uscheme-lab report. To redraw it, run gnuplot on this file, in this "
          "folder.\n\n# A block of points for each series. The columns are explained below.\n"
          "$data << END\n",
          file);
    FOR_EACH_GROUP(series, chart->rows, BY_COLLECTOR) {
        if (count_points(chart->question, series) > 0) {
            write_points(file, chart->question, series);
        }
    }
    fprintf(
        file,
        "END\n\n# A series has a line style, and the s of its formula s/(gamma-s) or 0. A panel has"
        " a heading,\n# and draws the series from its own first up to the next panel's.\n"
        "n = %td; array style[n]; array spaces[n]; array first[n]; array heading[n]\n"
        "array key[5] = ['', '', '', '', '']; pictures = '%s %s'; is_foreign = %d",
        chart->rows.end - chart->rows.start + 1, names[1], names[2],
        row_is_foreign(chart->rows.start));
    write_names(file, chart);
    fprintf(file, "\n\n%s\n%s\n%s", source_styles_gp, chart->question->script, source_layout_gp);
}

/* Figures */

/* Returns NULL, or what to show in place of the chart. A gnuplot that fails at one chart is likely
 * to fail at all, so it is complained of once. */
static const char *run_gnuplot(struct report *report, const char *script) {
    const char *argv[] = {"gnuplot", "-d", script, NULL};
    struct process_result result = process_run(&(struct process_request){
        .argv = argv, .folder = report->folder, .timeout = GNUPLOT_TIMEOUT});
    const char *trouble = NULL;
    if (result.ending == PROCESS_NOT_STARTED) {
        trouble = "A chart needs gnuplot (on Debian, the package gnuplot-nox).";
    } else if (result.ending != PROCESS_EXITED || result.code != 0) {
        trouble = "gnuplot failed to draw a chart.";
        report->has_failed_chart = true;
    }
    if (trouble != NULL && !report->has_complained) {
        report->has_complained = true;
        fprintf(stderr, "uscheme-lab: %s/%s: %s\n%s", report->folder, script, trouble,
                result.errors.bytes);
    }
    process_free(&result);
    return trouble;
}

static void write_figure(struct report *report, struct chart *chart) {
    char *names[CHART_FILES];
    for (size_t i = 0; i < CHART_FILES; i++) {
        names[i] = folder_chart_file(chart->question, chart->rows.start, i);
    }
    FILE *script = folder_open(report->folder, names[0], "w");
    write_script(script, chart, names);
    close_written(script, names[0]);
    const char *trouble = run_gnuplot(report, names[0]);
    if (trouble == NULL) {
        fprintf(report->page,
                "<figure><picture><source media=\"screen and (max-width: 700px)\" srcset=\"%s\">\n"
                "<img src=\"%s\" alt=\"A chart of the table below\"></picture>\n",
                names[2], names[1]);
    } else {
        fprintf(report->page, "<figure><p class=\"note\">%s</p>\n", trouble);
    }
    scoped char *caption = chart->question->is_against_gamma
                               ? tell_coincidences(chart->question->point[1], chart->rows)
                               : NULL;
    fprintf(report->page, "<figcaption><a href=\"%s\">%s</a>", names[0], names[0]);
    text_write_html(report->page, caption != NULL ? caption : "");
    fputs("</figcaption></figure>\n", report->page);
    for (size_t i = 0; i < CHART_FILES; i++) {
        folder_record(report->folder, names[i]);
        free(names[i]);
    }
}

void charts_write(struct report *report, const struct question *question, struct rows all) {
    struct chart chart = {question, .rows = {all.start, all.start}};
    FOR_EACH_ROW(row, all) {
        if (has_point(question, row)) {
            set_add(&chart.collectors, row->request.collector);
        }
    }
    chart.is_shared = !question->is_of_typical_row && chart.collectors.count <= MOST_SERIES;
    while (chart.rows.end < all.end) {
        chart.rows.start = chart.rows.end;
        for (size_t i = 0; i < (chart.is_shared ? MOST_PROGRAMS : 1); i++) {
            chart.rows.end = group_of(all, chart.rows.end, BY_PROGRAM).end;
        }
        if (count_points(question, chart.rows) > 0) {
            write_figure(report, &chart);
        }
    }
    free(chart.collectors.items);
}
