/* The report's sentences and its overview, on made-up rows whose right answers are known. */
#include "lab/common/lab.h"
#include "lab/compare/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COPY, MS, MINE, COUNTING, FLOATING, COLLECTOR_COUNT };
enum { MOST_ROWS = 32, LIVE = 100000, RUNS = 9, LONGEST_TEXT = 8192 };

static uint64_t sweep(void *state) {
    (void)state;
    return 0;
}

static const struct gc_collector copying = {.work_verb = GC_COPIED, .least_gamma = 200};
static const struct gc_collector sweeping = {.least_gamma = 100, .swept = sweep};
static const struct gc_collector counting = {.swept = sweep, .traits = GC_COUNTS_REFERENCES};
static const struct gc_collector floating = {.swept = sweep, .traits = GC_FLOATING_GARBAGE};

static struct collector collectors[COLLECTOR_COUNT] = {
    {&copying, .label = "copy"},      {&sweeping, .label = "ms"},       {&copying, .label = "mine"},
    {&counting, .label = "counting"}, {&floating, .label = "floating"},
};
static struct program program = {.label = "mergetest:400", .sort = {"mergetest", 400, 1}};
static struct row rows[MOST_ROWS];
static struct experiment experiment = {
    .setup = {.programs = &program, .collectors = collectors, .collector_count = MS + 1},
    .rows = rows};
static int failures;

/* Making rows */

static void start_afresh(void) {
    for (size_t i = 0; i < experiment.row_count * COST_COUNT; i++) {
        free(rows[i / COST_COUNT].costs[i % COST_COUNT].values);
    }
    experiment.row_count = 0;
}

/* One cycle of a collector that follows its formula exactly. */
static struct row *add_row(size_t collector, double gamma) {
    bool copies = collectors[collector].descriptor == &copying;
    uint64_t heap = (uint64_t)round(gamma * LIVE);
    struct counts counts = {.collections = 1,
                            .allocated = (copies ? heap / 2 : heap) - LIVE,
                            .work = LIVE,
                            .swept = copies ? 0 : heap,
                            .heap_sum = heap,
                            .live_sum = LIVE};
    rows[experiment.row_count] = (struct row){
        .request = {&program, &collectors[collector], (unsigned)round(100 * gamma),
                    .setup = &experiment.setup},
        .figures = {true, true, true, counts, counts, .peak_heap = heap, .peak_live = LIVE}};
    return &rows[experiment.row_count++];
}

/* From 0 up to 1, the same in every test run. */
static double chance(void) {
    static uint64_t count;
    return ldexp((double)lab_scramble(++count), -64);
}

/* As on a busy machine, a run takes up to `noise` longer, and a few take three times as long. */
static void time_row(struct row *row, double ms, size_t runs, double noise) {
    for (size_t i = 0; i < runs; i++) {
        double hiccup = chance() < noise / 5 ? 3 : 1;
        samples_add(&row->costs[CPU_MS], ms * (1 + noise * chance()) * hiccup);
    }
}

/* The time is `ms` at gamma 4, and goes as a power of gamma. */
static void add_series(size_t collector, double ms, double power, size_t runs, double noise) {
    static const double gammas[] = {2.25, 2.5, 3, 4, 6, 8, 10};
    for (size_t i = 0; i < sizeof gammas / sizeof *gammas; i++) {
        time_row(add_row(collector, gammas[i]), ms * pow(gammas[i] / 4, power), runs, noise);
    }
}

static void add_race(double copy_ms, double copy_power, size_t runs, double noise) {
    start_afresh();
    add_series(COPY, copy_ms, copy_power, runs, noise);
    add_series(MS, 100, 0, runs, noise);
}

/* Checking */

static void overview(FILE *file, struct rows all) {
    (void)all;
    struct table table = overview_table(&experiment);
    table_write_html(&table, file);
    table_free(&table);
}

/* The text lasts until the next call. */
static const char *text_of(findings *write) {
    static char text[LONGEST_TEXT];
    FILE *file = lab_checked(fmemopen(text, sizeof text, "w"));
    write(file, experiment_rows(&experiment));
    lab_close(file, "the findings");
    return text;
}

