/* Primitives to instructions. A constant operand rides in the instruction where it can. */
#include "compile/generator.h"

static bool is_integer_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_integer(term->constant);
}

static bool is_atom_constant(const struct term *term) {
    return term->kind == TERM_CONSTANT && is_atom(term->constant);
}

static struct sketch with_registers(struct generator *g, const struct term *term,
                                    enum opcode opcode) {
    struct sketch sketch = {.opcode = opcode};
    generate_operands(g, term, &sketch);
    return sketch;
}

static struct sketch with_constant(struct generator *g, const struct term *operand,
                                   enum opcode opcode, value constant) {
    return (struct sketch){opcode, .b = generate_operand(g, operand, false), .k.value = constant};
}

static struct sketch commutative(struct generator *g, const struct term *term, enum opcode opcode,
                                 enum opcode opcode_k, bool (*fits)(const struct term *)) {
    for (int i = 1; i >= 0; i--) {
        if (fits(term->children[i])) {
            return with_constant(g, term->children[1 - i], opcode_k, term->children[i]->constant);
        }
    }
    return with_registers(g, term, opcode);
}

/* A positive divisor needs no check, and the negative of one cannot overflow. */
static bool has_positive_right(const struct term *term) {
    return is_integer_constant(term->children[1]) && integer_of(term->children[1]->constant) > 0;
}

static struct sketch division(struct generator *g, const struct term *term) {
    if (has_positive_right(term)) {
        return with_constant(g, term->children[0], OP_divide_k, term->children[1]->constant);
    }
    return with_registers(g, term, OP_divide);
}

static struct sketch subtraction(struct generator *g, const struct term *term) {
    if (has_positive_right(term)) {
        return with_constant(g, term->children[0], OP_add_k, -term->children[1]->constant);
    }
    return with_registers(g, term, OP_subtract);
}

/* a > b is b < a. */
static struct sketch comparison(struct generator *g, const struct term *term, enum opcode opcode) {
    struct sketch sketch = with_registers(g, term, opcode);
    if (term->primitive == PRIMITIVE_GREATER) {
        return (struct sketch){opcode, .b = sketch.c, .c = sketch.b, .is_swapped = true};
    }
    return sketch;
}

static struct sketch on_record(struct generator *g, const struct term *term, enum opcode opcode) {
    const struct function *predicate = term->record.predicate;
    struct sketch sketch = with_constant(g, term->children[0], opcode, predicate->record_tag);
    sketch.c = predicate->record_fields;
    sketch.d = term->record.field;
    return sketch;
}

/* Tests */

/* x > k is the opposite of x < k + 1, where the 1 is in the unused low half of the word. */
static struct sketch order_test(struct generator *g, const struct term *term, bool *sense) {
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

static struct sketch tag_test(struct generator *g, const struct term *term, value mask, int bits) {
    struct sketch sketch = with_constant(g, term->children[0], OP_if_tag, mask);
    sketch.c = bits;
    return sketch;
}

static struct sketch test_for(struct generator *g, const struct term *term, bool *sense) {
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
    struct sketch sketch = test_for(g, term, &sense);
    sketch.opcode = sense ? sketch.opcode : opposite_test(sketch.opcode);
    sketch.a = label;
    emit(g, term, sketch);
    return true;
}

/* Values */

static struct sketch operation_for(struct generator *g, const struct term *term) {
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
        return (struct sketch){OP_car, .b = generate_operand(g, first, false)};
    case PRIMITIVE_CDR:
        return (struct sketch){OP_cdr, .b = generate_operand(g, first, false)};
    default:
        return (struct sketch){OP_output, .b = generate_operand(g, first, false),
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
