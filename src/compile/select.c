/* Instruction selection, for primitives and calls. */
#include "compile/passes.h"

#include <stdlib.h>

/* Primitives to instructions. A constant operand rides in the instruction where it can. */

static bool is_integer_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_integer(term->constant);
}

static bool is_atom_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_atom(term->constant);
}

static struct ir_op with_registers(struct generator *g, const struct term *term,
                                   enum opcode opcode) {
    struct ir_op op = {.opcode = opcode};
    generate_operands(g, term, &op);
    return op;
}

static struct ir_op with_constant(struct generator *g, const struct term *operand,
                                  enum opcode opcode, value constant) {
    return (struct ir_op){opcode, .b = generate_operand(g, operand, false), .k.value = constant};
}

static struct ir_op commutative(struct generator *g, const struct term *term, enum opcode opcode,
                                enum opcode opcode_k, bool (*fits)(const struct term *)) {
    for (int i = 1; i >= 0; i--) {
        if (fits(term->children[i])) {
            value constant = term->children[i]->constant;
            struct ir_op op = with_constant(g, term->children[1 - i], opcode_k, constant);
            op.is_swapped = i == 0;
            return op;
        }
    }
    return with_registers(g, term, opcode);
}

/* A positive divisor needs no check, and the negative of one cannot overflow. */
static bool has_positive_right(const struct term *term) {
    return is_integer_constant(term->children[1]) && integer_of(term->children[1]->constant) > 0;
}

static struct ir_op division(struct generator *g, const struct term *term) {
    if (has_positive_right(term)) {
        return with_constant(g, term->children[0], OP_divide_k, term->children[1]->constant);
    }
    return with_registers(g, term, OP_divide);
}

static struct ir_op subtraction(struct generator *g, const struct term *term) {
    if (has_positive_right(term)) {
        return with_constant(g, term->children[0], OP_add_k, -term->children[1]->constant);
    }
    return with_registers(g, term, OP_subtract);
}

/* a > b is b < a. */
static struct ir_op comparison(struct generator *g, const struct term *term, enum opcode opcode) {
    struct ir_op op = with_registers(g, term, opcode);
    if (term->primitive == PRIMITIVE_GREATER) {
        return (struct ir_op){opcode, .b = op.c, .c = op.b, .is_swapped = true};
    }
    return op;
}

static struct ir_op on_record(struct generator *g, const struct term *term, enum opcode opcode) {
    const struct function *predicate = term->record.predicate;
    struct ir_op op = with_constant(g, term->children[0], opcode, predicate->record_tag);
    op.c = predicate->record_fields;
    op.d = term->record.field;
    return op;
}

/* Tests */

/* x > k is the opposite of x < k + 1, where the 1 is in the unused low half of the word. */
static struct ir_op order_test(struct generator *g, const struct term *term, bool *sense) {
    for (int i = 1; i >= 0; i--) {
        if (is_integer_constant(term->children[i])) {
            bool is_above = (term->primitive == PRIMITIVE_GREATER) == (i == 1);
            *sense ^= is_above;
            value bound = term->children[i]->constant + is_above;
            return with_constant(g, term->children[1 - i], OP_if_less_k, bound);
        }
    }
    return comparison(g, term, OP_if_less);
}

static struct ir_op tag_test(struct generator *g, const struct term *term, value mask, int bits) {
    struct ir_op op = with_constant(g, term->children[0], OP_if_tag, mask);
    op.c = bits;
    return op;
}

static struct ir_op test_for(struct generator *g, const struct term *term, bool *sense) {
    if (term->kind == TERM_IS_SAME) {
        return commutative(g, term, OP_if_same, OP_if_equal_k, is_atom_constant);
    }
    if (term->kind == TERM_IS_RECORD) {
        return on_record(g, term, OP_if_record);
    }
    switch (term->primitive) {
    case PRIMITIVE_EQUAL:
        return commutative(g, term, OP_if_equal, OP_if_equal_k, is_atom_constant);
    case PRIMITIVE_IS_NULL:
        return with_constant(g, term->children[0], OP_if_equal_k, VALUE_NIL);
    case PRIMITIVE_IS_BOOLEAN:
        return tag_test(g, term, ~(value)(VALUE_TRUE ^ VALUE_FALSE), VALUE_FALSE);
    case PRIMITIVE_IS_NUMBER:
        return tag_test(g, term, UINT32_MAX, 0);
    case PRIMITIVE_IS_PAIR:
        return tag_test(g, term, GC_TAG_MASK, GC_PAIR_TAG);
    case PRIMITIVE_IS_SYMBOL:
        return tag_test(g, term, GC_TAG_MASK, SYMBOL_TAG);
    case PRIMITIVE_IS_FUNCTION:
        *sense = !*sense;
        return tag_test(g, term, FUNCTION_BITS, 0);
    default:
        return order_test(g, term, sense);
    }
}

