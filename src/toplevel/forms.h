/* Top-level forms. */
#ifndef TOPLEVEL_FORMS_H
#define TOPLEVEL_FORMS_H

#include "toplevel/session.h"

struct top_level_form {
    struct keyword keyword; /* first, so that run_form can find the rest */
    void (*run)(struct session *session, struct form *form);
};

/* All but `use`, which is in files.c. */
void install_top_level_keywords(struct runtime *runtime);

/* A test is only put aside, and takes the form's memory with it. */
void run_form(struct session *session, struct form *form);

#endif
