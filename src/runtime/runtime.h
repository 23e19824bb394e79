/* What every layer of one interpreter shares: the heap, names, and the roots off the stack. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "runtime/failure.h"
#include "runtime/symbols.h"
#include "runtime/value.h"

#include <signal.h>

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

    struct global **globals; /* oldest first, retired ones too */
    size_t global_count, global_capacity;
    struct constant *function_constants; /* quoted inside a lambda that may still run */
    struct constant *form_constants;     /* quoted by the running form alone */
    value *temporaries;                  /* what C code holds while it allocates */
    size_t temporary_count, temporary_capacity;

    /* The search for functions that can no longer run; see syntax/quote.c. */
    uint64_t searches;
    int64_t search_steps;   /* of the last one */
    int64_t search_balance; /* the steps that forms have earned, less those spent */

    /* Shows the roots on the machine's stack, each with the name of its variable. */
    void (*visit_locals)(void *machine, gc_root_visitor *visitor, void *visit);
    void *machine;
    /* If not NULL, it is told of each quoted cell that is built. */
    void (*count_quoted)(void *profile, struct place place);
    void *profile;

    uint64_t epoch;                                  /* bytecode from an earlier epoch is stale */
    uint64_t nodes_resolved, instructions_discarded; /* these ration recompiling */
    bool is_classic;
    bool is_debugging; /* code is compiled as for --debug; a change starts a new epoch */
    volatile sig_atomic_t interrupt;
    volatile sig_atomic_t is_ending; /* the interrupt is for good */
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

#endif
