/* The report's questions, in the order of its page. */
#include "lab/compare/compare.h"

/* Files that the build embeds. */
extern const char source_work_gp[], source_touched_gp[], source_time_gp[], source_pauses_gp[],
    source_heap_gp[];

const struct question questions[QUESTION_COUNT] = {
    {"work", "How well do the formulas predict the work?",
     "Work is the cells copied or marked. Measured gamma, γ, is heap size over live data, both "
     "summed over the collections; it can be far from the gamma that was asked for. Points are "
     "measured, and grey curves are the formulas.",
     source_work_gp, answer_work, .point = {MEASURED_GAMMA, WORK_PER_CELL, CURVE_GAMMA},
     .is_against_gamma = true},
    {"touched", "Where do copying and mark-and-sweep cross?",
     "A cell is touched each time that it is copied, marked or swept. Sweeping adds γ/(γ−1) for "
     "each cell allocated, so the formulas cross at γ = 3. A sweep and a copy do not cost the "
     "same, so CPU time need not cross there. Between two runs, a crossing is found along the "
     "formulas' curves, and not along the chart's straight lines.",
     source_touched_gp, answer_crossing, .point = {CURVE_GAMMA, TOUCHED}, .is_against_gamma = true},
    {"time", "What does more memory buy?",
     "CPU time is that of a whole run, with all its threads. A bar shows how uncertain a time is. "
     "One time counts as less than another only if their bars are over 10% apart.",
     source_time_gp, answer_time, .point = {PEAK_HEAP, CPU_MS, CPU_LOW, CPU_HIGH}},
    {"pauses", "How long are the pauses?",
     "Each collector is shown by its run nearest to gamma 4. Pauses are timed in the CPU time of "
     "the program's thread, and leave out lazy sweeping, barriers and the work of other threads.",
     source_pauses_gp, answer_pauses, .point = {MEDIAN_PAUSE, LONGEST_PAUSE, PAUSE_99},
     .is_of_typical_row = true},
    {"heap", "How do the heap and live data change?",
     "Each collector is shown by its run nearest to gamma 4. Live data is known only at "
     "collections; where they are too many to draw, a band shows its range.",
     source_heap_gp, answer_heap, .point = {PEAK_LIVE, PEAK_HEAP}, .is_of_typical_row = true},
};
