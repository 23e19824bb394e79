/* The primitives that are written in C. Each may raise an error, but may not use the heap. */
#include "vm/internal.h"

static value run_print(struct machine *machine, const value *arguments) {
    print_value(machine->runtime, arguments[0]);
    if (machine->runtime->is_classic) {
        putc_unlocked('\n', machine->runtime->values);
    }
    return arguments[0];
}

static value run_println(struct machine *machine, const value *arguments) {
    print_value(machine->runtime, arguments[0]);
    putc_unlocked('\n', machine->runtime->values);
    return arguments[0];
}

/* The book takes any 21 bits, which is more than the C library would encode. */
static value run_printu(struct machine *machine, const value *arguments) {
    static const unsigned char first_byte[] = {0x00, 0xC0, 0xE0, 0xF0};
    struct runtime *runtime = machine->runtime;
    if (!is_integer(arguments[0])) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "printu applied to non-number %s in %s",
             brief_value(runtime, arguments[0]).text, current_expression(machine).text);
    }
    int point = integer_of(arguments[0]);
    if (point < 0 || point >= 1 << 21) {
        fail(&runtime->failure, FAILURE_RUN_TIME, "%d does not represent a Unicode code point",
             point);
    }
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    putc_unlocked(first_byte[more] | point >> (6 * more), runtime->values);
    while (more-- > 0) {
        putc_unlocked(0x80 | (point >> (6 * more) & 0x3F), runtime->values);
    }
    return arguments[0];
}

static value run_error(struct machine *machine, const value *arguments) {
    fail(&machine->runtime->failure, FAILURE_RUN_TIME, "%s",
         brief_value(machine->runtime, arguments[0]).text);
}

value run_primitive(struct machine *machine, enum primitive primitive, const value *arguments) {
    static value (*const functions[PRIMITIVE_END])(struct machine *, const value *) = {
#define IN_LINE(...)
#define IN_C(name, ...) [PRIMITIVE_##name] = run_##name,
#include "syntax/primitives.def"
    };
    return functions[primitive](machine, arguments);
}
