/* Short names for addresses, words, objects and slots. */
#include "verify/verifier.h"

#include <inttypes.h>

size_t gc_number_cell(struct gc_numbering *numbering, const void *cell) {
    uintptr_t address = (uintptr_t)cell;
    const struct gc_layout *a = numbering->a;
    const struct gc_layout *b = numbering->b;
    while (numbering->in_a < a->count || numbering->in_b < b->count) {
        bool takes_a = numbering->in_b == b->count ||
                       (numbering->in_a < a->count && a->regions[numbering->in_a].run.start <
                                                          b->regions[numbering->in_b].run.start);
        size_t *next = takes_a ? &numbering->in_a : &numbering->in_b;
        struct gc_run run = (takes_a ? a : b)->regions[*next].run;
        uintptr_t start = gc_max((uintptr_t)run.start, numbering->covered_to);
        uintptr_t end = gc_min((uintptr_t)run.end, address);
        if (start < end) {
            numbering->cells_below += (end - start) / sizeof(gc_cell);
            numbering->covered_to = end;
        }
        if ((uintptr_t)run.end > address) {
            break;
        }
        ++*next;
    }
    return numbering->cells_below;
}

struct gc_phrase gc_name_address(const struct gc_verifier *verifier, const void *address) {
    enum { NEAR_CELLS = 4096 };
    const struct gc_layout *now = &verifier->layout;
    const struct gc_layout *before = verifier->has_snapshot ? &verifier->before.layout : now;
    struct gc_numbering numbering = {.a = before, .b = now};
    gc_number_cell(&numbering, address);
    size_t beyond = ((uintptr_t)address - numbering.covered_to) / sizeof(gc_cell);
    if (gc_layout_find(before, address) != NULL || gc_layout_find(now, address) != NULL) {
        return gc_phrase("@%zu", numbering.cells_below);
    }
    if (numbering.cells_below > 0 && beyond < NEAR_CELLS) {
        return gc_phrase("@%zu+%zu (past the end of a space)", numbering.cells_below - 1,
                         beyond + 1);
    }
    return gc_phrase("address 0x%" PRIxPTR " (outside the heap)", (uintptr_t)address);
}

static struct gc_phrase describe(const struct gc_verifier *verifier, gc_word word) {
    struct gc_phrase phrase = gc_phrase("0x%" PRIx64, word);
    if (verifier->host->program.describe != NULL) {
        verifier->host->program.describe(verifier->host->program.context, word, phrase.text, 40);
    }
    return phrase;
}

/* The program can describe only what it made: a damaged word might lead it astray. */
static bool is_the_programs(const struct gc_verifier *verifier, gc_word word) {
    const struct gc_snapshot *snapshot = &verifier->before;
    for (size_t i = 0; verifier->has_snapshot && i < 2 * snapshot->cells; i++) {
        if (snapshot->words[i] == word) {
            return true;
        }
    }
    return false;
}

struct gc_phrase gc_name_word(const struct gc_verifier *verifier, gc_word word) {
    gc_word tag = word & GC_TAG_MASK;
    if (gc_is_poison(word)) {
        return gc_phrase("<poison>");
    }
    if (tag == GC_PAIR_TAG || tag == GC_OBJECT_TAG) {
        return gc_name_address(verifier, gc_address(word));
    }
    if (tag == GC_FORWARD_TAG) {
        return gc_phrase("<forwarded to %s>", gc_name_address(verifier, gc_address(word)).text);
    }
    if (tag == GC_HEADER_TAG) {
        return gc_phrase("<header, size %" PRIu64 ">", word >> 16);
    }
    if (tag % 4 == 0 && is_the_programs(verifier, word)) {
        return describe(verifier, word);
    }
    if (gc_layout_find(&verifier->layout, gc_address(word)) != NULL) {
        return gc_phrase("<%s with tag %" PRIu64 ">",
                         gc_name_address(verifier, gc_address(word)).text, tag);
    }
    return gc_phrase("0x%" PRIx64, word);
}

struct gc_phrase gc_name_object(const struct gc_verifier *verifier, size_t object) {
    const struct gc_snapshot_object *named = &verifier->before.objects[object];
    struct gc_phrase address = gc_name_address(verifier, named->address);
    if (gc_snapshot_is_pair(&verifier->before, object)) {
        return gc_phrase("the pair at %s", address.text);
    }
    struct gc_phrase kind = gc_phrase("object");
    if (verifier->host->program.describe != NULL) {
        kind = describe(verifier, verifier->before.words[named->first_word]);
    }
    return gc_phrase("the %zu-cell %s at %s", named->cells, kind.text, address.text);
}

struct gc_phrase gc_name_move(const struct gc_verifier *verifier, size_t object) {
    return gc_phrase("%s is now at %s", gc_name_object(verifier, object).text,
                     gc_name_address(verifier, verifier->before.objects[object].new_address).text);
}

const char *gc_name_root_kind(const struct gc_snapshot_root *root) {
    static const char *const names[] = {"global", "constant", "stack", "temporary"};
    if (root->is_ambiguous) {
        return "raw stack word";
    }
    return root->kind <= GC_ROOT_TEMPORARY ? names[root->kind] : "unknown";
}

struct gc_phrase gc_name_slot(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    if (slot.object == GC_NONE) {
        const struct gc_snapshot_root *root = &snapshot->roots[slot.index];
        return root->name != NULL ? gc_phrase("%.60s", root->name)
                                  : gc_phrase("<%s>", gc_name_root_kind(root));
    }
    bool is_pair = gc_snapshot_is_pair(snapshot, slot.object);
    const gc_word *words = gc_snapshot_words(snapshot, slot.object);
    const char *name = is_pair || snapshot->describer->name_word == NULL
                           ? NULL
                           : snapshot->describer->name_word(snapshot->context, words, slot.index);
    return name != NULL ? gc_phrase("%.60s", name) : gc_name_field(is_pair, slot.index);
}

struct gc_phrase gc_spell_path(const struct gc_snapshot *snapshot, struct gc_slot end,
                               size_t most_spelled) {
    struct gc_path path = {0};
    if (end.object != GC_NONE) {
        const struct gc_snapshot_object *object = &snapshot->objects[end.object];
        gc_prepend_steps(&path, gc_name_slot(snapshot, end).text, 1);
        while (object->depth > 0 && path.count < GC_MOST_STRETCHES) {
            const struct gc_snapshot_object *start = &snapshot->objects[object->stretch_start];
            gc_prepend_steps(&path, gc_name_slot(snapshot, object->reached_by).text,
                             object->depth - start->depth);
            object = start;
        }
        path.left_out = object->depth;
        end = (struct gc_slot){GC_NONE, object->root};
    }
    return gc_path_text(&path, gc_name_slot(snapshot, end).text, most_spelled);
}
