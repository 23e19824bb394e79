/* Terms to instructions: variables, objects and sequences. */
#include "compile/generator.h"

#include <stdlib.h>

int generate_operand(struct generator *g, const struct term *term, bool assigns) {
    if (term->kind == TERM_LOCAL && (term->is_pure || !assigns)) {
        return term->local->home;
    }
    generate_term(g, term, g->top);
    return hold(g, reserve(g, 1), term);
}

void generate_operands(struct generator *g, const struct term *term, struct sketch *sketch) {
    sketch->b = generate_operand(g, term->children[0], term->children[1]->assigns);
    sketch->c = generate_operand(g, term->children[1], false);
}

const struct term *generate_steps(struct generator *g, const struct term *begin) {
    for (int i = 0; i < begin->count - 1; i++) {
        const struct term *step = begin->children[i];
        if (step->kind == TERM_BIND) {
            generate_term(g, step->children[0], g->top);
            step->local->home = hold(g, reserve(g, 1), step);
        } else {
            generate_term(g, step, DISCARD);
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
    struct sketch closure = {OP_closure, .b = captures[0], .c = captures[1]};
    closure.k.function = term->function;
    emit_value(g, term, closure, to);
    for (int i = 2; i < count; i += 2) {
        int cells_from_end = (count - i + 1) / 2;
        emit(g, term, (struct sketch){OP_fill, cells_from_end, captures[i], .c = captures[i + 1]});
    }
    free(captures);
}

static void generate_assignment(struct generator *g, const struct term *term, int to) {
    int from = 0;
    if (term->kind == TERM_SET_LOCAL) {
        from = term->local->home;
        generate_term(g, term->children[0], from);
    } else if (term->kind == TERM_STORE) {
        from = generate_operand(g, term->children[0], false);
        emit(g, term, (struct sketch){OP_store, .b = from, .k.slot = term->slot});
    } else {
        struct sketch store = {OP_set_field, .a = term->index};
        generate_operands(g, term, &store);
        emit(g, term, store);
        from = store.c;
    }
    deliver(g, term, from, to);
}

static void generate_unary(struct generator *g, const struct term *term, struct sketch sketch,
                           int to) {
    sketch.b = generate_operand(g, term->children[0], false);
    emit_value(g, term, sketch, to);
}

static void generate_by_kind(struct generator *g, const struct term *term, int to) {
    switch (term->kind) {
    case TERM_CONSTANT:
        deliver_constant(g, term, term->constant, to);
        break;
    case TERM_LOCAL:
        deliver(g, term, term->local->home, to);
        break;
    case TERM_LOAD:
        emit_value(g, term, (struct sketch){OP_load, .k.slot = term->slot}, to);
        break;
    case TERM_FIELD:
        generate_unary(g, term, (struct sketch){OP_field, .c = term->index}, to);
        break;
    case TERM_BOX:
        generate_unary(g, term, (struct sketch){.opcode = OP_box}, to);
        break;
    case TERM_NOT:
        generate_unary(g, term, (struct sketch){OP_equal_k, .k.value = VALUE_FALSE}, to);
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
        generate_term(g, generate_steps(g, term), to);
        break;
    default:
        generate_control(g, term, to);
    }
}

void generate_term(struct generator *g, const struct term *term, int to) {
    int top = g->top;
    struct holder *holders = g->holders;
    generate_by_kind(g, term, to);
    g->top = top;
    g->holders = holders;
}

struct draft generate(const struct lowered *lowered, const struct function *function,
                      struct arena *arena) {
    struct generator g = {
        .draft.input_count = lowered->input_count, .arena = arena, .is_reachable = true};
    new_label(&g); /* NO_LABEL */
    reserve(&g, 0);
    for (int i = 0; i < lowered->input_count; i++) {
        lowered->inputs[i]->local->home = hold(&g, reserve(&g, 1), lowered->inputs[i]);
        g.holders->is_closure = function->capture_count > 0 && i == lowered->input_count - 1;
    }
    generate_term(&g, lowered->body, RESULT);
    return g.draft;
}
