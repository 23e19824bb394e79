/* The parts of a trial. Verbs that only run the stages need no more than stages.h. */
#ifndef USCHEME_LAB_TRIAL_H
#define USCHEME_LAB_TRIAL_H

#include "host/profile.h"
#include "lab/check/stages.h"
#include <signal.h>

/* script.c: a script says what a program does to a heap, in steps such as `xs = pair 1 ys`.
 *
 * Every list of steps is a valid script, which a correct collector passes: a step that makes no
 * sense does nothing. So a failing script can be shrunk by changing it blindly.
 */

enum action {
#define STEP(action, spelling, objects, has_parts) action,
#include "lab/check/steps.def"
#undef STEP
    ACTION_COUNT
};

/* The roots are numbered in this order. */
enum { FIRST_CONSTANT = 4, FIRST_TEMPORARY = 6, FIRST_LOCAL = 8, ROOT_COUNT = 12 };
extern const char *const script_root_names[ROOT_COUNT];

/* What may stand in a place, by the letter that marks the place in a step's spelling. */
enum role {
    ROLE_ROOT = 'R',
    ROLE_VALUE = 'V', /* a root, a number or nil, which is 0 */
    ROLE_COUNT = 'N', /* how much to do, from 1 up */
    ROLE_INDEX = 'I', /* which word, from 0 up */
    ROLE_FIGURE = 'F' /* any other number from 0 up; the shrinker leaves it alone */
};

struct operand {
    enum role role;
    bool is_root;
    int64_t number;
};

static inline struct operand script_number(int64_t number) {
    return (struct operand){ROLE_VALUE, false, number};
}

enum { MOST_OPERANDS = 3, GREATEST_NUMBER = 1000000000 };

struct step {
    enum action action;
    struct operand operands[MOST_OPERANDS];
};

struct script {
    struct step *items;
    size_t count, capacity;
};

