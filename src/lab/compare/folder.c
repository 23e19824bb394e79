#include "lab/compare/folder.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"
#include "lab/common/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GNUPLOT_TIMEOUT = 60 };

static const struct output_kind report_kind = {
    "--report", CSV_BEGINNING "|<!doctype html>\n<!-- The report's page\\."
                              "|# One chart of a uscheme-lab report|<\\?xml .*<title>Gnuplot<"};

char *folder_chart_name(const struct chart *chart, size_t program_number) {
    return chart == &overview_chart ? lab_format("%s", chart->name)
                                    : lab_format("%s-%zu", chart->name, program_number);
}

/* Before the runs */

/* As mkdir -p. Whatever fails here is explained when the page cannot be written. */
static void make_folders(const char *folder) {
    char *path = lab_format("%s/", folder);
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);
}

static void require_file(const struct setup *setup, const char *folder, const char *name,
                         const char *suffix) {
    char *path = lab_format("%s/%s%s", folder, name, suffix);
    setup_require_output(setup, report_kind, path);
    free(path);
}

static void require_chart(const struct setup *setup, const char *folder, const struct chart *chart,
                          size_t program_number) {
    char *name = folder_chart_name(chart, program_number);
    require_file(setup, folder, name, ".gp");
    require_file(setup, folder, name, ".svg");
    free(name);
}

void folder_prepare(const struct setup *setup, const char *path) {
    if (path[0] == '\0') {
        lab_fail_usage(setup->verb, "--report needs the name of a folder");
    }
    make_folders(path);
    require_file(setup, path, "index", ".html");
    require_file(setup, path, "results", ".csv");
    require_chart(setup, path, &overview_chart, 0);
    for (size_t i = 0; i < setup->program_count * CHART_KINDS; i++) {
        require_chart(setup, path, &charts[i % CHART_KINDS], i / CHART_KINDS + 1);
    }
}

/* Old charts */

static bool is_file_of(const struct chart *chart, const char *file) {
    size_t number = strtoul(file + strcspn(file, "123456789"), NULL, 10);
    char *name = folder_chart_name(chart, number);
    size_t length = strlen(name);
    bool has_name = strncmp(file, name, length) == 0;
    free(name);
    return has_name && (strcmp(file + length, ".gp") == 0 || strcmp(file + length, ".svg") == 0);
}

static bool is_chart_file(const char *file) {
    bool is_chart = is_file_of(&overview_chart, file);
    for (size_t kind = 0; kind < CHART_KINDS; kind++) {
        is_chart = is_chart || is_file_of(&charts[kind], file);
    }
    return is_chart;
}

/* What must not be overwritten must not be removed either. */
void folder_clear(const struct folder *folder, const struct setup *setup) {
    DIR *listing = opendir(folder->path);
    if (listing == NULL) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        char *path = lab_format("%s/%s", folder->path, entry->d_name);
        if (is_chart_file(entry->d_name) && setup_refusal(setup, report_kind, path) == NULL) {
            unlink(path);
        }
        free(path);
    }
    closedir(listing);
}

/* New charts */

/* A gnuplot that fails at one chart is likely to fail at all, so it is complained of once. */
static void complain_of_gnuplot(struct folder *folder, const char *script,
                                const struct process_result *result) {
    if (result->ending == PROCESS_NOT_STARTED) {
        folder->lacks_gnuplot = true;
        fprintf(stderr,
                "uscheme-lab: the report has no charts, since gnuplot cannot be run: %s\n"
                "Install gnuplot (on Debian, the package gnuplot-nox).\n",
                strerror(result->code));
    } else if (!folder->has_failed_chart) {
        folder->has_failed_chart = true;
        fprintf(stderr, "uscheme-lab: gnuplot failed to draw %s\n%s", script, result->errors.bytes);
    }
}

static bool run_gnuplot(struct folder *folder, const char *script, const char *picture) {
    const char *argv[] = {"gnuplot", "-d", strrchr(script, '/') + 1, NULL};
    struct process_result result = process_run(&(struct process_request){
        .argv = argv, .folder = folder->path, .timeout = GNUPLOT_TIMEOUT});
    struct stat status;
    bool is_drawn = result.ending == PROCESS_EXITED && result.code == 0 &&
                    stat(picture, &status) == 0 && status.st_size > 0;
    if (!is_drawn) {
        unlink(picture);
        complain_of_gnuplot(folder, script, &result);
    }
    process_free(&result);
    return is_drawn;
}

bool folder_draw(struct folder *folder, const struct chart *chart, struct rows rows,
                 const char *name) {
    char *script = lab_format("%s/%s.gp", folder->path, name);
    char *picture = lab_format("%s/%s.svg", folder->path, name);
    FILE *file = text_create(script, "w");
    chart_write_script(file, chart, rows, name);
    lab_close(file, script);
    bool is_drawn = !folder->lacks_gnuplot && run_gnuplot(folder, script, picture);
    free(picture);
    free(script);
    return is_drawn;
}
