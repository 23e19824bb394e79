/* What each instruction does on its fast path. Only dispatch.c includes this, and every function
 * ends up in line there, with the registers in machine registers.
 *
 * An instruction that cannot finish changes nothing and says SLOW. The slow path then works out
 * why, so nothing here knows about messages, collections or the compiler. */
#ifndef VM_INSTRUCTIONS_H
#define VM_INSTRUCTIONS_H

#include "vm/internal.h"

#define IN_LINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

struct registers {
    struct instruction *pc;
    value *fp;
    gc_cell *cursor;
    struct gc_heap *heap;
    struct machine *machine;
    value last;                 /* what this instruction leaves for the next */
    value forwarded;            /* what the one before left */
    enum forwarding forwarding; /* a constant in each handler */
};

enum outcome { NEXT, JUMPED, SLOW };

IN_LINE value b(struct registers *r) {
    assert(r->forwarding != FORWARD_B || r->forwarded == r->fp[r->pc->b]);
    r->last = r->forwarding == FORWARD_B ? r->forwarded : r->fp[r->pc->b];
    return r->last;
}

IN_LINE value c(const struct registers *r) {
    assert(r->forwarding != FORWARD_C || r->forwarded == r->fp[r->pc->c]);
    return r->forwarding == FORWARD_C ? r->forwarded : r->fp[r->pc->c];
}

IN_LINE value k(const struct registers *r) {
    return r->pc->k.value;
}

IN_LINE enum outcome give(struct registers *r, value result) {
    r->fp[r->pc->a] = result;
    r->last = result;
    return NEXT;
}

/* Moving values */

IN_LINE enum outcome do_move(struct registers *r) {
    return give(r, b(r));
}

IN_LINE enum outcome do_constant(struct registers *r) {
    return give(r, k(r));
}

IN_LINE enum outcome do_load(struct registers *r) {
    return give(r, *r->pc->k.slot);
}

IN_LINE enum outcome do_store(struct registers *r) {
    *r->pc->k.slot = b(r);
    return NEXT;
}

IN_LINE enum outcome do_field(struct registers *r) {
    return give(r, fields_of(b(r))[k(r)]);
}

IN_LINE enum outcome do_set_field(struct registers *r) {
    r->heap->cursor = r->cursor;
    gc_store(r->heap, (gc_cell *)fields_of(b(r)), k(r), c(r));
    r->cursor = r->heap->cursor;
    return NEXT;
}

IN_LINE enum outcome do_car(struct registers *r) {
    return RARELY(!is_pair(b(r))) ? SLOW : give(r, car_of(b(r)));
}

IN_LINE enum outcome do_cdr(struct registers *r) {
    return RARELY(!is_pair(b(r))) ? SLOW : give(r, cdr_of(b(r)));
}

/* Arithmetic. Integers fill the high half of a word, so they overflow just when the word does. */

IN_LINE bool are_integers(value m, value n) {
    return is_integer(m | n);
}

/* Defines do_NAME, for an operation that one of the C compiler's checked built-ins does. */
#define DEFINE_ARITHMETIC(name, overflows, are_valid, right)                                       \
    IN_LINE enum outcome do_##name(struct registers *r) {                                          \
        int64_t result = 0;                                                                        \
        if (RARELY(!(are_valid)) || RARELY(overflows((int64_t)b(r), (int64_t)(right), &result))) { \
            return SLOW;                                                                           \
        }                                                                                          \
        return give(r, (value)result);                                                             \
    }

DEFINE_ARITHMETIC(add, __builtin_add_overflow, are_integers(b(r), c(r)), c(r))
DEFINE_ARITHMETIC(add_k, __builtin_add_overflow, is_integer(b(r)), k(r))
DEFINE_ARITHMETIC(subtract, __builtin_sub_overflow, are_integers(b(r), c(r)), c(r))
DEFINE_ARITHMETIC(multiply, __builtin_mul_overflow, are_integers(b(r), c(r)), integer_of(c(r)))
DEFINE_ARITHMETIC(multiply_k, __builtin_mul_overflow, is_integer(b(r)), integer_of(k(r)))

IN_LINE bool can_divide(value m, value n) {
    return are_integers(m, n) && n != make_integer(0) &&
           (n != make_integer(-1) || m != make_integer(INT32_MIN));
}

