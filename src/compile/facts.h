/* What the compiler knows about a value: that it is a certain immediate, or a closure of a certain
 * function. In memory, the fact about a closure may be followed by one about each of its captures.
 * So a whole fact is one short array, which can be copied and compared. NULL means "unknown". */
#ifndef COMPILE_FACTS_H
#define COMPILE_FACTS_H

#include "syntax/tree.h"

struct fact {
    value word;    /* the immediate, or the closure's function */
    size_t length; /* of this fact and those that belong to it */
};

/* No fact is longer. What does not fit is forgotten. */
enum { LONGEST_FACT = 256 };

/* Stands for NULL in a row of facts. */
extern const struct fact no_fact;

const struct fact *simple_fact(struct arena *arena, value word);
/* Reads a value that will not change. Nothing is known of a pair, or of what a box holds. */
const struct fact *fact_about_value(struct arena *arena, value v);

/* The fact about a closure starts with no captures, and then gains one for each, in order. */
void start_closure_fact(struct fact closure[LONGEST_FACT], const struct function *function);
void add_capture_fact(struct fact closure[LONGEST_FACT], int index, const struct fact *capture);
const struct fact *copy_fact(struct arena *arena, const struct fact *fact);

/* The fact at this index in a row of them. */
const struct fact *nth_fact(const struct fact *row, int index);
const struct fact *fact_about_capture(const struct fact *closure, int index);

/* The function that a call of the value would enter, or NULL. */
struct function *function_in(const struct fact *fact);
/* Whether the fact's word is the value itself. */
bool is_exact(const struct fact *fact);
/* Whether anything is known of a capture of the closure. */
bool says_more_than_function(const struct fact *closure);
bool is_same_fact(const struct fact *a, const struct fact *b);
/* Whether `inner` is the fact about something that the closure holds, at any depth. */
bool holds_fact(const struct fact *closure, const struct fact *inner);

#endif
