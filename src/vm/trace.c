/* Calls and returns under --debug, where nothing is in line and each function starts with `enter`.
 * A tail call is made as an ordinary one, so that an error in it finds the caller's variables
 * whole; `enter` then moves the new frame down over the caller's. */
#include "vm/internal.h"

/* Deeper calls are numbered. */
enum { DEEPEST_INDENTED = 10 };

/* What is traced */

void set_debugging(struct machine *machine, bool is_wanted) {
    machine->wants_debugging = is_wanted;
    machine->runtime->is_debugging = is_wanted || is_tracing(machine);
    machine->runtime->epoch++;
}

void set_traced(struct machine *machine, struct symbol *name, bool is_traced) {
    size_t kept = 0;
    for (size_t i = 0; i < machine->traced.count; i++) {
        if (machine->traced.items[i] != name) {
            machine->traced.items[kept++] = machine->traced.items[i];
        }
    }
    machine->traced.count = kept;
    if (is_traced) {
        array_push(&machine->traced, name);
    }
    name->is_traced = is_traced;
    set_debugging(machine, machine->wants_debugging);
}

/* A name stands for the user's functions that it defines, local ones too, and its global's value.
 * A closure of nothing is not passed to its function, so all such closures count as the same. */
static bool stands_for(const struct symbol *name, const struct function *function,
                       const value *closure) {
    value global = name->global != NULL ? name->global->contents : VALUE_FALSE;
    return (function->name == name && !function->is_predefined) ||
           (is_function(global) && function_of(global) == function &&
            (function->capture_count == 0 || global == *closure));
}

/* Printing */

/* Nobody reads the trace of an endless loop once `head` has ended, so a failed write ends the run.
 */
static void print_line(struct machine *machine, const char *prefix, const char *text) {
    size_t depth = machine->traced_frames.count;
    char number[sizeof "[18446744073709551615] "] = "";
    if (depth >= DEEPEST_INDENTED) {
        snprintf(number, sizeof number, "[%zu] ", depth);
        depth = DEEPEST_INDENTED;
    }
    fflush(stdout);
    if (fprintf(stderr, "%*s%s%s%s\n", 2 * (int)depth, "", number, prefix, text) < 0) {
        machine->runtime->is_ending = true;
        interrupt_machine(machine, INTERRUPTED_BY_USER);
    }
}

/* A throw or an error leaves its traced frames in the list, until the next call or return. Returns
 * whether the frame at `fp` is traced. */
static bool forget_frames_above(struct machine *machine, const value *fp) {
    while (machine->traced_frames.count > 0 && array_last(&machine->traced_frames) > fp) {
        machine->traced_frames.count--;
    }
    return machine->traced_frames.count > 0 && array_last(&machine->traced_frames) == fp;
}

static void trace_call(struct machine *machine, struct symbol *name, int arity) {
    struct brief call = brief_text(name->name);
    for (int i = 0; i < arity && !call.is_cut; i++) {
        brief_append(&call, " ");
        brief_append_glimpse(&call, machine->runtime, machine->fp[i]);
    }
    brief_append(&call, ")");
    if (forget_frames_above(machine, machine->fp)) {
        machine->traced_frames.count--; /* a tail call takes its caller's level */
    }
    print_line(machine, "(", call.text);
    array_push(&machine->traced_frames, machine->fp);
    name->was_traced = true;
}

void trace_return(struct machine *machine, struct frame frame) {
    if (forget_frames_above(machine, frame.fp)) {
        struct brief result = {0};
        brief_append_glimpse(&result, machine->runtime, frame.fp[frame.pc->b]);
        machine->traced_frames.count--;
        print_line(machine, "=> ", result.text);
    }
}

/* A primitive calls nothing, so its caller's frame can stay. */
void enter_function(struct machine *machine) {
    const struct function *function = machine->pc->info->site.activation->function;
    const struct instruction *call = (const struct instruction *)machine->fp[CALL_SLOT];
    value *callers = machine->fp - call->b;
    int arity = function->arity;
    bool has_closure = function->capture_count > 0;
    forget_frames_above(machine, callers);
    if (is_tail_site(call->info->site) && function->body != NULL) {
        machine->fp = memmove(callers, machine->fp, (size_t)(arity + has_closure) * sizeof(value));
    }
    for (size_t i = 0; i < machine->traced.count; i++) {
        if (stands_for(machine->traced.items[i], function, &machine->fp[arity])) {
            trace_call(machine, machine->traced.items[i], arity);
            break;
        }
    }
    machine->pc++;
}
