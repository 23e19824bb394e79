/* Instruction selection, for primitives and calls, and a peephole that drops repeated work. */
#include "compile/passes.h"

/* Primitives. A constant operand rides in the instruction where it can. */

static bool is_integer_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_integer(term->constant);
}

static bool is_atom_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_atom(term->constant);
}

struct ir_op select_operands(struct generator *g, const struct term *term, enum opcode opcode) {
    struct ir_op op = {.opcode = opcode};
    if (term->count > 0) {
        op.b =
            generate_operand(g, term->children[0], term->count > 1 && term->children[1]->assigns);
    }
    if (term->count > 1) {
        op.c = generate_operand(g, term->children[1], false);
    }
    return op;
}

/* The child at this index goes in b. */
static struct ir_op with_k(struct generator *g, const struct term *term, int index,
                           enum opcode opcode, value k) {
    int b = generate_operand(g, term->children[index], false);
    return (struct ir_op){opcode, .b = b, .k.value = k, .is_swapped = index == 1};
}

static struct ir_op commutative(struct generator *g, const struct term *term, enum opcode opcode,
                                enum opcode opcode_k, bool (*fits)(const struct term *)) {
    for (int i = 1; i >= 0; i--) {
        if (fits(term->children[i])) {
            return with_k(g, term, 1 - i, opcode_k, term->children[i]->constant);
        }
    }
    return select_operands(g, term, opcode);
}

static struct ir_op select_add(struct generator *g, const struct term *term) {
    return commutative(g, term, OP_add, OP_add_k, is_integer_constant);
}

static struct ir_op select_multiply(struct generator *g, const struct term *term) {
    return commutative(g, term, OP_multiply, OP_multiply_k, is_integer_constant);
}

static struct ir_op select_equal(struct generator *g, const struct term *term) {
    return commutative(g, term, OP_if_equal, OP_if_equal_k, is_atom_constant);
}

/* A positive divisor needs no check, and the negative of one cannot overflow. */
static bool has_positive_right(const struct term *term) {
    return is_integer_constant(term->children[1]) && integer_of(term->children[1]->constant) > 0;
}

static struct ir_op select_subtract(struct generator *g, const struct term *term) {
    return has_positive_right(term) ? with_k(g, term, 0, OP_add_k, -term->children[1]->constant)
                                    : select_operands(g, term, OP_subtract);
}

static struct ir_op select_divide(struct generator *g, const struct term *term) {
    return has_positive_right(term) ? with_k(g, term, 0, OP_divide_k, term->children[1]->constant)
                                    : select_operands(g, term, OP_divide);
}

/* a > b is b < a. And x > k is the opposite of x < k + 1, with the 1 in the low half of the word.
 */
static struct ir_op comparison(struct generator *g, const struct term *term, bool is_greater) {
    for (int i = 1; i >= 0; i--) {
        if (is_integer_constant(term->children[i])) {
            bool is_above = is_greater == (i == 1);
            return with_k(g, term, 1 - i, is_above ? OP_unless_less_k : OP_if_less_k,
                          term->children[i]->constant + is_above);
        }
    }
    struct ir_op op = select_operands(g, term, OP_if_less);
    return is_greater ? (struct ir_op){OP_if_less, .b = op.c, .c = op.b, .is_swapped = true} : op;
}

static struct ir_op select_less(struct generator *g, const struct term *term) {
    return comparison(g, term, false);
}

static struct ir_op select_greater(struct generator *g, const struct term *term) {
    return comparison(g, term, true);
}

static struct ir_op select_cons(struct generator *g, const struct term *term) {
    return select_operands(g, term, OP_cons);
}

static struct ir_op select_car(struct generator *g, const struct term *term) {
    return select_operands(g, term, OP_car);
}

static struct ir_op select_cdr(struct generator *g, const struct term *term) {
    return select_operands(g, term, OP_cdr);
}

static struct ir_op select_is_null(struct generator *g, const struct term *term) {
    return with_k(g, term, 0, OP_if_equal_k, VALUE_NIL);
}

static struct ir_op tag_test(struct generator *g, const struct term *term, value mask, int bits) {
    struct ir_op op = with_k(g, term, 0, OP_if_tag, mask);
    op.c = bits;
    return op;
}

