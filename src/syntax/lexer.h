/* Bytes to tokens. */
#ifndef SYNTAX_LEXER_H
#define SYNTAX_LEXER_H

#include "runtime/runtime.h"

/* Where bytes come from. Text that is all in memory needs no `refill`. */
struct input {
    const char *name; /* NULL for predefined code; otherwise it outlives the interpreter's forms */
    const char *next, *end;
    /* Points `next` and `end` at more bytes, or returns false at the end. It may raise an error,
     * which drops the form being read. */
    bool (*refill)(struct input *input);
    bool is_inside_form; /* tells `refill` which prompt to show */
};

enum token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_QUOTE, TOKEN_ATOM, TOKEN_NUL };

struct lexer {
    struct input *input;
    bool quote_ends_name;
    bool has_ended;
    int previous;  /* the last byte taken; 0 at the start */
    uint32_t line; /* of the last byte taken */
    /* The last token: */
    bool starts_line;
    char *text;
    size_t length, capacity;
};

enum token next_token(struct lexer *lexer);

/* Looks at the start of the input. Returns what it is instead of source text, or NULL. */
const char *foreign_format(struct lexer *lexer);

#endif
