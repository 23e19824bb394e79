/* What the files of compare share. Each part uses only those above it. */
#ifndef USCHEME_COMPARE_H
#define USCHEME_COMPARE_H

#include "lab/common/measure.h"

#include <math.h>

/* samples.c: the values that a measurement had in repeated runs, in ascending order */

typedef ARRAY(double) samples;

void samples_add(samples *all, double value);
/* Each is NAN if there are no values. The spread is half the range, as a share of the median. */
double samples_median(const samples *all);
double samples_spread(const samples *all);
/* Bounds on the median that endless runs would give. From ENOUGH_SAMPLES values on, they hold about
 * nine times in ten, however the values are distributed. */
enum { ENOUGH_SAMPLES = 5 };
double samples_low(const samples *all);
double samples_high(const samples *all);

/* rows.c: what is known of one program on one collector, at one gamma or heap size */

/* Those up to PEAK_RSS_KB are the columns of the CSV. */
enum figure {
    NO_FIGURE, /* ends a list */
    GAMMA,     /* as it was asked for */
    MEASURED_GAMMA,
    COLLECTIONS,
    ALLOCATED,
    WORK,
    SWEPT,
    WORK_PER_CELL,
    PREDICTED,
    PEAK_HEAP,
    PEAK_LIVE,
    CPU_MS,
    GC_MS,
    LONGEST_PAUSE,
    PEAK_RSS_KB,
    MEDIAN_PAUSE,
    PAUSE_99,
    CPU_LOW, /* the bounds on CPU_MS */
    CPU_HIGH,
    CPU_CLEAR, /* another row is clearly slower if its CPU_LOW is above this */
    TIMED_RUNS,
    FORMULA,      /* the s of s / (gamma - s) */
    FROM_TYPICAL, /* how far its gamma is from the one at which pauses and heaps are shown */
    EXACT_LIVE,   /* PEAK_LIVE, where that includes no dead objects */
    /* The rest have no value at a start-up row, which is no point of its collector's curve. */
    CURVE_GAMMA,
    TOUCHED,
    ERROR, /* of the work against the formula, in percent */
    MISS,  /* its size */
    FIGURE_COUNT
};

struct row {
    struct run_request request;
    enum run_verdict verdict; /* the worst of its runs */
    char *problem;            /* to follow its name in a note; or NULL */
    struct figures figures;
    samples samples[FIGURE_COUNT]; /* of those that differ between runs */
    double value[FIGURE_COUNT];    /* NAN where it has none */
};

/* Works out the values from the figures and samples so far. */
void row_summarise(struct row *row);

typedef bool row_test(const struct row *row);
/* A row is measured if it ran to the end with the right output. It is start-up only if it
 * collected, but its heap grew after every collection. */
row_test row_is_measured, row_has_collected, row_is_start_up, row_is_foreign;
/* The textbook's two kinds. A foreign interpreter is neither, so it is never ranked. */
row_test row_copies, row_sweeps;

/* Consecutive rows. They are ordered by program, and then by collector, the foreign ones last. */
struct rows {
    const struct row *start, *end;
};

/* Each kind of group lies within one of the kind before. A series is a group BY_COLLECTOR. */
enum grouping { BY_PROGRAM, BY_INTERPRETER, BY_COLLECTOR };

bool are_grouped(const struct row *a, const struct row *b, enum grouping grouping);
/* The group that has the row; an empty one at the end of `rows`. */
struct rows group_of(struct rows rows, const struct row *row, enum grouping grouping);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define FOR_EACH_ROW(it, all) for (const struct row *it = (all).start; (it) < (all).end; (it)++)
#define FOR_EACH_GROUP(group, all, grouping)                                                       \
    for (struct rows group = group_of(all, (all).start, grouping); (group).start < (group).end;    \
         (group) = group_of(all, (group).end, grouping))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const struct collector *collector_of(struct rows series) {
    return series.start->request.collector;
}

size_t rows_count(struct rows rows, row_test *test);
/* Each is NULL if the figure has no value in any row. */
const struct row *rows_least(struct rows rows, enum figure figure);
const struct row *rows_greatest(struct rows rows, enum figure figure);
/* Each is then NAN. */
double least_value(struct rows rows, enum figure figure);
double greatest_value(struct rows rows, enum figure figure);
bool has_several_programs(struct rows rows);

