/* Tokens to S-expressions. */
#ifndef SYNTAX_READER_H
#define SYNTAX_READER_H

#include "syntax/lexer.h"
#include "syntax/sexp.h"

struct reader {
    struct runtime *runtime;
    struct lexer lexer;
    size_t most_depth;
    bool has_started, has_seen_nul;
    unsigned strays; /* closing brackets since the last form */
    /* The form being read: */
    struct form *form;
    struct opening *openings; /* brackets and quote marks that await their end */
    size_t depth, quote_depth, opening_capacity;
    struct sexp *items; /* of all the open lists, outermost first */
    size_t item_count, item_capacity;
    uint32_t suspect_line; /* of the first inner list that starts a line, as a new form would */
};

struct reader start_reading(struct runtime *runtime, struct input *input);
void stop_reading(struct reader *reader);

/* Fills a zeroed form, or returns false at the end. A malformed one is skipped, then raises an
 * error. */
bool read_form(struct reader *reader, struct form *form);

#endif