IN_LINE int32_t floor_quotient(int32_t m, int32_t n) {
    return m / n - (m % n != 0 && (m ^ n) < 0);
}

IN_LINE enum outcome divide(struct registers *r, bool are_valid, value m, value n) {
    if (RARELY(!are_valid)) {
        return SLOW;
    }
    return give(r, make_integer(floor_quotient(integer_of(m), integer_of(n))));
}

IN_LINE enum outcome do_divide(struct registers *r) {
    return divide(r, can_divide(b(r), c(r)), b(r), c(r));
}

IN_LINE enum outcome do_divide_k(struct registers *r) {
    return divide(r, is_integer(b(r)), b(r), k(r));
}

/* Allocation */

IN_LINE enum outcome make_cell(struct registers *r, gc_word first, gc_word second, unsigned tag) {
    gc_cell *cell = r->cursor;
    if (RARELY(cell == r->heap->limit)) {
        return SLOW;
    }
    r->cursor++;
    *cell = (gc_cell){{first, second}};
    return give(r, (uintptr_t)cell + tag);
}

IN_LINE enum outcome do_cons(struct registers *r) {
    return make_cell(r, b(r), c(r), GC_PAIR_TAG);
}

IN_LINE enum outcome do_box(struct registers *r) {
    return make_cell(r, gc_header(1, OBJECT_BOX), b(r), GC_OBJECT_TAG);
}

IN_LINE gc_cell two_captures(struct registers *r) {
    return (gc_cell){{b(r), c(r) * (value)r->pc->d}};
}

IN_LINE enum outcome do_closure(struct registers *r) {
    const struct function *function = r->pc->k.function;
    size_t cells = closure_cells(function);
    gc_cell *closure = r->cursor;
    if (RARELY(cells > (size_t)(r->heap->limit - closure))) {
        return SLOW;
    }
    r->cursor += cells;
    closure[1] = two_captures(r);
    closure[0] = (gc_cell){{gc_header(cells, OBJECT_CLOSURE), function_value(function)}};
    return give(r, gc_object_reference(closure));
}

IN_LINE enum outcome do_fill(struct registers *r) {
    r->cursor[-r->pc->a] = two_captures(r);
    return NEXT;
}

/* Jumps */

IN_LINE enum outcome go_to(struct registers *r, struct instruction *target) {
    r->pc = target;
    return JUMPED;
}

IN_LINE enum outcome do_jump(struct registers *r) {
    return go_to(r, target_of(r->pc));
}

IN_LINE bool is_past_limit(const struct registers *r, const value *fp) {
    return RARELY((uintptr_t)fp >= (uintptr_t)r->machine->limit);
}

IN_LINE enum outcome do_loop(struct registers *r) {
    struct instruction *code = r->pc->k.code;
    return is_past_limit(r, r->fp) || RARELY(code == NULL) ? SLOW : go_to(r, code);
}

/* Tests */

IN_LINE enum outcome jump_if(struct registers *r, bool condition) {
    return condition ? do_jump(r) : NEXT;
}

/* Defines do_if_NAME and do_unless_NAME. */
#define DEFINE_TEST(name, are_valid, condition)                                                    \
    IN_LINE enum outcome do_if_##name(struct registers *r) {                                       \
        return RARELY(!(are_valid)) ? SLOW : jump_if(r, (condition));                              \
    }                                                                                              \
    IN_LINE enum outcome do_unless_##name(struct registers *r) {                                   \
        return RARELY(!(are_valid)) ? SLOW : jump_if(r, !(condition));                             \
    }

DEFINE_TEST(equal, true, equal_atoms(b(r), c(r)))
DEFINE_TEST(equal_k, true, b(r) == k(r))
DEFINE_TEST(less, are_integers(b(r), c(r)), (int64_t)b(r) < (int64_t)c(r))
DEFINE_TEST(less_k, is_integer(b(r)), (int64_t)b(r) < (int64_t)k(r))
DEFINE_TEST(tag, true, (b(r) & k(r)) == (value)r->pc->c)

IN_LINE void save_registers(const struct registers *r) {
    r->machine->pc = r->pc;
    r->machine->fp = r->fp;
    r->heap->cursor = r->cursor;
}

