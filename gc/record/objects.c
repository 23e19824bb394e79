/* One object of a record: what it holds, how it is reached, and what became of it. */
#include "record/picture.h"
#include "verify/names.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_POINTERS = 16, ATOM_SIZE = 48, VALUE_LENGTH = 48 };

static const gc_word *words_of(const struct gc_snapshot *snapshot, size_t object) {
    return &snapshot->words[snapshot->objects[object].first_word];
}

/* 0 for a pair. */
static gc_word header_of(const struct gc_snapshot *snapshot, size_t object) {
    gc_word first = words_of(snapshot, object)[0];
    return (first & GC_TAG_MASK) == GC_HEADER_TAG ? first : 0;
}

size_t gc_target_of(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    if (slot.object == GC_NONE) {
        return snapshot->roots[slot.index].target;
    }
    gc_word word = words_of(snapshot, slot.object)[slot.index];
    return gc_is_reference(word) ? gc_snapshot_find(snapshot, gc_address(word)) : GC_NONE;
}

json_int_t gc_index_in_list(const struct gc_picture *picture, size_t object) {
    return object == GC_NONE ? -1 : (json_int_t)picture->listed_as[object] - 1;
}

/* The low 16 bits of a header are all but its size. */
size_t gc_kind_of(struct gc_picture *picture, size_t object) {
    uint16_t bits = (uint16_t)header_of(picture->snapshot, object);
    for (size_t kind = 0; kind < picture->kind_count; kind++) {
        if ((uint16_t)header_of(picture->snapshot, picture->kind_examples[kind]) == bits) {
            return kind;
        }
    }
    if (picture->kind_count < GC_MAP_KINDS) {
        picture->kind_examples[picture->kind_count++] = object;
    }
    return picture->kind_count - 1;
}

/* Fates */

bool gc_is_kept_by_ambiguity(const struct gc_picture *picture, size_t object) {
    return picture->snapshot->roots[picture->snapshot->objects[object].root].is_ambiguous;
}

static struct gc_note note_on(const struct gc_picture *picture, size_t object) {
    return picture->history->notes != NULL ? picture->history->notes[object] : (struct gc_note){0};
}

bool gc_is_promoted(const struct gc_picture *picture, size_t object) {
    const struct gc_sight *sight = picture->sight;
    const gc_cell *address = picture->snapshot->objects[object].new_address;
    return picture->has_after && note_on(picture, object).is_young &&
           !sight->collector->is_young(sight->state, address);
}

/* A cell that is not free may also hold a free list's link, or an object that has moved there. */
bool gc_seems_held(const struct gc_picture *picture, size_t object) {
    const struct gc_sight *sight = picture->sight;
    const gc_cell *address = picture->snapshot->objects[object].address;
    const struct gc_region *region = gc_layout_find(sight->layout, address);
    if (region == NULL || region->is_free) {
        return false;
    }
    if (sight->report.kind == GC_MINOR && sight->collector->is_young != NULL &&
        !note_on(picture, object).is_young) {
        return true;
    }
    return picture->moved == 0 &&
           memcmp(address, words_of(picture->snapshot, object), sizeof *address) == 0;
}

/* Texts, in the program's words if it has any */

static struct gc_phrase describe(const struct gc_picture *picture, gc_word word) {
    const struct gc_program *program = picture->sight->program;
    struct gc_phrase phrase = (word & GC_TAG_MASK) == GC_HEADER_TAG
                                  ? gc_phrase("kind %u", gc_header_kind(word))
                                  : gc_phrase("%#" PRIx64, word);
    if (program->describe != NULL) {
        program->describe(program->context, word, phrase.text, ATOM_SIZE);
    }
    return phrase;
}

json_t *gc_kind_json(const struct gc_picture *picture, size_t object) {
    gc_word header = header_of(picture->snapshot, object);
    return gc_json_text(header == 0 ? "pair" : describe(picture, header).text);
}

static void append(struct gc_phrase *value, const char *text) {
    size_t length = strlen(value->text);
    snprintf(value->text + length, sizeof value->text - length, "%s", text);
}

/* For a program with no describer. Pairs that are chained by their second words share one pair of
 * brackets. Each level of nesting adds a bracket, so the length also bounds the recursion. */
static void append_word(struct gc_phrase *value, const struct gc_picture *picture, gc_word word) {
    const struct gc_snapshot *snapshot = picture->snapshot;
    const gc_word *words = gc_is_reference(word) ? gc_snapshot_read(snapshot, word) : NULL;
    if (!gc_is_reference(word)) {
        append(value, describe(picture, word).text);
    } else if (words == NULL || strlen(value->text) >= VALUE_LENGTH) {
        append(value, "...");
    } else if ((word & GC_TAG_MASK) != GC_PAIR_TAG) {
        append(value, gc_phrase("<%s>", describe(picture, words[0]).text).text);
    } else {
        append(value, "(");
        do {
            append_word(value, picture, words[0]);
            word = words[1];
            bool is_chained = (word & GC_TAG_MASK) == GC_PAIR_TAG;
            append(value, is_chained ? " " : " . ");
            words = is_chained ? gc_snapshot_read(snapshot, word) : NULL;
        } while (words != NULL && strlen(value->text) <= VALUE_LENGTH);
        append_word(value, picture, word);
        append(value, ")");
    }
}

static json_t *value_json(const struct gc_picture *picture, size_t object) {
    const struct gc_sight *sight = picture->sight;
    const gc_cell *address = picture->snapshot->objects[object].address;
    bool is_pair = gc_snapshot_is_pair(picture->snapshot, object);
    gc_word reference = is_pair ? gc_pair_reference(address) : gc_object_reference(address);
    struct gc_phrase value = {""};
    if (sight->describer->describe_object != NULL) {
        sight->describer->describe_object(sight->program->context, reference, gc_snapshot_read,
                                          picture->snapshot, value.text, sizeof value.text);
    } else {
        append_word(&value, picture, reference);
    }
    return gc_json_text(value.text);
}

