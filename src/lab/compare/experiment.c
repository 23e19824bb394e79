/* Runs the rows, one program after another, and notes what went wrong.
 *
 * Writing the log can cost more than all the rest of a run. So counts and pauses come from logged
 * runs, and CPU time and resident memory from plain ones, unless the log is too short to matter. */
#include "lab/compare/experiment.h"

#include "lab/common/lab.h"
#include "lab/compare/race.h"

#include <stdlib.h>
#include <string.h>

enum { PLAIN_ROUNDS = 9, LOGGED_ROUNDS = 3, ENOUGH_MS = 1500 };
/* That is about a line of the log, which takes some microseconds to write. */
enum { LOG_BYTES_PER_MS = 200, LONG_RUN_MS = 250 };

/* Notes */

/* Takes over the text. */
static void add_note(struct experiment *experiment, char *note) {
    experiment->notes =
        lab_reallocate(experiment->notes, experiment->note_count + 1, sizeof *experiment->notes);
    experiment->notes[experiment->note_count++] = note;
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

/* The first row to have a problem speaks for all that have it. */
static void note_problem(struct experiment *experiment, struct rows program,
                         const struct row *row) {
    char *earlier = rows_name((struct rows){program.start, row}, has_same_problem, row);
    char *later = rows_name((struct rows){row + 1, program.end}, has_same_problem, row);
    bool is_everywhere = true;
    for (const struct row *other = program.start; other < program.end; other++) {
        is_everywhere = is_everywhere && has_same_problem(other, row);
    }
    if (earlier == NULL) {
        char *problem = lab_format("%s", row->problem);
        if (later != NULL) {
            lab_append(&problem, " (likewise %s)", is_everywhere ? "all its other runs" : later);
        }
        add_note(experiment, run_complain(&row->request, problem));
        free(problem);
    }
    free(earlier);
    free(later);
}

static void note_problems(struct experiment *experiment, struct rows program) {
    bool is_idle =
        rows_count(program, row_is_measured) > 0 && rows_count(program, row_has_collected) == 0;
    if (is_idle) {
        char *note = lab_format("%s never collected, so it says nothing about collectors; try a "
                                "longer program or a smaller --heap",
                                program.start->request.program->label);
        run_tell(note);
        add_note(experiment, note);
    }
    for (const struct row *row = program.start; row < program.end; row++) {
        if (row->problem != NULL && !(is_idle && row->verdict == RUN_SUCCEEDED)) {
            note_problem(experiment, program, row);
        }
    }
}

void experiment_add_row(struct experiment *experiment, struct run_request request) {
    unsigned least = request.collector->descriptor->least_gamma;
    if (request.gamma != 0 && request.gamma <= least) {
        char *reason = lab_format("is skipped: this collector needs gamma above %g", least / 100.0);
        add_note(experiment, run_complain(&request, reason));
        free(reason);
        return;
    }
    experiment->rows =
        lab_reallocate(experiment->rows, experiment->row_count + 1, sizeof *experiment->rows);
    experiment->rows[experiment->row_count++] = (struct row){.request = request};
}

/* Runs */

static void set_problem(struct row *row, enum run_verdict verdict, const char *problem) {
    if (problem != NULL && (row->problem == NULL || verdict > row->verdict)) {
        free(row->problem);
        row->problem = lab_format("%s", problem);
        row->verdict = verdict;
    }
}

static void read_log(struct row *row, FILE *log, bool is_steady) {
    struct figures figures = figures_read(log, is_steady);
    if (row->costs[GC_MS].count == 0) {
        row->figures = figures;
    }
    if (!figures.is_complete) {
        set_problem(row, RUN_FAILED, "failed: it ended without finishing its log");
    } else if (!figures.has_counts) {
        set_problem(row, RUN_SUCCEEDED,
                    "has no steady state: no collection followed the heap's last growth; run the "
                    "program for longer");
    } else {
        samples_add(&row->costs[GC_MS], figures.gc_ms);
        for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
            samples_add(&row->costs[PAUSE_MS + i], figures.pause_ms[i]);
        }
    }
}

struct schedule {
    struct experiment *experiment;
    size_t plain_rounds, logged_rounds;
    size_t done; /* runs made or passed over */
};