bool generate_test(struct generator *g, const struct term *term, bool sense, int label) {
    bool is_order = is_primitive(term, PRIMITIVE_LESS) || is_primitive(term, PRIMITIVE_GREATER);
    if (!is_order && !is_predicate(term)) {
        return false;
    }
    struct ir_op op = test_for(g, term, &sense);
    op.opcode = sense ? op.opcode : opposite_test(op.opcode);
    op.a = label;
    emit(g, term, op);
    return true;
}

/* Values */

static struct ir_op operation_for(struct generator *g, const struct term *term) {
    const struct term *first = term->children[0];
    if (term->kind == TERM_SELECT) {
        return on_record(g, term, OP_select);
    }
    switch (term->primitive) {
    case PRIMITIVE_ADD:
        return commutative(g, term, OP_add, OP_add_k, is_integer_constant);
    case PRIMITIVE_SUBTRACT:
        return subtraction(g, term);
    case PRIMITIVE_MULTIPLY:
        return commutative(g, term, OP_multiply, OP_multiply_k, is_integer_constant);
    case PRIMITIVE_DIVIDE:
        return division(g, term);
    case PRIMITIVE_LESS:
    case PRIMITIVE_GREATER:
        return comparison(g, term, OP_less);
    case PRIMITIVE_EQUAL:
        return commutative(g, term, OP_equal, OP_equal_k, is_atom_constant);
    case PRIMITIVE_IS_NULL:
        return with_constant(g, first, OP_equal_k, VALUE_NIL);
    case PRIMITIVE_CONS:
        return with_registers(g, term, OP_cons);
    case PRIMITIVE_CAR:
        return (struct ir_op){OP_car, .b = generate_operand(g, first, false)};
    case PRIMITIVE_CDR:
        return (struct ir_op){OP_cdr, .b = generate_operand(g, first, false)};
    default:
        return (struct ir_op){OP_output, .b = generate_operand(g, first, false),
                              .c = term->primitive};
    }
}

static void generate_type_test(struct generator *g, const struct term *term, int to) {
    int no = new_label(g);
    int end = new_label(g);
    generate_test(g, term, false, no);
    deliver_constant(g, term, VALUE_TRUE, to);
    emit_jump(g, term, end);
    place_label(g, no);
    deliver_constant(g, term, VALUE_FALSE, to);
    place_label(g, end);
}

/* Of the predicates, only = and null? have an instruction that gives a value. */
void generate_operation(struct generator *g, const struct term *term, int to) {
    if (is_predicate(term) && !is_primitive(term, PRIMITIVE_EQUAL) &&
        !is_primitive(term, PRIMITIVE_IS_NULL)) {
        generate_type_test(g, term, to);
    } else {
        emit_value(g, term, operation_for(g, term), to);
    }
}

/* Calls to instructions. An ordinary call builds a new frame at the top of this one; a tail call
 * rearranges this one. */

enum { MOST_SEARCHED = 64 };

static struct ir_op start_call(const struct term *term) {
    if (term->kind == TERM_KNOWN_CALL) {
        return (struct ir_op){OP_call_known, .callee = term->callee, .argument_count = term->count};
    }
    int count = term->count - 1;
    return (struct ir_op){OP_call, .d = count, .argument_count = count};
}

static void generate_ordinary_call(struct generator *g, const struct term *term, int to) {
    struct ir_op call = start_call(term);
    int first = term->count - call.argument_count;
    int return_slot = g->top;
    if (call.opcode == OP_call) {
        call.c = generate_operand(g, term->children[0], term->assigns);
    }
    g->top = return_slot;
    call.b = reserve(g, 1) + 1;
    for (int i = first; i < term->count; i++) {
        generate_term(g, term->children[i], g->top);
        hold(g, reserve(g, 1), term->children[i]);
    }
    g->top = return_slot;
    emit_value(g, term, call, to);
}

/* Tail calls */

