/* Interpreters differ in their units, their speed and their first heap. So a program is lengthened
 * until it has collected often enough, and figures are compared only with each other.
 *
 * The programs keep to what every edition of the book's interpreter can run: primitives, and no
 * predefined function. Its parser may not keep one quoted list alive while it reads the next, so a
 * form has one at most, which nests only at its end. No `while` is long, since there it keeps a
 * cell alive for each turn. */
#include "lab/check/trial.h"

#include <math.h>

/* Files that the build embeds. */
extern const char source_prelude_scm[], source_sharing_scm[], source_frames_scm[],
    source_cycles_scm[], source_quoted_scm[], source_deep_scm[], source_garbage_scm[],
    source_steady_scm[];

enum { FEW = 4, MANY = 24, MOST_DOUBLINGS = 20, HANG_SECONDS = 10 };

const char interpreter_blind_spots[] =
    "From outside, the lab cannot see whether objects move, whether the sweep is lazy, whether\n"
    "the counts are exact, or damage to the heap that changes no value.\n";

struct exam {
    const struct check *check;
    const struct interpreter_trial *trial;
    unsigned gamma;
    const char *setup; /* forms that come before the steps */

    struct foreign_run run;
    size_t start_up; /* the collections that come before the steps */
    struct gc_finding finding;
};

/* Returns false, for the trial to return. */
__attribute__((format(printf, 4, 5))) static bool
object(struct exam *exam, enum gc_finding_kind kind, const char *title, const char *found, ...) {
    va_list arguments;
    va_start(arguments, found);
    gc_state_finding(&exam->finding, kind, title, NULL, found, arguments);
    va_end(arguments);
    return false;
}

/* Running */

static bool has_printed(const struct exam *exam, const char *text) {
    const struct process_result *process = &exam->run.process;
    return strstr(process->output.bytes, text) != NULL ||
           strstr(process->errors.bytes, text) != NULL;
}

static size_t collections(const struct exam *exam) {
    const struct statistics_line *total = foreign_last(&exam->run, TOTAL_LINE);
    size_t lines = exam->run.lines[GC_LINE].count;
    return lines == 0 && total != NULL ? (size_t)total->collections : lines;
}

/* Until they are written, the book's collect and printfinalstats are assert(0). The second, or
 * a division by zero in it, is no fault in collecting. */
static bool lacks_collect(const struct exam *exam) {
    return has_printed(exam, " collect: Assertion `0'") ||
           has_printed(exam, "(0), function collect,");
}

static bool lacks_totals(const struct exam *exam) {
    const struct process_result *process = &exam->run.process;
    return process->ending == PROCESS_SIGNALLED &&
           (process->code == SIGABRT || process->code == SIGFPE) && has_printed(exam, "(answer ") &&
           exam->run.lines[TOTAL_LINE].count == 0;
}

/* The exit status says nothing. */
static bool judge_ending(struct exam *exam) {
    const struct process_result *process = &exam->run.process;
    struct gc_phrase answer = gc_phrase("(answer %d)", exam->trial->answer);
    if (lacks_collect(exam) && collections(exam) == 0) {
        object(exam, GC_IDLE, "it behaves as the untouched starter does",
               "it showed no collection, and stopped at the starter's assert(0)");
    } else if (process->ending == PROCESS_EXITED || lacks_totals(exam)) {
        if (has_printed(exam, answer.text)) {
            return true;
        }
        object(exam, GC_WRONG_RESULT, "a program went wrong", "it did not echo %s", answer.text);
    } else if (process->ending == PROCESS_SIGNALLED && process->code != SIGXCPU) {
        object(exam, GC_CRASH, "the interpreter crashed", "%s", strsignal(process->code));
    } else {
        exam->finding = finding_of_ending(process);
    }
    finding_quote(&exam->finding, process);
    return false;
}

/* Takes 2^doublings steps. */
static bool run_once(struct exam *exam, int doublings) {
    const struct check *check = exam->check;
    scoped char *program = lab_format("%s\n%s%s(answer (repeat step %d))\n", source_prelude_scm,
                                      exam->trial->program, exam->setup, doublings);
    double seconds = check->patience * HANG_SECONDS / (check->has_reached_a_limit ? 2 : 1);
    foreign_run_free(&exam->run);
    exam->run = foreign_run(check->interpreter, program, exam->gamma,
                            (struct process_request){.cpu_seconds = (unsigned)ceil(seconds),
                                                     .sleep_limit = 2 * seconds,
                                                     .timeout = 20 * seconds,
                                                     .output_limit = 64 << 20,
                                                     .memory_limit = check->memory_limit});
    return judge_ending(exam);
}

