/* The report's sentences and tables, on made-up rows whose right answers are known. */
#include "lab/compare/compare.h"

#include <math.h>

enum { COPY, MS, MINE, COUNTING, FLOATING, COLLECTOR_COUNT };
enum { MOST_ROWS = 32, LIVE = 100000, RUNS = 9, LONGEST_TEXT = 8192 };

static const struct gc_collector ours;
static struct collector collectors[COLLECTOR_COUNT] = {
    {&ours, .label = "copy", .profile = {.copies = true, .is_plain = true}, .spaces = 2},
    {&ours, .label = "ms", .profile = {.sweeps = true, .is_plain = true}, .spaces = 1},
    {&ours, .label = "mine", .profile = {.copies = true, .is_plain = true}, .spaces = 2},
    {&ours, .label = "counting", .profile = {.sweeps = true, .counts_references = true}},
    {&ours, .label = "floating", .profile = {.sweeps = true, .floats = true}},
};
static struct program program = {.label = "mergetest:400", .sort = {"mergetest", 400, 1}};
static const struct setup setup = {.collectors = {collectors, .count = COLLECTOR_COUNT}};
static struct row rows[MOST_ROWS];
static size_t row_count;
static int failures;

/* Making rows */

static void start_afresh(void) {
    for (size_t i = 0; i < row_count * FIGURE_COUNT; i++) {
        free(rows[i / FIGURE_COUNT].samples[i % FIGURE_COUNT].items);
    }
    row_count = 0;
}

/* One cycle of a collector that follows its formula exactly. */
static struct row *add_row(size_t collector, double gamma) {
    bool copies = collectors[collector].profile.copies;
    double heap = round(gamma * LIVE);
    struct counts counts = {.collections = 1,
                            .allocated = (copies ? heap / 2 : heap) - LIVE,
                            .work = LIVE,
                            .swept = copies ? 0 : heap,
                            .heap_sum = heap,
                            .live_sum = LIVE};
    rows[row_count] =
        (struct row){.request = {&program, &collectors[collector], (unsigned)round(100 * gamma),
                                 .setup = &setup},
                     .figures = {true, true, counts, counts, .peak_heap = heap, .peak_live = LIVE}};
    return &rows[row_count++];
}

/* From 0 up to 1, the same in every test run. */
static double chance(void) {
    static uint64_t count;
    return ldexp((double)hash_number(++count), -64);
}