static size_t runs_for(const struct schedule *schedule, size_t rows) {
    return rows * (schedule->plain_rounds + schedule->logged_rounds);
}

static bool is_log_negligible(const struct run *run) {
    return run->cpu_ms >= LONG_RUN_MS && (double)ftell(run->log) <= LOG_BYTES_PER_MS * run->cpu_ms;
}

/* Returns the CPU time; or 0 if a log spoilt it, or the row has failed and is not run again. */
static double run_row(struct schedule *schedule, struct row *row, bool is_plain) {
    schedule->done++;
    if (!row_is_measured(row)) {
        return 0;
    }
    row->request.is_plain = is_plain;
    progress_show(&row->request, schedule->done,
                  runs_for(schedule, schedule->experiment->row_count));
    struct run run = run_program(&row->request);
    set_problem(row, run.verdict, run.problem);
    if (!is_plain) {
        read_log(row, run.log, schedule->experiment->is_steady);
    }
    bool is_timed = is_plain || is_log_negligible(&run);
    if (is_timed) {
        samples_add(&row->costs[CPU_MS], run.cpu_ms);
        samples_add(&row->costs[PEAK_RSS_KB], run.peak_rss_kb);
    }
    run_free(&run);
    return is_timed ? run.cpu_ms : 0;
}

static double time_row(struct schedule *schedule, struct row *row, bool wants_log) {
    double ms = wants_log ? run_row(schedule, row, false) : 0;
    if (ms == 0) {
        return run_row(schedule, row, true);
    }
    schedule->done++;
    return ms;
}

/* A round times every row once, and returns their average. The first is in order, since the first
 * row's output is the one to match. The others are shuffled, so that neither a slow spell of the
 * machine nor the run before always falls on the same row. */
static double run_round(struct schedule *schedule, struct row *rows, size_t count, size_t round) {
    size_t *order = lab_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t place = round == 0 ? i : lab_scramble(schedule->done + i) % (i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    double ms = 0;
    for (size_t i = 0; i < count; i++) {
        ms += time_row(schedule, &rows[order[i]], round < schedule->logged_rounds);
    }
    free(order);
    return ms / (double)count;
}

/* Without --runs, rounds end early if they are dear, or if no number of them would be of use. */
static void run_rounds(struct schedule *schedule, struct row *rows, size_t count) {
    double ms = 0;
    for (size_t round = 0; round < schedule->plain_rounds; round++) {
        ms += run_round(schedule, rows, count, round);
        bool is_futile = round + 1 >= LOGGED_ROUNDS &&
                         timing_of((struct rows){rows, rows + count}) == TIMING_TOO_SHORT;
        if (schedule->experiment->runs == 0 && (ms >= ENOUGH_MS || is_futile)) {
            break;
        }
    }
}

static bool has_gone_wrong(const struct row *row) {
    return row->verdict != RUN_SUCCEEDED;
}

bool experiment_run(struct experiment *experiment) {
    size_t runs = experiment->runs;
    struct schedule schedule = {experiment, runs > 0 ? runs : PLAIN_ROUNDS,
                                runs > 0 ? runs : LOGGED_ROUNDS, 0};
    struct rows all = experiment_rows(experiment);
    for (size_t first = 0, count = 0; first < experiment->row_count; first += count) {
        struct rows program = program_at(all, &all.start[first]);
        count = (size_t)(program.end - program.start);
        schedule.done = runs_for(&schedule, first);
        run_rounds(&schedule, &experiment->rows[first], count);
        note_problems(experiment, program);
    }
    progress_clear();
    return rows_count(all, has_gone_wrong) == 0;
}

void experiment_free(struct experiment *experiment) {
    for (size_t i = 0; i < experiment->row_count; i++) {
        for (size_t cost = 0; cost < COST_COUNT; cost++) {
            free(experiment->rows[i].costs[cost].values);
        }
        free(experiment->rows[i].problem);
    }
    for (size_t i = 0; i < experiment->note_count; i++) {
        free(experiment->notes[i]);
    }
    free(experiment->rows);
    free(experiment->notes);
    setup_free(&experiment->setup);
}
