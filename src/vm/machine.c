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
    struct function *function;
};

static void run_to_halt(void *argument) {
    const struct run *run = argument;
    struct machine *machine = run->machine;
    machine->pc = code_of(machine, run->function);
    machine->fp = machine->stack - CALL_SLOT;
    machine->fp[CALL_SLOT] = (uintptr_t)&machine->halt_stub.call;
    dispatch(machine);
}

value run_function(struct machine *machine, struct function *function) {
    struct failure *failure = &machine->runtime->failure;
    if (machine->epoch != machine->runtime->epoch) {
        discard_all_code(machine);
    }
    bool succeeded = attempt(failure, run_to_halt, &(struct run){machine, function});
    value result = succeeded ? machine->fp[0] : VALUE_FALSE;
    if (!succeeded && failure->place.file == NULL && machine->fp != NULL) {
        locate_failure(machine);
    }
    machine->fp = machine->watermark = machine->catcher = NULL;
    reset_stack(machine);
    discard_code(function);
    if (!succeeded) {
        raise_failure(failure);
    }
    return result;
}