static struct ir_op select_is_boolean(struct generator *g, const struct term *term) {
    return tag_test(g, term, ~(value)(VALUE_TRUE ^ VALUE_FALSE), VALUE_FALSE);
}

static struct ir_op select_is_number(struct generator *g, const struct term *term) {
    return tag_test(g, term, UINT32_MAX, 0);
}

static struct ir_op select_is_pair(struct generator *g, const struct term *term) {
    return tag_test(g, term, GC_TAG_MASK, GC_PAIR_TAG);
}

static struct ir_op select_is_symbol(struct generator *g, const struct term *term) {
    return tag_test(g, term, GC_TAG_MASK, SYMBOL_TAG);
}

static struct ir_op select_is_function(struct generator *g, const struct term *term) {
    return with_k(g, term, 0, OP_unless_tag, FUNCTION_BITS);
}

static struct ir_op select_intrinsic(struct generator *g, const struct term *term) {
    const struct intrinsic *intrinsic = term->function->intrinsic;
    if (intrinsic->kind == INTRINSIC_EQUAL) {
        return commutative(g, term, OP_if_same, OP_if_equal_k, is_atom_constant);
    }
    enum opcode opcode = intrinsic->kind == INTRINSIC_ACCESSOR ? OP_select : OP_if_record;
    struct ir_op op = with_k(g, term, 0, opcode, intrinsic->tag);
    op.c = intrinsic->field_count;
    op.d = intrinsic->field;
    return op;
}

/* Puts the last `argument_count` children in a row of registers from `top` on. */
static struct ir_op with_arguments(struct generator *g, const struct term *term, struct ir_op op) {
    op.b = g->top;
    for (int i = term->count - op.argument_count; i < term->count; i++) {
        generate_term(g, term->children[i], g->top);
        hold(g, reserve(g, 1), term->children[i]);
    }
    return op;
}

static struct ir_op select_in_c(struct generator *g, const struct term *term) {
    return with_arguments(g, term, (struct ir_op){OP_primitive, .argument_count = term->count});
}

struct ir_op select_operation(struct generator *g, const struct term *term) {
    static struct ir_op (*const selectors[])(struct generator *, const struct term *) = {
#define IN_LINE(name, ...) [PRIMITIVE_##name] = select_##name,
#define IN_C(name, ...) [PRIMITIVE_##name] = select_in_c,
#include "syntax/primitives.def"
    };
    struct ir_op op =
        (term->kind == TERM_INTRINSIC ? select_intrinsic : selectors[term->primitive])(g, term);
    assert(is_test(op.opcode) == (operation_kind(term) != KIND_VALUE));
    return op;
}

/* Calls. An ordinary call builds a new frame at the top of this one. */

static struct ir_op start_call(const struct term *term, enum opcode known, enum opcode unknown) {
    if (term->kind == TERM_KNOWN_CALL) {
        return (struct ir_op){known, .argument_count = term->count, .k.spec = term->callee};
    }
    return (struct ir_op){unknown, .d = term->count - 1, .argument_count = term->count - 1};
}

/* An unknown function waits in the word that the call will take for its own address. */
struct ir_op select_call(struct generator *g, const struct term *term) {
    struct ir_op call = start_call(term, OP_call_known, OP_call);
    int call_slot = g->top;
    if (call.opcode == OP_call) {
        call.c = generate_operand(g, term->children[0], term->assigns);
    }
    g->top = call_slot;
    reserve(g, 1);
    call = with_arguments(g, term, call);
    g->top = call_slot;
    return call;
}

/* A tail call rearranges this frame, so that argument i is in register i. */

/* Whether any of the terms may need the register. It says yes when it has searched for too long. */
static bool may_need(struct term *const *terms, int count, int reg, int *terms_left) {
    for (int i = 0; i < count; i++) {
        const struct term *term = terms[i];
        bool has_local = term->kind == TERM_LOCAL || term->kind == TERM_SET_LOCAL;
        bool leaves = term->kind == TERM_BREAK || term->kind == TERM_CONTINUE;
        if (--*terms_left < 0 || leaves || (has_local && term->local->reg == reg) ||
            may_need(term->children, term->count, reg, terms_left)) {
            return true;
        }
    }
    return false;
}

