/* Code generation: terms to instructions on registers, with labels. */
#include "compile/passes.h"

#include <assert.h>
#include <stdlib.h>

/* Adding instructions, labels and registers to a IR. */

/* What a label holds until it is placed. */
enum { UNWANTED, WANTED };

static void want_label(struct generator *g, int label) {
    g->ir.labels[label] = WANTED;
}

void emit(struct generator *g, const struct term *term, struct ir_op op) {
    if (!g->is_reachable) {
        return;
    }
    /* An operand is a register that is taken, or the first free one, where a result may stand. */
    assert(formats[op.opcode].a != ROLE_WRITE || (op.a >= 0 && op.a <= g->top));
    assert(formats[op.opcode].b != ROLE_READ || (op.b >= 0 && op.b <= g->top));
    assert(formats[op.opcode].c != ROLE_READ || (op.c >= 0 && op.c <= g->top));
    assert(g->top < g->ir.frame_size);
    unsigned traits = formats[op.opcode].traits;
    bool may_throw = (traits & CALLS) || op.opcode == OP_throw || op.opcode == OP_caught;
    if (may_throw && g->region != NULL) {
        op.escape = g->region->landing;
    }
    if (formats[op.opcode].a == ROLE_TARGET) {
        want_label(g, op.a);
    }
    if (op.escape != NO_LABEL) {
        want_label(g, op.escape);
    }
    op.term = term;
    op.registers = g->registers;
    op.height = traits & CALLS ? op.b - 1 : g->top;
    struct ir *ir = &g->ir;
    ir->ops = make_room(ir->ops, ir->count, &ir->capacity, sizeof op);
    ir->ops[ir->count++] = op;
    g->is_reachable = !(traits & STOPS);
}

void emit_move(struct generator *g, const struct term *term, int to, int from) {
    if (to != from) {
        emit(g, term, (struct ir_op){OP_move, .a = to, .b = from});
    }
}

void emit_jump(struct generator *g, const struct term *term, int label) {
    emit(g, term, (struct ir_op){OP_jump, .a = label});
}

int new_label(struct generator *g) {
    struct ir *ir = &g->ir;
    ir->labels = make_room(ir->labels, ir->label_count, &ir->label_capacity, sizeof(size_t));
    ir->labels[ir->label_count] = UNWANTED;
    return (int)ir->label_count++;
}

void place_label(struct generator *g, int label) {
    g->is_reachable |= g->ir.labels[label] == WANTED;
    g->ir.labels[label] = g->ir.count;
}

int reserve(struct generator *g, int count) {
    g->top += count;
    /* `top` itself may be a destination. */
    if (g->ir.frame_size <= g->top) {
        g->ir.frame_size = g->top + 1;
    }
    return g->top - count;
}

int hold(struct generator *g, int reg, const struct term *term) {
    assert(reg >= 0 && reg < g->top);
    bool has_local = term->kind == TERM_LOCAL || term->kind == TERM_BIND;
    const struct local *local = has_local ? term->local : term->stands_for;
    struct register_info *entry = arena_allocate(g->arena, sizeof *entry);
    bool is_pinned = local != NULL && local->is_pinned && local->reg == NO_REGISTER;
    *entry = (struct register_info){
        reg,         false, is_pinned, local != NULL ? local->aliases : NULL, term->site.activation,
        g->registers};
    g->registers = entry;
    return reg;
}

void deliver(struct generator *g, const struct term *term, int from, int to) {
    if (to == RESULT) {
        emit(g, term, (struct ir_op){OP_return, .b = from});
    } else if (to != DISCARD) {
        emit_move(g, term, to, from);
    }
}

void emit_value(struct generator *g, const struct term *term, struct ir_op op, int to) {
    op.a = to >= 0 ? to : g->top;
    emit(g, term, op);
    deliver(g, term, op.a, to);
}

void deliver_constant(struct generator *g, const struct term *term, value constant, int to) {
    if (to != DISCARD) {
        emit_value(g, term, (struct ir_op){OP_constant, .k.value = constant}, to);
    }
}

