/* Fills the holes of the report's page. */
#include "lab/compare/page.h"

#include "lab/common/lab.h"
#include "lab/common/text.h"
#include "lab/compare/folder.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Files that the build embeds. */
extern const char source_index_html[], source_overview_html[], source_questions_html[];

struct page {
    const struct experiment *experiment;
    struct folder *folder;
    const char *command;
};

/* Charts */

static void write_picture(FILE *file, struct folder *folder, const struct chart *chart,
                          struct rows rows) {
    if (!chart_has_points(chart, rows)) {
        return;
    }
    char *name = folder_chart_name(chart, program_number(rows.start));
    fputs("<div class=\"chart\">\n", file);
    if (folder_draw(folder, chart, rows, name)) {
        fprintf(file, "<img src=\"%s.svg\" alt=\"%s\">\n", name, chart->description);
    } else {
        fprintf(file, "<p class=\"missing\">%s</p>\n",
                folder->lacks_gnuplot ? "This chart needs gnuplot (on Debian, gnuplot-nox)."
                                      : "gnuplot failed to draw this chart.");
    }
    fprintf(file, "<a class=\"script\" href=\"%s.gp\">%s.gp</a>\n</div>\n", name, name);
    free(name);
}

static void write_figure(FILE *file, struct folder *folder, const struct chart *chart,
                         struct rows program) {
    fputs("<figure>\n", file);
    write_picture(file, folder, chart, program);
    fputs("<figcaption><h3>", file);
    text_write_html(file, program.start->request.program->label);
    fputs("</h3>\n<ul>\n", file);
    chart->write_findings(file, program);
    fputs("</ul></figcaption>\n</figure>\n", file);
}

/* A program that failed or never collected has its note, and nothing more. */
static void write_figures(FILE *file, const struct page *page, enum chart_kind kind) {
    struct rows all = experiment_rows(page->experiment);
    for (struct rows program = collected_program_at(all, all.start); has_rows(program);
         program = collected_program_at(all, program.end)) {
        write_figure(file, page->folder, &charts[kind], program);
    }
}

static void write_work(FILE *file, const void *page) {
    write_figures(file, page, WORK_CHART);
}

static void write_touched(FILE *file, const void *page) {
    write_figures(file, page, TOUCHED_CHART);
}

static void write_time(FILE *file, const void *page) {
    write_figures(file, page, TIME_CHART);
}

static void write_pauses(FILE *file, const void *page) {
    write_figures(file, page, PAUSES_CHART);
}

static void write_heap(FILE *file, const void *page) {
    write_figures(file, page, HEAP_CHART);
}

static void write_questions(FILE *file, const void *context) {
    static const struct template_hole holes[] = {
        {"{{work}}", write_work},     {"{{touched}}", write_touched}, {"{{time}}", write_time},
        {"{{pauses}}", write_pauses}, {"{{heap}}", write_heap},       {0},
    };
    const struct page *page = context;
    if (rows_count(experiment_rows(page->experiment), row_has_collected) > 0) {
        template_fill(file, source_questions_html, holes, page);
    }
}

/* The overview */

static void write_overview_chart(FILE *file, const void *context) {
    const struct page *page = context;
    write_picture(file, page->folder, &overview_chart, experiment_rows(page->experiment));
}

static void write_overview_table(FILE *file, const void *context) {
    struct table table = overview_table(((const struct page *)context)->experiment);
    table_write_html(&table, file);
    table_free(&table);
}

static void write_overview(FILE *file, const void *context) {
    static const struct template_hole holes[] = {
        {"{{chart}}", write_overview_chart}, {"{{table}}", write_overview_table}, {0}};
    const struct experiment *experiment = ((const struct page *)context)->experiment;
    struct rows all = experiment_rows(experiment);
    struct rows first = collected_program_at(all, all.start);
    if (has_rows(collected_program_at(all, first.end)) && chart_has_points(&overview_chart, all)) {
        template_fill(file, source_overview_html, holes, context);
    }
}

/* The rest */

static void write_results(FILE *file, const void *context) {
    struct table table = results_table(((const struct page *)context)->experiment, FOR_PAGE);
    table_write_html(&table, file);
    table_free(&table);
}

static void write_notes(FILE *file, const void *context) {
    const struct experiment *experiment = ((const struct page *)context)->experiment;
    for (size_t i = 0; i < experiment->note_count; i++) {
        fputs("<li>", file);
        text_write_html(file, experiment->notes[i]);
        fputs("</li>\n", file);
    }
}

static void write_fact(FILE *file, const char *name, char *text) {
    fprintf(file, "<dt>%s</dt><dd>", name);
    text_write_html(file, text);
    fputs("</dd>\n", file);
    free(text);
}

/* POSIX does not name the processor. Where Linux does not either, its kind must do. */
static char *describe_machine(void) {
    struct utsname system = {0};
    uname(&system);
    char model[BUFSIZ] = "";
    char line[BUFSIZ];
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        sscanf(line, "model name : %[^\n]", model);
    }
    if (file != NULL) {
        fclose(file);
    }
    return lab_format("%s, %ld cores, %s %s", model[0] != '\0' ? model : system.machine,
                      sysconf(_SC_NPROCESSORS_ONLN), system.sysname, system.release);
}

static void write_method(FILE *file, const void *context) {
    const struct page *page = context;
    write_fact(file, "Command", lab_format("%s", page->command));
    write_fact(file, "Version", lab_format("%s", PACKAGE_STRING));
    write_fact(file, "Machine", describe_machine());
    write_fact(file, "Counts",
               lab_format("from the interpreter's log, over %s",
                          page->experiment->is_steady ? "the collections since the heap last grew"
                                                      : "the whole run"));
}

bool page_write(const struct experiment *experiment, const char *folder, const char *command) {
    static const struct template_hole holes[] = {
        {"{{notes}}", write_notes},         {"{{overview}}", write_overview},
        {"{{questions}}", write_questions}, {"{{results}}", write_results},
        {"{{method}}", write_method},       {0},
    };
    struct page page = {experiment, &(struct folder){.path = folder}, command};
    char *csv = lab_format("%s/results.csv", folder);
    char *path = lab_format("%s/index.html", folder);
    folder_clear(page.folder, &experiment->setup);
    results_write_csv(experiment, csv);
    FILE *file = text_create(path, "w");
    template_fill(file, source_index_html, holes, &page);
    lab_close(file, path);
    fprintf(stderr, "Wrote %s; open it in a browser.\n", path);
    free(path);
    free(csv);
    return !page.folder->has_failed_chart;
}