/* Is the heap larger in the last third of the steps' collections than ever before? */
static bool is_growing(const struct exam *exam) {
    const statistics_lines *gc = &exam->run.lines[GC_LINE];
    size_t largest = exam->start_up;
    for (size_t i = largest; i < gc->count; i++) {
        largest = gc->items[i].heap > gc->items[largest].heap ? i : largest;
    }
    return largest > exam->start_up && 3 * largest + 3 > exam->start_up + 2 * gc->count;
}

/* Doubles the steps until they cause enough collections, or a run takes long. */
static bool run_long(struct exam *exam, size_t enough, bool waits_for_growth) {
    int doublings = 0;
    bool is_right = run_once(exam, doublings);
    exam->start_up = collections(exam);
    double start_up_seconds = exam->run.process.cpu_seconds;
    for (bool is_done = false; is_right && !is_done;) {
        doublings += collections(exam) > exam->start_up ? 1 : 2;
        is_right = run_once(exam, doublings);
        double long_seconds = collections(exam) == 0 || waits_for_growth ? 0.25 : 0.06;
        is_done =
            collections(exam) >= exam->start_up + enough && !(waits_for_growth && is_growing(exam));
        is_done |= doublings >= MOST_DOUBLINGS ||
                   exam->run.process.cpu_seconds > 2 * start_up_seconds + long_seconds;
    }
    return is_right;
}

/* A collection among the steady program's steps: not the last, which may be at exit. False if
 * the lines show none. */
static bool measure(struct exam *exam, const char *setup, size_t enough,
                    struct statistics_line *line) {
    exam->setup = setup;
    const statistics_lines *gc = &exam->run.lines[GC_LINE];
    if (!run_long(exam, enough, enough == MANY) || gc->count < exam->start_up + 2) {
        return false;
    }
    *line = gc->items[gc->count - 2];
    return line->is_readable;
}

static void save_program(struct exam *exam, const char *path) {
    static const char heading[] = "; Saved by uscheme-lab check";
    bool may_write = output_refusal((struct output_kind){"check", heading}, path, NULL) == NULL;
    FILE *file = may_write ? fopen(path, "w") : NULL;
    const char *input = exam->run.input;
    bool is_saved = file != NULL && fprintf(file, "%s\n%s; It should print (answer %d).\n", heading,
                                            input, exam->trial->answer) > 0;
    if (file != NULL && fclose(file) == 0 && is_saved) {
        scoped char *word = lab_shell_word(exam->check->label);
        snprintf(exam->finding.drawing, sizeof exam->finding.drawing,
                 "The program is saved. To run it:\n  BPCOPTIONS=nothrottle %s -q < %s\n", word,
                 path);
    } else {
        snprintf(exam->finding.drawing, sizeof exam->finding.drawing, "The program:\n%s", input);
    }
}

/* A low gamma brings collections sooner. A whole one is safe even if the interpreter rounds it. */
struct gc_finding interpreter_trial_run(const struct check *check,
                                        const struct interpreter_trial *trial) {
    struct exam exam = {check, trial, check->homework == HOMEWORK_COPY ? 300 : 200, .setup = ""};
    bool has_passed = trial->run(&exam);
    if (is_fault(exam.finding.kind)) {
        save_program(&exam,
                     check->saves_programs ? gc_phrase("failed-%s.scm", trial->name).text : "");
    } else if (!has_passed) {
        exam.finding.kind = GC_NOT_APPLICABLE;
    }
    foreign_run_free(&exam.run);
    return exam.finding;
}

/* Programs */

static bool test_program(struct exam *exam) {
    return run_long(exam, MANY, false);
}

/* Where no line shows a collection, memory does. The same steps are taken with sums in place of
 * pairs, since the book's interpreter leaks whatever its collector does. */
