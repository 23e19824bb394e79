/* S-expressions to trees. */
#ifndef SYNTAX_RESOLVE_H
#define SYNTAX_RESOLVE_H

#include "syntax/shape.h"
#include "syntax/tree.h"

void install_keyword(struct runtime *runtime, const struct keyword *keyword);
void install_expression_keywords(struct runtime *runtime);

/* Each of these resolves a part of `form` against the globals that exist now. A part is resolved
 * at most once, and parts in order. */

/* Returns a function of no arguments that evaluates `expression`. */
struct function *resolve_expression(struct runtime *runtime, struct form *form,
                                    const struct sexp *expression);
/* Returns the function of a (define f (x ...) e ...). */
struct function *resolve_definition(struct runtime *runtime, struct form *form,
                                    const struct sexp *definition);
/* Raises just the syntax errors that no later definition could cure. */
void check_syntax(struct runtime *runtime, const struct sexp *expression);

/* Frees the form, or hands it to the runtime if a function may still need it. */
void finish_form(struct runtime *runtime, struct form *form);

#endif