/* Choices, loops and catches to jumps. */

/* For the truth of a term */

static void branch_on_value(struct generator *g, const struct term *term, int from, bool sense,
                            int label) {
    enum opcode opcode = sense ? OP_unless_equal_k : OP_if_equal_k;
    emit(g, term, (struct ir_op){opcode, label, from, .k.value = VALUE_FALSE});
}

/* A false operand decides an and; a true one decides an or. */
static void branch_on_chain(struct generator *g, const struct term *term, bool sense, int label) {
    bool decider = term->kind == TERM_OR;
    int end = new_label(g);
    for (int i = 0; i < term->count - 1; i++) {
        generate_branch(g, term->children[i], decider, decider == sense ? label : end);
    }
    generate_branch(g, term->children[term->count - 1], sense, label);
    place_label(g, end);
}

void generate_branch(struct generator *g, const struct term *term, bool sense, int label) {
    int top = g->top;
    struct register_info *registers = g->registers;
    if (term->kind == TERM_CONSTANT) {
        if ((term->constant != VALUE_FALSE) == sense) {
            emit_jump(g, term, label);
        }
    } else if (term->kind == TERM_NOT) {
        generate_branch(g, term->children[0], !sense, label);
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        branch_on_chain(g, term, sense, label);
    } else if (term->kind == TERM_BEGIN) {
        generate_branch(g, generate_statements(g, term), sense, label);
    } else if (!generate_test(g, term, sense, label)) {
        branch_on_value(g, term, generate_operand(g, term, false), sense, label);
    }
    g->top = top;
    g->registers = registers;
}

/* For its value */

static void generate_if(struct generator *g, const struct term *term, int to) {
    int end = new_label(g);
    for (int i = 0; i < term->count - 1; i += 2) {
        int next = new_label(g);
        generate_branch(g, term->children[i], false, next);
        generate_term(g, term->children[i + 1], to);
        emit_jump(g, term, end);
        place_label(g, next);
    }
    generate_term(g, term->children[term->count - 1], to);
    place_label(g, end);
}

static void generate_and(struct generator *g, const struct term *term, int to) {
    int no = new_label(g);
    int end = new_label(g);
    for (int i = 0; i < term->count - 1; i++) {
        generate_branch(g, term->children[i], false, no);
    }
    generate_term(g, term->children[term->count - 1], to);
    emit_jump(g, term, end);
    place_label(g, no);
    deliver_constant(g, term, VALUE_FALSE, to);
    place_label(g, end);
}

static void generate_or(struct generator *g, const struct term *term, int to) {
    int top = g->top;
    int end = new_label(g);
    for (int i = 0; i < term->count - 1; i++) {
        int next = new_label(g);
        if (generate_test(g, term->children[i], false, next)) {
            deliver_constant(g, term, VALUE_TRUE, to);
        } else {
            int from = generate_operand(g, term->children[i], false);
            branch_on_value(g, term, from, false, next);
            deliver(g, term, from, to);
        }
        emit_jump(g, term, end);
        place_label(g, next);
        g->top = top;
    }
    generate_term(g, term->children[term->count - 1], to);
    place_label(g, end);
}

/* Loops and catches */

/* Popping a catch also pops those inside it. */
static void leave_regions(struct generator *g, const struct term *term,
                          const struct catch_region *until) {
    const struct catch_region *region = g->region;
    if (region == until) {
        return;
    }
    while (region->outer != until) {
        region = region->outer;
    }
    emit(g, term, (struct ir_op){OP_pop_catch, .b = region->record});
}

/* With the exit as its escape, liveness settles in a few passes however deeply loops nest. */
static void repeat_loop(struct generator *g, const struct term *term, const struct loop *loop) {
    emit(g, term, (struct ir_op){OP_loop, loop->start, .escape = loop->exit});
}

static void generate_while(struct generator *g, const struct term *term, int to) {
    const struct loop *outer = g->loop;
    struct loop loop = {.start = new_label(g), .region = g->region};
    loop.exit = new_label(g);
    place_label(g, loop.start);
    generate_branch(g, term->children[0], false, loop.exit);
    g->loop = &loop;
    generate_term(g, term->children[1], DISCARD);
    g->loop = outer;
    repeat_loop(g, term, &loop);
    place_label(g, loop.exit);
    deliver_constant(g, term, VALUE_FALSE, to);
}

