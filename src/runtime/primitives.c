#include "runtime/primitives.h"

static const char *const names[PRIMITIVE_END] = {
    [PRIMITIVE_ADD] = "+",
    [PRIMITIVE_SUBTRACT] = "-",
    [PRIMITIVE_MULTIPLY] = "*",
    [PRIMITIVE_DIVIDE] = "/",
    [PRIMITIVE_LESS] = "<",
    [PRIMITIVE_GREATER] = ">",
    [PRIMITIVE_EQUAL] = "=",
    [PRIMITIVE_CONS] = "cons",
    [PRIMITIVE_CAR] = "car",
    [PRIMITIVE_CDR] = "cdr",
    [PRIMITIVE_IS_NULL] = "null?",
    [PRIMITIVE_IS_BOOLEAN] = "boolean?",
    [PRIMITIVE_IS_NUMBER] = "number?",
    [PRIMITIVE_IS_PAIR] = "pair?",
    [PRIMITIVE_IS_SYMBOL] = "symbol?",
    [PRIMITIVE_IS_FUNCTION] = "function?",
    [PRIMITIVE_PRINT] = "print",
    [PRIMITIVE_PRINTLN] = "println",
    [PRIMITIVE_PRINTU] = "printu",
    [PRIMITIVE_ERROR] = "error",
};

const char *primitive_name(enum primitive primitive) {
    return names[primitive];
}

int primitive_arity(enum primitive primitive) {
    return primitive < PRIMITIVE_CAR ? 2 : 1;
}
