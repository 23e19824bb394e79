/* uscheme-lab view: records a program on each collector, and writes one page that replays it. */
#include "lab/check/trial.h"
#include "lab/common/measure.h"

#include <errno.h>
#include <fnmatch.h>
#include <jansson.h>

/* Files that the build embeds. */
extern const char source_lesson_scm[], source_page_html[], source_style_css[],
    source_recording_js[], source_sentences_js[], source_scenes_js[], source_between_js[],
    source_replays_js[], source_layout_js[], source_draw_js[], source_pane_js[],
    source_controls_js[];

enum { RECORDING_BYTES = 8 * 1000 * 1000 };

/* The page */

static const struct output_kind page_kind = {"--output",
                                             "<!doctype html>\n<!-- The viewer's page\\."};

/* So that nothing can end a <script>. In JSON a '<' stands only in a string, where this is one. */
static const char less_than[] = "\\u003c";

struct line {
    long start;
    size_t bytes_in_page;
};
typedef ARRAY(struct line) line_array;

/* Blank lines do not count, and the last needs no newline. */
static line_array find_lines(FILE *file) {
    line_array lines = {0};
    struct line line = {0};
    for (int byte = 0; byte != EOF;) {
        byte = getc(file);
        line.bytes_in_page += byte == '<' ? strlen(less_than) : byte >= ' ';
        if ((byte == '\n' || byte == EOF) && line.bytes_in_page > 0) {
            array_push(&lines, line);
            line = (struct line){.start = ftell(file)};
        }
    }
    return lines;
}

static size_t kept_line(const line_array *lines, size_t index, size_t kept) {
    return kept > 1 ? index * (lines->count - 1) / (kept - 1) : lines->count - 1;
}

static size_t bytes_of(const line_array *lines, size_t kept) {
    size_t bytes = 0;
    for (size_t i = 0; i < kept; i++) {
        bytes += lines->items[kept_line(lines, i, kept)].bytes_in_page;
    }
    return bytes;
}

/* As many records, evenly spaced, as take at most `bytes` in the page. The last is always kept. */
static json_t *read_frames(FILE *snapshots, const char *name, size_t bytes) {
    line_array lines = find_lines(snapshots);
    size_t kept = lines.count;
    while (bytes_of(&lines, kept) > bytes) {
        kept -= 1 + kept / 100;
    }
    json_t *frames = json_array();
    for (size_t i = 0; i < kept; i++) {
        size_t line = kept_line(&lines, i, kept);
        json_error_t error = {0};
        if (fseek(snapshots, lines.items[line].start, SEEK_SET) != 0) {
            fatal("cannot read %s twice: %s", name, strerror(errno));
        }
        json_t *frame = json_loadf(snapshots, JSON_DISABLE_EOF_CHECK, &error);
        if (json_error_code(&error) == json_error_premature_end_of_input) {
            break; /* a run that was killed left its last line unfinished */
        }
        if (json_integer_value(json_object_get(frame, "format")) != 1 ||
            json_object_get(frame, "collection") == NULL) {
            fatal("%s, record %zu: %s", name, line + 1,
                  frame ? "no snapshot of format 1" : error.text);
        }
        require_memory(json_array_append_new(frames, frame) == 0);
    }
    free(lines.items);
    return frames;
}

static void write_page(FILE *file, const json_t *recording) {
    const char *hole = strstr(source_page_html, "{{parts}}");
    fwrite(source_page_html, 1, (size_t)(hole - source_page_html), file);
    scoped char *json = checked(json_dumps(recording, JSON_COMPACT));
    fprintf(file, "<style>\n%s</style>\n", source_style_css);
    fputs("<script id=\"recording\" type=\"application/json\">", file);
    for (const char *byte = json; *byte != '\0'; byte++) {
        fputs(*byte == '<' ? less_than : (char[]){*byte, '\0'}, file);
    }
    fprintf(file, "</script>\n<script type=\"module\">\n%s%s%s%s%s%s%s%s%s</script>",
            source_recording_js, source_sentences_js, source_scenes_js, source_between_js,
            source_replays_js, source_layout_js, source_draw_js, source_pane_js,
            source_controls_js);
    fputs(hole + strlen("{{parts}}"), file);
}

/* The command */

