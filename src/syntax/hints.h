/* Guesses at what the user meant. Each sets the failure's hint, if it has one. */
#ifndef SYNTAX_HINTS_H
#define SYNTAX_HINTS_H

#include "syntax/tree.h"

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
