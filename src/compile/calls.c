/* Calls to instructions. An ordinary call builds a new frame at the top of this one; a tail call
 * rearranges this one. */
#include "compile/generator.h"

#include <stdlib.h>

enum { MOST_SEARCHED = 64 };

static struct sketch start_call(const struct term *term) {
    if (term->kind == TERM_KNOWN_CALL) {
        return (struct sketch){OP_call_known, .callee = term->callee,
                               .argument_count = term->count};
    }
    int count = term->count - 1;
    return (struct sketch){OP_call, .d = count, .argument_count = count};
}

static void generate_ordinary_call(struct generator *g, const struct term *term, int to) {
    struct sketch call = start_call(term);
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
static bool may_need(const struct term *term, int home, int *fuel) {
    bool has_local = term->kind == TERM_LOCAL || term->kind == TERM_SET_LOCAL;
    bool leaves = term->kind == TERM_BREAK || term->kind == TERM_CONTINUE;
    if (--*fuel < 0 || leaves || (has_local && term->local->home == home)) {
        return true;
    }
    for (int i = 0; i < term->count; i++) {
        if (may_need(term->children[i], home, fuel)) {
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
    struct sketch call = start_call(term);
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
    if (to == RESULT && is_tail_site(term->site)) {
        generate_tail_call(g, term);
    } else {
        generate_ordinary_call(g, term, to);
    }
}
