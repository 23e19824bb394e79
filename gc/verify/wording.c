#include "verify/wording.h"

#include <stdarg.h>
#include <string.h>

enum { LABEL_WIDTH = 16, TEXT_WIDTH = 78 };

struct gc_phrase gc_phrase(const char *format, ...) {
    struct gc_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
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

void gc_print_labelled(FILE *file, const char *label, const char *text) {
    for (; text != NULL && *text != '\0'; label = "") {
        size_t length = first_line_length(text);
        fprintf(file, "  %-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] == ' ');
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
