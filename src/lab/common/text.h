/* Keeps users' text as text, wherever it goes. */
#ifndef USCHEME_MEASURE_TEXT_H
#define USCHEME_MEASURE_TEXT_H

#include <stdio.h>

/* Has the C library take all text for UTF-8, whatever the user's locale. */
void text_use_utf8(void);
/* A copy on one line, in UTF-8, with \xNN for each byte that is not part of a printable character.
 * The functions below expect such text. */
char *text_printable(const char *bytes);
/* In a terminal's columns. */
size_t text_width(const char *text);

void text_write_html(FILE *file, const char *text);
void text_write_csv(FILE *file, const char *text);
void text_write_gnuplot(FILE *file, const char *text);

/* Opens a file for writing, or fails. */
FILE *text_create(const char *path, const char *mode);
/* The file's text, up to any NUL; NULL if it cannot be opened. The caller frees it. */
char *text_read(const char *path);

#endif
