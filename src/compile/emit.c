/* Adding instructions, labels and registers to a draft. */
#include "compile/generator.h"

#include <assert.h>

/* What a label holds until it is placed. */
enum { UNWANTED, WANTED };

static void want_label(struct generator *g, int label) {
    g->draft.labels[label] = WANTED;
}

void emit(struct generator *g, const struct term *term, struct sketch sketch) {
    if (!g->is_reachable) {
        return;
    }
    /* An operand is a register that is taken, or the first free one, where a result may stand. */
    assert(formats[sketch.opcode].a != ROLE_WRITE || (sketch.a >= 0 && sketch.a <= g->top));
    assert(formats[sketch.opcode].b != ROLE_READ || (sketch.b >= 0 && sketch.b <= g->top));
    assert(formats[sketch.opcode].c != ROLE_READ || (sketch.c >= 0 && sketch.c <= g->top));
    assert(g->top < g->draft.frame_size);
    unsigned traits = formats[sketch.opcode].traits;
    bool may_throw = (traits & CALLS) || sketch.opcode == OP_throw || sketch.opcode == OP_caught;
    if (may_throw && g->region != NULL) {
        sketch.escape = g->region->landing;
    }
    if (formats[sketch.opcode].a == ROLE_TARGET) {
        want_label(g, sketch.a);
    }
    if (sketch.escape != NO_LABEL) {
        want_label(g, sketch.escape);
    }
    sketch.term = term;
    sketch.holders = g->holders;
    sketch.height = traits & CALLS ? sketch.b - 1 : g->top;
    struct draft *draft = &g->draft;
    draft->sketches = make_room(draft->sketches, draft->count, &draft->capacity, sizeof sketch);
    draft->sketches[draft->count++] = sketch;
    g->is_reachable = !(traits & STOPS);
}

void emit_move(struct generator *g, const struct term *term, int to, int from) {
    if (to != from) {
        emit(g, term, (struct sketch){OP_move, .a = to, .b = from});
    }
}

void emit_jump(struct generator *g, const struct term *term, int label) {
    emit(g, term, (struct sketch){OP_jump, .a = label});
}

int new_label(struct generator *g) {
    struct draft *draft = &g->draft;
    draft->labels =
        make_room(draft->labels, draft->label_count, &draft->label_capacity, sizeof(size_t));
    draft->labels[draft->label_count] = UNWANTED;
    return (int)draft->label_count++;
}

void place_label(struct generator *g, int label) {
    g->is_reachable |= g->draft.labels[label] == WANTED;
    g->draft.labels[label] = g->draft.count;
}

int reserve(struct generator *g, int count) {
    g->top += count;
    /* `top` itself may be a destination. */
    if (g->draft.frame_size <= g->top) {
        g->draft.frame_size = g->top + 1;
    }
    return g->top - count;
}

int hold(struct generator *g, int home, const struct term *term) {
    assert(home >= 0 && home < g->top);
    bool has_local = term->kind == TERM_LOCAL || term->kind == TERM_BIND;
    const struct local *local = has_local ? term->local : term->stands_for;
    struct holder *holder = arena_allocate(g->arena, sizeof *holder);
    *holder = (struct holder){home, false, local != NULL ? local->aliases : NULL,
                              term->site.activation, g->holders};
    g->holders = holder;
    return home;
}

void deliver(struct generator *g, const struct term *term, int from, int to) {
    if (to == RESULT) {
        emit(g, term, (struct sketch){OP_return, .b = from});
    } else if (to != DISCARD) {
        emit_move(g, term, to, from);
    }
}

void emit_value(struct generator *g, const struct term *term, struct sketch sketch, int to) {
    sketch.a = to >= 0 ? to : g->top;
    emit(g, term, sketch);
    deliver(g, term, sketch.a, to);
}

void deliver_constant(struct generator *g, const struct term *term, value constant, int to) {
    if (to != DISCARD) {
        emit_value(g, term, (struct sketch){OP_constant, .k.value = constant}, to);
    }
}
