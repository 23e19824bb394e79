/* A reference evaluator: the language's rules, written as plainly as C allows. It shares no code
 * with the interpreter, and trusts its input to be well formed. */
#ifndef RANDOM_REFERENCE_H
#define RANDOM_REFERENCE_H

#include "data.h"

enum outcome { SUCCEEDED, FAILED, GAVE_UP };

void define_primitives(void);

/* Writes what `uscheme -q` would: the output, then the echo or the first line of the message.
 * Gives up on a form that runs for long. */
enum outcome run_form(struct datum *form, FILE *output);

/* Takes back every definition and assignment of the last form. */
void undo_form(void);

#endif