/* Appends steps that are separated by semicolons or line ends. A bad one ends the lab. */
void script_add(struct script *script, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The steps, with "; " between them. The time grows with the square of the script's length. */
char *script_text(const struct script *script);
size_t step_parts(const struct step *step);
/* The objects that a step, or a script, asks for. */
size_t step_objects(const struct step *step);
size_t script_objects(const struct script *script);
/* The number that the last such step gives (1 if it takes none), or else `otherwise`. */
size_t script_option(const struct script *script, enum action option, size_t otherwise);
/* The most cells that the heap may have. */
size_t script_ceiling(const struct script *script);

/* The scripts that check tries, from the plainest to the hardest. */
script_maker make_hand_built, make_random, make_growing, make_large, make_exhausting;

/* Appends steps that a program might take, which depend on the seed alone. */
void add_random_steps(struct script *script, size_t count, uint64_t seed);

/* rig.c: the heap under test, and the rig that experiments run it on. */

/* These functions hold a collector to what the verifier cannot judge: that it makes the heap, stays
 * under the ceiling, and runs out of memory only when it has to. */

enum { SUBJECT_GROWTH_UNIT = 24 };

/* Each allocation or pause sets the first, for a timer to see. Once that has set the second, the
 * next is a finding. */
extern volatile sig_atomic_t subject_has_gone_on, subject_is_out_of_time;

struct subject {
    const struct gc_collector *collector;
    struct gc_heap *heap; /* NULL if the collector may refuse so small a heap, and did */
    size_t ceiling;
};

/* The options must give a collector, and either a fixed heap or a ceiling. */
struct subject subject_create(const struct gc_options *options, const struct gc_program *program);
void subject_destroy(struct subject *subject);

/* NULL when the heap is really full. */
gc_cell *subject_allocate(const struct subject *subject, size_t cells);
/* Makes pairs that are dead at once. False when the heap is really full. */
bool subject_make_garbage(const struct subject *subject, size_t pairs);
/* The same, and then requires ordinary collections to free most of them. */
void subject_churn(const struct subject *subject, size_t pairs);

/* An ordinary pause, such as an allocation may cause: a minor collection, say, or one step. */
void subject_pause(const struct subject *subject);
void subject_collect(const struct subject *subject);

/* A collector is not to blame for running out of memory if the system has. */
bool system_can_spare(size_t bytes);

/* Scripts ask whether the data survives. Experiments take that for granted, keep no model, and
 * measure what a collector reports and costs. Their rig is a heap, a small program, and a record of
 * the last pause. */

/* Live objects hang in chains from many roots, so that no chain is deep. */
enum { RIG_CHAINS = 256, RIG_CEILING = 1 << 22 };

struct rig {
    /* What is under test. */
    const struct check *check;
    const struct gc_collector *collector;
    struct gc_profile profile;

    /* An experiment may set these. */
    unsigned further_traits; /* that the verifier holds the collector to; before rig_start */
    bool returns_runs;       /* each run goes back after one object; after rig_start */

    size_t dictated_size; /* replaces the sizing rule, unless it is 0 */
    struct subject subject;
    struct gc_collector watcher; /* the collector, with some of its functions wrapped */
    void *state;
    bool is_verified;
    gc_word chains[RIG_CHAINS], newest;
    size_t kept_objects, kept_cells, newest_cells, shared_objects, shared_cells;
    uint64_t allocated; /* cells */

    uint64_t pauses;
    struct rig_pause {
        struct gc_report report;
        uint64_t allocated, swept_before, swept_after;
        size_t size_needed; /* afterwards */
    } last;
    size_t size_asked; /* of resize, the last time that it was called */
};

/* An experiment returns if the collector passes. A finding ends the process. */
struct experiment {
    const char *title; /* NULL ends a list */
    void (*run)(struct rig *rig);
};

extern const struct experiment statistics_experiments[], sizing_experiments[], cost_experiments[],
    design_experiments[];

/* Ends an experiment that does not apply to this collector. */
void rig_require(bool applies);
/* Makes a heap, in place of any earlier one. The growth unit and the ceiling have defaults. A fixed
 * heap has that size until rig_grow dictates another. */
void rig_start(struct rig *rig, struct gc_options options);

/* Fills and counts cells that were just allocated, unless they are NULL. One cell is a pair. */
gc_cell *rig_fill(struct rig *rig, gc_cell *object, size_t cells);
/* Allocates an object that stays alive; and one that two references lead to. */
void rig_keep(struct rig *rig, size_t cells);
void rig_keep_shared(struct rig *rig, size_t cells);
/* Keeps so many pairs, each after a dead one if `leaves_holes`. */
void rig_keep_pairs(struct rig *rig, size_t pairs, bool leaves_holes);
/* Allocates an object that is dead at once; and one that lives until the next of its kind. */
gc_cell *rig_drop(struct rig *rig, size_t cells);
void rig_replace_newest(struct rig *rig, size_t cells);
/* Drops objects, of which the last comes just after a pause. */
void rig_drop_until_pause(struct rig *rig, size_t cells);

/* Takes a fixed heap to a size in so many collections, and dictates that size from then on. */
void rig_grow(struct rig *rig, size_t size, size_t steps);
/* Runs a collection, full or as allocation causes it, and returns how many kept objects moved. */
size_t rig_count_moves(struct rig *rig, bool full);

size_t rig_heap_size(const struct rig *rig);
uint64_t rig_swept(const struct rig *rig);
/* The least heap that holds so many cells, by the collector's least gamma. */
size_t rig_size_for(const struct rig *rig, size_t cells);

/* A finding that the contract allows: a warning, unless there is a homework. */
#define rig_object(rig, ...)                                                                       \
    finding_exit((rig)->check->homework == NO_HOMEWORK, finding_make(__VA_ARGS__))

/* The most that this process has had resident. */
size_t peak_bytes_used(void);
/* True under AddressSanitizer or Valgrind. */
bool has_memory_checker(void);

/* model.c: a program's roots and objects, kept twice: in the heap under test, and in a model, which
 * is an array that is never collected. The two must always hold the same graph. */

/* After the script's roots come stack words that are not roots, and then the further frames. */
enum { FIRST_RAW_WORD = ROOT_COUNT, RAW_WORD_COUNT = 4, FIRST_FRAME = ROOT_COUNT + RAW_WORD_COUNT };

/* In the model, a reference's address is its offset in `cells`. An immediate is the same in both.
 */
struct value {
    gc_word real, model;
};

struct model {
    ARRAY(gc_word) real_slots, model_slots;
    size_t watermark; /* the stack's slots below this one count as unchanged */
    ARRAY(gc_cell) cells;
};

struct model model_create(void);
void model_free(struct model *model);
/* The callbacks through which a heap sees the real slots. */
struct gc_program model_program(struct model *model);

static inline struct value model_number(int64_t number) {
    return (struct value){(gc_word)number << 2, (gc_word)number << 2};
}

struct value model_get(struct model *model, size_t slot);
void model_set(struct model *model, size_t slot, struct value value);
void model_push(struct model *model, struct value value);

/* Gives cells that were just allocated a twin in the model, and returns the reference to both. */
struct value model_add(struct model *model, gc_cell *real, size_t cells, gc_word tag);
gc_word *model_words(const struct model *model, struct value object);

/* A difference is a finding, with this as the likely mistake. */
void model_compare(const struct model *model, const char *mistake);

/* Carries out a script on a real heap, and on the model beside it. Returns only if nothing is
 * wrong. */
void mutator_run(const struct check *check, const struct gc_collector *collector,
                 const struct script *script);

/* trial.c: one trial of a collector, in a process of its own, so that a crash or a hang is only a
 * finding. The lab itself never loads the collector. */

/* A Scheme program that tests itself, and uscheme's options for it. */
struct program_trial {
    const char *name, *text;
    const char *options[2];
};

/* One with no name ends the list. */
extern const struct program_trial program_trials[];

/* interpreter.c: a trial of a whole interpreter. One with no title ends a list. */
struct exam;
struct interpreter_trial {
    const char *name, *title;
    bool (*run)(struct exam *exam); /* false if there is a finding, or too little to judge by */
    const char *program;            /* defines (step) */
    int answer;                     /* which that returns every time */
};

extern const struct interpreter_trial interpreter_programs[], interpreter_statistics[],
    interpreter_sizing[];
struct gc_finding interpreter_trial_run(const struct check *check,
                                        const struct interpreter_trial *trial);

struct trial {
    struct check check;
    /* One of these is set; or none, just to load the collector. */
    const struct script *script;
    const struct experiment *experiment;
    const struct program_trial *program;
    const struct interpreter_trial *foreign;
    bool is_hurried;      /* it has no more time in all than between two allocations */
    bool draws_last_heap; /* of a script that passes */
};

/* A trial that passes gives GC_NOTHING_FOUND. With `is_in_process`, a finding ends the lab, and a
 * Scheme program takes its place. */
struct gc_finding trial_run(struct trial trial);

struct failure {
    struct script script;
    struct gc_finding finding;
};

/* The CPU time of all the child processes that have ended. */
double cpu_seconds_of_trials(void);
/* Makes a failing script as small as it will go, in about `cpu_seconds`. */
void shrink(struct failure *failure, struct check check, double cpu_seconds);

#endif