/* Nothing may be concluded from a program's CPU times unless they are sound. */
enum timing { TIMING_SOUND, TIMING_TOO_SHORT, TIMING_TOO_FEW };
enum timing timing_of(struct rows program);

/* A set of collectors, in the order of their first mention. */
typedef ARRAY(const struct collector *) collector_set;

/* Returns the collector's place in the set. */
size_t set_add(collector_set *set, const struct collector *collector);
/* Such as "copy, ms and compact". It frees the set, and the caller frees the text. */
char *set_names(collector_set *set);

/* interpreter.c: foreign interpreters */

void interpreter_add(struct setup *setup, const char *path);
struct run interpreter_run(const struct run_request *request, struct figures *figures);

/* experiment.c: the runs */

struct experiment {
    struct setup setup;
    bool is_steady;
    size_t runs; /* 0 leaves the number to the experiment */
    ARRAY(struct row) rows;
    char *notes; /* what was said on standard error, a line for each; or NULL */
};

/* Says it, unless it has been said. */
void experiment_note(struct experiment *experiment, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* True if every run succeeded, with the right output. */
bool experiment_run(struct experiment *experiment);

static inline struct rows experiment_rows(const struct experiment *experiment) {
    return (struct rows){experiment->rows.items, experiment->rows.items + experiment->rows.count};
}

/* results.c: figures as text, in tables and in CSV */

struct phrase {
    char text[80];
};

/* Such as "2.25 to 10.00", or one value if the two read the same. */
struct phrase format_range(enum figure figure, double low, double high);
struct phrase format_value(enum figure figure, double value);
/* The least and the greatest value in the rows. */
struct phrase format_rows(enum figure figure, struct rows rows);
/* A table with headings for two columns of names and for a list of figures. */
struct table table_of_figures(const char *first, const char *second, const enum figure *columns);

#define CSV_BEGINNING "program,collector,gamma,"

/* A reader gets a star for start-up, which would spoil a script's number. */
enum medium { FOR_SCRIPT, FOR_TERMINAL, FOR_PAGE };

struct table results_table(const struct experiment *experiment, enum medium medium);
void results_write_csv(const struct experiment *experiment, FILE *file);

/* answers.c and crossing.c: sentences and tables. From here on, all rows are measured. */

/* An answer with no sentence is to a question that these rows do not raise. */
struct answer {
    char *sentences, *remark;
    struct table table;
};

typedef void answerer(struct answer *answer, struct rows rows);
/* The first two are about all programs. The rest are about one group BY_INTERPRETER, and the last
 * two about one row of each series. */
answerer answer_work, answer_crossing, answer_time, answer_pauses, answer_heap;
/* Says which collectors have the same figure at the same gammas; NULL if none do. */
char *tell_coincidences(enum figure figure, struct rows rows);

/* questions.c: what the report asks, and how it charts each answer */

struct question {
    const char *name; /* of its files */
    const char *heading, *explanation, *script;
    answerer *answer;
    enum figure point[4];   /* its script's columns */
    bool is_against_gamma;  /* its axes have no units, so programs can share them */
    bool is_of_typical_row; /* it takes one row of each series, and gives that a panel */
};

enum { QUESTION_COUNT = 5 };
extern const struct question questions[QUESTION_COUNT];

/* folder.c: the files of a report */

/* A chart has a script, a wide picture and a narrow one, such as work-1.gp. Charts are numbered by
 * their first row, so that no program's name becomes part of a path. */
enum { CHART_FILES = 3 };
char *folder_chart_file(const struct question *question, const struct row *first, size_t which);

/* Makes the folder, and fails if any file of the report cannot or must not be written. */
void folder_prepare(const struct experiment *experiment, const char *path);
/* Removes those files of an earlier report that are as it wrote them. */
void folder_clear(const char *path);
FILE *folder_open(const char *folder, const char *name, const char *mode);
/* Notes that the report wrote the file, as it now is. */
void folder_record(const char *folder, const char *name);

/* charts.c */

struct report {
    const char *folder;
    FILE *page;
    bool has_complained, has_failed_chart;
};

/* Draws as many charts as the rows need, and puts them on the page. */
void charts_write(struct report *report, const struct question *question, struct rows all);

/* page.c */

/* Writes the page, and the files beside it. False if gnuplot is there but failed. */
bool page_write(const struct experiment *experiment, const char *folder, const char *command);

#endif
