/* The calls that led to an error. A frame holds one call, and one more for each copy in line that
 * it is running, so the list is the same whatever the compiler put in line. */
#include "vm/internal.h"

/* With the error's place and a hint, that makes ten lines. */
enum { MOST_LINES = 8, LONGEST_CYCLE = 4 };

/* Under --debug, calls differ in their arguments, so this many are listed before any is folded. */
enum { UNFOLDED = MOST_CALLERS - MOST_LINES };

/* A function that has not returned, and where it has got to. */
struct call {
    struct frame frame;
    struct site site;
};

static const struct function *function_at(const struct call *call) {
    return call->site.activation->function;
}

/* A function that has made a tail call is no longer running, even if its frame is still there.
 * The top-level form makes none, so it is always the last. */
static bool step_to_caller(const struct machine *machine, struct call *call) {
    if (function_at(call)->is_top_level) {
        return false;
    }
    do {
        const struct activation *activation = call->site.activation;
        if (activation->caller != NULL) {
            call->site = (struct site){activation->call, activation->caller};
        } else {
            step_out(machine, &call->frame);
            call->site = call->frame.pc->info->site;
        }
    } while (call->site.node->is_tail);
    return true;
}

/* The error's place already names the user's call of a predefined function, so the list starts
 * with the user's own function. */
static struct call innermost_call(const struct machine *machine) {
    const struct debug_info *info = current_info(machine);
    struct call call = {{machine->fp, machine->pc}, info->site};
    if (info != machine->pc->info && info->opcode == OP_call) {
        step_out(machine, &call.frame); /* of a primitive */
    }
    while (function_at(&call)->is_predefined) {
        step_to_caller(machine, &call);
    }
    return call;
}

static bool reads_the_same(const struct call *a, const struct call *b) {
    return function_at(a) == function_at(b) &&
           (function_at(a)->is_predefined ||
            a->site.node->source->line == b->site.node->source->line);
}

/* A run of calls that repeats. */
struct cycle {
    size_t length, rounds;
};

static struct cycle cycle_at(const struct machine *machine, struct call start) {
    struct call second_round = start;
    for (size_t length = 1; length <= LONGEST_CYCLE && step_to_caller(machine, &second_round);
         length++) {
        struct call behind = start;
        struct call ahead = second_round;
        size_t matches = 0;
        for (; reads_the_same(&behind, &ahead); matches++) {
            step_to_caller(machine, &behind);
            step_to_caller(machine, &ahead);
        }
        if (matches >= length) {
            return (struct cycle){length, 1 + matches / length};
        }
    }
    return (struct cycle){1, 1};
}

/* The register that a formal is pinned to; NULL if its box could not be made. */
static const value *register_of(struct frame frame, const struct variable *formal) {
    const struct register_info *entry = frame.pc->info->registers;
    for (; entry != NULL; entry = entry->next) {
        if (entry->is_pinned && entry->aliases != NULL && entry->aliases->variable == formal) {
            return &frame.fp[entry->reg];
        }
    }
    return NULL;
}

/* Such as ", with xs = (1 2), n = 0". Only --debug keeps them. */
static struct brief arguments_of(const struct runtime *runtime, const struct call *call) {
    const struct function *function = function_at(call);
    struct brief text = {0};
    for (int i = 0; runtime->is_debugging && i < function->arity && !text.is_cut; i++) {
        const struct variable *formal = function->formals[i];
        const value *slot = register_of(call->frame, formal);
        if (slot != NULL) {
            brief_append(&text, text.length == 0 ? ", with " : ", ");
            brief_append(&text, formal->name->name);
            brief_append(&text, " = ");
            brief_append_glimpse(&text, runtime,
                                 is_box(*slot) ? fields_of(*slot)[BOX_CONTENTS] : *slot);
        }
    }
    return text;
}

/* `note` follows the name, and `ending` the place. */
static void add_line(struct failure *failure, const struct call *call, const char *note,
                     const char *ending) {
    struct brief name = function_title(function_at(call));
    struct place place = place_of(call->site.node->source);
    if (place.file == NULL) {
        add_caller(failure, "in %s%s%s", name.text, note, ending);
    } else {
        add_caller(failure, "in %s%s, %s%s", name.text, note, place_text(place).text, ending);
    }
}

static void add_call(struct runtime *runtime, const struct call *call) {
    add_line(&runtime->failure, call, "", arguments_of(runtime, call).text);
}

/* Lists one round of the cycle, and steps past them all. */
static void add_cycle(struct machine *machine, struct call *call, struct cycle cycle) {
    struct failure *failure = &machine->runtime->failure;
    char times[sizeof " (18446744073709551615 times)"];
    snprintf(times, sizeof times, " (%zu times)", cycle.rounds);
    for (size_t i = 0; i < cycle.length * cycle.rounds; i++) {
        if (cycle.rounds == 1) {
            add_call(machine->runtime, call);
        } else if (i < cycle.length) {
            add_line(failure, call, cycle.length == 1 ? times : "", "");
        }
        step_to_caller(machine, call);
    }
    if (cycle.length > 1) {
        add_caller(failure, "(those %zu calls, %zu times in all)", cycle.length, cycle.rounds);
    }
}

static void skip_to_top_level(struct machine *machine, struct call *call) {
    struct failure *failure = &machine->runtime->failure;
    struct call first = *call;
    size_t skipped = 0;
    while (step_to_caller(machine, call)) {
        skipped++;
    }
    if (skipped == 1) {
        add_call(machine->runtime, &first);
    } else {
        add_caller(failure, "(%zu more calls)", skipped);
    }
}

static void find_place(struct machine *machine) {
    const struct debug_info *info = current_info(machine);
    bool is_in_predefined = info->site.node->source->file == NULL;
    struct frame frame = {machine->fp, machine->pc};
    while (user_call_of(info->site) == NULL && step_out(machine, &frame)) {
        info = frame.pc->info;
    }
    struct failure *failure = &machine->runtime->failure;
    const struct sexp *user_call = user_call_of(info->site);
    if (user_call != NULL) {
        failure->place = place_of(user_call);
        failure->call = is_in_predefined ? brief_expression(user_call) : brief_text("");
    }
}

void locate_failure(struct machine *machine) {
    find_place(machine);
    struct call call = innermost_call(machine);
    if (function_at(&call)->is_top_level) {
        return;
    }
    for (int i = 0; machine->runtime->is_debugging && i < UNFOLDED; i++) {
        add_call(machine->runtime, &call);
        if (!step_to_caller(machine, &call)) {
            return;
        }
    }
    size_t lines = 2; /* kept for what is skipped, and for the top-level form */
    while (!function_at(&call)->is_top_level) {
        struct cycle cycle = cycle_at(machine, call);
        lines += cycle.length + (cycle.length > 1);
        if (lines <= MOST_LINES) {
            add_cycle(machine, &call, cycle);
        } else {
            skip_to_top_level(machine, &call);
        }
    }
    add_call(machine->runtime, &call);
}

const struct debug_info *current_info(const struct machine *machine) {
    const struct debug_info *info = machine->pc->info;
    return info->site.node != NULL ? info : machine->last_call->info;
}

struct brief current_expression(const struct machine *machine) {
    return brief_expression(current_info(machine)->site.node->source);
}
