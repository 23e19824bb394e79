/* Aligns a table for a terminal, or marks it up for a page. */
#include "lab/common/lab.h"

#include <unistd.h>

enum { HEADING_ROWS = 2, NAME_COLUMNS = 2, LINE_WIDTH = 100 };

struct table table_create(const char *const headings[][2], size_t columns) {
    struct table table = {.columns = columns};
    for (size_t i = 0; i < HEADING_ROWS * columns; i++) {
        table_add(&table, lab_format("%s", headings[i % columns][i / columns]));
    }
    return table;
}

void table_add(struct table *table, char *text) {
    array_push(&table->cells, text);
}

bool table_has_rows(const struct table *table) {
    return table->cells.count > HEADING_ROWS * table->columns;
}

static size_t *measure_columns(const struct table *table) {
    size_t *widths = allocate_items(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t width = text_width(table->cells.items[i]);
        if (width > widths[i % table->columns]) {
            widths[i % table->columns] = width;
        }
    }
    return widths;
}

static bool fits(const struct table *table, const size_t *widths, size_t gap) {
    size_t width = gap * (table->columns - 1);
    for (size_t column = 0; column < table->columns; column++) {
        width += widths[column];
    }
    return width <= LINE_WIDTH;
}

/* Blanks are held back until text follows, so that no line ends in them. A column of width 0 is
 * left out. */
static void write_row(FILE *file, char **cells, const size_t *widths, size_t columns, size_t gap) {
    size_t blanks = 0;
    for (size_t column = 0; column < columns; column++) {
        const char *text = widths[column] > 0 ? cells[column] : "";
        size_t slack = widths[column] - text_width(text);
        blanks += column < NAME_COLUMNS ? 0 : slack;
        if (text[0] != '\0') {
            fprintf(file, "%*s%s", (int)blanks, "", text);
            blanks = 0;
        }
        blanks += gap + (column < NAME_COLUMNS ? slack : 0);
    }
    fputc('\n', file);
}

static bool starts_group(const struct table *table, size_t cell) {
    size_t first = HEADING_ROWS * table->columns;
    return cell == first ||
           (cell > first &&
            strcmp(table->cells.items[cell], table->cells.items[cell - table->columns]) != 0);
}

/* Where rows would wrap at a terminal, each name in the first column gets a line of its own. */
void table_write_text(const struct table *table, FILE *file) {
    scoped size_t *widths = measure_columns(table);
    bool is_folded = isatty(fileno(file)) && !fits(table, widths, 1);
    widths[0] = is_folded ? 0 : widths[0];
    for (size_t i = 0; i < table->cells.count; i += table->columns) {
        if (is_folded && starts_group(table, i)) {
            fprintf(file, "%s\n", table->cells.items[i]);
        }
        write_row(file, &table->cells.items[i], widths, table->columns,
                  fits(table, widths, 2) ? 2 : 1);
    }
}

static void write_html_cell(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    text_write_html(file, text);
    fputs(after, file);
}

void table_write_html(const struct table *table, FILE *file) {
    fputs("<table>\n<thead><tr>", file);
    for (size_t i = 1; i < table->columns; i++) {
        write_html_cell(file, "<th>", table->cells.items[i], "<br>");
        write_html_cell(file, "", table->cells.items[table->columns + i], "</th>");
    }
    fputs("</tr></thead>\n<tbody>\n", file);
    for (size_t i = HEADING_ROWS * table->columns; i < table->cells.count; i += table->columns) {
        if (starts_group(table, i) && table->cells.items[i][0] != '\0') {
            fprintf(file, "<tr class=\"group\"><th colspan=\"%zu\">", table->columns - 1);
            write_html_cell(file, "", table->cells.items[i], "</th></tr>\n");
        }
        fputs("<tr>", file);
        for (size_t column = 1; column < table->columns; column++) {
            write_html_cell(file, "<td>", table->cells.items[i + column], "</td>");
        }
        fputs("</tr>\n", file);
    }
    fputs("</tbody>\n</table>\n", file);
}

void table_free(struct table *table) {
    for (size_t i = 0; i < table->cells.count; i++) {
        free(table->cells.items[i]);
    }
    free(table->cells.items);
}
