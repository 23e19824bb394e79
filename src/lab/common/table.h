/* A table of text, for a terminal or a page. */
#ifndef USCHEME_MEASURE_TABLE_H
#define USCHEME_MEASURE_TABLE_H

#include "base/array.h"

#include <stdio.h>

/* The first two rows are the heading. The first two columns are names; the rest are figures. */
struct table {
    size_t columns;
    ARRAY(char *) cells;
};

/* Each heading is an upper and a lower line. */
struct table table_create(const char *const headings[][2], size_t columns);
/* Takes over the text. Cells fill each row from the left. */
void table_add(struct table *table, char *text);
bool table_has_rows(const struct table *table);
void table_write_text(const struct table *table, FILE *file);
/* The first column becomes a heading over each group of rows. */
void table_write_html(const struct table *table, FILE *file);
void table_free(struct table *table);

#endif