/* An argument goes straight to its register if nothing still needs that. Any other waits, in a
 * register no lower than its own, so that moving them in order overwrites none too soon. */
struct ir_op select_tail_call(struct generator *g, const struct term *term) {
    struct ir_op call = start_call(term, OP_loop, OP_tail_call);
    int count = call.argument_count;
    struct term *const *arguments = &term->children[term->count - count];
    reserve(g, g->top < count ? count - g->top : 0);
    if (call.opcode == OP_tail_call) {
        call.c = generate_operand(g, term->children[0], term->assigns);
        if (call.c < count) {
            deliver(g, term, call.c, g->top);
            call.c = hold(g, reserve(g, 1), term->children[0]);
        }
    }
    struct {
        int source;
        bool has_waiter;
    } *slots = allocate_items((size_t)count, sizeof *slots);
    for (int i = 0; i < count; i++) {
        const struct term *argument = arguments[i];
        int terms_left = 64;
        bool is_local = argument->kind == TERM_LOCAL && (argument->is_pure || !term->assigns);
        int source = is_local ? argument->local->reg : NO_REGISTER;
        if (source < i && argument->kind != TERM_CONSTANT) {
            bool is_free =
                !slots[i].has_waiter && !may_need(&arguments[i + 1], count - i - 1, i, &terms_left);
            generate_term(g, argument, is_free ? i : g->top);
            source = hold(g, is_free ? i : reserve(g, 1), argument);
        } else if (source > i && source < count) {
            slots[source].has_waiter = true;
        }
        slots[i].source = source;
    }
    for (int i = 0; i < count; i++) {
        if (slots[i].source == NO_REGISTER) {
            generate_term(g, arguments[i], i);
        } else {
            deliver(g, term, slots[i].source, i);
        }
    }
    free(slots);
    return call;
}

/* Local value numbering */

/* How far back an instruction looks for one that has done its work already. */
enum { MOST_SEARCHED = 8 };

static bool reads(const struct ir_op *op, int reg) {
    return (formats[op->opcode].b == ROLE_READ && op->b == reg) ||
           (formats[op->opcode].c == ROLE_READ && op->c == reg);
}

/* A register that has the instruction's result already, or NO_REGISTER. It may be above `top`, but
 * only pure instructions have run since it was written, so nothing has collected or called. */
static int earlier_result(const struct generator *g, const struct ir_op *op) {
    int written[MOST_SEARCHED];
    int index = g->previous;
    for (int n = 0; n < MOST_SEARCHED && index != NO_INDEX; n++) {
        const struct ir_op *earlier = &g->ir.ops.items[index];
        const struct format *format = &formats[earlier->opcode];
        written[n] = format->a == ROLE_WRITE ? earlier->a : NO_REGISTER;
        if (!(format->traits & PURE) || reads(op, written[n])) {
            break;
        }
        bool is_same = earlier->opcode == op->opcode && earlier->b == op->b &&
                       earlier->c == op->c && earlier->d == op->d &&
                       earlier->k.value == op->k.value;
        for (int later = 0; later < n; later++) {
            is_same &= written[later] != earlier->a;
        }
        if (is_same) {
            return earlier->a;
        }
        index = earlier->previous;
    }
    return NO_REGISTER;
}

/* A move, and then an instruction that overwrites the copy, are just that instruction. */
static void absorb_move(struct generator *g, struct ir_op *op) {
    if (g->previous == NO_INDEX || g->previous != (int)g->ir.ops.count - 1) {
        return;
    }
    struct ir_op move = array_last(&g->ir.ops);
    if (move.opcode == OP_move && move.a == op->a) {
        op->b = formats[op->opcode].b == ROLE_READ && op->b == move.a ? move.b : op->b;
        op->c = formats[op->opcode].c == ROLE_READ && op->c == move.a ? move.b : op->c;
        g->previous = move.previous;
        g->ir.ops.count--;
    }
}

bool simplify(struct generator *g, struct ir_op *op) {
    absorb_move(g, op);
    int result = op->opcode == OP_move ? op->b : earlier_result(g, op);
    if (result != NO_REGISTER && op->opcode != OP_constant) {
        *op = (struct ir_op){OP_move, .a = op->a, .b = result};
    }
    return result != op->a;
}
