/* The handlers that instructions have beyond their plain ones. An entry is an instruction, and the
 * operand that it takes from the one before. The C compiler's time grows as the square of the
 * number of handlers, so only what programs run most is here. */
#ifndef VM_FUSED_H
#define VM_FUSED_H

/* clang-format off */
#define FORWARDED(X)                                                                               \
    X(car, B)              X(cdr, B)              X(field, B)            X(add, B)                 \
    X(add, C)              X(add_k, B)            X(subtract, C)         X(multiply, C)            \
    X(multiply_k, B)       X(divide, C)           X(divide_k, B)         X(cons, C)                \
    X(if_equal_k, B)       X(unless_equal_k, B)   X(if_equal, B)         X(if_equal, C)            \
    X(if_less, C)          X(unless_less, B)      X(if_less_k, B)        X(unless_tag, B)          \
    X(if_same, C)          X(select, B)           X(store, B)            X(call, C)                \
    X(tail_call, C)        X(return, B)           X(unless_less, C)

/* A pair that shares a handler saves a dispatch. Each first names the list of its seconds. */
#define FEW(X, a, f)                                                                               \
    X(a, f, move, NONE)            X(a, f, field, NONE)           X(a, f, car, B)                  \
    X(a, f, cdr, NONE)             X(a, f, add_k, NONE)           X(a, f, add_k, B)                \
    X(a, f, if_equal_k, B)         X(a, f, subtract, C)           X(a, f, loop, NONE)              \
    X(a, f, call_known, NONE)      X(a, f, return, B)             X(a, f, jump, NONE)

#define MANY(X, a, f)                                                                              \
    FEW(X, a, f)                                                                                   \
    X(a, f, constant, NONE)        X(a, f, car, NONE)             X(a, f, cdr, B)                  \
    X(a, f, add, NONE)             X(a, f, multiply_k, B)         X(a, f, multiply, C)             \
    X(a, f, cons, NONE)            X(a, f, cons, C)               X(a, f, closure, NONE)           \
    X(a, f, fill, NONE)            X(a, f, if_equal_k, NONE)      X(a, f, if_equal, B)             \
    X(a, f, if_less, C)            X(a, f, if_less_k, B)          X(a, f, if_same, C)              \
    X(a, f, unless_less, B)        X(a, f, unless_less, C)        X(a, f, select, NONE)            \
    X(a, f, call, NONE)            X(a, f, tail_call, NONE)

#define FIRSTS(X)                                                                                  \
    X(move, NONE, MANY)            X(constant, NONE, MANY)        X(field, NONE, MANY)             \
    X(car, B, MANY)                X(cdr, NONE, MANY)             X(add_k, NONE, MANY)             \
    X(add_k, B, MANY)              X(if_equal_k, NONE, MANY)                                       \
    X(load, NONE, FEW)             X(car, NONE, FEW)              X(cdr, B, FEW)                   \
    X(add, NONE, FEW)              X(add, C, FEW)                 X(subtract, C, FEW)              \
    X(multiply_k, B, FEW)          X(divide_k, B, FEW)            X(cons, NONE, FEW)               \
    X(cons, C, FEW)                X(closure, NONE, FEW)          X(if_equal_k, B, FEW)            \
    X(if_equal, B, FEW)            X(if_less_k, NONE, FEW)        X(if_less_k, B, FEW)             \
    X(if_less, NONE, FEW)          X(if_same, C, FEW)
/* clang-format on */

/* A sanitizer takes minutes to instrument this many handlers, and they add nothing to check. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define IS_SANITIZED
#endif
#endif
#if defined IS_SANITIZED || defined __SANITIZE_ADDRESS__
#undef FIRSTS
#define FIRSTS(X)
#endif

#endif
