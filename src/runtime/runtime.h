/* What every layer of one interpreter shares: the heap, names, and the roots off the stack. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "common/common.h"
#include "runtime/value.h"

#include <assert.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>

struct runtime;

/* print.c: values as text, whole on standard output or cut short for a message. */

enum { BRIEF_LENGTH = 400 };

/* Returned by value, so that `brief_value(...).text` can be an argument of printf. */
struct brief {
    size_t length;
    bool is_cut; /* it ends in "..." and takes no more */
    char text[BRIEF_LENGTH + sizeof "..."];
};

bool continues_utf8(char byte);

void brief_append(struct brief *brief, const char *text);
/* Appends an integer, a boolean, () or a symbol. */
void brief_append_atom(struct brief *brief, value atom);
struct brief brief_text(const char *text);
struct brief brief_value(const struct runtime *runtime, value v);
/* Appends a value that is cut shorter still, so that several fit on a line. */
void brief_append_glimpse(struct brief *brief, const struct runtime *runtime, value v);

/* Stops early if the run is interrupted or the write fails. */
void print_value(const struct runtime *runtime, value v);

/* failure.c: errors. Raising one abandons the innermost attempt. */

enum failure_kind { FAILURE_RUN_TIME, FAILURE_SYNTAX, FAILURE_LOWERING, FAILURE_INTERRUPT };

struct place {
    const char *file; /* NULL in predefined code */
    uint32_t line;
};

/* The file of a place that is in no file. */
#define STANDARD_INPUT "standard input"

/* "at f.scm line 2". Editors follow that, if a comma or the end of the line comes next. */
struct place_text {
    char text[PATH_MAX + sizeof "at  line 4294967295"];
};

struct place_text place_text(struct place place);

enum { MOST_CALLERS = 18 };

/* Whoever knows the place, the call or a hint fills it in before the error is raised. */
struct failure {
    jmp_buf *attempt;
    enum failure_kind kind;
    struct place place;
    struct place test; /* of the unit test that the error cut short */
    struct brief call; /* the user's call, when the error is inside a predefined function */
    char message[4 * BRIEF_LENGTH];
    char callers[MOST_CALLERS * 3 * BRIEF_LENGTH]; /* whole lines */
    struct brief detail; /* an overflow's operands, or the roots that filled the heap */
    char hint[2 * BRIEF_LENGTH];
    size_t names_compared; /* in all the searches for a near spelling so far */
};

/* Runs `action`. False means that it raised the error that `failure` now describes. */
bool attempt(struct failure *failure, void (*action)(void *), void *argument);

