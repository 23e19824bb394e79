/* The register machine: all that the top level needs in order to run a function. */
#ifndef VM_MACHINE_H
#define VM_MACHINE_H

#include "compile/bytecode.h"

/* A pretend call, and the instruction that a return to it lands on. */
struct stub {
    struct instruction call, landing;
    struct debug_info info;
};

struct machine {
    /* A call or a loop with its frame at or above this leaves the dispatch loop. An interrupt
     * lowers it to NULL, so one compare notices both. */
    value *volatile limit;
    struct runtime *runtime;
    const struct instruction *last_call; /* of an unknown function, which may be a primitive */
    value *catcher;                      /* the record of the innermost catch */
    value thrown;                        /* no root: the catch takes it before anything allocates */

    /* The dispatch loop saves these when it leaves. `fp` is NULL while nothing runs. */
    struct instruction *pc;
    value *fp;

    value *stack, *stack_end; /* a frame may start below the end, and reach past it */
    value *committed_end;     /* the same, for the part that is more than address space so far */
    /* Frames below this one have not run since it was set. It returns to a stub. */
    value *watermark;
    const struct instruction *marked_call; /* where it really returns */
    struct stub halt_stub, watermark_stub;

    const struct handlers *handlers;
    struct code_cache cache;
    uint64_t epoch;                   /* of their code */
    struct specialisation *top_level; /* the running form's, which is not in the cache */
    enum listing listing;

    /* See lifetime.c. */
    struct lifetimes {
        struct definition *definitions;
        struct definition *dead; /* freed at once, unless they are to be kept */
        bool keeps_dead;         /* for a verifier, which names the captures of dead closures too */
        uint64_t forms, searches;
        uint64_t earned_before, last_cost; /* in steps */
    } lifetimes;

    struct allocation_profile *allocation_profile; /* each may be NULL */
    struct time_profile *time_profile;
    volatile sig_atomic_t is_sample_due;
    bool wants_debugging; /* apart from tracing, which needs it too */
    ARRAY(struct symbol *) traced;
    ARRAY(const value *) traced_frames; /* outermost first */
};

/* The stack is smaller than asked if address space is short. False if there is none at all. */
bool start_machine(struct machine *machine, struct runtime *runtime, size_t stack_bytes);
void stop_machine(struct machine *machine);

/* Runs a top-level function. Whether it returns or raises an error, no frame is left. */
value run_function(struct machine *machine, struct function *function);

/* Undoes what an error left half done. Frees the form, or keeps it as a definition if a function
 * may still need it. Then frees dead definitions, if a search is due. No frame may be active. */
void finish_form(struct machine *machine, struct form *form);
/* Drops the roots of the lists that unreachable functions quote. False if there were none. */
bool release_quoted(void *machine);

/* These discard all code, so no form may be running. */
void set_debugging(struct machine *machine, bool is_wanted);
void set_traced(struct machine *machine, struct symbol *name, bool is_traced);

static inline bool is_tracing(const struct machine *machine) {
    return machine->traced.count > 0;
}

/* Safe in a signal handler. */
void interrupt_machine(struct machine *machine, enum interrupt reason);

void start_allocation_profile(struct machine *machine);
void start_time_profile(struct machine *machine);
/* A signal handler calls this on the machine's thread, about once in each tick. */
enum { TICK_NS = 1000000 };
void request_sample(struct machine *machine);
/* Prints the profiles that were started, on standard error. */
void finish_profiles(struct machine *machine);

/* Its name, or such as "a lambda in outer". */
struct brief function_title(const struct function *function);

/* What the heap asks about the stack. */
void visit_frames(struct machine *machine, enum gc_frames frames, gc_root_visitor *visitor,
                  void *visit);
/* The same roots, more slowly, each with a lasting name such as "keep in inner". */
void visit_named_frames(struct machine *machine, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit);
void set_watermark(struct machine *machine);
struct gc_stack stack_in_use(const struct machine *machine);

#endif
