/* The life of bytecode: compiled at a function's first call, given its handlers, and discarded. */
#include "vm/internal.h"

#include <stdlib.h>

void prepare_stub(const struct machine *machine, struct stub *stub, enum opcode opcode) {
    *stub = (struct stub){.note.opcode = opcode};
    stub->landing.handler = machine->handlers->single[opcode];
    stub->landing.note = (int32_t)((char *)&stub->note - (char *)&stub->landing);
}

/* The second of a fused pair keeps a handler of its own, so a jump may still land on it. */
static void fill_in_handlers(const struct handlers *handlers, const struct function *function) {
    struct instruction *code = function->code;
    for (int i = 0; i < function->code_length; i++) {
        enum opcode opcode = note_of(&code[i])->opcode;
        const void *fused = NULL;
        if (i + 1 < function->code_length) {
            fused = handlers->fused[opcode][note_of(&code[i + 1])->opcode];
        }
        code[i].handler = fused != NULL ? fused : handlers->single[opcode];
    }
}

struct instruction *code_of(struct machine *machine, struct function *function) {
    if (function->code != NULL) {
        return function->code;
    }
    compile_function(machine->runtime, function);
    fill_in_handlers(machine->handlers, function);
    function->ready_arity = function->arity;
    if (!function->is_top_level) {
        function->next_compiled = machine->compiled;
        machine->compiled = function;
    }
    if (machine->listing != NULL) {
        disassemble(machine->runtime, function, machine->listing);
    }
    return function->code;
}

void discard_code(struct function *function) {
    free(function->code);
    arena_free(&function->masks);
    function->code = NULL;
    function->ready_arity = NOT_READY;
}

void discard_all_code(struct machine *machine) {
    for (; machine->compiled != NULL; machine->compiled = machine->compiled->next_compiled) {
        machine->runtime->instructions_discarded += (uint64_t)machine->compiled->code_length;
        discard_code(machine->compiled);
    }
    machine->epoch = machine->runtime->epoch;
}
