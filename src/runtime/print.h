/* Values as text: whole on standard output, or cut short for a message. */
#ifndef RUNTIME_PRINT_H
#define RUNTIME_PRINT_H

#include "runtime/value.h"

struct runtime;

enum { BRIEF_LENGTH = 400 };

/* Returned by value, so that `brief_value(...).text` can be an argument of printf. */
struct brief {
    size_t length;
    bool is_cut; /* it ends in "..." and takes no more */
    char text[BRIEF_LENGTH + sizeof "..."];
};

bool continues_utf8(char byte);

void brief_append(struct brief *brief, const char *text);
/* Appends an integer, a boolean, () or a symbol. */
void brief_append_atom(struct brief *brief, value atom);
struct brief brief_text(const char *text);
struct brief brief_value(const struct runtime *runtime, value v);
/* Appends a value that is cut shorter still, so that several fit on a line. */
void brief_append_glimpse(struct brief *brief, const struct runtime *runtime, value v);

/* Stops early if the run is interrupted or the write fails. */
void print_value(const struct runtime *runtime, value v);

#endif
