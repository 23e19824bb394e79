/* The life of bytecode: compiled at a function's first call, given its handlers, and discarded. */
#include "vm/internal.h"

void prepare_stub(const struct machine *machine, struct stub *stub, enum opcode opcode) {
    *stub = (struct stub){.note.opcode = opcode};
    stub->landing.handler = machine->handlers->single[opcode];
    stub->landing.note = &stub->note;
}

/* The second of a fused pair keeps a handler of its own, so a jump may still land on it. */
static const void *handler_for(const struct machine *machine, const struct version *version,
                               int index) {
    const struct handlers *handlers = machine->handlers;
    enum opcode opcode = note_of(&version->code[index])->opcode;
    if (machine->profile != NULL) {
        return is_observed(opcode) ? handlers->observer : handlers->single[opcode];
    }
    const void *fused = NULL;
    if (index + 1 < version->code_length) {
        fused = handlers->fused[opcode][note_of(&version->code[index + 1])->opcode];
    }
    return fused != NULL ? fused : handlers->single[opcode];
}

struct instruction *code_of(struct machine *machine, struct version *version) {
    if (version->code != NULL) {
        return version->code;
    }
    compile_version(machine->runtime, &machine->versions, version);
    for (int i = 0; i < version->code_length; i++) {
        version->code[i].handler = handler_for(machine, version, i);
    }
    if (is_plain(version)) {
        version->function->code = version->code;
        version->function->ready_arity = version->function->arity;
    }
    if (machine->listing != NULL) {
        disassemble(machine->runtime, version, machine->listing);
    }
    return version->code;
}

void discard_all_code(struct machine *machine) {
    assert(machine->fp == NULL);
    machine->runtime->instructions_discarded += discard_versions(&machine->versions);
    machine->epoch = machine->runtime->epoch;
}
