/* One object of a record: what it holds, how it is reached, and what became of it. */
#include "record/record.h"

#include <inttypes.h>

enum { MOST_POINTERS = 16, ATOM_SIZE = 48, VALUE_LENGTH = 48 };

/* 0 for a pair. */
static gc_word header_of(const struct gc_snapshot *snapshot, size_t object) {
    return gc_snapshot_is_pair(snapshot, object) ? 0 : gc_snapshot_words(snapshot, object)[0];
}

json_int_t gc_index_in_list(const struct gc_picture *picture, size_t object) {
    return object == GC_NONE ? -1 : (json_int_t)picture->notes[object].listed_as - 1;
}

bool gc_is_kept_by_ambiguity(const struct gc_snapshot *snapshot, size_t object) {
    const struct gc_snapshot_object *kept = &snapshot->objects[object];
    return kept->is_reachable && snapshot->roots[kept->root].is_ambiguous;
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

/* Texts, in the program's words if it has any */

static struct gc_phrase describe(const struct gc_picture *picture, gc_word word) {
    const struct gc_program *program = &picture->recorder->verifier->host->program;
    struct gc_phrase phrase = (word & GC_TAG_MASK) == GC_HEADER_TAG
                                  ? gc_phrase("kind %u", gc_header_kind(word))
                                  : gc_phrase("%#" PRIx64, word);
    if (program->describe != NULL) {
        program->describe(program->context, word, phrase.text, ATOM_SIZE);
    }
    return phrase;
}

json_t *gc_kinds_json(const struct gc_picture *picture) {
    json_t *kinds = json_array();
    for (size_t kind = 0; kind < picture->kind_count; kind++) {
        gc_word header = header_of(picture->snapshot, picture->kind_examples[kind]);
        gc_json_append(kinds, gc_json_text(header == 0 ? "pair" : describe(picture, header).text));
    }
    return kinds;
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
    const struct gc_describer *describer = picture->snapshot->describer;
    gc_word reference = gc_snapshot_reference(picture->snapshot, object);
    struct gc_phrase value = {""};
    if (describer->describe_object != NULL) {
        describer->describe_object(picture->snapshot->context, reference, gc_snapshot_read,
                                   picture->snapshot, value.text, sizeof value.text);
    } else {
        append_word(&value, picture, reference);
    }
    return gc_json_text(value.text);
}

/* The text of each word: null for a reference, and empty for padding, whose name is empty. */
static json_t *words_json(const struct gc_picture *picture, size_t object) {
    json_t *texts = json_array();
    for (size_t i = 0; i < 2 * picture->snapshot->objects[object].cells; i++) {
        gc_word word = gc_snapshot_words(picture->snapshot, object)[i];
        bool is_padding =
            gc_name_slot(picture->snapshot, (struct gc_slot){object, i}).text[0] == '\0';
        gc_json_append(texts, gc_is_reference(word)
                                  ? json_null()
                                  : gc_json_text(is_padding ? "" : describe(picture, word).text));
    }
    return texts;
}

static json_t *label_json(const struct gc_picture *picture, size_t object) {
    gc_word first = gc_snapshot_words(picture->snapshot, object)[0];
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
static void put_pointers(json_t *json, const struct gc_picture *picture, size_t object) {
    bool is_live = picture->snapshot->objects[object].is_reachable;
    json_t *targets = json_array();
    json_t *fields = json_array();
    json_t *slots = json_array();
    bool has_more = false;
    for (size_t i = 0; i < 2 * picture->snapshot->objects[object].cells; i++) {
        struct gc_slot slot = {object, i};
        size_t target = gc_snapshot_word_at(picture->snapshot, slot).target;
        if (target == GC_NONE) {
            continue;
        }
        json_int_t name =
            is_live ? gc_index_in_list(picture, target) : position_of(picture, target);
        if (name < 0 || json_array_size(targets) == MOST_POINTERS) {
            has_more = true;
        } else {
            gc_json_append(targets, json_integer(name));
            gc_json_append(fields, slot_json(picture, slot));
            gc_json_append(slots, json_integer((json_int_t)i));
        }
    }
    gc_json_put(json, is_live ? "pointers" : "targets", targets);
    gc_json_put(json, "fields", fields);
    gc_json_put(json, "slots", slots);
    gc_json_put_flag(json, "more_pointers", has_more);
}

static void put_moments(json_t *json, const struct gc_picture *picture, size_t object) {
    size_t count = picture->recorder->moment_count;
    const struct gc_track *track =
        gc_track_of(picture->recorder, picture->snapshot->objects[object].address);
    char dashes[GC_MOST_MOMENTS];
    memset(dashes, '-', count);
    gc_json_put(json, "colours", json_stringn(track != NULL ? track->colours : dashes, count));
    if (track != NULL) {
        bool is_changed = track->digest != gc_digest(gc_snapshot_words(picture->snapshot, object));
        gc_json_put_count(json, "same_from", is_changed ? count : track->same_from);
    }
}

static void put_note(json_t *json, const struct gc_picture *picture, size_t object) {
    const struct gc_note *note = &picture->notes[object];
    gc_json_put_flag(json, "young", note->is_young);
    gc_json_put_flag(json, "remembered", note->is_remembered);
    if (note->is_counted) {
        gc_json_put_count(json, "count", note->count);
    }
    if (picture->has_after && note->new_address != NULL) {
        const gc_cell *address = picture->snapshot->objects[object].address;
        gc_json_put_count(json, "to", gc_map_position(&picture->after, note->new_address));
        gc_json_put_flag(json, "moved", note->new_address != address);
        gc_json_put_flag(json, "promoted", note->is_promoted);
        if (note->is_counted) {
            gc_json_put_count(json, "count_after", note->count_after);
        }
    }
}

static void put_path(json_t *json, struct gc_picture *picture, size_t object) {
    const struct gc_snapshot_object *live = &picture->snapshot->objects[object];
    gc_json_put_count(json, "kind", gc_kind_of(picture, object));
    gc_json_put(json, "root", slot_json(picture, (struct gc_slot){GC_NONE, live->root}));
    gc_json_put(json, "path",
                gc_json_text(gc_spell_path(picture->snapshot, live->reached_by, 1).text));
    gc_json_put_count(json, "depth", live->depth);
    gc_json_put(json, "parent", json_integer(gc_index_in_list(picture, live->reached_by.object)));
    gc_json_put_flag(json, "ambiguous", gc_is_kept_by_ambiguity(picture->snapshot, object));
}

json_t *gc_object_json(struct gc_picture *picture, size_t object) {
    const struct gc_snapshot_object *before = &picture->snapshot->objects[object];
    json_t *json = json_pack("{sI sI so so}", "from", position_of(picture, object), "cells",
                             (json_int_t)before->cells, "value", value_json(picture, object),
                             "label", label_json(picture, object));
    if (picture->before.block == 1) {
        gc_json_put(json, "words", words_json(picture, object));
    }
    put_pointers(json, picture, object);
    put_note(json, picture, object);
    if (picture->recorder->moment_count > 0) {
        put_moments(json, picture, object);
    }
    if (before->is_reachable) {
        put_path(json, picture, object);
    }
    return json;
}
