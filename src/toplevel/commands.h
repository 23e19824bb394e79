/* Commands such as ,gc. They exist only at a terminal; in a file, these are ordinary names. */
#ifndef TOPLEVEL_COMMANDS_H
#define TOPLEVEL_COMMANDS_H

#include "toplevel/source.h"

bool is_command(const struct sexp *form);
/* Reads the command's argument, if it takes one, from the rest of the source. */
void run_command(struct source *source, struct form *form);
/* NULL after the last. */
const char *command_name(size_t index);

#endif
