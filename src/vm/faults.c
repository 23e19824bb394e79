/* Why an instruction failed, in the book's words, and where in the user's program. */
#include "syntax/resolve.h"
#include "vm/internal.h"

const struct debug_info *current_info(const struct machine *machine) {
    const struct debug_info *info = info_of(machine->pc);
    return info->site.node != NULL ? info : info_of(machine->last_call);
}

struct brief current_expression(const struct machine *machine) {
    return brief_expression(current_info(machine)->site.node->source);
}

void locate_failure(struct machine *machine) {
    const struct debug_info *info = current_info(machine);
    bool is_in_predefined = info->site.node->source->file == NULL;
    struct frame frame = {machine->fp, machine->pc};
    while (user_call_of(info->site) == NULL && step_out(machine, &frame)) {
        info = info_of(frame.pc);
    }
    struct failure *failure = &machine->runtime->failure;
    const struct sexp *user_call = user_call_of(info->site);
    if (user_call != NULL) {
        failure->place = place_of(user_call);
        failure->call = is_in_predefined ? brief_expression(user_call) : brief_text("");
    }
}

void fail_selection(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    const char *selector = formats[info_of(machine->pc)->opcode].name;
    value operand = machine->fp[machine->pc->b];
    if (operand == VALUE_NIL) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "in %s, %s applied to empty list",
             current_expression(machine).text, selector);
    }
    fail(&runtime->failure, FAILURE_RUN_TIME, "%s applied to non-pair %s in %s", selector,
         brief_value(runtime, operand).text, current_expression(machine).text);
}

void fail_record(struct machine *machine) {
    value complaint = *info_of(machine->pc)->site.activation->function->intrinsic->complaint;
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
    if (formats[info_of(pc)->opcode].c == ROLE_READ) {
        return machine->fp[pc->c];
    }
    /* A constant is subtracted by adding its negative. */
    int32_t constant = integer_of(pc->k.value);
    return make_integer(info_of(pc)->primitive == PRIMITIVE_subtract ? -constant : constant);
}

void fail_arithmetic(struct machine *machine) {
    struct failure *failure = &machine->runtime->failure;
    const struct debug_info *info = info_of(machine->pc);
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

void fail_call(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    value callee = machine->fp[machine->pc->c];
    hint_for_call(&runtime->failure, info_of(machine->pc)->site.node->source, is_function(callee));
    if (!is_function(callee)) {
        const struct node *head = info_of(machine->pc)->site.node->children[0];
        fail(&runtime->failure, FAILURE_RUN_TIME, "%s evaluates to non-function %s in %s",
             brief_expression(head->source).text, brief_value(runtime, callee).text,
             current_expression(machine).text);
    }
    int arity = function_of(callee)->arity;
    fail(&runtime->failure, FAILURE_RUN_TIME, "in %s, expected %d argument%s but found %d",
         current_expression(machine).text, arity, arity == 1 ? "" : "s", machine->pc->d);
}

void fail_as_resolved(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    const struct node *node = info_of(machine->pc)->site.node;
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
