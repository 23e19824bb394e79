/* Draws a small heap as text: the snapshot, and then the cells as the collector left them. */
#include "verify/verifier.h"

enum { MOST_OBJECTS = 24, MOST_LINES = 3 * MOST_OBJECTS, MOST_ROOTS = 8, MOST_WORDS = 8 };

struct pen {
    const struct gc_verifier *verifier;
    struct gc_finding *finding;
    size_t lines; /* in this picture */
};

static void draw_line(struct pen *pen, struct gc_phrase line) {
    size_t length = strlen(pen->finding->drawing);
    if (pen->lines++ <= MOST_LINES &&
        length + strlen(line.text) + 4 < sizeof pen->finding->drawing) {
        sprintf(pen->finding->drawing + length, "  %s\n",
                pen->lines > MOST_LINES ? "  ..." : line.text);
    }
}

static void draw_roots(struct pen *pen, bool is_after) {
    const struct gc_snapshot *snapshot = &pen->verifier->before;
    struct gc_phrase line = gc_phrase("  roots:%s", snapshot->root_count == 0 ? " none" : "");
    for (size_t i = 0; i < snapshot->root_count && i < MOST_ROOTS; i++) {
        const struct gc_snapshot_root *root = &snapshot->roots[i];
        line = gc_phrase("%s%s %s = %s", line.text, i > 0 ? "," : "",
                         gc_name_slot(snapshot, (struct gc_slot){GC_NONE, i}).text,
                         gc_name_word(pen->verifier, is_after ? *root->slot : root->value).text);
    }
    draw_line(pen, gc_phrase("%s%s", line.text, snapshot->root_count > MOST_ROOTS ? ", ..." : ""));
}

static struct gc_phrase name_cells(const struct pen *pen, const gc_cell *start, size_t cells) {
    struct gc_phrase first = gc_name_address(pen->verifier, start);
    struct gc_phrase last = gc_name_address(pen->verifier, start + cells - 1);
    return cells == 1 ? first : gc_phrase("%s-%s", first.text, last.text);
}

static void draw_object(struct pen *pen, const gc_cell *address, size_t cells, const gc_word *words,
                        bool is_dead) {
    struct gc_phrase line = gc_phrase("    %-10s", name_cells(pen, address, cells).text);
    for (size_t i = 0; i < 2 * cells && i < MOST_WORDS; i++) {
        line = gc_phrase("%s %s%s", line.text, i == 0 ? "[" : "",
                         gc_name_word(pen->verifier, words[i]).text);
    }
    draw_line(pen, gc_phrase("%s%s]%s", line.text, 2 * cells > MOST_WORDS ? " ..." : "",
                             is_dead ? "  dead" : ""));
}

static void draw_region(struct pen *pen, const struct gc_region *region) {
    struct gc_phrase cells = name_cells(pen, region->run.start, gc_run_size(region->run));
    draw_line(pen, gc_phrase("  %s %s, %s", cells.text, region->space,
                             region->is_free ? "free" : "in use"));
}

void gc_draw_snapshot(const struct gc_verifier *verifier, struct gc_finding *finding,
                      const char *heading) {
    const struct gc_snapshot *snapshot = &verifier->before;
    struct pen pen = {verifier, finding, 0};
    draw_line(&pen, gc_phrase("%s:", heading));
    draw_roots(&pen, false);
    for (size_t i = 0, next = 0; i < snapshot->layout.count && pen.lines <= MOST_LINES; i++) {
        const struct gc_region *region = &snapshot->layout.regions[i];
        draw_region(&pen, region);
        while (next < snapshot->object_count && snapshot->objects[next].address < region->run.end &&
               pen.lines <= MOST_LINES) {
            const struct gc_snapshot_object *object = &snapshot->objects[next++];
            draw_object(&pen, object->address, object->cells, &snapshot->words[object->first_word],
                        snapshot->is_traced && !object->is_reachable);
        }
    }
}

/* Reads the cells as objects, whatever they hold, for as long as they can be read. */
static void draw_cells(struct pen *pen, struct gc_run run) {
    gc_cell copy[MOST_WORDS / 2];
    while (run.start < run.end && pen->lines <= MOST_LINES && gc_peek(run.start, copy)) {
        size_t cells = gc_min(gc_max(gc_cells_in(copy), 1), gc_run_size(run));
        for (size_t i = 1; i < gc_min(cells, MOST_WORDS / 2); i++) {
            if (!gc_peek(&run.start[i], &copy[i])) {
                return;
            }
        }
        draw_object(pen, run.start, cells, gc_words(copy), false);
        run.start += cells;
    }
}

void gc_draw_heap(const struct gc_verifier *verifier, struct gc_finding *finding) {
    if (!verifier->has_snapshot || verifier->before.object_count > MOST_OBJECTS) {
        return;
    }
    gc_draw_snapshot(verifier, finding,
                     verifier->phase == GC_BETWEEN_PAUSES ? "heap" : "heap before");
    bool has_ended = verifier->phase == GC_AFTER_PAUSE || verifier->phase == GC_AFTER_RESIZE;
    if (!has_ended || verifier->layout.count == 0 || verifier->hook != NULL) {
        return;
    }
    struct pen pen = {verifier, finding, 0};
    draw_line(&pen, gc_phrase("heap after:"));
    draw_roots(&pen, true);
    for (size_t i = 0; i < verifier->layout.count && pen.lines <= MOST_LINES; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        draw_region(&pen, region);
        if (!region->is_free) {
            draw_cells(&pen, region->run);
        }
    }
}