static void generate_loop_exit(struct generator *g, const struct term *term) {
    leave_regions(g, term, g->loop->region);
    if (term->kind == TERM_BREAK) {
        emit_jump(g, term, g->loop->exit);
    } else {
        repeat_loop(g, term, g->loop);
    }
}

static void generate_return(struct generator *g, const struct term *term) {
    if (g->region == NULL) {
        generate_term(g, term->children[0], RESULT);
        return;
    }
    int from = generate_operand(g, term->children[0], false);
    leave_regions(g, term, NULL);
    deliver(g, term, from, RESULT);
}

static void generate_catch(struct generator *g, const struct term *term, int to) {
    struct catch_region region = {reserve(g, 2), new_label(g), g->region};
    int end = new_label(g);
    value label = term->site.node->constant;
    emit(g, term, (struct ir_op){OP_push_catch, region.landing, region.record, .k.value = label});
    g->region = &region;
    int from = generate_operand(g, term->children[0], false);
    leave_regions(g, term, region.outer);
    g->region = region.outer;
    deliver(g, term, from, to);
    emit_jump(g, term, end);

    place_label(g, region.landing);
    term->children[1]->local->reg = hold(g, region.record, term->children[1]);
    emit(g, term, (struct ir_op){OP_caught, .a = region.record});
    generate_term(g, term->children[2], to);
    place_label(g, end);
}

static void generate_throw(struct generator *g, const struct term *term) {
    int from = generate_operand(g, term->children[0], false);
    emit(g, term, (struct ir_op){OP_throw, .b = from, .k.value = term->site.node->constant});
}

void generate_control(struct generator *g, const struct term *term, int to) {
    switch (term->kind) {
    case TERM_IF:
        generate_if(g, term, to);
        break;
    case TERM_AND:
        generate_and(g, term, to);
        break;
    case TERM_OR:
        generate_or(g, term, to);
        break;
    case TERM_WHILE:
        generate_while(g, term, to);
        break;
    case TERM_BREAK:
    case TERM_CONTINUE:
        generate_loop_exit(g, term);
        break;
    case TERM_RETURN:
        generate_return(g, term);
        break;
    case TERM_CATCH:
        generate_catch(g, term, to);
        break;
    case TERM_THROW:
        generate_throw(g, term);
        break;
    default:
        emit(g, term, (struct ir_op){.opcode = OP_fail});
    }
}

/* Terms to instructions: variables, objects and sequences. */

int generate_operand(struct generator *g, const struct term *term, bool assigns) {
    if (term->kind == TERM_LOCAL && (term->is_pure || !assigns)) {
        return term->local->reg;
    }
    generate_term(g, term, g->top);
    return hold(g, reserve(g, 1), term);
}

void generate_operands(struct generator *g, const struct term *term, struct ir_op *op) {
    op->b = generate_operand(g, term->children[0], term->children[1]->assigns);
    op->c = generate_operand(g, term->children[1], false);
}

const struct term *generate_statements(struct generator *g, const struct term *begin) {
    for (int i = 0; i < begin->count - 1; i++) {
        const struct term *statement = begin->children[i];
        if (statement->kind == TERM_BIND) {
            generate_term(g, statement->children[0], g->top);
            statement->local->reg = hold(g, reserve(g, 1), statement);
        } else {
            generate_term(g, statement, DISCARD);
        }
    }
    return begin->children[begin->count - 1];
}

/* The closure goes to a register of its own when fills must still read theirs. An odd capture is
 * repeated as padding. */
