/* Bytes to tokens, and tokens to S-expressions. */
#ifndef SYNTAX_READER_H
#define SYNTAX_READER_H

#include "syntax/tree.h"

/* Where bytes come from. Text that is all in memory needs no `refill`. */
struct input {
    const char *name; /* NULL for predefined code; otherwise it outlives the interpreter's forms */
    const char *next, *end;
    /* Points `next` and `end` at more bytes, or returns false at the end. It may raise an error,
     * which drops the form being read. */
    bool (*refill)(struct input *input);
    bool is_inside_form; /* tells `refill` which prompt to show */
};

struct lexer {
    struct input *input;
    bool quote_ends_name;
    bool has_ended;
    int previous;  /* the last byte taken; 0 at the start */
    uint32_t line; /* of the last byte taken */
    /* The last token: */
    bool starts_line;
    ARRAY(char) text; /* with a NUL after it */
};

/* Drops the bytes that `refill` last gave, but counts their lines. */
void skip_buffered_input(struct lexer *lexer);

struct reader {
    struct runtime *runtime;
    struct lexer lexer;
    bool has_started, has_seen_nul;
    unsigned strays; /* closing brackets since the last form */
    /* The form being read: */
    struct form *form;
    ARRAY(struct opening) openings; /* brackets and quote marks that await their end */
    size_t quote_depth;
    ARRAY(struct sexp) parts; /* of all the open lists, outermost first */
    uint32_t suspect_line;    /* of the first inner list that starts a line, as a new form would */
};

struct reader start_reading(struct runtime *runtime, struct input *input);
void stop_reading(struct reader *reader);

/* Fills a zeroed form, or returns false at the end. A malformed one is skipped, then raises an
 * error. */
bool read_form(struct reader *reader, struct form *form);

#endif
