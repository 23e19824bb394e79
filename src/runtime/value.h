/* A uScheme value is one word. Its low bits say what it is:
 *
 *     32 zeros  an integer, in the high half      0001  a pair, in the heap
 *     0001 0000 #f                                0010  a closure or a box, in the heap
 *     0011 0000 #t                                0100  a function that captures nothing
 *     0100 0000 ()                                1000  a symbol
 *
 * A closure is a header, its function and the captured values. A box is a header and one value;
 * programs never see one, so a value that refers to an object with a header is a closure.
 */
#ifndef RUNTIME_VALUE_H
#define RUNTIME_VALUE_H

#include "gc.h"

typedef gc_word value;

enum {
    FUNCTION_TAG = 4,
    SYMBOL_TAG = 8,
    FUNCTION_BITS = GC_OBJECT_TAG | FUNCTION_TAG,
    VALUE_FALSE = 0x10,
    VALUE_TRUE = 0x30,
    VALUE_NIL = 0x40,
    INTEGER_SHIFT = 32
};

enum object_kind { OBJECT_CLOSURE = 1, OBJECT_BOX };

/* Word indexes within objects. */
enum { BOX_CONTENTS = 1, CLOSURE_FUNCTION = 1, CLOSURE_CAPTURES = 2 };

struct function;
struct symbol;

static inline bool is_integer(value v) {
    return (uint32_t)v == 0;
}

static inline value make_integer(int32_t n) {
    return (value)(uint32_t)n << INTEGER_SHIFT;
}

static inline int32_t integer_of(value v) {
    return (int32_t)(v >> INTEGER_SHIFT);
}

static inline value make_boolean(bool truth) {
    return truth ? VALUE_TRUE : VALUE_FALSE;
}

static inline bool is_pair(value v) {
    return (v & GC_PAIR_TAG) != 0;
}

static inline value car_of(value pair) {
    return ((const value *)(pair - GC_PAIR_TAG))[0];
}

static inline value cdr_of(value pair) {
    return ((const value *)(pair - GC_PAIR_TAG))[1];
}

/* The words of a closure or a box. */
static inline value *fields_of(value object) {
    return (value *)(object - GC_OBJECT_TAG);
}

static inline bool is_box(value v) {
    return (v & GC_TAG_MASK) == GC_OBJECT_TAG && gc_header_kind(fields_of(v)[0]) == OBJECT_BOX;
}

static inline bool is_symbol(value v) {
    return (v & SYMBOL_TAG) != 0;
}

static inline value make_symbol(const struct symbol *symbol) {
    return (uintptr_t)symbol + SYMBOL_TAG;
}

static inline struct symbol *symbol_of(value v) {
    return (struct symbol *)(v - SYMBOL_TAG);
}

static inline bool is_function(value v) {
    return (v & FUNCTION_BITS) != 0;
}

/* A function record starts like a closure of itself, so this needs no test of the tag. */
static inline struct function *function_of(value v) {
    return (struct function *)(gc_address(v)->word[CLOSURE_FUNCTION] - FUNCTION_TAG);
}

static inline bool is_atom(value v) {
    return (v & (GC_PAIR_TAG | FUNCTION_BITS)) == 0;
}

/* The primitive `=`. */
static inline bool equal_atoms(value a, value b) {
    return a == b && is_atom(a);
}

#endif
