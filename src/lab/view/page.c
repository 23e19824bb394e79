#include "lab/view/view.h"

#include "common/program.h"
#include "lab/common/text.h"

#include <errno.h>

/* Files that the build embeds. */
extern const char source_page_html[], source_style_css[], source_recording_js[],
    source_sentences_js[], source_scenes_js[], source_between_js[], source_replays_js[],
    source_layout_js[], source_draw_js[], source_pane_js[], source_controls_js[];

const struct output_kind viewer_kind = {"--output", "<!doctype html>\n<!-- The viewer's page\\."};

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

json_t *viewer_frames(FILE *snapshots, const char *name, size_t bytes) {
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

static void write_parts(FILE *file, const void *recording) {
    char *json = checked(json_dumps(recording, JSON_COMPACT));
    fprintf(file, "<style>\n%s</style>\n", source_style_css);
    fputs("<script id=\"recording\" type=\"application/json\">", file);
    for (const char *byte = json; *byte != '\0'; byte++) {
        fputs(*byte == '<' ? less_than : (char[]){*byte, '\0'}, file);
    }
    fprintf(file, "</script>\n<script type=\"module\">\n%s%s%s%s%s%s%s%s%s</script>",
            source_recording_js, source_sentences_js, source_scenes_js, source_between_js,
            source_replays_js, source_layout_js, source_draw_js, source_pane_js,
            source_controls_js);
    free(json);
}

void viewer_write(FILE *file, const json_t *recording) {
    static const struct template_hole holes[] = {{"{{parts}}", write_parts}, {0}};
    template_fill(file, source_page_html, holes, recording);
}
