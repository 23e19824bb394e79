#include "verify/finding.h"

#include <unistd.h>

enum { LABEL_WIDTH = 16, TEXT_WIDTH = 78 };

struct gc_phrase gc_phrase(const char *format, ...) {
    struct gc_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

void gc_state_finding(struct gc_finding *finding, enum gc_finding_kind kind, const char *title,
                      const char *mistake, const char *found, va_list arguments) {
    finding->kind = kind;
    finding->title = gc_phrase("%s", title);
    finding->mistake = gc_phrase("%s", mistake != NULL ? mistake : "");
    vsnprintf(finding->found.text, sizeof finding->found.text, found, arguments);
}

static size_t first_line_length(const char *text) {
    size_t length = strlen(text);
    for (size_t end = TEXT_WIDTH; length > TEXT_WIDTH && end > 0; end--) {
        if (text[end] == ' ') {
            return end;
        }
    }
    return length;
}

static void print_labelled(FILE *file, const char *label, const char *text) {
    for (; *text != '\0'; label = "") {
        size_t length = first_line_length(text);
        fprintf(file, "  %-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void gc_print_finding(FILE *file, const struct gc_finding *finding) {
    fputs(finding->printed, file);
    if (finding->moment.text[0] != '\0') {
        fprintf(file, "gc-verify: %s, %s: ", finding->collector.text, finding->moment.text);
    } else {
        fputs(finding->kind == GC_TROUBLE ? "gc-verify: " : "gc-check: ", file);
    }
    fprintf(file, "%s%s\n", finding->is_warning ? "warning: " : "", finding->title.text);
    print_labelled(file, "in:", finding->place.text);
    print_labelled(file, "root:", finding->root.text);
    print_labelled(file, "path:", finding->path.text);
    print_labelled(file, "object:", finding->object.text);
    print_labelled(file, "found:", finding->found.text);
    print_labelled(file, "likely mistake:", finding->mistake.text);
    fputs(finding->drawing, file);
}

bool gc_send_finding(const struct gc_finding *finding) {
    const char *channel = getenv(GC_CHANNEL_VARIABLE);
    return channel != NULL && channel[0] != '\0' &&
           pwrite((int)strtol(channel, NULL, 10), finding, sizeof *finding, 0) == sizeof *finding;
}

/* exit would flush the same streams, but too late to keep their order. */
void gc_deliver_finding(const struct gc_finding *finding) {
    bool is_sent = gc_send_finding(finding);
    fflush(NULL);
    if (!is_sent) {
        gc_print_finding(stderr, finding);
    }
}

/* Paths */

struct gc_phrase gc_name_field(bool is_pair, size_t index) {
    return is_pair ? gc_phrase(index == 0 ? "car" : "cdr") : gc_phrase("word %zu", index);
}

void gc_prepend_steps(struct gc_path *path, const char *field, size_t length) {
    struct gc_stretch *first = &path->stretches[path->count > 0 ? path->count - 1 : 0];
    if (path->count > 0 && path->left_out == 0 && strcmp(first->field, field) == 0) {
        first->length += length;
    } else if (path->count < GC_MOST_STRETCHES) {
        first = &path->stretches[path->count++];
        first->length = length;
        bool is_cut =
            snprintf(first->field, sizeof first->field, "%s", field) >= (int)sizeof first->field;
        if (is_cut) {
            memcpy(first->field + sizeof first->field - sizeof "...", "...", sizeof "...");
        }
    } else {
        path->left_out += length;
    }
}

struct gc_phrase gc_path_text(const struct gc_path *path, const char *root, size_t most_spelled) {
    struct gc_phrase text = gc_phrase("%s", root);
    if (path->left_out > 0) {
        text = gc_phrase("%s -> (%zu steps)", root, path->left_out);
    }
    for (size_t i = path->count; i > 0; i--) {
        const struct gc_stretch *stretch = &path->stretches[i - 1];
        if (stretch->length > most_spelled) {
            text = gc_phrase("%s -> %s (%zu times)", text.text, stretch->field, stretch->length);
            continue;
        }
        for (size_t step = 0; step < stretch->length; step++) {
            text = gc_phrase("%s -> %s", text.text, stretch->field);
        }
    }
    return text;
}
