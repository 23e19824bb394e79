/* The reference evaluator's data. A program is data too, and so is an environment. */
#ifndef RANDOM_DATA_H
#define RANDOM_DATA_H

#include <stdbool.h>
#include <stdio.h>

enum kind { NIL, BOOLEAN, NUMBER, SYMBOL, PAIR, PRIMITIVE, CLOSURE };

struct datum {
    enum kind kind;
    long long number;        /* also a boolean's truth, and a primitive's arity */
    const char *name;        /* of a symbol or a primitive */
    struct datum *car, *cdr; /* a closure has (formals body ...) and an environment */
    int line;                /* of a pair that was parsed; 0 in predefined code */
    bool is_tail;            /* an expression whose value is its function's */
};

/* What `parse` gives each pair. */
extern int line_being_parsed;

/* Nothing is ever freed. */
struct datum *make(struct datum contents);
struct datum *nil(void);
struct datum *boolean(bool truth);
struct datum *symbol(const char *name);
struct datum *cons(struct datum *car, struct datum *cdr);

bool is_true(const struct datum *datum);
bool is_named(const struct datum *datum, const char *name);
int length(const struct datum *list);
struct datum *drop(struct datum *list, int count);
struct datum *nth(struct datum *list, int index);
struct datum *last(struct datum *list);

/* Reads well-formed text, and moves past it. NULL at a closing bracket or the end. */
struct datum *parse(const char **text);

/* An expression shows (quote x) as 'x. Printing stops soon after `out` is full. */
void print(FILE *out, const struct datum *datum, bool is_expression);

#endif
