/* The primitive functions, with their names and arities. */
#ifndef RUNTIME_PRIMITIVES_H
#define RUNTIME_PRIMITIVES_H

enum primitive {
    NO_PRIMITIVE,
    PRIMITIVE_ADD,
    PRIMITIVE_SUBTRACT,
    PRIMITIVE_MULTIPLY,
    PRIMITIVE_DIVIDE,
    PRIMITIVE_LESS,
    PRIMITIVE_GREATER,
    PRIMITIVE_EQUAL,
    PRIMITIVE_CONS,
    PRIMITIVE_CAR,
    PRIMITIVE_CDR,
    PRIMITIVE_IS_NULL,
    PRIMITIVE_IS_BOOLEAN,
    PRIMITIVE_IS_NUMBER,
    PRIMITIVE_IS_PAIR,
    PRIMITIVE_IS_SYMBOL,
    PRIMITIVE_IS_FUNCTION,
    PRIMITIVE_PRINT,
    PRIMITIVE_PRINTLN,
    PRIMITIVE_PRINTU,
    PRIMITIVE_ERROR,
    PRIMITIVE_END
};

const char *primitive_name(enum primitive primitive);
int primitive_arity(enum primitive primitive);

#endif
