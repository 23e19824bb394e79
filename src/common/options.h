/* A command's options, as one table that both reads them and prints --help. The man pages and the
 * completion are made from that help. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/program.h"

enum { LONGEST_TIME_LIMIT = 100000000 };

/* A row with no `spelling` is lines of the help, as they stand. A row of zeros ends the table. */
struct option_row {
    const char *spelling; /* "-q", "--sweep", "--runs=N", "--stress[=N]" or "--stats=all|none" */
    const char *help;     /* a phrase, which is wrapped to fit */

    /* Where the value goes. Give one, or `flag` and one other. */
    bool *flag;        /* becomes true */
    const char **text; /* if the spelling lists words, it is one of them */
    size_t *count;     /* from 1 to `most`; 1 if the value is left out */
    double *number;    /* above 0, and up to `most` */
    size_t *cells;
    unsigned *gamma; /* in hundredths */
    void (*take)(void *context, const char *text);

    void *context;
    size_t most;
};

/* Returns the operands, which end with NULL. It ends the program after --help or a mistake. */
char **parse_options(const struct option_row *rows, int argc, char **argv);

/* For a `take` that reads a list. A bad value ends the program, with a message that names `what`.
 */
void for_each_item(const char *list, void (*take)(void *context, const char *item), void *context);
int64_t whole_value(const char *what, const char *text, int64_t least, int64_t most);
size_t cells_value(const char *what, const char *text);
unsigned gamma_value(const char *what, const char *text);

#endif
