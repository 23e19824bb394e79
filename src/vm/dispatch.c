/* The dispatch loop. Each instruction holds the address of its handler, and each handler ends by
 * jumping to the next one. The handlers are stamped out from the two tables. */
#include "vm/instructions.h"

/* Falls through only if the instruction did. */
#define EXECUTE(name)                                                                              \
    switch (do_##name(&r)) {                                                                       \
    case SLOW:                                                                                     \
        goto slow_path;                                                                            \
    case JUMPED:                                                                                   \
        goto *r.pc->handler;                                                                       \
    case NEXT:                                                                                     \
        r.pc++;                                                                                    \
    }

const struct handlers *dispatch(struct machine *machine) {
    static const struct handlers handlers = {
#define INSTRUCTION(name, ...) .single[OP_##name] = &&run_##name,
#define SLOW_INSTRUCTION(name, ...) .single[OP_##name] = &&slow_path,
#include "compile/instructions.def"
#define FUSED(first, second) .fused[OP_##first][OP_##second] = &&run_##first##_then_##second,
#include "vm/fused.def"
        .observer = &&run_observer};
    if (machine == NULL) {
        return &handlers;
    }
    struct registers r = {.heap = machine->runtime->heap, .machine = machine};

resume:
    r.pc = machine->pc;
    r.fp = machine->fp;
    r.cursor = r.heap->cursor;
    goto *r.pc->handler;

#define INSTRUCTION(name, ...)                                                                     \
    run_##name : EXECUTE(name);                                                                    \
    goto *r.pc->handler;
#define SLOW_INSTRUCTION(...)
#include "compile/instructions.def"

#define FUSED(first, second)                                                                       \
    run_##first##_then_##second : EXECUTE(first);                                                  \
    EXECUTE(second);                                                                               \
    goto *r.pc->handler;
#include "vm/fused.def"

run_observer:
    observe(machine, (struct frame){r.fp, r.pc}, (size_t)(r.heap->limit - r.cursor));
    goto *handlers.single[info_of(r.pc)->opcode];

slow_path:
    save_registers(&r);
    if (r.pc == &machine->halt_stub.landing) {
        return &handlers;
    }
    take_slow_path(machine);
    goto resume;
}