static bool reuses_memory(struct exam *exam) {
    enum { DOUBLINGS = 14, PAIRS = 7 << DOUBLINGS, LEAST_PAIR_BYTES = 12 };
    exam->setup = "(set join +)\n";
    bool has_finished = run_once(exam, DOUBLINGS);
    long kib_for_sums = exam->run.process.usage.ru_maxrss;
    exam->setup = "";
    if (!has_finished || !run_once(exam, DOUBLINGS)) {
        /* These runs were not sized for this interpreter's speed. */
        exam->finding.kind = exam->finding.kind == GC_HANG ? GC_NOT_APPLICABLE : exam->finding.kind;
        return false;
    }
    long kib = exam->run.process.usage.ru_maxrss - kib_for_sums;
    return collections(exam) > 0 || kib < PAIRS * LEAST_PAIR_BYTES / 1024 ||
           object(exam, lacks_totals(exam) ? GC_IDLE : GC_OVER_LIMIT, "no collection was seen",
                  "no line showed one, and %d pairs that were dropped at once took %ld KiB", PAIRS,
                  kib);
}

/* This program is the first and the simplest. If it ends in peace, with no answer and no sign of a
 * collection, nothing points to the collector. */
static bool test_garbage(struct exam *exam) {
    const struct process_result *process = &exam->run.process;
    bool is_right = run_once(exam, 0);
    if (!is_right && process->ending == PROCESS_EXITED && collections(exam) == 0) {
        const char *said = process->errors.size > 0 ? process->errors.bytes : process->output.bytes;
        fatal("%s -q cannot run even a short uScheme program, and showed no collection; it exited "
              "with %d after printing \"%s\"",
              exam->check->label, process->code,
              text_printable(gc_phrase("%.*s", (int)strcspn(said, "\n"), said).text));
    }
    return is_right && run_long(exam, FEW, false) && (collections(exam) > 0 || reuses_memory(exam));
}

/* Only the test, which runs last, prints the answer. Early editions have no unit tests. */
static bool test_waiting(struct exam *exam) {
    exam->setup = "(check-expect (begin (print (answer 55)) 0) 0)\n";
    bool has_tests = run_once(exam, 0);
    exam->setup = "(check-expect (begin (print (answer (sum '(1 2 3 4 5 6 7 (8 9 10))))) 0) 0)\n";
    exam->finding = (struct gc_finding){0};
    return has_tests && test_program(exam);
}

/* Only between forms does no frame lead to the globals. */
static bool test_reading(struct exam *exam) {
    char *setup = NULL;
    for (int i = 0; i < 40; i++) {
        lab_append(&setup, "(null? '(a b c d e f g h i j k l m n o p q r s t u v w x y z))\n");
    }
    exam->setup = setup;
    bool is_right = run_once(exam, 1);
    free(setup);
    return is_right;
}

const struct interpreter_trial interpreter_programs[] = {
    {"garbage", "pairs that are dropped at once", test_garbage, source_garbage_scm, 1},
    {"sharing", "globals, sharing and assignment", test_program, source_sharing_scm, 136},
    {"stack", "values that wait on the stack", test_program, source_frames_scm, 55},
    {"cycles", "cycles through closures", test_program, source_cycles_scm, 31},
    {"quoted", "quoted data in functions", test_program, source_quoted_scm, 82},
    {"reading", "collections while a form is read", test_reading, source_quoted_scm, 82},
    {"deep", "deep lists and chains of closures", test_program, source_deep_scm, 31625},
    {"test", "quoted data in a unit test that waits to be run", test_waiting, source_garbage_scm,
     55},
    {0},
};

/* Statistics */

static bool check_words(struct exam *exam, enum line_kind kind) {
    bool copies = exam->check->homework == HOMEWORK_COPY;
    const char *forms[LINE_KINDS] = {
        "[GC stats: heap size N live data N ratio R]",
        "[Mem stats: allocated N heap size N ratio R]",
        copies ? "[Total GC work: N collections copied N objects; R copies/allocation]"
               : "[Total GC work: N collections marked N objects; R marks/allocation]"};
    const char *ending = strrchr(forms[kind], 'R') + 1;
    const statistics_lines *lines = &exam->run.lines[kind];
    for (size_t i = 0; i < lines->count; i++) {
        const struct statistics_line *line = &lines->items[i];
        if (!line->is_readable || strstr(line->text, ending) == NULL ||
            strstr(forms[kind], line->verb) == NULL) {
            return object(exam, GC_MISREPORT, "a line has the wrong words",
                          "%.200s, in place of %s", line->text, forms[kind]);
        }
    }
    return lines->count > 0 ||
           object(exam, GC_MISREPORT, "a line is missing", "neither stream has %s", forms[kind]);
}

