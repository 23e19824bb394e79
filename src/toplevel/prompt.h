/* The source that is typed at a terminal. */
#ifndef TOPLEVEL_PROMPT_H
#define TOPLEVEL_PROMPT_H

#include "toplevel/session.h"

/* Runs what is typed on standard input, up to Ctrl-D or ,quit. */
void run_prompt(struct session *session);

#endif
