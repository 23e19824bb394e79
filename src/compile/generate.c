/* Code generation: terms to instructions on registers, with labels for their targets. */
#include "compile/passes.h"

struct catch_region {
    int record; /* the register where its two words start */
    int landing;
};

struct loop {
    int start, exit;
    size_t catches; /* how many are active outside it */
};

/* Labels */

static int new_label(struct generator *g) {
    array_push(&g->ir.labels, (struct label){0});
    return (int)g->ir.labels.count - 1;
}

static void place_label(struct generator *g, int number) {
    struct label *label = &g->ir.labels.items[number];
    const struct ir_op *last = label->jumps > 0 ? &array_last(&g->ir.ops) : NULL;
    if (last != NULL && !g->is_reachable && last->opcode == OP_jump && last->a == number &&
        last->section == g->section) { /* which would go nowhere */
        g->previous = last->previous;
        g->is_reachable = true;
        g->ir.ops.count--;
        label->jumps--;
    }
    label->index = (int)g->ir.ops.count;
    if (label->jumps > 0) {
        g->previous = label->jumps == 1 && !g->is_reachable ? label->last_jump : NO_INDEX;
        g->is_reachable = true;
    }
}

static void note_jump(struct generator *g, int label, int from) {
    g->ir.labels.items[label].jumps++;
    g->ir.labels.items[label].last_jump = from;
}

/* Instructions and registers */

void emit(struct generator *g, const struct term *term, struct ir_op op) {
    const struct format *format = &formats[op.opcode];
    if (!g->is_reachable) {
        return;
    }
    /* An operand is a register that is taken, or the first free one, where a result may stand. */
    assert(format->a != ROLE_WRITE || (op.a >= 0 && op.a <= g->top));
    assert(format->b != ROLE_READ || (op.b >= 0 && op.b <= g->top));
    assert(format->c != ROLE_READ || (op.c >= 0 && op.c <= g->top));
    assert(g->top < g->ir.frame_size);
    bool is_pure_value = (format->traits & PURE) && format->a == ROLE_WRITE;
    if (is_pure_value && !g->ir.is_debugging && !simplify(g, &op)) {
        return;
    }
    bool may_throw = (format->traits & CALLS) || op.opcode == OP_throw || op.opcode == OP_caught;
    if (may_throw && g->catches.count > 0) {
        op.escape = array_last(&g->catches).landing;
    }
    if (op.escape != NO_LABEL) {
        note_jump(g, op.escape, NO_INDEX);
    }
    if (format->a == ROLE_TARGET) {
        note_jump(g, op.a, (int)g->ir.ops.count);
    }
    op.site = term->site;
    op.primitive = term->kind == TERM_PRIMITIVE ? term->primitive : NO_PRIMITIVE;
    op.registers = g->registers;
    op.height = format->traits & CALLS ? op.b - 1 : g->top;
    op.previous = g->previous;
    op.section = g->section;
    g->previous = (int)g->ir.ops.count;
    g->is_reachable = !(format->traits & STOPS);
    array_push(&g->ir.ops, op);
}

static void emit_jump(struct generator *g, const struct term *term, int label) {
    emit(g, term, (struct ir_op){OP_jump, .a = label});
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
    *entry = (struct register_info){reg, .activation = term->site.activation, .next = g->registers};
    if (local != NULL) {
        entry->is_pinned = local->is_pinned && local->reg == NO_REGISTER;
        entry->aliases = local->aliases;
    }
    g->registers = entry;
    return reg;
}

void deliver(struct generator *g, const struct term *term, int from, int to) {
    if (to == RESULT) {
        emit(g, term, (struct ir_op){OP_return, .b = from});
    } else if (to != DISCARD && to != from) {
        emit(g, term, (struct ir_op){OP_move, .a = to, .b = from});
    }
}

/* Emits an instruction that writes `a`, and sends its value to the destination. */
static void emit_value(struct generator *g, const struct term *term, struct ir_op op, int to) {
    op.a = to >= 0 ? to : g->top;
    emit(g, term, op);
    deliver(g, term, op.a, to);
}