struct view {
    struct setup setup;
    const char *output, *heap, *script, *snapshots;
    unsigned gamma;
    bool is_lesson, has_own_collectors, has_finding;
};

static bool is_collector_file(const char *path) {
    return fnmatch("*.c", path, 0) == 0 || fnmatch("*.so", path, 0) == 0;
}

static void read_command(struct view *view, int argc, char **argv) {
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab view [OPTION...] [COLLECTOR.c...] [PROGRAM]\n"
                 "       uscheme-lab view [OPTION...] [COLLECTOR...] --replay=SCRIPT\n"
                 "Write one offline page that replays a program's collections, cell by cell.\n"
                 "With no PROGRAM, it shows a lesson: sharing, garbage and cycles in 24 cells."},
        {.help = SETUP_PROGRAM_HELP},
        {"--gc=A,B", "these collectors, by name or path (copy,ms,compact)",
         .take = setup_add_collectors, .context = &view->setup},
        {"--output=FILE", "the page; - is standard output (heap.html)", .text = &view->output},
        {"--replay=SCRIPT", "show these steps of check, in place of a program",
         .text = &view->script},
        {"--snapshots=FILE", "show what --gc-snapshots wrote, and run nothing",
         .text = &view->snapshots},
        {"--gamma=G", "run with this gamma; a low one collects often", .gamma = &view->gamma},
        {"--heap=SIZE", "run in a fixed heap; up to 2048 cells are drawn one by one",
         .text = &view->heap},
        SETUP_OPTIONS(&view->setup),
        {.help = "\nExamples:\n  uscheme-lab view\n  uscheme-lab view --gc=ms --heap=64 mine.scm"},
        {0},
    };
    char **operands = parse_options(rows, argc, argv);
    for (; *operands != NULL && (view->script != NULL || is_collector_file(*operands));
         operands++) {
        setup_add_collectors(&view->setup, *operands);
    }
    view->has_own_collectors = view->setup.collectors.count > 0;
    if (!view->has_own_collectors) {
        setup_add_collectors(&view->setup, "copy,ms,compact");
    }
    if (*operands != NULL) {
        setup_add_programs(&view->setup, operands);
    }
    size_t subjects =
        view->setup.programs.count + (view->script != NULL) + (view->snapshots != NULL);
    view->is_lesson = subjects == 0;
    if (subjects > 1) {
        reject_usage("a page shows one program, script or file of snapshots");
    }
    if (view->script != NULL && (view->heap != NULL || view->gamma != 0)) {
        reject_usage("a script sets its own heap and gamma, with steps such as 'heap 48'");
    }
    if (strcmp(view->output, "-") != 0) {
        setup_require_output(&view->setup, page_kind, view->output);
    }
}

/* The lesson's 24 cells fill the heap, or the half of it that the program can use. */
static const char *heap_for(const struct view *view, const struct collector *collector) {
    bool is_halved = collector->profile.copies || collector->profile.has_generations;
    const char *lesson_heap = is_halved ? "48" : "24";
    return view->is_lesson && view->heap == NULL && view->gamma == 0 ? lesson_heap : view->heap;
}

static json_t *text_json(const char *bytes) {
    scoped char *text = text_printable(bytes);
    return json_string(text);
}

/* What went wrong in the latest run. */
static struct gc_finding finding;

/* Only the verifier can tell a collector's failure from the program's, and only it has a moment. */
static struct process_result launch(const struct process_request *request) {
    struct process_result result;
    finding = finding_run(request, &result);
    finding.kind = finding.moment.text[0] != '\0' ? finding.kind : GC_NOTHING_FOUND;
    return result;
}

static struct run run_script(const struct view *view, const struct collector *collector) {
    struct script script = {0};
    script_add(&script, "%s", view->script);
    struct run run = {.log = checked(fdopen(scratch_file(NULL, 0), "r+")),
                      .snapshots = checked(fdopen(scratch_file(NULL, 0), "r+"))};
    struct check check = check_create(collector->argument, NO_HOMEWORK);
    check.log = run.log;
    check.snapshots = run.snapshots;
    finding = trial_run((struct trial){check, .script = &script});
    rewind(run.log);
    rewind(run.snapshots);
    free(script.items);
    return run;
}

