/* Runs a foreign interpreter, such as the book's with a student's collector in it, and reads the
 * statistics lines that it prints. */
#ifndef USCHEME_LAB_FOREIGN_H
#define USCHEME_LAB_FOREIGN_H

#include "lab/common/process.h"

enum line_kind { GC_LINE, MEM_LINE, TOTAL_LINE, LINE_KINDS };

/* The figures are in the interpreter's own units. Those that the kind lacks are 0. */
struct statistics_line {
    char *text;       /* as it was printed, from [ to ] */
    bool is_readable; /* it has the words and figures of its kind */
    int64_t heap, live, allocated, collections, work;
    char ratio[32], verb[16];
};

typedef ARRAY(struct statistics_line) statistics_lines;

struct foreign_run {
    char *input; /* the program, after (val &gamma-desired GAMMA) unless gamma is 0 */
    /* Both streams are without the statistics lines. The book's interpreter exits with 0 even after
     * an error. */
    struct process_result process;
    statistics_lines lines[LINE_KINDS];
};

/* Runs `interpreter -q` on the program, within the request's limits. */
struct foreign_run foreign_run(const char *interpreter, const char *program, unsigned gamma,
                               struct process_request limits);
/* The last line of a kind, or NULL if there is none or it is not readable. */
const struct statistics_line *foreign_last(const struct foreign_run *run, enum line_kind kind);
void foreign_run_free(struct foreign_run *run);

#endif
