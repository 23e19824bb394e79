/* All that the dispatch loop leaves to C: collections, compiling, throws, primitives, errors. */
#include "vm/internal.h"

struct instruction *code_of(struct machine *machine, struct specialisation *spec) {
    if (spec->code != NULL) {
        return spec->code;
    }
    pause_samples(machine);
    compile(machine->runtime, &machine->cache, spec, machine->listing);
    choose_handlers(machine, spec);
    if (is_generic(spec)) {
        spec->function->code = spec->code;
    }
    resume_samples(machine);
    return spec->code;
}

/* After work that may be long, so that its time is not charged to the next instruction. */
static void sample_if_due(struct machine *machine) {
    if (machine->is_sample_due) {
        take_sample(machine, &(struct frame){machine->fp, machine->pc});
    }
}

/* Leaves the cells unallocated, for the instruction to take when it is tried again. */
static void make_room_for(struct machine *machine, size_t cells) {
    struct gc_heap *heap = machine->runtime->heap;
    gc_cell *room = gc_allocate_slowly(heap, cells);
    if (room == NULL && release_quoted(machine)) {
        room = gc_allocate_slowly(heap, cells);
    }
    if (machine->is_sample_due) {
        take_sample(machine, NULL);
    }
    if (room == NULL) {
        fail_out_of_memory(machine->runtime);
    }
    heap->cursor = room;
}

static void prepare_call(struct machine *machine) {
    const struct instruction *call = machine->pc;
    value callee = machine->fp[call->c];
    if (!is_function(callee) || function_of(callee)->arity != call->d) {
        fail_call(machine);
    }
    code_of(machine, generic_specialisation(&machine->cache, function_of(callee)));
    pass_limit(machine, machine->fp + call->b);
}

static void prepare_known_call(struct machine *machine) {
    struct instruction *call = machine->pc;
    if (call->k.code == NULL) {
        call->k.code = code_of(machine, info_of(call)->callee);
    }
    pass_limit(machine, machine->fp + call->b);
}

static void throw_value(struct machine *machine) {
    value label = machine->pc->k.value;
    for (value *record = machine->catcher; record; record = (value *)record[CATCH_OUTER]) {
        struct instruction *catch = (struct instruction *)record[CATCH_INSTRUCTION];
        if (catch->k.value == label) {
            machine->thrown = machine->fp[machine->pc->b];
            machine->catcher = (value *)record[CATCH_OUTER];
            machine->pc = target_of(catch);
            unwind_to(machine, record - catch->b);
            return;
        }
    }
    struct brief name = brief_value(machine->runtime, label);
    fail(&machine->runtime->failure, FAILURE_RUN_TIME,
         "long-goto %s with no active long-label for %s", name.text, name.text);
}

static void call_primitive(struct machine *machine) {
    const struct instruction *pc = machine->pc;
    value result = run_primitive(machine, info_of(pc)->primitive, machine->fp + pc->b);
    sample_if_due(machine);
    check_interrupt(machine->runtime);
    machine->fp[pc->a] = result;
    machine->pc++;
}

/* The rests of open lists wait on the stack, above the frame, so its limit holds for them too. */
static bool compare_structures(struct machine *machine, value x, value y) {
    value *const bottom = machine->fp + info_of(machine->pc)->height;
    value *top = bottom;
    for (;;) {
        while (is_pair(x) && is_pair(y)) {
            if (is_pair(car_of(x))) {
                if ((uintptr_t)top >= (uintptr_t)machine->limit) {
                    pass_limit(machine, top);
                }
                *top++ = cdr_of(x);
                *top++ = cdr_of(y);
                x = car_of(x);
                y = car_of(y);
            } else if (equal_atoms(car_of(x), car_of(y))) {
                x = cdr_of(x);
                y = cdr_of(y);
            } else {
                return false;
            }
        }
        if (!equal_atoms(x, y) || top == bottom) {
            return equal_atoms(x, y);
        }
        y = *--top;
        x = *--top;
    }
}

bool are_same(struct machine *machine, value x, value y) {
    bool result = compare_structures(machine, x, y);
    sample_if_due(machine);
    return result;
}

void take_slow_path(struct machine *machine) {
    switch (info_of(machine->pc)->opcode) {
    case OP_cons:
    case OP_box:
    case OP_closure:
        make_room_for(machine, cells_allocated_by(machine->pc));
        break;
    case OP_loop:
    case OP_call_known:
        prepare_known_call(machine);
        break;
    case OP_call:
    case OP_tail_call:
        prepare_call(machine);
        break;
    case OP_enter:
        enter_function(machine);
        break;
    case OP_watermark:
        return_past_watermark(machine);
        break;
    case OP_throw:
        throw_value(machine);
        break;
    case OP_primitive:
        call_primitive(machine);
        break;
    case OP_car:
    case OP_cdr:
        fail_selection(machine);
    case OP_select:
        fail_record(machine);
    case OP_fail:
        fail_as_resolved(machine);
    default: /* arithmetic and comparisons */
        fail_arithmetic(machine);
    }
}
