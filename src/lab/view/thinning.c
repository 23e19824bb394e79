/* Thins a file of snapshots to fit a page. Only the records that are kept are parsed. */
#include "lab/view/thinning.h"

#include "lab/common/lab.h"

#include <stdlib.h>
#include <string.h>

/* In JSON a '<' can stand only inside a string, where this means the same. */
static const char less_than[] = "\\u003c";

struct lines {
    struct line {
        long start;
        size_t bytes_in_page;
    } * items;
    size_t count;
};

void frames_write_in_script(FILE *file, const char *json) {
    for (; *json != '\0'; json++) {
        if (*json == '<') {
            fputs(less_than, file);
        } else {
            fputc(*json, file);
        }
    }
}

/* A last line with no newline, which a run that was killed may leave, does not count. */
static struct lines find_lines(FILE *file) {
    struct lines lines = {0};
    struct line line = {0};
    for (int byte = 0; (byte = getc(file)) != EOF;) {
        line.bytes_in_page += byte == '<' ? strlen(less_than) : 1;
        if (byte == '\n') {
            lines.items = lab_reallocate(lines.items, lines.count + 1, sizeof line);
            lines.items[lines.count++] = line;
            line = (struct line){.start = ftell(file)};
        }
    }
    return lines;
}

/* The last line is always among those kept, and so is the first if there is room for two. */
static const struct line *kept_line(const struct lines *lines, size_t index, size_t kept) {
    size_t last = lines->count - 1;
    return &lines->items[kept > 1 ? index * last / (kept - 1) : last];
}

static size_t bytes_of(const struct lines *lines, size_t kept) {
    size_t bytes = 0;
    for (size_t i = 0; i < kept; i++) {
        bytes += kept_line(lines, i, kept)->bytes_in_page;
    }
    return bytes;
}

json_t *frames_read(FILE *snapshots, size_t bytes) {
    struct lines lines = find_lines(snapshots);
    size_t kept = lines.count;
    while (bytes_of(&lines, kept) > bytes) {
        kept--;
    }
    json_t *frames = json_array();
    for (size_t i = 0; i < kept; i++) {
        json_error_t error = {0};
        fseek(snapshots, kept_line(&lines, i, kept)->start, SEEK_SET);
        if (json_array_append_new(frames, json_loadf(snapshots, JSON_DISABLE_EOF_CHECK, &error))) {
            lab_fail("cannot read a snapshot from uscheme: %s", error.text);
        }
    }
    free(lines.items);
    return frames;
}