static void generate_closure(struct generator *g, const struct term *term, int to) {
    int count = term->count;
    bool needs_fills = count > 2;
    if (needs_fills && to != g->top) {
        generate_term(g, term, g->top);
        deliver(g, term, g->top, to);
        return;
    }
    int *captures = allocate((size_t)(count + 1) * sizeof(int));
    if (needs_fills) {
        reserve(g, 1);
    }
    for (int i = 0; i < count; i++) {
        captures[i] = generate_operand(g, term->children[i], term->assigns);
    }
    captures[count] = captures[count - 1];
    struct ir_op closure = {OP_closure, .b = captures[0], .c = captures[1]};
    closure.k.function = term->function;
    emit_value(g, term, closure, to);
    for (int i = 2; i < count; i += 2) {
        int cells_from_end = (count - i + 1) / 2;
        emit(g, term, (struct ir_op){OP_fill, cells_from_end, captures[i], .c = captures[i + 1]});
    }
    free(captures);
}

static void generate_assignment(struct generator *g, const struct term *term, int to) {
    int from = 0;
    if (term->kind == TERM_SET_LOCAL) {
        from = term->local->reg;
        generate_term(g, term->children[0], from);
    } else if (term->kind == TERM_STORE) {
        from = generate_operand(g, term->children[0], false);
        emit(g, term, (struct ir_op){OP_store, .b = from, .k.slot = term->slot});
    } else {
        struct ir_op store = {OP_set_field, .a = term->index};
        generate_operands(g, term, &store);
        emit(g, term, store);
        from = store.c;
    }
    deliver(g, term, from, to);
}

static void generate_unary(struct generator *g, const struct term *term, struct ir_op op, int to) {
    op.b = generate_operand(g, term->children[0], false);
    emit_value(g, term, op, to);
}

static void generate_by_kind(struct generator *g, const struct term *term, int to) {
    switch (term->kind) {
    case TERM_CONSTANT:
        deliver_constant(g, term, term->constant, to);
        break;
    case TERM_LOCAL:
        deliver(g, term, term->local->reg, to);
        break;
    case TERM_LOAD:
        emit_value(g, term, (struct ir_op){OP_load, .k.slot = term->slot}, to);
        break;
    case TERM_FIELD:
        generate_unary(g, term, (struct ir_op){OP_field, .c = term->index}, to);
        break;
    case TERM_BOX:
        generate_unary(g, term, (struct ir_op){.opcode = OP_box}, to);
        break;
    case TERM_NOT:
        generate_unary(g, term, (struct ir_op){OP_equal_k, .k.value = VALUE_FALSE}, to);
        break;
    case TERM_SET_LOCAL:
    case TERM_STORE:
    case TERM_SET_FIELD:
        generate_assignment(g, term, to);
        break;
    case TERM_CLOSURE:
        generate_closure(g, term, to);
        break;
    case TERM_PRIMITIVE:
    case TERM_IS_SAME:
    case TERM_IS_RECORD:
    case TERM_SELECT:
        generate_operation(g, term, to);
        break;
    case TERM_CALL:
    case TERM_KNOWN_CALL:
        generate_call(g, term, to);
        break;
    case TERM_BEGIN:
        generate_term(g, generate_statements(g, term), to);
        break;
    default:
        generate_control(g, term, to);
    }
}

void generate_term(struct generator *g, const struct term *term, int to) {
    int top = g->top;
    struct register_info *registers = g->registers;
    generate_by_kind(g, term, to);
    g->top = top;
    g->registers = registers;
}

struct ir generate(const struct lowered *lowered, const struct function *function,
                   struct arena *arena) {
    struct generator g = {
        .ir.input_count = lowered->input_count, .arena = arena, .is_reachable = true};
    g.ir.is_debugging = lowered->is_debugging;
    new_label(&g); /* NO_LABEL */
    reserve(&g, 0);
    for (int i = 0; i < lowered->input_count; i++) {
        lowered->inputs[i]->local->reg = hold(&g, reserve(&g, 1), lowered->inputs[i]);
        g.registers->is_closure = function->capture_count > 0 && i == lowered->input_count - 1;
    }
    if (lowered->is_debugging && !function->is_top_level) {
        emit(&g, lowered->body, (struct ir_op){.opcode = OP_enter});
    }
    generate_term(&g, lowered->body, RESULT);
    return g.ir;
}
