/* What every layer of one interpreter shares: the heap, names, and the roots off the stack. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "common/program.h"
#include "runtime/failure.h"
#include "runtime/value.h"

#include <signal.h>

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
    void (*count_quoted)(void *profile, struct place place);
    void *profile;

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

/* Binds `name` to a new global, whose value is unspecified. */
struct global *declare_global(struct runtime *runtime, struct symbol *name);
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

#endif