_Noreturn void fail(struct failure *failure, enum failure_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define fail_at(failure, where, ...) ((failure)->place = (where), fail(failure, __VA_ARGS__))
/* Raises the error that `failure` already describes. */
_Noreturn void raise_failure(struct failure *failure);

void set_hint(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Adds a line to the calls that led to the error. It takes no indent and no newline. */
void add_caller(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* False if NOERRORLOC is in the environment. Messages then leave out files and lines. */
bool shows_places(void);

/* Writes the message, then its details, to standard error. */
void report_failure(const struct failure *failure);
/* Writes just the indented lines: the test, the place, the callers, the detail and the hint. */
void report_details(const struct failure *failure);
void report_test_place(struct place test);
void print_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* runtime.c */

/* Many small allocations, outside the collected heap, that are freed together. A zeroed arena is
 * empty. */
struct arena {
    struct chunk *chunks;
    size_t room; /* unused bytes in the newest chunk */
};

/* Returns zeroed memory, aligned so that its address has room for a tag. */
void *arena_allocate(struct arena *arena, size_t size);
bool arena_holds(const struct arena *arena, const void *address);
void arena_free(struct arena *arena);

/* Each spelling is stored once, with what it means as a name. */
struct symbol {
    struct global *global;
    struct binding *local; /* the innermost one, while a form is being resolved */
    const struct keyword *keyword;
    const struct symbol *next_keyword;
    size_t length;
    bool is_traced, was_traced; /* the second, once a call has been shown */
    char name[];
};

struct symbols {
    struct map by_hash;
    struct arena arena;
};

/* A symbol that is in no table, so equal to no other. */
struct symbol *new_symbol(struct arena *arena, const char *name, size_t length);
struct symbol *intern(struct symbols *symbols, const char *name, size_t length);
struct symbol *symbol_named(struct symbols *symbols, const char *name);

struct global {
    value contents;
    struct symbol *name;
    bool is_predefined;  /* it existed before the program started */
    bool is_unfinished;  /* its first definition has yet to give it a value */
    bool may_change;     /* so the compiler must not assume its value */
    unsigned changes;    /* how often it has made the bytecode stale */
    uint64_t assumed_in; /* the last epoch whose bytecode assumed its value */
};

/* A root slot for one quoted list. */
struct constant {
    value contents;
    struct function *owner; /* the innermost one that quotes it */
    struct constant *next;
};

enum interrupt { NOT_INTERRUPTED, INTERRUPTED_BY_USER, INTERRUPTED_BY_TIMER };

struct runtime {
    struct gc_heap *heap;
    struct symbols symbols;
    const struct symbol *keywords;
    struct arena lasting; /* all that lives as long as the interpreter */

    ARRAY(struct global *) globals;      /* oldest first, retired ones too */
    struct constant *function_constants; /* quoted inside a lambda that may still run */
    struct constant *form_constants;     /* quoted by the running form alone */
    ARRAY(value) temporaries;            /* what C code holds while it allocates */

    uint64_t source_size; /* the nodes and quoted cells so far, which pay for work on them */

    /* What the layers below the machine ask of it. */
    void *machine;
    /* Shows the roots on its stack, each with the name of its variable. */
    void (*visit_locals)(void *machine, gc_root_visitor *visitor, void *visit);
    bool (*release_quoted)(void *machine);
    /* If not NULL, it is told of each quoted cell that is built. */
    void (*count_quoted)(void *machine, struct place place);

    uint64_t epoch; /* bytecode from an earlier epoch is stale */
    bool is_classic;
    bool names_every_caller; /* each user's call of a predefined function is specialised */
    bool is_debugging;       /* code is compiled as for --debug; a change starts a new epoch */
    volatile sig_atomic_t interrupt;
    volatile sig_atomic_t is_ending; /* the interrupt is for good */
    FILE *values;                    /* where the program prints */
    int write_error;                 /* why standard output failed */
    struct failure failure;
};

void free_runtime(struct runtime *runtime);

/* Returns the name's global. A new one is unfinished until it is assigned. */
struct global *declare_global(struct runtime *runtime, struct symbol *name);
/* Unbinds their names. The slots stay, since a closure that escaped may refer to one. */
void unbind_unfinished_globals(struct runtime *runtime);
/* Says that the global is about to change. No frame may be active. */
void withdraw_assumption(struct runtime *runtime, struct global *global);
void assign_global(struct runtime *runtime, struct global *global, value contents);

void push_temporary(struct runtime *runtime, value v);
value pop_temporary(struct runtime *runtime);

void visit_runtime_roots(struct runtime *runtime, gc_root_visitor *visitor, void *visit);

bool has_lost_output(struct runtime *runtime);
/* Whether a signal or a failed write has ended the run, so that no further form may start. */
bool must_end(struct runtime *runtime);
/* Raises the error for a pending interrupt or for the end of the run, if there is one. */
void check_interrupt(struct runtime *runtime);

/* A walk over the objects that some values reach. Its marks are kept outside the heap, so it
 * changes nothing there and suits every collector. Nothing may allocate until it ends.
 * Fill in the first group of fields, and leave the rest zero. */
struct walk {
    const struct runtime *runtime;
    /* Returns whether to go on to what the object refers to. Its mark starts as 0. */
    bool (*enter)(void *context, gc_cell *object, uint8_t *mark);
    void *context;
    uint64_t most_work; /* 0 for no limit */

    uint64_t work;     /* in cells visited, with the cost of the marks counted in */
    bool has_given_up; /* at the limit, or because memory ran out or the run was interrupted */
    struct map marks;  /* a block of them for each stretch of addresses */
    ARRAY(gc_cell *) pending; /* entered, but their words are still to follow */
};

void walk_from(struct walk *walk, value root);
void end_walk(struct walk *walk);

/* tally.c: amounts by name and place, for a census or a profile. A zeroed tally is empty. */

/* It outlives the function that it speaks of, so its strings are the names of symbols, or static.
 */
struct tally_row {
    const char *name;
    struct place place;
    uint64_t amount;
    uint8_t mark; /* for the caller's own use; it starts as 0 */
    struct tally_row *same_hash;
};

struct tally {
    ARRAY(struct tally_row *) rows;
    struct map by_hash;
    struct arena arena;
};

/* Adds the row if it is new. Strings are compared by address. */
struct tally_row *tally_row(struct tally *tally, const char *name, struct place place);
/* Puts the largest amount first. */
void sort_tally(struct tally *tally);
void free_tally(struct tally *tally);

/* census.c: what is alive in the heap, and which roots keep it so. */

enum { HEAVIEST_GLOBALS = 3 };

/* Prints the live cells by kind, and the roots that keep the most alive. The first few globals
 * among those go into `heaviest`, which comes filled with NULL. */
void print_census(struct runtime *runtime, FILE *out,
                  const struct global *heaviest[HEAVIEST_GLOBALS]);

/* Raises the error for an allocation that has just failed, and names the roots that held most. */
_Noreturn void fail_out_of_memory(struct runtime *runtime);

/* The resolver and the compiler recurse on source, so they need more C stack than is usual. */
void run_on_deep_stack(void *(*action)(void *), void *argument);
/* How deeply source may nest on the stack that is in use. */
size_t most_nesting(void);
/* Lowers `bytes` to at most one of so many equal shares of a resource, such as RLIMIT_AS. */
size_t fair_share(size_t bytes, int resource, unsigned shares);

#endif
