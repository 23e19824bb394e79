#include "vm/internal.h"

bool start_machine(struct machine *machine, struct runtime *runtime, size_t stack_bytes) {
    *machine = (struct machine){.runtime = runtime, .handlers = dispatch(NULL)};
    prepare_stub(machine, &machine->halt_stub, OP_halt);
    prepare_stub(machine, &machine->watermark_stub, OP_watermark);
    return map_stack(machine, stack_bytes);
}

void stop_machine(struct machine *machine) {
    discard_all_code(machine);
    unmap_stack(machine);
}

void interrupt_machine(struct machine *machine, enum interrupt reason) {
    machine->runtime->interrupt = reason;
    machine->limit = NULL;
}

struct run {
    struct machine *machine;
    struct version *version;
};

static void run_to_halt(void *argument) {
    const struct run *run = argument;
    struct machine *machine = run->machine;
    machine->pc = code_of(machine, run->version);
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
    struct version version = {.function = function};
    bool succeeded = attempt(failure, run_to_halt, &(struct run){machine, &version});
    value result = succeeded ? machine->fp[0] : VALUE_FALSE;
    if (!succeeded && failure->place.file == NULL && machine->fp != NULL) {
        locate_failure(machine);
        list_calls(machine);
    }
    machine->fp = machine->watermark = machine->catcher = NULL;
    reset_stack(machine);
    discard_code(&version);
    if (!succeeded) {
        raise_failure(failure);
    }
    return result;
}
