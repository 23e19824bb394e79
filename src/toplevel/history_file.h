/* Readline's history, and its file. The file has the format that Bash writes: a line of # and the
 * time starts each entry, so an entry may have many lines. Later releases must read it. */
#ifndef TOPLEVEL_HISTORY_FILE_H
#define TOPLEVEL_HISTORY_FILE_H

/* `programs` are the files on the command line, which the history must not overwrite. */
void load_history(char *const *programs);

#endif
