/* Writes the report's folder: the CSV, the scripts, the charts that gnuplot draws, and the page. */
#include "lab/compare/report.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"
#include "lab/common/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Files that the build embeds. */
extern const char source_index_html[];

enum { GNUPLOT_TIMEOUT = 60 };

struct report {
    const struct experiment *experiment;
    const char *folder, *command;
    bool *lacks_gnuplot;
};

static void write_shell_word(FILE *file, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "-_=.,:/+";
    const char *quote = word[0] != '\0' && word[strspn(word, plain)] == '\0' ? "" : "'";
    fprintf(file, " %s", quote);
    for (; *word != '\0'; word++) {
        fprintf(file, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    fputs(quote, file);
}

char *report_quote_command(char **argv) {
    char *command = NULL;
    size_t size = 0;
    FILE *file = lab_checked(open_memstream(&command, &size));
    fputs("uscheme-lab", file);
    for (; *argv != NULL; argv++) {
        write_shell_word(file, *argv);
    }
    lab_close(file, "the command");
    char *printable = text_printable(command);
    free(command);
    return printable;
}

/* As mkdir -p. Whatever fails here is explained when the page cannot be written. */
static void make_folders(char *path) {
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

void report_prepare(const struct setup *setup, const char *folder) {
    if (folder[0] == '\0') {
        lab_fail_usage(setup->verb, "--report needs the name of a folder");
    }
    char *path = lab_format("%s/index.html", folder);
    make_folders(path);
    setup_require_output(setup, "--report", path);
    free(path);
}

/* Charts */

static void complain_of_gnuplot(const struct report *report, const char *script,
                                const struct process_result *result) {
    if (result->ending == PROCESS_NOT_STARTED) {
        *report->lacks_gnuplot = true;
        fprintf(stderr,
                "uscheme-lab: the report has no charts, since gnuplot cannot be run: %s\n"
                "Install gnuplot (on Debian, the package gnuplot-nox).\n",
                strerror(result->code));
    } else {
        fprintf(stderr, "uscheme-lab: gnuplot could not draw %s/%s\n%s", report->folder, script,
                result->errors.bytes);
    }
}

static bool run_gnuplot(const struct report *report, const char *script) {
    struct process_result result = process_run(
        &(struct process_request){.argv = (const char *[]){"gnuplot", "-d", script, NULL},
                                  .folder = report->folder,
                                  .timeout = GNUPLOT_TIMEOUT});
    bool is_drawn = result.ending == PROCESS_EXITED && result.code == 0;
    if (!is_drawn) {
        complain_of_gnuplot(report, script, &result);
    }
    process_free(&result);
    return is_drawn;
}

static bool draw(const struct report *report, const struct chart *chart, struct rows program,
                 const char *name) {
    char *path = lab_format("%s/%s.gp", report->folder, name);
    FILE *file = text_create(path, "w");
    chart_write_script(file, chart, program, name);
    lab_close(file, path);
    bool is_drawn = !*report->lacks_gnuplot && run_gnuplot(report, strrchr(path, '/') + 1);
    free(path);
    return is_drawn;
}

static void write_picture(FILE *file, const struct report *report, const struct chart *chart,
                          struct rows program, const char *name) {
    if (!chart_has_points(chart, program)) {
        fputs("<p class=\"missing\">No run gave a point for this chart.</p>\n", file);
        return;
    }
    if (draw(report, chart, program, name)) {
        fprintf(file, "<img src=\"%s.svg\" alt=\"%s\">\n", name, chart->description);
    } else {
        fputs("<p class=\"missing\">This chart needs gnuplot (on Debian, gnuplot-nox).</p>\n",
              file);
    }
    fprintf(file, "<a class=\"script\" href=\"%s.gp\">%s.gp</a>\n", name, name);
}

/* Files are numbered, so that no program's name becomes part of a path. */
static void write_figures(FILE *file, const struct report *report, const struct chart *chart) {
    for (size_t i = 0; i < report->experiment->setup.program_count; i++) {
        struct rows program = rows_of_program(report->experiment, i);
        char *name = lab_format("%s-%zu", chart->name, i + 1);
        fputs("<figure>\n", file);
        write_picture(file, report, chart, program, name);
        fputs("<figcaption><h3>", file);
        text_write_html(file, report->experiment->setup.programs[i].label);
        fputs("</h3>\n<ul>\n", file);
        chart->write_findings(file, program);
        fputs("</ul></figcaption>\n</figure>\n", file);
        free(name);
    }
}

/* The page's holes */

static void write_work(FILE *file, const void *report) {
    write_figures(file, report, &work_chart);
}

static void write_touched(FILE *file, const void *report) {
    write_figures(file, report, &touched_chart);
}

static void write_time(FILE *file, const void *report) {
    write_figures(file, report, &time_chart);
}

static void write_pauses(FILE *file, const void *report) {
    write_figures(file, report, &pauses_chart);
}

static void write_heap(FILE *file, const void *report) {
    write_figures(file, report, &heap_chart);
}

static void write_table(FILE *file, const void *context) {
    const struct report *report = context;
    struct table table = results_table(report->experiment);
    table_write_html(&table, file);
    table_free(&table);
}

static void write_notes(FILE *file, const void *context) {
    const struct experiment *experiment = ((const struct report *)context)->experiment;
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

static char *describe_machine(void) {
    char model[BUFSIZ] = "unnamed processor";
    char line[BUFSIZ];
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file != NULL && fgets(line, sizeof line, file) != NULL) {
        sscanf(line, "model name : %[^\n]", model);
    }
    if (file != NULL) {
        fclose(file);
    }
    struct utsname system = {0};
    uname(&system);
    return lab_format("%s, %ld cores, %s %s on %s", model, sysconf(_SC_NPROCESSORS_ONLN),
                      system.sysname, system.release, system.machine);
}

static void write_method(FILE *file, const void *context) {
    const struct report *report = context;
    size_t runs = report->experiment->runs;
    write_fact(file, "Command", lab_format("%s", report->command));
    write_fact(file, "Version", lab_format("%s", PACKAGE_STRING));
    write_fact(file, "Machine", describe_machine());
    write_fact(file, "Counts",
               lab_format("from the interpreter's log, over %s",
                          report->experiment->is_steady ? "the collections since the heap last grew"
                                                        : "the whole run"));
    write_fact(file, "Times",
               runs > 1 ? lab_format("medians of %zu interleaved runs, ± half their range", runs)
                        : lab_format("from one run, so small differences are noise; see --runs"));
}

void report_write(const struct experiment *experiment, const char *folder, const char *command) {
    static const struct template_hole holes[] = {
        {"{{method}}", write_method},   {"{{notes}}", write_notes}, {"{{work}}", write_work},
        {"{{touched}}", write_touched}, {"{{time}}", write_time},   {"{{pauses}}", write_pauses},
        {"{{heap}}", write_heap},       {"{{table}}", write_table}, {0},
    };
    char *csv = lab_format("%s/results.csv", folder);
    char *page = lab_format("%s/index.html", folder);
    bool lacks_gnuplot = false;
    results_write_csv(experiment, csv);
    FILE *file = text_create(page, "w");
    template_fill(file, source_index_html, holes,
                  &(struct report){experiment, folder, command, &lacks_gnuplot});
    lab_close(file, page);
    fprintf(stderr, "Wrote %s; open it in a browser.\n", page);
    free(page);
    free(csv);
}
