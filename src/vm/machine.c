/* Running a function. */
#include "vm/internal.h"

static void prepare_stub(const struct machine *machine, struct stub *stub, enum opcode opcode) {
    *stub = (struct stub){.info.opcode = opcode};
    stub->landing.handler = machine->handlers->single[opcode][FORWARD_NONE];
    stub->landing.info = &stub->info;
}

static void discard_all_code(struct machine *machine) {
    assert(machine->fp == NULL);
    sweep_cache(&machine->cache, true);
    machine->epoch = machine->runtime->epoch;
}

bool start_machine(struct machine *machine, struct runtime *runtime, size_t stack_bytes) {
    *machine = (struct machine){.runtime = runtime, .handlers = dispatch(NULL)};
    runtime->machine = machine;
    runtime->release_quoted = release_quoted;
    prepare_stub(machine, &machine->halt_stub, OP_halt);
    prepare_stub(machine, &machine->watermark_stub, OP_watermark);
    return map_stack(machine, stack_bytes);
}

void stop_machine(struct machine *machine) {
    discard_all_code(machine);
    free_definitions(machine);
    unmap_stack(machine);
    free(machine->traced.items);
    free(machine->traced_frames.items);
}

static void run_to_halt(void *argument) {
    struct machine *machine = argument;
    machine->pc = code_of(machine, machine->top_level);
    machine->fp = machine->stack - CALL_SLOT;
    machine->fp[CALL_SLOT] = (uintptr_t)&machine->halt_stub.call;
    resume_samples(machine);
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
    machine->top_level = &spec;
    bool succeeded = attempt(failure, run_to_halt, machine);
    pause_samples(machine);
    machine->top_level = NULL;
    value result = succeeded ? machine->fp[0] : VALUE_FALSE;
    if (!succeeded && failure->place.file == NULL && machine->fp != NULL) {
        locate_failure(machine);
    }
    machine->fp = machine->watermark = machine->catcher = NULL;
    reset_stack(machine);
    discard_code(&spec);
    if (!succeeded) {
        raise_failure(failure);
    }
    return result;
}