/* As on a busy machine, a run takes up to `noise` longer, and a few take three times as long. */
static void time_row(struct row *row, double ms, size_t runs, double noise) {
    for (size_t i = 0; i < runs; i++) {
        double hiccup = chance() < noise / 5 ? 3 : 1;
        samples_add(&row->samples[CPU_MS], ms * (1 + noise * chance()) * hiccup);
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

static void coincidences(struct answer *answer, struct rows all) {
    answer->sentences = tell_coincidences(WORK_PER_CELL, all);
}

/* The text lasts until the next call. */
static const char *text_of(answerer *write) {
    static char text[LONGEST_TEXT];
    for (size_t i = 0; i < row_count; i++) {
        row_summarise(&rows[i]);
    }
    struct answer answer = {0};
    write(&answer, (struct rows){rows, rows + row_count});
    FILE *file = checked(fmemopen(text, sizeof text, "w"));
    fprintf(file, "%s\n%s\n", answer.sentences != NULL ? answer.sentences : "",
            answer.remark != NULL ? answer.remark : "");
    table_write_html(&answer.table, file);
    close_written(file, "the answer");
    free(answer.sentences);
    free(answer.remark);
    table_free(&answer.table);
    return text;
}

static void check(bool holds, const char *wanted, const char *text) {
    if (!holds) {
        printf("wrong about \"%s\":\n%s\n", wanted, text);
        failures++;
    }
}

static void says(answerer *write, const char *words) {
    const char *text = text_of(write);
    check(strstr(text, words) != NULL, words, text);
}

static void omits(answerer *write, const char *words) {
    const char *text = text_of(write);
    check(strstr(text, words) == NULL, words, text);
}

/* The tests */

static void test_errors(void) {
    add_race(100, 0, RUNS, 0);
    says(answer_work, "The work of copy and ms is within 0.1% of the formula.");
    says(answer_work, "<td>2.25 to 10.00</td><td>8.000 to 0.250</td><td>2/(γ−2)</td><td>0.0%</td>");
    rows[6].figures.counts.allocated += rows[6].figures.unreclaimed = LIVE;
    says(answer_work, "The work of ms is within 0.1% of the formula. The largest miss is -20.0%, "
                      "by copy at γ = 10.00: the run is short");
    rows[6].figures.is_past_start_up = false;
    omits(answer_work, "20.0%");
    says(answer_crossing, "and leads up to 8.00");

    start_afresh();
    add_row(MS, 3)->figures.is_past_start_up = false;
    add_row(COPY, 3)->figures.is_past_start_up = false;
    says(answer_work, "These runs cannot tell");
    says(answer_crossing, "These runs cannot tell");
}

/* A cause is named only where the counts show it. */
static void test_causes(void) {
    start_afresh();
    add_row(MS, 3)->figures.counts.allocated /= 2;
    says(answer_work, "+100.0%, by ms at γ = 3.00: it leaves free cells unused");
    start_afresh();
    add_row(MS, 3)->figures.counts.work *= 2;
    says(answer_work, "+100.0%, by ms at γ = 3.00: its work is 100% more than the live data");
    start_afresh();
    add_row(COPY, 3)->figures.counts.allocated /= 2;
    says(answer_work, "+100.0%, by copy at γ = 3.00.");
    rows[0].figures.counts.allocated *= 4;
    says(answer_work, "-50.0%, by copy at γ = 3.00.");
}

static void test_collectors_with_no_formula(void) {
    start_afresh();
    add_row(COUNTING, 4);
    add_row(FLOATING, 4)->figures.peak_live *= 3;
    says(answer_work, "They do not apply");
    omits(answer_work, "error</th>");
    says(answer_work, "There is no formula for floating:");
    says(answer_work, "The work of counting is counting references");
    add_row(COPY, 4);
    says(answer_heap, "The heap reaches 400000 cells, and live data at least 100000.");
    says(answer_heap, "The live data of counting and floating may include dead objects.");
    omits(answer_heap, "No collection");
    add_row(MINE, 4)->figures.peak_live *= 2;
    says(answer_heap, "at least 200000. No collection of copy came when that much was live.");
}

static void test_crossings(void) {
    add_race(100, -1, RUNS, 0);
    says(answer_crossing, "In cells touched, copy overtakes ms at γ = 3.00, and leads up to 10.00, "
                          "where the runs end. "
                          "In CPU time, copy overtakes ms at γ = 3.54 to 4.32, and");
    add_series(MINE, 150, 0, RUNS, 0);
    says(answer_crossing, "<td>mine and ms</td><td>mine overtakes ms at γ = 3.00, and leads up to "
                          "10.00, where the runs end</td><td>ms leads at γ = 2.25 to 10.00</td>");
    add_race(105, 0, RUNS, 0);
    says(answer_crossing, "In CPU time, they are too close to call.");
    add_race(110, -0.1, RUNS, 0);
    says(answer_crossing,
         "ms leads at γ = 2.25 to 4.00, and elsewhere they are too close to call.");
    add_race(150, 0, RUNS, 0);
    time_row(&rows[2], 50, 4 * (size_t)RUNS, 0);
    says(answer_crossing, "the lead changes more than once; last, ms overtakes copy");

    start_afresh();
    for (size_t collector = COPY; collector <= MS; collector++) {
        time_row(add_row(collector, 2.25), 1, 1, 0);
        time_row(add_row(collector, 10), 1, 1, 0);
    }
    says(answer_crossing, "at γ = 3.00,");
}

static void test_coincidences(void) {
    add_race(100, 0, RUNS, 0);
    omits(coincidences, "coincides");
    add_series(MINE, 100, 0, RUNS, 0);
    says(coincidences, "mine coincides with copy.");
    says(answer_work, "<td>copy and mine</td>");
    rows[0].figures.counts.work *= 2;
    says(coincidences, "mine mostly coincides with copy.");
    omits(answer_work, "<td>copy and mine</td>");
}

static void test_times(void) {
    add_race(100, -1, RUNS, 0);
    says(answer_time, "It speeds up copy: the largest heap takes 78% less time than the smallest. "
                      "With each at its best, copy is fastest.");
    add_race(105, 0, RUNS, 0);
    says(answer_time, "no clear gain");
    says(answer_time, "With each at its best, they are too close to rank.");
    add_series(MINE, 150, 0, RUNS, 0);
    says(answer_time, "copy and ms are fastest, and too close to rank.");
    add_race(3, -1, RUNS, 0);
    rows[0].figures.whole_run.allocated = 12000;
    says(answer_time, "too short to time; use mergetest:400x300.");
    omits(answer_time, "<td>");
    says(answer_crossing, "In CPU time, these runs cannot tell.");
    add_race(100, -1, ENOUGH_SAMPLES - 1, 0);
    says(answer_time, "too few runs");
    omits(answer_time, "fastest");
    says(answer_crossing, "In CPU time, these runs cannot tell.");
}

/* Under heavy noise, equals are never ranked, and a crossing that is told holds the true one. */
static void test_noise(void) {
    enum { TRIALS = 40 };
    static const char between[] = "time, copy overtakes ms at γ = ";
    size_t told = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        add_race(100, 0, RUNS, 0.5);
        says(answer_crossing, "In CPU time, they are too close to call");
        says(answer_time, "too close to rank");
        add_race(100, -1, RUNS, 0.5);
        const char *text = strstr(text_of(answer_crossing), between);
        if (text != NULL) {
            char *rest = NULL;
            double low = strtod(text + strlen(between), &rest);
            check(low < 4 && strtod(rest + strlen(" to "), NULL) > 4, "a range around 4", text);
            told++;
        }
    }
    check(told > TRIALS / 2, "a plain crossing", "it is seldom told");
}

static void add_pause(struct row *row, double ms) {
    samples_add(&row->samples[MEDIAN_PAUSE], ms / 2);
    samples_add(&row->samples[LONGEST_PAUSE], ms);
    samples_add(&row->samples[GC_MS], ms);
}

static void test_pauses(void) {
    start_afresh();
    for (size_t collector = COPY; collector <= MS; collector++) {
        time_row(add_row(collector, 4), 20, 1, 0);
    }
    for (int run = 0; run < 3; run++) {
        omits(answer_pauses, "clearly");
        add_pause(&rows[0], 2);
        add_pause(&rows[1], 8);
    }
    says(answer_pauses, "the median pause takes 1.0 to 4.0 ms, and the longest 2.0 to 8.0 ms. The "
                        "longest is clearly shorter with copy than with ms.");
    add_pause(&rows[0], 7);
    omits(answer_pauses, "clearly");
    time_row(&rows[1], 4, RUNS, 0); /* its pauses no longer fit in its run */
    omits(answer_pauses, "<td>ms</td>");
    says(answer_pauses, "With copy, the median pause");
}

int main(void) {
    test_errors();
    test_causes();
    test_collectors_with_no_formula();
    test_crossings();
    test_coincidences();
    test_times();
    test_noise();
    test_pauses();
    start_afresh();
    return failures > 0;
}