static void deliver_constant(struct generator *g, const struct term *term, value constant, int to) {
    if (to != DISCARD) {
        emit_value(g, term, (struct ir_op){OP_constant, .k.value = constant}, to);
    }
}

int generate_operand(struct generator *g, const struct term *term, bool assigns) {
    if (term->kind == TERM_LOCAL && (term->is_pure || !assigns)) {
        return term->local->reg;
    }
    generate_term(g, term, g->top);
    return hold(g, reserve(g, 1), term);
}

/* Generates all but the last statement of a begin, whose registers stay taken. Returns the last. */
static const struct term *generate_statements(struct generator *g, const struct term *begin) {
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

/* For the truth of a term. Each of these jumps to the label if the truth is `sense`. */

static void generate_branch(struct generator *g, const struct term *term, bool sense, int label);

static void emit_test(struct generator *g, const struct term *term, struct ir_op test, bool sense,
                      int label) {
    test.opcode = sense ? test.opcode : opposite_test(test.opcode);
    test.a = label;
    emit(g, term, test);
}

static struct ir_op is_true(int reg) {
    return (struct ir_op){OP_unless_equal_k, .b = reg, .k.value = VALUE_FALSE};
}

static bool has_known_truth(const struct term *term) {
    return term->kind == TERM_CONSTANT || term->kind == TERM_QUESTION;
}

static bool truth_of(const struct term *term) {
    return term->kind == TERM_QUESTION || term->constant != VALUE_FALSE;
}

static void branch_on_if(struct generator *g, const struct term *term, bool sense, int label) {
    int end = new_label(g);
    for (int i = 0; i < term->count - 1; i += 2) {
        const struct term *answer = term->children[i + 1];
        if (has_known_truth(answer)) {
            generate_branch(g, term->children[i], true, truth_of(answer) == sense ? label : end);
            continue;
        }
        int next = new_label(g);
        generate_branch(g, term->children[i], false, next);
        generate_branch(g, answer, sense, label);
        emit_jump(g, term, end);
        place_label(g, next);
    }
    generate_branch(g, term->children[term->count - 1], sense, label);
    place_label(g, end);
}

static void generate_branch(struct generator *g, const struct term *term, bool sense, int label) {
    int top = g->top;
    struct register_info *registers = g->registers;
    if (has_known_truth(term)) {
        if (truth_of(term) == sense) {
            emit_jump(g, term, label);
        }
    } else if (term->kind == TERM_NOT) {
        generate_branch(g, term->children[0], !sense, label);
    } else if (term->kind == TERM_IF) {
        branch_on_if(g, term, sense, label);
    } else if (term->kind == TERM_BEGIN) {
        generate_branch(g, generate_statements(g, term), sense, label);
    } else if (operation_kind(term) != KIND_VALUE) {
        emit_test(g, term, select_operation(g, term), sense, label);
    } else {
        emit_test(g, term, is_true(generate_operand(g, term, false)), sense, label);
    }
    g->top = top;
    g->registers = registers;
}

/* For its value */

/* Guesses that the answer at this index is less likely than the rest. It may end a recursion or a
 * search, or follow a test for one value out of many, or have several rivals. */
static bool is_unlikely(const struct term *term, int index, int last_call, enum opcode test) {
    const struct term *answer = term->children[index];
    if (answer->calls != (index < last_call)) {
        return !answer->calls;
    }
    bool is_equality = test == OP_unless_equal || test == OP_unless_equal_k ||
                       test == OP_unless_same || test == OP_unless_record;
    bool has_rivals = index + 2 < term->count || term->children[index + 1]->kind == TERM_IF;
    return has_known_truth(answer) || is_equality || has_rivals;
}

/* Falling through is cheaper than jumping, and lets instructions share a handler. So an unlikely
 * answer goes in a later section of the code, if a test stands just before it. */
static void generate_if(struct generator *g, const struct term *term, int to) {
    int top = g->top;
    int section = g->section;
    int end = new_label(g);
    int last_call = term->count - 1;
    while (last_call > 0 && !term->children[last_call]->calls) {
        last_call--;
    }
    for (int i = 0; i < term->count - 1; i += 2) {
        const struct term *question = term->children[i];
        const struct term *answer = term->children[i + 1];
        int next = new_label(g);
        int from = NO_REGISTER;
        if (answer->kind == TERM_QUESTION && operation_kind(question) == KIND_VALUE) {
            from = generate_operand(g, question, false);
            emit_test(g, term, is_true(from), false, next);
        } else {
            generate_branch(g, question, false, next);
        }
        const struct ir_op *test = g->ir.ops.count > 0 ? &array_last(&g->ir.ops) : NULL;
        bool is_just_a_jump = answer->kind == TERM_LOCAL && answer->local->reg == to;
        if (test != NULL && is_test(test->opcode) && test->a == next &&
            (is_just_a_jump || is_unlikely(term, i + 1, last_call, test->opcode))) {
            g->section = ++g->ir.last_section;
        }
        if (from != NO_REGISTER) {
            deliver(g, term, from, to);
        } else {
            generate_term(g, answer, to);
        }
        emit_jump(g, term, end);
        g->top = top;
        g->section = section;
        place_label(g, next);
    }
    generate_term(g, term->children[term->count - 1], to);
    place_label(g, end);
}

static void generate_boolean(struct generator *g, const struct term *term, int to) {
    int no = new_label(g);
    int end = new_label(g);
    generate_branch(g, term, false, no);
    deliver_constant(g, term, VALUE_TRUE, to);
    emit_jump(g, term, end);
    place_label(g, no);
    deliver_constant(g, term, VALUE_FALSE, to);
    place_label(g, end);
}

/* The closure goes to a register of its own when fills must still read theirs. */
static void generate_closure(struct generator *g, const struct term *term, int to) {
    int count = term->count;
    if (count > 2 && to != g->top) {
        generate_term(g, term, g->top);
        deliver(g, term, g->top, to);
        return;
    }
    reserve(g, count > 2);
    int *captures = allocate_items((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++) {
        captures[i] = generate_operand(g, term->children[i], term->assigns);
    }
    for (int i = 0; i < count; i += 2) {
        bool has_second = i + 1 < count;
        struct ir_op op = {OP_fill, .b = captures[i], captures[i + has_second], has_second};
        if (i == 0) {
            op.opcode = OP_closure;
            op.k.function = term->function;
            emit_value(g, term, op, to);
        } else {
            op.a = (count - i + 1) / 2;
            emit(g, term, op);
        }
    }
    free(captures);
}

/* Loops and catches */

/* Popping a catch also pops those inside it. */
static void leave_catches(struct generator *g, const struct term *term, size_t kept) {
    if (g->catches.count > kept) {
        emit(g, term, (struct ir_op){OP_pop_catch, .b = g->catches.items[kept].record});
    }
}

/* With the exit as its escape, liveness converges in a few passes however deeply loops nest. */
static void repeat_loop(struct generator *g, const struct term *term, const struct loop *loop) {
    leave_catches(g, term, loop->catches);
    emit(g, term, (struct ir_op){OP_loop, loop->start, .escape = loop->exit});
}

static void generate_while(struct generator *g, const struct term *term, int to) {
    const struct loop *outer = g->loop;
    struct loop loop = {.start = new_label(g), .catches = g->catches.count};
    loop.exit = new_label(g);
    place_label(g, loop.start);
    g->previous = NO_INDEX;
    generate_branch(g, term->children[0], false, loop.exit);
    g->loop = &loop;
    generate_term(g, term->children[1], DISCARD);
    g->loop = outer;
    repeat_loop(g, term, &loop);
    place_label(g, loop.exit);
    deliver_constant(g, term, VALUE_FALSE, to);
}

/* Evaluates the first child, and then leaves all but `kept` of the active catches. */
static void deliver_outside(struct generator *g, const struct term *term, size_t kept, int to) {
    int from = generate_operand(g, term->children[0], false);
    leave_catches(g, term, kept);
    deliver(g, term, from, to);
}

static void generate_catch(struct generator *g, const struct term *term, int to) {
    struct catch_region region = {reserve(g, 2), new_label(g)};
    int end = new_label(g);
    value label = term->site.node->constant;
    emit(g, term, (struct ir_op){OP_push_catch, region.landing, region.record, .k.value = label});
    array_push(&g->catches, region);
    deliver_outside(g, term, g->catches.count - 1, to);
    g->catches.count--;
    emit_jump(g, term, end);

    place_label(g, region.landing);
    term->children[1]->local->reg = hold(g, region.record, term->children[1]);
    emit(g, term, (struct ir_op){OP_caught, .a = region.record});
    generate_term(g, term->children[2], to);
    place_label(g, end);
}

/* Any term */

static void generate_instruction(struct generator *g, const struct term *term, int to) {
    struct ir_op op = select_operands(g, term, term->opcode);
    op.k = term->k;
    if (formats[op.opcode].a == ROLE_WRITE) {
        emit_value(g, term, op, to);
    } else {
        emit(g, term, op);
        deliver(g, term, term->count == 2 ? op.c : op.b, to);
    }
}

void generate_term(struct generator *g, const struct term *term, int to) {
    int top = g->top;
    struct register_info *registers = g->registers;
    switch (term->kind) {
    case TERM_CONSTANT:
        deliver_constant(g, term, term->constant, to);
        break;
    case TERM_QUESTION: /* which was a test */
        deliver_constant(g, term, VALUE_TRUE, to);
        break;
    case TERM_LOCAL:
        deliver(g, term, term->local->reg, to);
        break;
    case TERM_INSTRUCTION:
        generate_instruction(g, term, to);
        break;
    case TERM_SET_LOCAL:
        generate_term(g, term->children[0], term->local->reg);
        deliver(g, term, term->local->reg, to);
        break;
    case TERM_CLOSURE:
        generate_closure(g, term, to);
        break;
    case TERM_NOT:
    case TERM_PRIMITIVE:
    case TERM_INTRINSIC:
        if (term->kind == TERM_NOT || operation_kind(term) != KIND_VALUE) {
            generate_boolean(g, term, to);
        } else {
            emit_value(g, term, select_operation(g, term), to);
        }
        break;
    case TERM_CALL:
    case TERM_KNOWN_CALL:
        /* In (let ([x (f)]) x), the call ends up last, but keeps its frame for a backtrace. */
        if (to == RESULT && is_tail_site(term->site) && !g->ir.is_debugging) {
            emit(g, term, select_tail_call(g, term));
        } else {
            emit_value(g, term, select_call(g, term), to);
        }
        break;
    case TERM_IF:
        generate_if(g, term, to);
        break;
    case TERM_BEGIN:
        generate_term(g, generate_statements(g, term), to);
        break;
    case TERM_WHILE:
        generate_while(g, term, to);
        break;
    case TERM_BREAK:
        leave_catches(g, term, g->loop->catches);
        emit_jump(g, term, g->loop->exit);
        break;
    case TERM_CONTINUE:
        repeat_loop(g, term, g->loop);
        break;
    case TERM_RETURN:
        if (g->catches.count > 0) {
            deliver_outside(g, term, 0, RESULT);
        } else {
            generate_term(g, term->children[0], RESULT);
        }
        break;
    case TERM_CATCH:
        generate_catch(g, term, to);
        break;
    case TERM_BIND:
        assert(!"a binding is a statement of a begin");
    }
    g->top = top;
    g->registers = registers;
}

struct ir generate(const struct compilation *c, const struct term *body) {
    const struct function *function = c->spec->function;
    struct generator g = {.arena = &c->spec->arena, .is_reachable = true, .previous = NO_INDEX};
    g.ir.is_debugging = c->runtime->is_debugging;
    new_label(&g); /* NO_LABEL */
    reserve(&g, 0);
    for (size_t i = 0; i < c->inputs.count; i++) {
        c->inputs.items[i]->local->reg = hold(&g, reserve(&g, 1), c->inputs.items[i]);
        g.registers->is_closure = function->capture_count > 0 && i == c->inputs.count - 1;
    }
    g.ir.input_count = g.top;
    if (g.ir.is_debugging && !function->is_top_level) {
        emit(&g, body, (struct ir_op){.opcode = OP_enter});
    }
    generate_term(&g, body, RESULT);
    free(g.catches.items);
    return g.ir;
}