/* Most lists differ in their first items, or are no lists at all. */
IN_LINE bool is_same(struct registers *r) {
    value x = b(r);
    value y = c(r);
    if (!is_pair(x)) {
        return equal_atoms(x, y);
    }
    if (!is_pair(y) || (!is_pair(car_of(x)) && car_of(x) != car_of(y))) {
        return false;
    }
    save_registers(r);
    return are_same(r->machine, x, y);
}

DEFINE_TEST(same, true, is_same(r))

/* Follows the list for `count` more pairs. False if it has too few. */
IN_LINE bool skip_pairs(value *list, int count) {
    for (; count > 0; count--) {
        *list = cdr_of(*list);
        if (RARELY(!is_pair(*list))) {
            return false;
        }
    }
    return true;
}

IN_LINE bool has_record_tag(struct registers *r) {
    return is_pair(b(r)) && car_of(b(r)) == k(r);
}

IN_LINE bool ends_after(value pair, int more) {
    return skip_pairs(&pair, more) && cdr_of(pair) == VALUE_NIL;
}

DEFINE_TEST(record, true, has_record_tag(r) && ends_after(b(r), r->pc->c))

IN_LINE enum outcome do_select(struct registers *r) {
    value pair = b(r);
    int place = r->pc->d + 1;
    if (RARELY(!has_record_tag(r) || !skip_pairs(&pair, place) ||
               !ends_after(pair, r->pc->c - place))) {
        return SLOW;
    }
    return give(r, car_of(pair));
}

/* Calls */

/* The same address, but the C compiler cannot tell. */
IN_LINE const struct instruction *disguised(const struct instruction *code) {
    __asm__("" : "+r"(code));
    return code;
}

/* Enters a function that is only now known, in a frame at `fp`. Most calls enter the same code as
 * last time, and then the processor can go there without waiting for the loads from the closure
 * and its function. That is lost if the C compiler swaps one equal address for the other. */
IN_LINE enum outcome enter(struct registers *r, value *fp, bool is_new_frame) {
    value callee = c(r);
    int count = r->pc->d;
    if (RARELY(!is_function(callee)) || is_past_limit(r, fp)) {
        return SLOW;
    }
    const struct function *function = function_of(callee);
    struct instruction *code = r->pc->k.code;
    if (RARELY(function->arity != count)) {
        return SLOW;
    }
    if (RARELY(function->code != disguised(code))) {
        if (RARELY(function->code == NULL)) {
            return SLOW;
        }
        code = r->pc->k.code = function->code;
    }
    r->machine->last_call = r->pc;
    if (is_new_frame) {
        fp[CALL_SLOT] = (uintptr_t)r->pc;
    }
    fp[count] = callee;
    r->fp = fp;
    return go_to(r, code);
}

IN_LINE enum outcome do_call(struct registers *r) {
    return enter(r, r->fp + r->pc->b, true);
}

IN_LINE enum outcome do_tail_call(struct registers *r) {
    return enter(r, r->fp, false);
}

IN_LINE enum outcome do_call_known(struct registers *r) {
    value *fp = r->fp + r->pc->b;
    struct instruction *code = r->pc->k.code;
    if (is_past_limit(r, fp) || RARELY(code == NULL)) {
        return SLOW;
    }
    fp[CALL_SLOT] = (uintptr_t)r->pc;
    r->fp = fp;
    return go_to(r, code);
}

IN_LINE enum outcome do_return(struct registers *r) {
    value result = b(r);
    r->pc = (struct instruction *)r->fp[CALL_SLOT];
    r->fp -= r->pc->b;
    give(r, result);
    return go_to(r, r->pc + 1);
}

/* Catches */

IN_LINE enum outcome do_push_catch(struct registers *r) {
    value *record = r->fp + r->pc->b;
    record[CATCH_OUTER] = (uintptr_t)r->machine->catcher;
    record[CATCH_INSTRUCTION] = (uintptr_t)r->pc;
    r->machine->catcher = record;
    return NEXT;
}

IN_LINE enum outcome do_pop_catch(struct registers *r) {
    r->machine->catcher = (value *)r->fp[r->pc->b + CATCH_OUTER];
    return NEXT;
}

IN_LINE enum outcome do_caught(struct registers *r) {
    return give(r, r->machine->thrown);
}

#endif