/* A ratio may be rounded or cut. `below` may be too small, unless `is_exact`. */
static bool check_ratio(struct exam *exam, const struct statistics_line *line, int64_t above,
                        int64_t below, bool is_exact) {
    double right = (double)above / (double)below;
    double printed = strtod(line->ratio, NULL);
    bool is_close = printed < right + 0.0101 && (printed > right - 0.0101 || !is_exact);
    struct gc_phrase wanted =
        below == 0 ? gc_phrase("infinite") : gc_phrase("%.2f", is_close ? printed : right);
    return strcmp(line->ratio, wanted.text) == 0 ||
           object(exam, GC_MISREPORT, "a ratio is wrong",
                  "%.200s, but %" PRId64 " / %" PRId64 " should be printed as %s", line->text,
                  above, below, wanted.text);
}

/* The last Mem line is known to be from the exit only if there is one more than the tenths. */
static bool check_ratios(struct exam *exam) {
    bool is_right = true;
    for (size_t i = 0; is_right && i < exam->run.lines[GC_LINE].count; i++) {
        const struct statistics_line *line = &exam->run.lines[GC_LINE].items[i];
        is_right = check_ratio(exam, line, line->heap, line->live, true);
    }
    for (size_t i = 0; is_right && i < exam->run.lines[MEM_LINE].count; i++) {
        const struct statistics_line *line = &exam->run.lines[MEM_LINE].items[i];
        is_right = line->heap == 0 || check_ratio(exam, line, line->allocated, line->heap, true);
    }
    const struct statistics_line *total = foreign_last(&exam->run, TOTAL_LINE);
    return is_right &&
           check_ratio(exam, total, total->work, foreign_last(&exam->run, MEM_LINE)->allocated,
                       (int64_t)exam->run.lines[MEM_LINE].count > total->collections / 10);
}

/* A copier may copy again to grow, and give that a line, a count, both or neither. So may any
 * collector its first and last collections. */
static bool check_totals(struct exam *exam) {
    const statistics_lines *gc = &exam->run.lines[GC_LINE];
    int64_t live = 0;
    int64_t doubtful_lines = 2;
    int64_t doubtful_live = 2 * gc->items[gc->count - 1 - (gc->count > 1)].live;
    for (size_t i = 0; i < gc->count; i++) {
        const struct statistics_line *line = &gc->items[i];
        live += line->live;
        if (i > 0 && line->heap != line[-1].heap) {
            doubtful_lines++;
            doubtful_live += line->live > line[-1].live ? line->live : line[-1].live;
        }
    }
    const struct statistics_line *total = foreign_last(&exam->run, TOTAL_LINE);
    return (llabs(total->collections - (int64_t)gc->count) <= doubtful_lines &&
            llabs(total->work - live) <= doubtful_live) ||
           object(exam, GC_MISREPORT, "the Total line disagrees with the GC lines",
                  "%.200s, after %zu GC lines whose live data adds up to %" PRId64, total->text,
                  gc->count, live);
}

static bool test_lines(struct exam *exam) {
    exam->setup = "(keep 40)\n";
    if (!run_long(exam, MANY, false)) {
        return false;
    }
    if (lacks_totals(exam)) {
        finding_quote(&exam->finding, &exam->run.process);
        return object(exam, GC_MISREPORT, "the interpreter crashed at exit",
                      "%s, after the right answer and before any Total line",
                      strsignal(exam->run.process.code));
    }
    return check_words(exam, GC_LINE) && check_words(exam, TOTAL_LINE) &&
           check_words(exam, MEM_LINE) && check_ratios(exam) && check_totals(exam);
}

static bool test_live_data(struct exam *exam) {
    enum { PAIRS = 400 };
    struct statistics_line none, some, more, dropped;
    if (!measure(exam, "", FEW, &none) || !measure(exam, "(keep 400)\n", FEW, &some) ||
        !measure(exam, "(keep 800)\n", FEW, &more)) {
        return false;
    }
    int64_t rise = some.live - none.live;
    if (rise < PAIRS / 2 || llabs(more.live - some.live - rise) > rise / 3) {
        return object(exam, GC_MISREPORT, "live data does not rise with what the program keeps",
                      "it was %" PRId64 " with no pairs kept, %" PRId64 " with %d, and %" PRId64
                      " with %d",
                      none.live, some.live, PAIRS, more.live, 2 * PAIRS);
    }
    return measure(exam, "(keep 800)\n(keep 0)\n", FEW, &dropped) &&
           (dropped.live < none.live + rise / 2 ||
            object(exam, GC_MISREPORT, "live data does not fall when the program drops it",
                   "it was %" PRId64 " with no pairs kept, and %" PRId64 " after %d were dropped",
                   none.live, dropped.live, 2 * PAIRS));
}

