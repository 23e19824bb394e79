#include "runtime/runtime.h"

enum { DIGITS_SIZE = sizeof "-2147483648", GLIMPSE_LENGTH = 60 };

bool continues_utf8(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

void brief_append(struct brief *brief, const char *text) {
    if (brief->is_cut) {
        return;
    }
    size_t length = strnlen(text, BRIEF_LENGTH - brief->length);
    brief->is_cut = text[length] != '\0';
    while (length > 0 && continues_utf8(text[length])) {
        length--;
    }
    memcpy(brief->text + brief->length, text, length);
    brief->length += length;
    brief->text[brief->length] = '\0';
    if (brief->is_cut) {
        memcpy(brief->text + brief->length, "...", sizeof "...");
    }
}

static const char *atom_text(value atom, char digits[DIGITS_SIZE]) {
    if (is_symbol(atom)) {
        return symbol_of(atom)->name;
    }
    if (is_integer(atom)) {
        snprintf(digits, DIGITS_SIZE, "%d", integer_of(atom));
        return digits;
    }
    if (atom == VALUE_NIL) {
        return "()";
    }
    return atom == VALUE_TRUE ? "#t" : "#f";
}

void brief_append_atom(struct brief *brief, value atom) {
    char digits[DIGITS_SIZE];
    brief_append(brief, atom_text(atom, digits));
}

struct brief brief_text(const char *text) {
    struct brief brief = {0};
    brief_append(&brief, text);
    return brief;
}

struct printer {
    const struct runtime *runtime;
    struct brief *brief; /* NULL for standard output */
    ARRAY(value) rests;  /* what remains of each list that is open */
};

static void put(struct printer *printer, const char *text) {
    if (printer->brief != NULL) {
        brief_append(printer->brief, text);
    } else {
        for (; *text != '\0'; text++) {
            putc_unlocked(*text, printer->runtime->values);
        }
    }
}

static void put_leaf(struct printer *printer, value leaf) {
    char digits[DIGITS_SIZE];
    const char *function = printer->runtime->is_classic ? "<procedure>" : "<function>";
    put(printer, is_function(leaf) ? function : atom_text(leaf, digits));
}

/* Shared structure can make the text far longer than the data, so printing must be stoppable. */
static bool should_stop(const struct printer *printer) {
    if (printer->brief != NULL) {
        return printer->brief->is_cut;
    }
    return printer->runtime->interrupt != NOT_INTERRUPTED || ferror(stdout);
}

/* Opens lists down to the first leaf of `v`, and prints that. */
static void descend(struct printer *printer, value v) {
    for (; is_pair(v); v = car_of(v)) {
        if (should_stop(printer)) {
            return;
        }
        array_push(&printer->rests, cdr_of(v));
        put(printer, "(");
    }
    put_leaf(printer, v);
}

static void close_list(struct printer *printer, value end) {
    if (end != VALUE_NIL) {
        put(printer, " . ");
        put_leaf(printer, end);
    }
    put(printer, ")");
    printer->rests.count--;
}

static void write_value(struct printer *printer, value v) {
    descend(printer, v);
    while (printer->rests.count > 0 && !should_stop(printer)) {
        value rest = array_last(&printer->rests);
        if (is_pair(rest)) {
            put(printer, " ");
            array_last(&printer->rests) = cdr_of(rest);
            descend(printer, car_of(rest));
        } else {
            close_list(printer, rest);
        }
    }
    free(printer->rests.items);
}

struct brief brief_value(const struct runtime *runtime, value v) {
    struct brief brief = {0};
    write_value(&(struct printer){.runtime = runtime, .brief = &brief}, v);
    return brief;
}

/* A brief that starts nearly full has just that much room. */
void brief_append_glimpse(struct brief *brief, const struct runtime *runtime, value v) {
    enum { START = BRIEF_LENGTH - GLIMPSE_LENGTH };
    struct brief glimpse = {.length = START};
    write_value(&(struct printer){.runtime = runtime, .brief = &glimpse}, v);
    brief_append(brief, glimpse.text + START);
}

void print_value(const struct runtime *runtime, value v) {
    write_value(&(struct printer){.runtime = runtime}, v);
}
