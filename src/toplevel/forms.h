/* Top-level forms. */
#ifndef TOPLEVEL_FORMS_H
#define TOPLEVEL_FORMS_H

#include "syntax/resolve.h"
#include "toplevel/session.h"

void install_top_level_keywords(struct runtime *runtime);

/* A test is only put aside, and takes the form's memory with it. */
void run_form(struct session *session, struct form *form);

/* Resolves and runs a part of the form. The value is no root. */
value evaluate(struct session *session, struct form *form, const struct sexp *expression);

/* record.c */
void run_record(struct session *session, struct form *form);

#endif