const struct interpreter_trial interpreter_statistics[] = {
    {"lines", "the three lines, their ratios and their totals", test_lines, source_steady_scm, 55},
    {"live", "live data that rises and falls", test_live_data, source_steady_scm, 55},
    {0},
};

/* Sizing */

/* A heap may grow once more late on, at a new peak of live data, so it must grow in both of the
 * last thirds. One that grows by a unit at each collection may still be on its way to a sensible
 * size. */
static bool test_steady_heap(struct exam *exam) {
    enum { SENSIBLE_GAMMA = 10 };
    struct statistics_line last;
    if (!measure(exam, "(keep 40)\n", MANY, &last) || collections(exam) < exam->start_up + FEW) {
        return false;
    }
    const struct statistics_line *first = &exam->run.lines[GC_LINE].items[exam->start_up];
    size_t steps = collections(exam) - exam->start_up - 2;
    int64_t early = first[steps / 3].heap;
    int64_t late = first[2 * steps / 3].heap;
    return late <= early + early / 8 || last.heap <= late + late / 8 ||
           last.heap <= SENSIBLE_GAMMA * first->live ||
           object(exam, GC_SIZING, "the heap grows without end",
                  "while the program kept the same data, the lines went from %.200s to %.200s",
                  first->text, last.text);
}

/* A heap that grows by doubling, or by large units, may be well above what was asked for. One too
 * large to fill again shows its size only at exit, and can then be judged only from above. The
 * first heap may have any size. A copier may size both semispaces, and report one. */
static bool follows_gamma(struct exam *exam, double most, double *ratio) {
    struct statistics_line last = {0};
    bool is_steady = measure(exam, "(keep 400)\n", MANY, &last);
    if (!is_steady && foreign_last(&exam->run, GC_LINE) && foreign_last(&exam->run, MEM_LINE)) {
        last.live = foreign_last(&exam->run, GC_LINE)->live;
        last.heap = foreign_last(&exam->run, MEM_LINE)->heap;
    }
    if (is_fault(exam->finding.kind) || last.live <= 0) {
        return false;
    }
    *ratio = (double)last.heap / (double)last.live;
    double least = (exam->check->homework == HOMEWORK_COPY ? 0.4 : 0.8) * exam->gamma / 100;
    bool has_grown = last.heap > exam->run.lines[GC_LINE].items[0].heap;
    if ((*ratio > most && has_grown) || (is_steady && *ratio < least && !is_growing(exam))) {
        return object(exam, GC_SIZING, "the heap does not follow &gamma-desired",
                      "a steady program ended with heap size %" PRId64 " for live data %" PRId64
                      ", a ratio of %.2f, though &gamma-desired was %u, which asks for %.2f",
                      last.heap, last.live, *ratio, exam->gamma, exam->gamma / 100.0);
    }
    return is_steady;
}

/* A heap need not shrink, so the second gamma asks for far more than the first one gave. */
static bool test_gamma(struct exam *exam) {
    enum { FIRST_GAMMA = 300, MOST_FIRST_RATIO = 40 };
    double ratio = 0;
    exam->gamma = FIRST_GAMMA;
    /* A wrong figure for live data would be charged here a second time. */
    if (!exam->check->own_sizing || (exam->check->has_failed && !test_live_data(exam)) ||
        !follows_gamma(exam, MOST_FIRST_RATIO, &ratio)) {
        return false;
    }
    exam->gamma = 300 * (unsigned)ceil(fmax(ratio, FIRST_GAMMA / 100.0));
    return follows_gamma(exam, 3.0 * exam->gamma / 100, &ratio);
}

const struct interpreter_trial interpreter_sizing[] = {
    {"steady", "a steady program", test_steady_heap, source_steady_scm, 55},
    {"gamma", "two values of &gamma-desired", test_gamma, source_steady_scm, 55},
    {0},
};
