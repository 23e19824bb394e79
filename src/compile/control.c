/* Choices, loops and catches to jumps. */
#include "compile/generator.h"

/* For the truth of a term */

static void branch_on_value(struct generator *g, const struct term *term, int from, bool sense,
                            int label) {
    enum opcode opcode = sense ? OP_unless_equal_k : OP_if_equal_k;
    emit(g, term, (struct sketch){opcode, label, from, .k.value = VALUE_FALSE});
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
    struct holder *holders = g->holders;
    if (term->kind == TERM_CONSTANT) {
        if ((term->constant != VALUE_FALSE) == sense) {
            emit_jump(g, term, label);
        }
    } else if (term->kind == TERM_NOT) {
        generate_branch(g, term->children[0], !sense, label);
    } else if (term->kind == TERM_AND || term->kind == TERM_OR) {
        branch_on_chain(g, term, sense, label);
    } else if (term->kind == TERM_BEGIN) {
        generate_branch(g, generate_steps(g, term), sense, label);
    } else if (!generate_test(g, term, sense, label)) {
        branch_on_value(g, term, generate_operand(g, term, false), sense, label);
    }
    g->top = top;
    g->holders = holders;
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
    emit(g, term, (struct sketch){OP_pop_catch, .b = region->record});
}

/* With the exit as its escape, liveness settles in a few passes however deeply loops nest. */
static void repeat_loop(struct generator *g, const struct term *term, const struct loop *loop) {
    emit(g, term, (struct sketch){OP_loop, loop->start, .escape = loop->exit});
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
    emit(g, term, (struct sketch){OP_push_catch, region.landing, region.record, .k.value = label});
    g->region = &region;
    int from = generate_operand(g, term->children[0], false);
    leave_regions(g, term, region.outer);
    g->region = region.outer;
    deliver(g, term, from, to);
    emit_jump(g, term, end);

    place_label(g, region.landing);
    term->children[1]->local->home = hold(g, region.record, term->children[1]);
    emit(g, term, (struct sketch){OP_caught, .a = region.record});
    generate_term(g, term->children[2], to);
    place_label(g, end);
}

static void generate_throw(struct generator *g, const struct term *term) {
    int from = generate_operand(g, term->children[0], false);
    emit(g, term, (struct sketch){OP_throw, .b = from, .k.value = term->site.node->constant});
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
        emit(g, term, (struct sketch){.opcode = OP_fail});
    }
}
