/* The runs of compare, and their results: a row for each program, collector and setting. */
#ifndef USCHEME_COMPARE_EXPERIMENT_H
#define USCHEME_COMPARE_EXPERIMENT_H

#include "lab/common/table.h"
#include "lab/compare/rows.h"

struct experiment {
    struct setup setup;
    bool is_steady;
    size_t runs; /* 0 leaves the number to the experiment */
    struct row *rows;
    size_t row_count;
    char **notes; /* what was said on standard error */
    size_t note_count;
};

/* Leaves a note instead if the gamma is too low for the collector. */
void experiment_add_row(struct experiment *experiment, struct run_request request);
/* True if every run succeeded, with the same output. */
bool experiment_run(struct experiment *experiment);
void experiment_free(struct experiment *experiment);

static inline struct rows experiment_rows(const struct experiment *experiment) {
    return (struct rows){experiment->rows, experiment->rows + experiment->row_count};
}

/* A reader gets a star for start-up, which would spoil a script's number. A page also has room for
 * the spreads and the number of runs. */
enum medium { FOR_SCRIPT, FOR_TERMINAL, FOR_PAGE };

struct table results_table(const struct experiment *experiment, enum medium medium);
void results_write_csv(const struct experiment *experiment, const char *path);

#endif
