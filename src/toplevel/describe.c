/* These words may come from a heap that a broken collector has garbled, and they may be dead, or
 * boxes, which the printer never meets. So nothing here trusts a word or follows a reference. */
#include "toplevel/toplevel.h"

#include <inttypes.h>

enum { ATOM_SIZE = 48, VALUE_LENGTH = 48 };

static bool is_immediate_value(const struct runtime *runtime, gc_word word) {
    if ((word & GC_TAG_MASK) == SYMBOL_TAG) {
        return arena_holds(&runtime->symbols.arena, symbol_of(word));
    }
    return (word & GC_TAG_MASK) == FUNCTION_TAG || is_integer(word) || word == VALUE_FALSE ||
           word == VALUE_TRUE || word == VALUE_NIL;
}

void describe_word(void *context, gc_word word, char *text, size_t size) {
    const struct runtime *runtime = context;
    if ((word & GC_TAG_MASK) == GC_HEADER_TAG) {
        snprintf(text, size, "%s", gc_header_kind(word) == OBJECT_BOX ? "box" : "closure");
    } else if (is_immediate_value(runtime, word)) {
        snprintf(text, size, "%s", brief_value(runtime, word).text);
    } else {
        snprintf(text, size, "%#" PRIx64, word);
    }
}

struct printer {
    void *context;
    gc_object_reader *read;
    const void *reader;
    struct brief brief;
};

/* NULL for an immediate, and for any object once the text is long enough. Each level of nesting
 * adds a bracket, so this also bounds the recursion. */
static const gc_word *look_inside(const struct printer *printer, gc_word word) {
    bool has_room = printer->brief.length < VALUE_LENGTH;
    return has_room && gc_is_reference(word) ? printer->read(printer->reader, word) : NULL;
}

static void add_value(struct printer *printer, gc_word word);

static void add_list(struct printer *printer, const gc_word *pair) {
    gc_word rest = VALUE_NIL;
    for (const char *before = "("; pair != NULL; before = " ") {
        brief_append(&printer->brief, before);
        add_value(printer, pair[0]);
        rest = pair[1];
        pair = is_pair(rest) ? look_inside(printer, rest) : NULL;
    }
    if (rest != VALUE_NIL) {
        brief_append(&printer->brief, is_pair(rest) ? " " : " . ");
        add_value(printer, rest);
    }
    brief_append(&printer->brief, ")");
}

static void add_value(struct printer *printer, gc_word word) {
    const gc_word *words = look_inside(printer, word);
    if (!gc_is_reference(word)) {
        char atom[ATOM_SIZE];
        describe_word(printer->context, word, atom, sizeof atom);
        brief_append(&printer->brief, atom);
    } else if (words == NULL) {
        brief_append(&printer->brief, "...");
    } else if (is_pair(word)) {
        add_list(printer, words);
    } else {
        bool is_box = gc_header_kind(words[0]) == OBJECT_BOX;
        brief_append(&printer->brief, is_box ? "<box>" : "<closure>");
    }
}

static void describe_object(void *context, gc_word reference, gc_object_reader *read,
                            const void *reader, char *text, size_t size) {
    struct printer printer = {.context = context, .read = read, .reader = reader};
    add_value(&printer, reference);
    snprintf(text, size, "%s", printer.brief.text);
}

static const char *name_word(void *context, const gc_word *words, size_t index) {
    (void)context;
    if (gc_header_kind(words[0]) == OBJECT_BOX) {
        return index == BOX_CONTENTS ? "contents" : NULL;
    }
    gc_word function = words[CLOSURE_FUNCTION];
    if (index < CLOSURE_CAPTURES || (function & GC_TAG_MASK) != FUNCTION_TAG) {
        return NULL;
    }
    return capture_name((const struct function *)(function - FUNCTION_TAG),
                        index - CLOSURE_CAPTURES);
}

const struct gc_describer scheme_describer = {describe_object, name_word};
