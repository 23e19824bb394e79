/* Prints a finding: when it happened, the root, the path, what was found and the likely mistake. */
#include "verify/report.h"

#include <inttypes.h>
#include <stdarg.h>

enum { LABEL_WIDTH = 18, TEXT_WIDTH = 78, MOST_STEPS = 10 };

void gc_print_labelled(FILE *file, const char *label, const char *text) {
    do {
        size_t length = strlen(text);
        const char *blank = length > TEXT_WIDTH ? memrchr(text, ' ', TEXT_WIDTH + 1) : NULL;
        length = blank != NULL ? (size_t)(blank - text) : length;
        fprintf(file, "  %-*s%.*s\n", LABEL_WIDTH - 2, label, (int)length, text);
        text += length + (blank != NULL);
        label = "";
    } while (*text != '\0');
}

static struct gc_phrase name_moment(const struct gc_verifier *verifier) {
    static const char *const kinds[] = {"", "minor ", "a step of "};
    uint64_t number = verifier->collections + 1;
    enum gc_pause_kind kind = verifier->report.kind;
    if (verifier->phase == GC_IN_PAUSE || verifier->phase == GC_AFTER_PAUSE) {
        return gc_phrase("in %scollection %" PRIu64, kind <= GC_STEP ? kinds[kind] : "", number);
    }
    if (verifier->phase == GC_BETWEEN_PAUSES) {
        return gc_phrase("before collection %" PRIu64, number);
    }
    return gc_phrase("in resize(%zu)", verifier->size_wanted);
}

/* One field, followed one or more times in a row. */
struct step {
    struct gc_phrase field;
    size_t repeats;
};

/* The last steps of a path, from its end backwards, and its root. */
struct path {
    struct step steps[MOST_STEPS];
    size_t count, left_out;
    struct gc_slot root;
};

static void follow_back(const struct gc_snapshot *snapshot, struct gc_slot slot,
                        struct path *path) {
    for (; slot.object != GC_NONE; slot = snapshot->objects[slot.object].reached_by) {
        struct gc_phrase field = gc_name_slot(snapshot, slot);
        struct step *last = &path->steps[path->count > 0 ? path->count - 1 : 0];
        if (path->left_out == 0 && strcmp(last->field.text, field.text) == 0) {
            last->repeats++;
        } else if (path->count < MOST_STEPS) {
            path->steps[path->count++] = (struct step){field, 1};
        } else {
            path->left_out++;
        }
    }
    path->root = slot;
}

static void print_step(const struct step *step) {
    if (step->repeats > 3) {
        fprintf(stderr, " -> %s (%zu times)", step->field.text, step->repeats);
        return;
    }
    for (size_t i = 0; i < step->repeats; i++) {
        fprintf(stderr, " -> %s", step->field.text);
    }
}

static void print_path(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    struct path path = {0};
    follow_back(snapshot, slot, &path);
    const struct gc_snapshot_root *root = &snapshot->roots[path.root.index];
    struct gc_phrase name = gc_name_slot(snapshot, path.root);
    const char *kind = gc_name_root_kind(root);
    gc_print_labelled(stderr,
                      "root:", root->name ? gc_phrase("%s (%s)", name.text, kind).text : kind);
    fprintf(stderr, "  %-*s%s", LABEL_WIDTH - 2, "path:", name.text);
    if (path.left_out > 0) {
        fprintf(stderr, " -> (%zu steps)", path.left_out);
    }
    for (size_t i = path.count; i > 0; i--) {
        print_step(&path.steps[i - 1]);
    }
    fputc('\n', stderr);
}

void gc_fail(struct gc_verifier *verifier, struct gc_finding finding, const char *format, ...) {
    char found[800];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found, sizeof found, format, arguments);
    va_end(arguments);
    verifier->is_reporting = true;
    fflush(NULL);
    fprintf(stderr, "gc-verify: %s, %s: %s\n", verifier->collector.name, name_moment(verifier).text,
            finding.title);
    if (finding.slot != NULL) {
        print_path(&verifier->before, *finding.slot);
    }
    gc_print_labelled(stderr, "found:", found);
    gc_print_labelled(stderr, "likely mistake:", finding.mistake);
    gc_draw_heap(verifier);
    gc_end_watch();
    exit(EXIT_FAILURE);
}
