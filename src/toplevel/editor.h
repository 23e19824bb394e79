/* Lines from the terminal: readline_editor.c, or plain_editor.c in a build without Readline. */
#ifndef TOPLEVEL_EDITOR_H
#define TOPLEVEL_EDITOR_H

#include "toplevel/session.h"

/* The session has the names to complete, and the flag that Ctrl-C sets. `more_names` gives further
 * ones, and NULL after the last. */
void start_editor(const struct session *session, const char *(*more_names)(size_t index));

/* Returns a line from malloc, with no newline at its end; a pasted one may have some inside.
 * NULL after Ctrl-D or Ctrl-C. Either way, the cursor is left at the start of a line. */
char *edit_line(const char *prompt);

/* Adds one entry, of any number of lines, to the history, and at once to its file. */
void remember_entry(const char *entry);

/* What ,help says about keys. */
extern const char editor_help[];

#endif
