/* Bytes to S-expressions, and those to trees. */
#ifndef SYNTAX_SYNTAX_H
#define SYNTAX_SYNTAX_H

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

/* Fill in the first two fields, and leave the rest zero. */
struct reader {
    struct runtime *runtime;
    struct input *input;
    bool has_started, has_ended, has_seen_nul;
    unsigned strays; /* closing brackets since the last form */
    int previous;    /* the last byte taken; 0 at the start */
    uint32_t line;   /* of the last byte taken */
    /* The last token: */
    bool starts_line;
    ARRAY(char) text; /* with a NUL after it */
    /* The form being read: */
    struct form *form;
    ARRAY(struct opening) openings; /* brackets and quote marks that await their end */
    size_t quote_depth;
    ARRAY(struct sexp) parts; /* of all the open lists, outermost first */
    uint32_t suspect_line;    /* of the first inner list that starts a line, as a new form would */
};

/* Drops the bytes that `refill` last gave, but counts their lines. */
void skip_buffered_input(struct reader *reader);
void stop_reading(struct reader *reader);

/* Fills a zeroed form, or returns false at the end. A malformed one is skipped, then raises an
 * error. */
bool read_form(struct reader *reader, struct form *form);

/* Checks on the shape of a form. Each raises a syntax error in the book's words. */

enum { ANY_NUMBER = INT_MAX };

struct resolver;

struct keyword {
    const char *name;
    bool is_reserved; /* if not, a variable of that name hides it */
    int least, most;  /* parts after the keyword */
    const char *usage;
    /* NULL for a form that is no expression. */
    struct node *(*resolve)(struct resolver *resolver, const struct sexp *form);
};

#define syntax_error(runtime, culprit, ...)                                                        \
    fail_at(&(runtime)->failure, place_of(culprit), FAILURE_SYNTAX, __VA_ARGS__)

/* The keyword that starts this list, if one does and no variable hides it. */
const struct keyword *keyword_of(const struct sexp *form);

/* Checks that `list`, which is `form` or a part of it, has from `least` to `most` items. */
void expect_items(struct runtime *runtime, const struct sexp *form, const struct sexp *list,
                  int least, int most);
/* Checks the number of parts against the keyword. */
void expect_parts(struct runtime *runtime, const struct sexp *form);

/* Checks that `part` is a name that is not reserved. `expected` describes the right form. */
struct symbol *expect_name(struct runtime *runtime, const struct sexp *form,
                           const struct sexp *part, const char *expected);
struct symbol *expect_unreserved(struct runtime *runtime, const struct sexp *name);

void install_keyword(struct runtime *runtime, const struct keyword *keyword);
/* Their keywords, and the primitives. */
void install_expressions(struct runtime *runtime);

/* Each of these resolves a part of `form` against the globals that exist now. A part is resolved
 * at most once, and parts in order. */

/* Returns a function of no arguments that evaluates `expression`. */
struct function *resolve_expression(struct runtime *runtime, struct form *form,
                                    const struct sexp *expression);
/* Returns the function of a (define f (x ...) e ...). */
struct function *resolve_definition(struct runtime *runtime, struct form *form,
                                    const struct sexp *definition);
/* Raises just the syntax errors that no later definition could cure. */
void check_syntax(struct runtime *runtime, struct form *form, const struct sexp *expression);
/* Symbols point at the variables in scope, so this must come between an error and the next part. */
void stop_resolving(struct form *form);

/* Raises a syntax error unless `datum` can be quoted. */
void check_datum(struct runtime *runtime, const struct sexp *datum);

/* Guesses at what the user meant. Each sets the failure's hint, if it has one. */

/* For a form whose shape is wrong. */
void hint_for_form(struct failure *failure, const struct sexp *form);

/* For a call of something that is no function, or else with the wrong number of arguments. */
void hint_for_call(struct failure *failure, const struct sexp *call, bool is_function);

/* For a name that was unbound. `scope` is the variable of that name that a let was about to bind,
 * or else the newest one that was in scope. */
void hint_for_name(struct runtime *runtime, const struct symbol *name,
                   const struct variable *scope);
/* The same, for a name that `set` was to assign. */
void hint_for_set(struct runtime *runtime, const struct symbol *name, const struct variable *scope);

#endif
