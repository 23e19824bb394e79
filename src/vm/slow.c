/* All that the dispatch loop leaves to C: collections, compiling, throws, primitives, errors. */
#include "vm/internal.h"

/* Why the instruction at `pc` failed, in the book's words */

static _Noreturn void fail_selection(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    const char *selector = formats[machine->pc->info->opcode].name;
    value operand = machine->fp[machine->pc->b];
    if (operand == VALUE_NIL) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "in %s, %s applied to empty list",
             current_expression(machine).text, selector);
    }
    fail(&runtime->failure, FAILURE_RUN_TIME, "%s applied to non-pair %s in %s", selector,
         brief_value(runtime, operand).text, current_expression(machine).text);
}

static _Noreturn void fail_record(struct machine *machine) {
    value complaint = *machine->pc->info->site.activation->function->intrinsic->complaint;
    fail(&machine->runtime->failure, FAILURE_RUN_TIME, "%s",
         brief_value(machine->runtime, complaint).text);
}

static void expect_integer(struct machine *machine, value operand) {
    if (!is_integer(operand)) {
        fail(&machine->runtime->failure, FAILURE_RUN_TIME, "in %s, expected an integer, but got %s",
             current_expression(machine).text, brief_value(machine->runtime, operand).text);
    }
}

static value second_operand(const struct machine *machine) {
    const struct instruction *pc = machine->pc;
    if (formats[pc->info->opcode].c == ROLE_READ) {
        return machine->fp[pc->c];
    }
    /* A constant is subtracted by adding its negative. */
    int32_t constant = integer_of(pc->k.value);
    return make_integer(pc->info->primitive == PRIMITIVE_subtract ? -constant : constant);
}

static _Noreturn void fail_arithmetic(struct machine *machine) {
    struct failure *failure = &machine->runtime->failure;
    const struct debug_info *info = machine->pc->info;
    value first = machine->fp[machine->pc->b];
    value second = second_operand(machine);
    value left = info->is_swapped ? second : first;
    value right = info->is_swapped ? first : second;
    expect_integer(machine, left);
    expect_integer(machine, right);
    if (info->primitive == PRIMITIVE_divide && right == make_integer(0)) {
        fail(failure, FAILURE_RUN_TIME, "division by zero");
    }
    snprintf(failure->detail.text, sizeof failure->detail.text,
             "(%s %d %d) does not fit in 32 bits", primitives[info->primitive].name,
             integer_of(left), integer_of(right));
    fail(failure, FAILURE_RUN_TIME, "Arithmetic overflow");
}

static _Noreturn void fail_call(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    value callee = machine->fp[machine->pc->c];
    hint_for_call(&runtime->failure, machine->pc->info->site.node->source, is_function(callee));
    if (!is_function(callee)) {
        const struct node *head = machine->pc->info->site.node->children[0];
        fail(&runtime->failure, FAILURE_RUN_TIME, "%s evaluates to non-function %s in %s",
             brief_expression(head->source).text, brief_value(runtime, callee).text,
             current_expression(machine).text);
    }
    int arity = function_of(callee)->arity;
    fail(&runtime->failure, FAILURE_RUN_TIME, "in %s, expected %d argument%s but found %d",
         current_expression(machine).text, arity, arity == 1 ? "" : "s", machine->pc->d);
}

static _Noreturn void fail_as_resolved(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    const struct node *node = machine->pc->info->site.node;
    if (node->kind == NODE_NO_ANSWER) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "cond:-all-question-results-were-false");
    }
    bool is_set = node->kind == NODE_SET_UNBOUND;
    const struct symbol *name = symbol_of((is_set ? &node->source->items[1] : node->source)->atom);
    (is_set ? hint_for_set : hint_for_name)(runtime, name, node->variable);
    if (is_set) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "set unbound variable %s in %s",
             brief_text(name->name).text, current_expression(machine).text);
    }
    fail(&runtime->failure, FAILURE_RUN_TIME, "name %s not found", brief_text(name->name).text);
}

/* Clearing the way */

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
        call->k.code = code_of(machine, call->info->callee);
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
    value result = run_primitive(machine, pc->info->primitive, machine->fp + pc->b);
    sample_if_due(machine);
    check_interrupt(machine->runtime);
    machine->fp[pc->a] = result;
    machine->pc++;
}

/* The rests of open lists wait on the stack, above the frame, so its limit holds for them too. */
static bool compare_structures(struct machine *machine, value x, value y) {
    value *const bottom = machine->fp + machine->pc->info->height;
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
    switch (machine->pc->info->opcode) {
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
