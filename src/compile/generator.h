/* What the parts of the code generator share.
 *
 * Registers are handed out like a stack, from `top`. A term writes its destination only as its last
 * act, so the destination may be a variable that the term reads, or `top` itself. */
#ifndef COMPILE_GENERATOR_H
#define COMPILE_GENERATOR_H

#include "compile/draft.h"

/* Destinations that are no register. */
enum { DISCARD = -1, RESULT = -2 };

struct catch_region {
    int record; /* the register where its two words start */
    int landing;
    const struct catch_region *outer;
};

struct loop {
    int start, exit;
    const struct catch_region *region;
};

struct generator {
    struct draft draft;
    struct arena *arena;
    int top;
    struct holder *holders; /* of the registers below `top` */
    bool is_reachable;
    const struct loop *loop;
    const struct catch_region *region;
};

/* emit.c */
void emit(struct generator *g, const struct term *term, struct sketch sketch);
void emit_move(struct generator *g, const struct term *term, int to, int from);
void emit_jump(struct generator *g, const struct term *term, int label);
int new_label(struct generator *g);
void place_label(struct generator *g, int label);
/* Takes `count` registers, and returns the first. */
int reserve(struct generator *g, int count);
/* Notes that the register now holds the term's value, and returns the register. */
int hold(struct generator *g, int home, const struct term *term);
/* Emits an instruction that writes `a`, and sends its value to the destination. */
void emit_value(struct generator *g, const struct term *term, struct sketch sketch, int to);
/* Sends the value in a register to the destination. */
void deliver(struct generator *g, const struct term *term, int from, int to);
void deliver_constant(struct generator *g, const struct term *term, value constant, int to);

/* generate.c */
void generate_term(struct generator *g, const struct term *term, int to);
/* Returns a register that holds the value, even after code that `assigns` locals has run. */
int generate_operand(struct generator *g, const struct term *term, bool assigns);
/* Puts the two children in b and c. */
void generate_operands(struct generator *g, const struct term *term, struct sketch *sketch);
/* Generates all but the last step of a begin, whose registers stay taken. Returns the last. */
const struct term *generate_steps(struct generator *g, const struct term *begin);

/* control.c */
/* Jumps to the label if the term's truth is `sense`, and otherwise falls through. */
void generate_branch(struct generator *g, const struct term *term, bool sense, int label);
void generate_control(struct generator *g, const struct term *term, int to);

/* operations.c */
void generate_operation(struct generator *g, const struct term *term, int to);
/* False if the term is no comparison or predicate, and nothing was generated. */
bool generate_test(struct generator *g, const struct term *term, bool sense, int label);

/* calls.c */
void generate_call(struct generator *g, const struct term *term, int to);

#endif