/* Whether the term may need the register. It says yes when the search runs out of fuel. */
static bool may_need(const struct term *term, int reg, int *fuel) {
    bool has_local = term->kind == TERM_LOCAL || term->kind == TERM_SET_LOCAL;
    bool leaves = term->kind == TERM_BREAK || term->kind == TERM_CONTINUE;
    if (--*fuel < 0 || leaves || (has_local && term->local->reg == reg)) {
        return true;
    }
    for (int i = 0; i < term->count; i++) {
        if (may_need(term->children[i], reg, fuel)) {
            return true;
        }
    }
    return false;
}

struct slot {
    int source;  /* where the argument waits: NO_REGISTER if in place, or if a constant */
    int readers; /* waiting arguments that are in this register */
};

/* Argument i belongs in register i, and slot i describes both. */
struct shuffle {
    struct generator *g;
    const struct term *call;
    struct term *const *arguments;
    int count;
    struct slot *slots;
};

static bool later_arguments_need(const struct shuffle *shuffle, int i) {
    int fuel = MOST_SEARCHED;
    for (int later = i + 1; later < shuffle->count; later++) {
        if (may_need(shuffle->arguments[later], i, &fuel)) {
            return true;
        }
    }
    return false;
}

static void evaluate_argument(struct shuffle *shuffle, int i) {
    const struct term *argument = shuffle->arguments[i];
    struct slot *slots = shuffle->slots;
    slots[i].source = NO_REGISTER;
    if (argument->kind == TERM_CONSTANT) {
        return;
    }
    if (argument->kind != TERM_LOCAL && slots[i].readers == 0 &&
        !later_arguments_need(shuffle, i)) {
        generate_term(shuffle->g, argument, i);
        hold(shuffle->g, i, argument);
        return;
    }
    int source = generate_operand(shuffle->g, argument, shuffle->call->assigns);
    if (source != i) {
        slots[i].source = source;
        if (source < shuffle->count) {
            slots[source].readers++;
        }
    }
}

/* Fills register i if nothing waits in it, which may free its source in turn. */
static void move_chain(struct shuffle *shuffle, int i) {
    struct slot *slots = shuffle->slots;
    while (slots[i].source != NO_REGISTER && slots[i].readers == 0) {
        int source = slots[i].source;
        emit_move(shuffle->g, shuffle->call, i, source);
        slots[i].source = NO_REGISTER;
        if (source >= shuffle->count) {
            return;
        }
        slots[source].readers--;
        i = source;
    }
}

/* Once the chains are done, only cycles are left. Each is broken through a spare register. */
static void move_arguments(struct shuffle *shuffle) {
    struct slot *slots = shuffle->slots;
    for (int i = 0; i < shuffle->count; i++) {
        move_chain(shuffle, i);
    }
    for (int i = 0; i < shuffle->count; i++) {
        int source = slots[i].source;
        if (source != NO_REGISTER) {
            emit_move(shuffle->g, shuffle->call, shuffle->g->top, source);
            slots[i].source = shuffle->g->top;
            slots[source].readers--;
            move_chain(shuffle, source);
        }
    }
    for (int i = 0; i < shuffle->count; i++) {
        if (shuffle->arguments[i]->kind == TERM_CONSTANT) {
            generate_term(shuffle->g, shuffle->arguments[i], i);
        }
    }
}

static void generate_tail_call(struct generator *g, const struct term *term) {
    struct ir_op call = start_call(term);
    int count = call.argument_count;
    call.opcode = call.opcode == OP_call ? OP_tail_call : OP_loop;
    if (g->top < count) {
        reserve(g, count - g->top);
    }
    if (call.opcode == OP_tail_call) {
        call.c = generate_operand(g, term->children[0], term->assigns);
        if (call.c < count) {
            emit_move(g, term, g->top, call.c);
            call.c = hold(g, reserve(g, 1), term->children[0]);
        }
    }
    struct shuffle shuffle = {g, term, &term->children[term->count - count], count,
                              allocate((size_t)count * sizeof(struct slot))};
    for (int i = 0; i < count; i++) {
        evaluate_argument(&shuffle, i);
    }
    move_arguments(&shuffle);
    free(shuffle.slots);
    emit(g, term, call);
}

/* In (let ([x (f)]) x), the call ends up last, but keeps its frame, as a backtrace must show. */
void generate_call(struct generator *g, const struct term *term, int to) {
    if (to == RESULT && is_tail_site(term->site) && !g->ir.is_debugging) {
        generate_tail_call(g, term);
    } else {
        generate_ordinary_call(g, term, to);
    }
}