static void check(bool holds, const char *wanted, const char *text) {
    if (!holds) {
        printf("wrong about \"%s\":\n%s\n", wanted, text);
        failures++;
    }
}

static void says(findings *write, const char *words) {
    const char *text = text_of(write);
    check(strstr(text, words) != NULL, words, text);
}

static void omits(findings *write, const char *words) {
    const char *text = text_of(write);
    check(strstr(text, words) == NULL, words, text);
}

/* The tests */

static void test_errors(void) {
    add_race(100, 0, RUNS, 0);
    says(findings_on_work, "<li>copy matches 2/(γ−2).</li>\n<li>ms matches 1/(γ−1).</li>\n");
    says(overview, "<td>1</td><td>mergetest:400</td><td>0.0%</td><td>0.0%</td>");
    rows[3].figures.counts.work = LIVE * 11 / 10;
    says(findings_on_work, "and +10.0% (at γ = 4.00).");
    rows[6].figures.counts.allocated += rows[6].figures.unreclaimed = LIVE;
    says(findings_on_work, "copy differs from 2/(γ−2) by between -20.0% (at γ = 10.00) and +10.0%");
    says(findings_on_work, "At γ = 10.00, copy had not yet reclaimed 20.0% of all allocation");
    says(overview, "<td>-20.0% to +10.0%</td>");
    rows[6].figures.is_past_start_up = false;
    omits(findings_on_work, "20.0%");
    says(findings_on_work, "errors and crossings: copy with --gamma=10.");
    says(findings_on_crossing, "copy is ahead up to γ = 8.00.");

    start_afresh();
    add_row(MS, 3)->figures.counts.work = LIVE / 2;
    add_row(COPY, 3)->verdict = RUN_CRASHED;
    says(findings_on_work, "ms differs from 1/(γ−1) by -50.0%.");
    says(findings_on_work, "copy has no run at which its formula applies.");
    says(findings_on_crossing, "To find a crossing");
}

static void test_collectors_with_no_formula(void) {
    start_afresh();
    add_series(COPY, 100, 0, RUNS, 0);
    add_series(COUNTING, 100, 0, RUNS, 0);
    add_series(FLOATING, 100, 0, RUNS, 0);
    says(findings_on_work, "counting has no formula: it counts references");
    says(findings_on_work, "floating has no formula: what it counts as live data may include dead");
    omits(findings_on_crossing, "copy and");
    says(findings_on_heap, "copy with --gamma=4: live data peaks at 100000 cells, and the heap at "
                           "400000.");
    says(findings_on_heap, "floating with --gamma=4: live data peaks at 100000 cells (some may be");
    rows[experiment.row_count - 1].figures.peak_live *= 3;
    omits(findings_on_heap, "Some runs");
    rows[0].figures.peak_live *= 2;
    says(findings_on_heap, "most data was live: copy with --gamma=2.25 found 200000 cells.");
}

static void test_crossings(void) {
    add_race(100, -1, RUNS, 0);
    says(findings_on_crossing, "In cells touched, copy and ms cross at γ = 3.00; above that, copy "
                               "is ahead up to γ = 10.00.");
    says(findings_on_crossing, "In CPU time, copy and ms cross somewhere between γ = 3.54 and 4.32;"
                               " above that, copy is ahead up to γ = 10.00.");
    says(overview, "<td>γ = 3.00</td><td>γ = 3.54 to 4.32</td>");
    add_race(105, 0, RUNS, 0);
    says(findings_on_crossing, "CPU time, copy and ms cannot be told apart from γ = 2.25 to 10.00");
    says(overview, "<td>not seen in 2.25 to 10.00</td>");
    add_race(150, 0, RUNS, 0);
    says(findings_on_crossing, "do not cross from γ = 2.25 to 10.00: ms is ahead.");
    add_race(110, -0.1, RUNS, 0);
    says(findings_on_crossing, "ms is ahead from γ = 2.25 to 4.00, and copy is nowhere clearly");
    add_race(150, 0, RUNS, 0);
    time_row(&rows[2], 50, 4 * (size_t)RUNS, 0);
    says(findings_on_crossing, "cross 2 times, last somewhere between");
}

