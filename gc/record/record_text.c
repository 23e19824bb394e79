/* Short texts for a recorded object: its kind, its value and its path from a root. */
#include "record_parts.h"
#include "verify/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ATOM_SIZE = 48, VALUE_LENGTH = 48, TEXT_SIZE = 320, MOST_STRETCHES = 6 };

struct text {
    char bytes[TEXT_SIZE];
    size_t length;
};

/* Whatever does not fit is dropped. */
static void add(struct text *text, const char *piece) {
    size_t length = strnlen(piece, TEXT_SIZE - 1 - text->length);
    memcpy(text->bytes + text->length, piece, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

/* JSON must be UTF-8. In text that is not, each byte beyond ASCII is spelled \xNN. */
static json_t *text_json(const char *bytes) {
    json_t *string = json_string(bytes);
    if (string != NULL) {
        return string;
    }
    struct text spelled = {0};
    for (const unsigned char *byte = (const unsigned char *)bytes; *byte != '\0'; byte++) {
        char piece[sizeof "\\xNN"];
        snprintf(piece, sizeof piece, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
        add(&spelled, piece);
    }
    return json_string(spelled.bytes);
}

static void add_name(struct text *text, const char *name) {
    char start[ATOM_SIZE];
    int length = snprintf(start, sizeof start, "%s", name);
    add(text, start);
    add(text, length < ATOM_SIZE ? "" : "...");
}

json_t *gc_text_of_name(const char *name) {
    struct text text = {0};
    add_name(&text, name);
    return text_json(text.bytes);
}

/* Values */

static struct text describe(const struct gc_checked_pause *pause, gc_word word) {
    struct text text = {0};
    if (pause->program != NULL && pause->program->describe != NULL) {
        pause->program->describe(pause->program->context, word, text.bytes, ATOM_SIZE);
    } else if ((word & GC_TAG_MASK) == GC_HEADER_TAG) {
        snprintf(text.bytes, ATOM_SIZE, "kind %u", gc_header_kind(word));
    } else {
        snprintf(text.bytes, ATOM_SIZE, "%#" PRIx64, word);
    }
    return text;
}

static const struct gc_snapshot_word *words_of(const struct gc_snapshot *snapshot, size_t object) {
    return &snapshot->words[snapshot->objects[object].first_word];
}

static bool leads_to_pair(const struct gc_snapshot *snapshot, const struct gc_snapshot_word *word) {
    return gc_is_reference(word->value) && word->target != GC_NONE &&
           gc_snapshot_is_pair(snapshot, word->target);
}

static void add_object(struct text *text, const struct gc_checked_pause *pause, size_t object);

static void add_word(struct text *text, const struct gc_checked_pause *pause,
                     const struct gc_snapshot_word *word) {
    if (!gc_is_reference(word->value)) {
        add(text, describe(pause, word->value).bytes);
    } else if (word->target == GC_NONE || text->length >= VALUE_LENGTH) {
        add(text, "...");
    } else {
        add_object(text, pause, word->target);
    }
}

/* Each level adds a bracket, so VALUE_LENGTH bounds the recursion, also round a cycle. */
static void add_list(struct text *text, const struct gc_checked_pause *pause, size_t pair) {
    const struct gc_snapshot_word *words = words_of(pause->before, pair);
    add(text, "(");
    add_word(text, pause, &words[0]);
    while (leads_to_pair(pause->before, &words[1]) && text->length < VALUE_LENGTH) {
        words = words_of(pause->before, words[1].target);
        add(text, " ");
        add_word(text, pause, &words[0]);
    }
    if (gc_is_reference(words[1].value)) {
        bool is_tail_shown = words[1].target != GC_NONE && text->length < VALUE_LENGTH;
        add(text, is_tail_shown ? " . " : " ");
        add_word(text, pause, &words[1]);
    } else if (strcmp(describe(pause, words[1].value).bytes, "()") != 0) {
        add(text, " . ");
        add_word(text, pause, &words[1]);
    }
    add(text, ")");
}

static void add_object(struct text *text, const struct gc_checked_pause *pause, size_t object) {
    gc_word header = gc_saved_header(pause->before, object);
    if (header == 0) {
        add_list(text, pause, object);
        return;
    }
    add(text, "<");
    add(text, describe(pause, header).bytes);
    add(text, ">");
}

json_t *gc_text_of_value(const struct gc_checked_pause *pause, size_t object) {
    struct text text = {0};
    add_object(&text, pause, object);
    return text_json(text.bytes);
}

json_t *gc_text_of_kind(const struct gc_checked_pause *pause, size_t object) {
    gc_word header = gc_saved_header(pause->before, object);
    return header == 0 ? json_string("pair") : text_json(describe(pause, header).bytes);
}

json_t *gc_text_of_car(const struct gc_checked_pause *pause, size_t object) {
    gc_word car = words_of(pause->before, object)[0].value;
    if (gc_saved_header(pause->before, object) != 0 || gc_is_reference(car)) {
        return json_string("");
    }
    return text_json(describe(pause, car).bytes);
}

/* Paths */

/* A slot of the stack bears its function's name, which alone would read as a global's. */
static struct gc_phrase name_root(const struct gc_snapshot *snapshot, size_t index) {
    const struct gc_snapshot_root *root = &snapshot->roots[index];
    if (root->kind == GC_ROOT_STACK && root->name != NULL) {
        return gc_phrase("<frame of %.60s>", root->name);
    }
    return gc_name_slot(snapshot, (struct gc_slot){GC_NONE, index});
}

json_t *gc_text_of_root(const struct gc_snapshot *snapshot, size_t root) {
    return gc_text_of_name(name_root(snapshot, root).text);
}

static bool is_same_step(const struct gc_snapshot *snapshot, struct gc_slot a, struct gc_slot b) {
    return b.object != GC_NONE && a.index == b.index &&
           gc_snapshot_is_pair(snapshot, a.object) == gc_snapshot_is_pair(snapshot, b.object);
}

static struct gc_trail extend_trail(const struct gc_snapshot *snapshot, struct gc_trail trail,
                                    struct gc_slot step) {
    if (!is_same_step(snapshot, step, snapshot->objects[step.object].reached_by)) {
        trail.stretch_start = step.object;
        trail.stretch_length = 0;
    }
    trail.depth++;
    trail.stretch_length++;
    return trail;
}

struct gc_trail *gc_trails(const struct gc_snapshot *snapshot) {
    struct gc_trail *trails = calloc(snapshot->object_count + 1, sizeof *trails);
    for (size_t i = 0; trails != NULL && i < snapshot->reached_count; i++) {
        size_t object = snapshot->reached[i];
        struct gc_slot step = snapshot->objects[object].reached_by;
        if (step.object == GC_NONE) {
            trails[object].root = step.index;
        } else {
            trails[object] = extend_trail(snapshot, trails[step.object], step);
        }
    }
    return trails;
}

static void add_stretch(struct text *text, const struct gc_snapshot *snapshot, struct gc_slot step,
                        size_t length) {
    add(text, " -> ");
    add(text, gc_name_slot(snapshot, step).text);
    add(text, length > 1 ? gc_phrase(" (%zu times)", length).text : "");
}

json_t *gc_text_of_path(const struct gc_snapshot *snapshot, const struct gc_trail *trails,
                        size_t object) {
    struct text text = {0};
    add_name(&text, name_root(snapshot, trails[object].root).text);
    size_t ends[MOST_STRETCHES];
    size_t count = 0;
    for (; count < MOST_STRETCHES && trails[object].depth > 0; count++) {
        ends[count] = object;
        object = trails[object].stretch_start;
    }
    add(&text, trails[object].depth > 0 ? " -> ..." : "");
    while (count-- > 0) {
        size_t end = ends[count];
        add_stretch(&text, snapshot, snapshot->objects[end].reached_by, trails[end].stretch_length);
    }
    return text_json(text.bytes);
}
