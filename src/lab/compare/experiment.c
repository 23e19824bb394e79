/* Runs the rows, one program after another, and notes what went wrong.
 *
 * Writing the log can cost more than all the rest of a run. So counts and pauses come from logged
 * runs, and CPU time and resident memory from plain ones, unless the log is too short to matter. */
#include "lab/compare/compare.h"

enum { PLAIN_ROUNDS = 9, LOGGED_ROUNDS = 3, ENOUGH_MS = 1500 };
/* That is about a line of the log, which takes some microseconds to write. */
enum { LOG_BYTES_PER_MS = 200, LONG_RUN_MS = 250 };

/* Notes */

void experiment_note(struct experiment *experiment, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scoped char *note = lab_vformat(format, arguments);
    va_end(arguments);
    if (experiment->notes == NULL || strstr(experiment->notes, note) == NULL) {
        progress_clear();
        fprintf(stderr, "uscheme-lab: %s\n", note);
        lab_append(&experiment->notes, "%s\n", note);
    }
}

/* Messages that differ only in their numbers, such as heap sizes, tell of the same problem. */
static bool has_same_problem(const struct row *row, const struct row *model) {
    const char *a = row->problem;
    const char *b = model->problem;
    while (a != NULL && *a == *b && *a != '\0') {
        a += 1 + strspn(a + 1, "0123456789");
        b += 1 + strspn(b + 1, "0123456789");
    }
    return a != NULL && *a == *b;
}

/* The first row to have a problem speaks for all that have it. The table shows which they are. */
static void note_problem(struct experiment *experiment, struct rows program,
                         const struct row *row) {
    collector_set others = {0};
    size_t count = 0;
    FOR_EACH_ROW(other, program) {
        if (other != row && has_same_problem(other, row)) {
            if (other < row) {
                return;
            }
            set_add(&others, other->request.collector);
            count++;
        }
    }
    char *note = run_name(&row->request);
    lab_append(&note, " %s", row->problem);
    scoped char *names = set_names(&others);
    if (count > 0 && program.start + count + 1 == program.end) {
        lab_append(&note, " (likewise all its other runs)");
    } else if (count > 0) {
        lab_append(&note, " (likewise %zu more run%s, on %s)", count, count > 1 ? "s" : "", names);
    }
    if (row->verdict == RUN_DISAGREED) {
        lab_append(&note, "; a collector that gives wrong output is not ranked");
    }
    experiment_note(experiment, "%s", note);
    free(note);
}

static void note_problems(struct experiment *experiment, struct rows program) {
    bool is_idle =
        rows_count(program, row_is_measured) > 0 && rows_count(program, row_has_collected) == 0;
    if (is_idle) {
        experiment_note(experiment,
                        "%s never collected, so it says nothing about collectors; try a "
                        "longer program or a smaller --heap",
                        program.start->request.program->label);
    }
    FOR_EACH_ROW(row, program) {
        if (row->problem != NULL && !(is_idle && row_is_measured(row))) {
            note_problem(experiment, program, row);
        }
    }
}

/* Runs */

static void set_problem(struct row *row, enum run_verdict verdict, const char *problem) {
    if (problem != NULL && (row->problem == NULL || verdict > row->verdict)) {
        free(row->problem);
        row->problem = lab_format("%s", problem);
        row->verdict = verdict;
    }
}

static void take_figures(struct row *row, const struct figures *figures) {
    if (!row->figures.is_complete) {
        row->figures = *figures;
    }
    if (!figures->is_complete && row_is_measured(row)) {
        set_problem(row, RUN_FAILED,
                    row_is_foreign(row) ? "failed: it printed no statistics lines"
                                        : "failed: it ended without finishing its log");
    } else if (isnan(figures->counts.collections)) {
        set_problem(row, RUN_SUCCEEDED,
                    "has no steady state: it ends before its heap and live data have settled; run "
                    "the program for longer");
    } else if (!isnan(figures->gc_ms)) {
        samples_add(&row->samples[GC_MS], figures->gc_ms);
        samples_add(&row->samples[MEDIAN_PAUSE], figures->median_pause_ms);
        samples_add(&row->samples[PAUSE_99], figures->pause_99_ms);
        samples_add(&row->samples[LONGEST_PAUSE], figures->longest_pause_ms);
    }
}

static bool is_log_negligible(const struct run *run) {
    return run->cpu_ms >= LONG_RUN_MS && (double)ftell(run->log) <= LOG_BYTES_PER_MS * run->cpu_ms;
}

/* Returns the CPU time; or 0 if a log spoilt it, or the row has failed and is not run again. */
static double run_row(struct experiment *experiment, struct row *row, bool is_plain) {
    if (!row_is_measured(row)) {
        return 0;
    }
    row->request.is_plain = is_plain;
    struct figures figures = {0};
    struct run run =
        row_is_foreign(row) ? interpreter_run(&row->request, &figures) : run_program(&row->request);
    set_problem(row, run.verdict, run.problem);
    if (run.has_extra_output) {
        experiment_note(experiment, "%s prints text of its own, which counts in its times",
                        row->request.collector->label);
    }
    if (run.log != NULL) {
        figures = figures_read(run.log, experiment->is_steady);
    }
    if (!is_plain) {
        take_figures(row, &figures);
    }
    bool is_timed = run.log == NULL || is_log_negligible(&run);
    if (is_timed) {
        samples_add(&row->samples[CPU_MS], run.cpu_ms);
        samples_add(&row->samples[PEAK_RSS_KB], run.peak_rss_kb);
    }
    row_summarise(row);
    run_free(&run);
    return is_timed ? run.cpu_ms : 0;
}

static size_t most_rounds(const struct experiment *experiment) {
    return experiment->runs > 0 ? experiment->runs : PLAIN_ROUNDS;
}

/* A round times every row once, and returns their average. Those after the first are shuffled, so
 * that neither a slow spell of the machine nor the run before always falls on the same row. */
static double run_round(struct experiment *experiment, struct rows group, size_t round) {
    size_t first = (size_t)(group.start - experiment->rows.items);
    size_t count = (size_t)(group.end - group.start);
    scoped size_t *order = allocate_items(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = round == 0 ? i : hash_number(round * count + i) % (i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    size_t rounds = most_rounds(experiment);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        struct row *row = &experiment->rows.items[first + order[i]];
        progress_show(&row->request, first * rounds + round * count + i + 1,
                      experiment->rows.count * rounds);
        bool wants_log = experiment->runs > 0 || round < LOGGED_ROUNDS;
        double ms = wants_log ? run_row(experiment, row, false) : 0;
        sum += ms > 0 ? ms : run_row(experiment, row, true);
    }
    return sum / (double)count;
}

/* Without --runs, rounds end early if they are dear, or if no number of them would be of use. */
static void run_rounds(struct experiment *experiment, struct rows group) {
    double ms = 0;
    for (size_t round = 0; round < most_rounds(experiment); round++) {
        ms += run_round(experiment, group, round);
        bool is_futile = round + 1 >= LOGGED_ROUNDS && timing_of(group) == TIMING_TOO_SHORT;
        if (experiment->runs == 0 && (ms >= ENOUGH_MS || is_futile)) {
            break;
        }
    }
}

bool experiment_run(struct experiment *experiment) {
    struct rows all = experiment_rows(experiment);
    FOR_EACH_GROUP(program, all, BY_PROGRAM) {
        FOR_EACH_GROUP(group, program, BY_INTERPRETER) {
            run_rounds(experiment, group);
        }
        note_problems(experiment, program);
    }
    progress_clear();
    return rows_count(all, row_is_measured) == experiment->rows.count;
}