static json_t *label_json(const struct gc_picture *picture, size_t object) {
    gc_word first = words_of(picture->snapshot, object)[0];
    bool is_immediate = header_of(picture->snapshot, object) == 0 && !gc_is_reference(first);
    return gc_json_text(is_immediate ? describe(picture, first).text : "");
}

static json_t *slot_json(const struct gc_picture *picture, struct gc_slot slot) {
    return gc_json_text(gc_name_slot(picture->snapshot, slot).text);
}

/* Records */

static json_int_t position_of(const struct gc_picture *picture, size_t object) {
    const gc_cell *address = picture->snapshot->objects[object].address;
    return (json_int_t)gc_map_position(&picture->before, address);
}

/* A live object's pointers are indexes in the list. A dead one's may lead to objects that are not
 * in it, so they are positions. */
static void put_pointers(json_t **json, const struct gc_picture *picture, size_t object) {
    bool is_live = picture->snapshot->objects[object].is_reachable;
    json_t *targets = json_array();
    json_t *fields = json_array();
    bool has_more = false;
    for (size_t i = 0; i < 2 * picture->snapshot->objects[object].cells; i++) {
        struct gc_slot slot = {object, i};
        size_t target = gc_target_of(picture->snapshot, slot);
        if (target == GC_NONE) {
            continue;
        }
        json_int_t name =
            is_live ? gc_index_in_list(picture, target) : position_of(picture, target);
        if (name < 0 || json_array_size(targets) == MOST_POINTERS) {
            has_more = true;
        } else {
            gc_json_append(&targets, json_integer(name));
            gc_json_append(&fields, slot_json(picture, slot));
        }
    }
    gc_json_put(json, is_live ? "pointers" : "targets", targets);
    gc_json_put(json, "fields", fields);
    gc_json_put_flag(json, "more_pointers", has_more);
}

/* A letter for each moment, in capitals while the object is reachable. */
static void put_moments(json_t **json, const struct gc_picture *picture, size_t object) {
    const struct gc_history *history = picture->history;
    char letters[GC_MOST_MOMENTS + 1] = "";
    size_t same_from = 0;
    for (size_t i = 0; i < history->moment_count; i++) {
        const struct gc_glimpse *glimpse =
            gc_glimpse_at(&history->moments[i], picture->snapshot->objects[object].address);
        letters[i] = '-';
        if (glimpse != NULL) {
            letters[i] = (char)(glimpse->colour + (glimpse->is_reachable ? 'A' - 'a' : 0));
            same_from = glimpse->digest == gc_digest(picture->snapshot, object) ? same_from : i + 1;
        }
    }
    gc_json_put(json, "colours", json_string(letters));
    if (same_from > 0) {
        gc_json_put_count(json, "same_from", same_from);
    }
}

/* `address` is where the object is after the collection, or NULL. */
static void put_counts(json_t **json, const struct gc_picture *picture, size_t object,
                       const gc_cell *address) {
    gc_json_put_count(json, "count", note_on(picture, object).count);
    if (address != NULL) {
        size_t count = picture->history->extras->count_of(picture->sight->state, address);
        gc_json_put_count(json, "count_after", count);
    }
}

static json_t *object_json(const struct gc_picture *picture, size_t object,
                           const gc_cell *address_after) {
    json_t *json = json_pack("{sI sI so so}", "from", position_of(picture, object), "cells",
                             (json_int_t)picture->snapshot->objects[object].cells, "value",
                             value_json(picture, object), "label", label_json(picture, object));
    put_pointers(&json, picture, object);
    gc_json_put_flag(&json, "young", note_on(picture, object).is_young);
    gc_json_put_flag(&json, "remembered", note_on(picture, object).is_remembered);
    if (picture->history->extras->count_of != NULL && picture->history->notes != NULL) {
        put_counts(&json, picture, object, address_after);
    }
    if (picture->history->moment_count > 0) {
        put_moments(&json, picture, object);
    }
    return json;
}

json_t *gc_live_object_json(struct gc_picture *picture, size_t object) {
    const struct gc_snapshot_object *live = &picture->snapshot->objects[object];
    json_t *json = object_json(picture, object, picture->has_after ? live->new_address : NULL);
    if (picture->has_after) {
        gc_json_put_count(&json, "to", gc_map_position(&picture->after, live->new_address));
        gc_json_put_flag(&json, "moved", live->new_address != live->address);
    }
    gc_json_put_count(&json, "kind", gc_kind_of(picture, object));
    gc_json_put(&json, "root", slot_json(picture, (struct gc_slot){GC_NONE, live->root}));
    gc_json_put(&json, "path",
                gc_json_text(gc_name_path(picture->snapshot, live->reached_by).text));
    gc_json_put_count(&json, "depth", live->depth);
    gc_json_put(&json, "parent", json_integer(gc_index_in_list(picture, live->reached_by.object)));
    gc_json_put_flag(&json, "promoted", gc_is_promoted(picture, object));
    gc_json_put_flag(&json, "ambiguous", gc_is_kept_by_ambiguity(picture, object));
    return json;
}

json_t *gc_dead_object_json(const struct gc_picture *picture, size_t object) {
    const gc_cell *address = picture->snapshot->objects[object].address;
    bool is_held = picture->shows_held && gc_seems_held(picture, object);
    json_t *json = object_json(picture, object, is_held ? address : NULL);
    if (is_held) {
        gc_json_put_count(&json, "to", gc_map_position(&picture->after, address));
    }
    return json;
}
