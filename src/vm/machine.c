/* Running a function. Its bytecode is compiled at its first call, and given handlers. */
#include "vm/internal.h"

void prepare_stub(const struct machine *machine, struct stub *stub, enum opcode opcode) {
    *stub = (struct stub){.info.opcode = opcode};
    stub->landing.handler = machine->handlers->single[opcode];
    stub->landing.info = &stub->info;
}

/* The second of a fused pair keeps a handler of its own, so a jump may still land on it. */
static const void *handler_for(const struct machine *machine, const struct specialisation *spec,
                               int index) {
    const struct handlers *handlers = machine->handlers;
    enum opcode opcode = info_of(&spec->code[index])->opcode;
    if (machine->profile != NULL || is_tracing(machine)) {
        return is_observed(machine, opcode) ? handlers->observer : handlers->single[opcode];
    }
    const void *fused = NULL;
    if (index + 1 < spec->code_length) {
        fused = handlers->fused[opcode][info_of(&spec->code[index + 1])->opcode];
    }
    return fused != NULL ? fused : handlers->single[opcode];
}

struct instruction *code_of(struct machine *machine, struct specialisation *spec) {
    if (spec->code != NULL) {
        return spec->code;
    }
    compile(machine->runtime, &machine->cache, spec);
    for (int i = 0; i < spec->code_length; i++) {
        spec->code[i].handler = handler_for(machine, spec, i);
    }
    if (is_generic(spec)) {
        spec->function->code = spec->code;
        spec->function->ready_arity = spec->function->arity;
    }
    if (machine->listing != NULL) {
        disassemble(machine->runtime, spec, machine->listing);
    }
    return spec->code;
}

void discard_all_code(struct machine *machine) {
    assert(machine->fp == NULL);
    machine->runtime->instructions_discarded += empty_cache(&machine->cache);
    machine->epoch = machine->runtime->epoch;
}

bool start_machine(struct machine *machine, struct runtime *runtime, size_t stack_bytes) {
    *machine = (struct machine){.runtime = runtime, .handlers = dispatch(NULL)};
    prepare_stub(machine, &machine->halt_stub, OP_halt);
    prepare_stub(machine, &machine->watermark_stub, OP_watermark);
    return map_stack(machine, stack_bytes);
}

void stop_machine(struct machine *machine) {
    discard_all_code(machine);
    unmap_stack(machine);
    free(machine->traced.items);
    free(machine->traced_frames.items);
}

void interrupt_machine(struct machine *machine, enum interrupt reason) {
    machine->runtime->interrupt = reason;
    machine->limit = NULL;
}

struct run {
    struct machine *machine;
    struct specialisation *spec;
};

static void run_to_halt(void *argument) {
    const struct run *run = argument;
    struct machine *machine = run->machine;
    machine->pc = code_of(machine, run->spec);
    machine->fp = machine->stack - CALL_SLOT;
    machine->fp[CALL_SLOT] = (uintptr_t)&machine->halt_stub.call;
    dispatch(machine);
    assert(machine->fp + CALL_SLOT == machine->stack);
    assert(machine->catcher == NULL && machine->watermark == NULL);
}

value run_function(struct machine *machine, struct function *function) {
    struct failure *failure = &machine->runtime->failure;
    assert(machine->fp == NULL && function->is_top_level);
    if (machine->epoch != machine->runtime->epoch) {
        discard_all_code(machine);
    }
    struct specialisation spec = {.function = function};
    bool succeeded = attempt(failure, run_to_halt, &(struct run){machine, &spec});
    value result = succeeded ? machine->fp[0] : VALUE_FALSE;
    if (!succeeded && failure->place.file == NULL && machine->fp != NULL) {
        locate_failure(machine);
        list_calls(machine);
    }
    machine->fp = machine->watermark = machine->catcher = NULL;
    reset_stack(machine);
    discard_code(&spec);
    if (!succeeded) {
        raise_failure(failure);
    }
    return result;
}