/* After a crash, this may be the text of a failed assertion. */
static struct gc_phrase last_printed(void) {
    const char *line = "";
    for (const char *rest = finding.printed; (rest = strstr(rest, "\n  | ")) != NULL;) {
        line = rest += strlen("\n  | ");
    }
    return gc_phrase("%.*s", finding.kind == GC_CRASH ? (int)strcspn(line, "\n") : 0, line);
}

static json_t *finding_json(void) {
    return json_pack("{so so so so so so so}", "title", text_json(finding.title.text), "moment",
                     text_json(finding.moment.text), "path", text_json(finding.path.text), "found",
                     text_json(finding.found.text), "mistake", text_json(finding.mistake.text),
                     "place", text_json(finding.place.text), "printed",
                     text_json(last_printed().text));
}

/* A run that fails is shown as far as it got. */
static json_t *record_run(struct view *view, struct program *program, size_t index) {
    const struct setup *setup = &view->setup;
    const struct collector *collector = &setup->collectors.items[index];
    struct run_request request = {program,         collector,
                                  view->gamma,     heap_for(view, collector),
                                  setup,           .wants_snapshots = true,
                                  .launch = launch};
    progress_show(&request, index + 1, setup->collectors.count);
    struct run run = view->script != NULL ? run_script(view, collector) : run_program(&request);
    json_int_t collections = (json_int_t)figures_read(run.log, false).counts.collections;
    if (is_fault(finding.kind)) {
        struct gc_phrase line = last_printed();
        free(run.problem);
        run.problem = text_printable(
            gc_phrase("failed: %s%s%s", finding.title.text, line.text[0] ? ": " : "", line.text)
                .text);
    }
    if (run.problem != NULL) {
        run_complain(&request, run.problem);
        view->has_finding = true;
    } else if (collections == 0) {
        run_complain(&request, "never collected; try a smaller heap or a longer program");
    }
    json_t *json = json_pack(
        "{ss so ss? so? sI so}", "collector", collector->label, "summary",
        text_json(gc_collector_summary(collector->descriptor)), "failure", run.problem, "finding",
        is_fault(finding.kind) ? finding_json() : NULL, "collections", collections, "frames",
        read_frames(run.snapshots, "the snapshots", RECORDING_BYTES / setup->collectors.count));
    run_free(&run);
    return json;
}

static json_t *record(struct view *view) {
    static struct program built_in = {.text = (char *)source_lesson_scm};
    built_in.size = strlen(built_in.text);
    built_in.label = view->is_lesson ? "the lesson" : "the script";
    struct program *program =
        view->setup.programs.count > 0 ? view->setup.programs.items : &built_in;
    json_t *runs = json_array();
    for (size_t i = 0; i < view->setup.collectors.count; i++) {
        require_memory(json_array_append_new(runs, record_run(view, program, i)) == 0);
    }
    progress_clear();
    return json_pack("{so sb so}", "program",
                     view->script != NULL ? text_json(view->script) : json_string(program->label),
                     "opens_alone", view->is_lesson && !view->has_own_collectors, "runs", runs);
}

static json_t *read_stored(const char *path) {
    FILE *file = fopen(path, "r");
    json_t *frames = file != NULL ? read_frames(file, path, RECORDING_BYTES) : NULL;
    if (json_array_size(frames) == 0) {
        fatal("cannot read %s: %s", path,
              file == NULL || ferror(file) ? strerror(errno) : "it holds no snapshot");
    }
    fclose(file);
    return json_pack("{so s[{so ss si so}]}", "program", text_json(path), "runs", "collector",
                     text_json(path), "summary", "", "collections", 0, "frames", frames);
}

int lab_view(int argc, char **argv) {
    static struct view view = {.setup.timeout = DEFAULT_TIMEOUT, .output = "heap.html"};
    read_command(&view, argc, argv);
    json_t *recording = checked(view.snapshots ? read_stored(view.snapshots) : record(&view));
    FILE *file = strcmp(view.output, "-") == 0 ? stdout : text_create(view.output, "w");
    write_page(file, recording);
    if (file != stdout) {
        close_written(file, view.output);
        printf("Wrote %s; open it in a browser.\n", view.output);
    }
    json_decref(recording);
    return view.has_finding ? LAB_FINDING : LAB_SUCCESS;
}
