/* uscheme-lab view: records a program on each collector, and writes one page that replays it. */
#include "lab/common/figures.h"
#include "lab/common/lab.h"
#include "lab/common/run.h"
#include "lab/common/text.h"
#include "lab/view/thinning.h"

#include <stdlib.h>
#include <string.h>

/* Files that the build embeds. */
extern const char source_page_html[], source_style_css[], source_recording_js[],
    source_sentences_js[], source_scenes_js[], source_between_js[], source_cheney_js[],
    source_replays_js[], source_layout_js[], source_draw_js[], source_legend_js[], source_pane_js[],
    source_controls_js[];

enum { RECORDING_BYTES = 8 * 1000 * 1000 };

static const struct output_kind page_kind = {"--output",
                                             "<!doctype html>\n<!-- The viewer's page\\."};

struct view {
    struct setup setup;
    const char *output, *heap;
    unsigned gamma;
    bool has_finding;
};

static void read_command(struct view *view, int argc, char **argv) {
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab view [OPTION...] PROGRAM\n"
                 "Write one offline page that replays a program's collections, cell by cell."},
        {.help = SETUP_PROGRAM_HELP},
        {"--gc=A,B", "these collectors side by side, by name or path (copy,ms,compact)",
         .take = setup_add_collectors, .context = &view->setup},
        {"--output=FILE", "the page; - is standard output (heap.html)", .text = &view->output},
        {"--gamma=G", "run with this gamma; a low one collects often", .gamma = &view->gamma},
        {"--heap=SIZE", "run in a fixed heap; up to 2048 cells are drawn one by one",
         .text = &view->heap},
        SETUP_OPTIONS(&view->setup),
        {.help = "\nExample:\n  uscheme-lab view --gamma=3 --output=page.html mergetest:20"},
        {0},
    };
    char **programs = parse_options(rows, argc, argv);
    if (view->setup.collector_count == 0) {
        setup_add_collectors(&view->setup, "copy,ms,compact");
    }
    setup_add_programs(&view->setup, programs);
    if (view->setup.program_count > 1) {
        lab_fail_usage("view", "a page shows one program, not %zu", view->setup.program_count);
    }
    if (strcmp(view->output, "-") != 0) {
        setup_require_output(&view->setup, page_kind, view->output);
    }
}

/* A run that fails is shown as far as it got. */
static void report_trouble(struct view *view, const struct run_request *request,
                           const struct run *run, uint64_t collections) {
    if (run->verdict != RUN_SUCCEEDED) {
        free(run_complain(request, run->problem));
        view->has_finding = true;
    } else if (collections == 0) {
        free(run_complain(request, "never collected; try a smaller --heap or a longer program"));
    }
}

static json_t *record_run(struct view *view, size_t index) {
    const struct setup *setup = &view->setup;
    const struct collector *collector = &setup->collectors[index];
    struct run_request request = {setup->programs, collector, view->gamma,
                                  view->heap,      setup,     .wants_snapshots = true};
    progress_show(&request, index + 1, setup->collector_count);
    struct run run = run_program(&request);
    uint64_t collections = figures_read(run.log, false).counts.collections;
    report_trouble(view, &request, &run, collections);
    char *summary = text_printable(gc_collector_summary(collector->descriptor));
    json_t *json =
        json_pack("{ss ss ss sI so}", "collector", collector->label, "summary", summary, "failure",
                  run.problem != NULL ? run.problem : "", "collections", (json_int_t)collections,
                  "frames", frames_read(run.snapshots, RECORDING_BYTES / setup->collector_count));
    free(summary);
    run_free(&run);
    return json;
}

static char *record(struct view *view) {
    json_t *runs = json_array();
    for (size_t i = 0; i < view->setup.collector_count; i++) {
        if (json_array_append_new(runs, record_run(view, i)) != 0) {
            lab_fail("out of memory");
        }
    }
    progress_clear();
    json_t *recording = json_pack("{ss so}", "program", view->setup.programs->label, "runs", runs);
    char *text = lab_checked(json_dumps(recording, JSON_COMPACT));
    json_decref(recording);
    return text;
}

static void write_style(FILE *file, const void *recording) {
    (void)recording;
    fprintf(file, "<style>\n%s</style>", source_style_css);
}

static void write_recording(FILE *file, const void *recording) {
    fputs("<script id=\"recording\" type=\"application/json\">", file);
    frames_write_in_script(file, recording);
    fputs("</script>", file);
}

static void write_script(FILE *file, const void *recording) {
    (void)recording;
    const char *const parts[] = {source_recording_js, source_sentences_js, source_scenes_js,
                                 source_between_js,   source_cheney_js,    source_replays_js,
                                 source_layout_js,    source_draw_js,      source_legend_js,
                                 source_pane_js,      source_controls_js};
    fputs("<script>\n", file);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        fputs(parts[i], file);
    }
    fputs("</script>", file);
}

static void write_page(const char *path, const char *recording) {
    static const struct template_hole holes[] = {{"{{style}}", write_style},
                                                 {"{{recording}}", write_recording},
                                                 {"{{script}}", write_script},
                                                 {0}};
    FILE *file = strcmp(path, "-") == 0 ? stdout : text_create(path, "w");
    template_fill(file, source_page_html, holes, recording);
    if (file != stdout) {
        lab_close(file, path);
        printf("Wrote %s; open it in a browser.\n", path);
    }
}

int lab_view(int argc, char **argv) {
    struct view view = {.setup = setup_create(argv[0]), .output = "heap.html"};
    read_command(&view, argc, argv);
    char *recording = record(&view);
    write_page(view.output, recording);
    free(recording);
    setup_free(&view.setup);
    return view.has_finding ? LAB_FINDING : LAB_SUCCESS;
}