static void test_crossing_between_distant_runs(void) {
    start_afresh();
    for (size_t collector = COPY; collector <= MS; collector++) {
        add_row(collector, 2.25);
        add_row(collector, 10);
    }
    says(overview, "<td>γ = 3.00</td>");
}

static void test_every_pair_is_told(void) {
    static const size_t orders[][3] = {{COPY, MINE, MS}, {MS, MINE, COPY}};
    for (size_t order = 0; order < 2; order++) {
        start_afresh();
        for (size_t i = 0; i < 3; i++) {
            add_series(orders[order][i], 100, 0, RUNS, 0);
        }
        says(findings_on_crossing, "copy and ms cross at γ = 3.00");
        says(findings_on_crossing, "mine and ms cross at γ = 3.00");
    }
}

static void test_unsound_times(void) {
    add_race(3, -1, RUNS, 0);
    rows[6].figures.whole_run.allocated = 12000;
    says(findings_on_crossing, "too short to compare CPU times. Use mergetest:400x500.");
    omits(findings_on_crossing, "In CPU time");
    omits(findings_on_time, "Fastest");
    says(overview, "<td>runs too short</td>");
    add_race(100, -1, ENOUGH_SAMPLES - 1, 0);
    says(findings_on_time, "too few runs");
    omits(findings_on_crossing, "In CPU time");
    says(overview, "<td>too few runs</td>");
}

/* Under heavy noise, equals are never ranked, and a crossing that is told holds the true one. */
static void test_noise(void) {
    enum { TRIALS = 40 };
    static const char between[] = "somewhere between γ = ";
    size_t told = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        add_race(100, 0, RUNS, 0.5);
        says(findings_on_crossing, "In CPU time, copy and ms cannot be told apart");
        omits(findings_on_time, "Fastest");
        add_race(100, -1, RUNS, 0.5);
        const char *text = strstr(text_of(findings_on_crossing), between);
        if (text != NULL) {
            char *rest = NULL;
            double low = strtod(text + strlen(between), &rest);
            check(low < 4 && strtod(rest + strlen(" and "), NULL) > 4, "a range around 4", text);
            told++;
        }
    }
    check(told > TRIALS / 2, "a plain crossing", "it is seldom told");
}

static void test_ties(void) {
    add_race(100, -1, RUNS, 0);
    says(findings_on_time, "Fastest: copy with --gamma=10, with 40 ms in a heap of 15625.0 KiB.");
    says(findings_on_time, "at 3515.6 KiB: copy with --gamma=2.25; ms with --gamma=2.25.");
    add_race(105, -0.1, RUNS, 0);
    says(findings_on_time, "The least time is 96 ms. Too close to it to be ranked: copy with "
                           "--gamma=4, 6, 8, 10; ms with --gamma=2.25, 2.5, 3, 4, 6, 8, 10.");
}

static void test_pauses(void) {
    add_race(100, 0, RUNS, 0);
    samples_add(&rows[0].costs[MAX_PAUSE_MS], 1);
    says(findings_on_pauses, "copy with --gamma=4 has no steady state.");
    samples_add(&rows[3].costs[PAUSE_MS], 0.25);
    samples_add(&rows[3].costs[MAX_PAUSE_MS], 7);
    says(findings_on_pauses, "in one run, the median pause was 0.25 ms, and the longest 7 ms.");
    samples_add(&rows[3].costs[MAX_PAUSE_MS], 0.5);
    says(findings_on_pauses,
         "in 2 runs, the median pause was 0.25 ms, and the longest 0.5 to 7 ms");
}

int main(void) {
    test_errors();
    test_collectors_with_no_formula();
    test_crossings();
    test_crossing_between_distant_runs();
    test_every_pair_is_told();
    test_unsound_times();
    test_noise();
    test_ties();
    test_pauses();
    start_afresh();
    return failures > 0;
}
