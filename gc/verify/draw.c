/* Draws a small heap as text: the snapshot, and then the cells as the collector left them. */
#include "verify/fail.h"

enum { MOST_OBJECTS = 24, MOST_ROOTS = 8, MOST_WORDS = 8 };

static void draw_roots(const struct gc_verifier *verifier, bool is_after) {
    const struct gc_snapshot *snapshot = &verifier->before;
    fputs("    roots:", stderr);
    for (size_t i = 0; i < snapshot->root_count && i < MOST_ROOTS; i++) {
        const struct gc_snapshot_root *root = &snapshot->roots[i];
        fprintf(stderr, "%s %s = %s", i > 0 ? "," : "",
                gc_name_slot(snapshot, (struct gc_slot){GC_NONE, i}).text,
                gc_name_word(verifier, is_after ? *root->slot : root->value).text);
    }
    if (snapshot->root_count > MOST_ROOTS) {
        fputs(", ...", stderr);
    }
    fputs(snapshot->root_count == 0 ? " none\n" : "\n", stderr);
}

static struct gc_phrase name_cells(const struct gc_verifier *verifier, const gc_cell *start,
                                   size_t cells) {
    struct gc_phrase first = gc_name_address(verifier, start);
    if (cells == 1) {
        return first;
    }
    return gc_phrase("%s-%s", first.text, gc_name_address(verifier, start + cells - 1).text);
}

static void draw_object(const struct gc_verifier *verifier, const gc_cell *address, size_t cells,
                        const gc_word *words, const char *note) {
    fprintf(stderr, "      %-10s", name_cells(verifier, address, cells).text);
    for (size_t i = 0; i < 2 * cells && i < MOST_WORDS; i++) {
        fprintf(stderr, i == 0 ? " [%s" : " %s", gc_name_word(verifier, words[i]).text);
    }
    fprintf(stderr, "%s]%s\n", 2 * cells > MOST_WORDS ? " ..." : "", note);
}

static void draw_region(const struct gc_verifier *verifier, const struct gc_region *region) {
    size_t cells = (size_t)(region->run.end - region->run.start);
    fprintf(stderr, "    %s %s, %s\n", name_cells(verifier, region->run.start, cells).text,
            region->space, region->is_free ? "free" : "in use");
}

static void draw_snapshot_object(const struct gc_verifier *verifier, size_t index) {
    const struct gc_snapshot_object *object = &verifier->before.objects[index];
    draw_object(verifier, object->address, object->cells,
                &verifier->before.words[object->first_word],
                verifier->before.is_traced && !object->is_reachable ? "  dead" : "");
}

static void draw_before(const struct gc_verifier *verifier, const char *heading) {
    const struct gc_snapshot *snapshot = &verifier->before;
    fprintf(stderr, "  %s\n", heading);
    draw_roots(verifier, false);
    size_t next = 0;
    for (size_t i = 0; i < snapshot->layout.count && i < 2 * MOST_OBJECTS; i++) {
        const struct gc_region *region = &snapshot->layout.regions[i];
        draw_region(verifier, region);
        while (next < snapshot->object_count && snapshot->objects[next].address < region->run.end) {
            draw_snapshot_object(verifier, next++);
        }
    }
}

/* Reads the cells as objects, whatever they hold. Returns how many more lines may be drawn. */
static size_t draw_cells(const struct gc_verifier *verifier, struct gc_run run, size_t lines) {
    for (gc_cell *cell = run.start; cell < run.end && lines > 0; lines--) {
        size_t cells = gc_cells_in(cell) > 0 ? gc_cells_in(cell) : 1;
        cells = cells < (size_t)(run.end - cell) ? cells : (size_t)(run.end - cell);
        draw_object(verifier, cell, cells, gc_words(cell), "");
        cell += cells;
    }
    return lines;
}

static void draw_after(const struct gc_verifier *verifier) {
    size_t lines = 2 * MOST_OBJECTS;
    fputs("  heap after:\n", stderr);
    draw_roots(verifier, true);
    for (size_t i = 0; i < verifier->layout.count && lines > 0; i++) {
        const struct gc_region *region = &verifier->layout.regions[i];
        draw_region(verifier, region);
        lines = region->is_free ? lines - 1 : draw_cells(verifier, region->run, lines - 1);
    }
    if (lines == 0) {
        fputs("    ...\n", stderr);
    }
}

void gc_draw_heap(const struct gc_verifier *verifier) {
    if (!verifier->has_snapshot || verifier->before.object_count > MOST_OBJECTS) {
        return;
    }
    draw_before(verifier, verifier->phase == GC_BETWEEN_PAUSES ? "heap:" : "heap before:");
    bool has_ended = verifier->phase == GC_AFTER_PAUSE || verifier->phase == GC_AFTER_RESIZE;
    if (has_ended && verifier->layout.count > 0 && verifier->hook == NULL) {
        draw_after(verifier);
    }
}
