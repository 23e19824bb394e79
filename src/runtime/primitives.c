#include "runtime/primitives.h"

static const struct {
    const char *name;
    int arity;
} primitives[PRIMITIVE_END] = {
    [PRIMITIVE_ADD] = {"+", 2},
    [PRIMITIVE_SUBTRACT] = {"-", 2},
    [PRIMITIVE_MULTIPLY] = {"*", 2},
    [PRIMITIVE_DIVIDE] = {"/", 2},
    [PRIMITIVE_LESS] = {"<", 2},
    [PRIMITIVE_GREATER] = {">", 2},
    [PRIMITIVE_EQUAL] = {"=", 2},
    [PRIMITIVE_CONS] = {"cons", 2},
    [PRIMITIVE_CAR] = {"car", 1},
    [PRIMITIVE_CDR] = {"cdr", 1},
    [PRIMITIVE_IS_NULL] = {"null?", 1},
    [PRIMITIVE_IS_BOOLEAN] = {"boolean?", 1},
    [PRIMITIVE_IS_NUMBER] = {"number?", 1},
    [PRIMITIVE_IS_PAIR] = {"pair?", 1},
    [PRIMITIVE_IS_SYMBOL] = {"symbol?", 1},
    [PRIMITIVE_IS_FUNCTION] = {"function?", 1},
    [PRIMITIVE_PRINT] = {"print", 1},
    [PRIMITIVE_PRINTLN] = {"println", 1},
    [PRIMITIVE_PRINTU] = {"printu", 1},
    [PRIMITIVE_ERROR] = {"error", 1},
};

const char *primitive_name(enum primitive primitive) {
    return primitives[primitive].name;
}

int primitive_arity(enum primitive primitive) {
    return primitives[primitive].arity;
}
