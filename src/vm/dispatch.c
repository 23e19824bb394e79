/* The dispatch loop. Each instruction holds the address of its handler, and each handler ends by
 * jumping to the next one. The handlers are stamped out from the two tables.
 *
 * An instruction writes its result to the frame, but also leaves it in a machine register; one with
 * no result leaves its operand b there. If the next instruction reads that value, it may get a
 * handler that takes it from there, and so need not wait for memory. */
#include "vm/fused.h"
#include "vm/instructions.h"

/* Falls through only if the instruction did. */
#define EXECUTE(name, operand)                                                                     \
    r.forwarding = FORWARD_##operand;                                                              \
    r.forwarded = r.last;                                                                          \
    switch (do_##name(&r)) {                                                                       \
    case SLOW:                                                                                     \
        goto slow_path;                                                                            \
    case JUMPED:                                                                                   \
        goto *r.pc->handler;                                                                       \
    case NEXT:                                                                                     \
        r.pc++;                                                                                    \
    }

#define SINGLE_ENTRY(name, f) .single[OP_##name][FORWARD_##f] = &&run_##name##_##f,
#define SINGLE_HANDLER(name, f)                                                                    \
    run_##name##_##f : EXECUTE(name, f);                                                           \
    goto *r.pc->handler;

#define PAIR_ENTRY(first, f, second, s)                                                            \
    [OP_##second][FORWARD_##s] = &&run_##first##_##f##_##second##_##s,
#define PAIR_HANDLER(first, f, second, s)                                                          \
    run_##first##_##f##_##second##_##s : EXECUTE(first, f);                                        \
    EXECUTE(second, s);                                                                            \
    goto *r.pc->handler;

#define ROW(first, f, seconds)                                                                     \
    static const handler_row after_##first##_##f = {seconds(PAIR_ENTRY, first, f)};
#define ROW_ENTRY(first, f, seconds) .fused[OP_##first][FORWARD_##f] = &after_##first##_##f,
#define ROW_HANDLERS(first, f, seconds) seconds(PAIR_HANDLER, first, f)

const struct handlers *dispatch(struct machine *machine) {
    /* clang-format off */
    FIRSTS(ROW)
    static const struct handlers handlers = {
#define INSTRUCTION(name, ...) SINGLE_ENTRY(name, NONE)
#define SLOW_INSTRUCTION(name, ...) .single[OP_##name][FORWARD_NONE] = &&slow_path,
#include "compile/instructions.def"
        FORWARDED(SINGLE_ENTRY)
        FIRSTS(ROW_ENTRY)
        .observer = &&run_observer};
    /* clang-format on */
    if (machine == NULL) {
        return &handlers;
    }
    struct registers r = {.heap = machine->runtime->heap, .machine = machine};

resume:
    r.pc = machine->pc;
    r.fp = machine->fp;
    r.cursor = r.heap->cursor;
    enum forwarding forwarding = r.pc->info->forwarding;
    r.last = forwarding == FORWARD_NONE ? 0 : r.fp[forwarding == FORWARD_B ? r.pc->b : r.pc->c];
    goto *r.pc->handler;

#define INSTRUCTION(name, ...) SINGLE_HANDLER(name, NONE)
#define SLOW_INSTRUCTION(...)
#include "compile/instructions.def"
    FORWARDED(SINGLE_HANDLER)
    FIRSTS(ROW_HANDLERS)

run_observer:
    observe(machine, (struct frame){r.fp, r.pc}, (size_t)(r.heap->limit - r.cursor));
    goto *handlers.single[r.pc->info->opcode][FORWARD_NONE];

slow_path:
    save_registers(&r);
    if (r.pc == &machine->halt_stub.landing) {
        return &handlers;
    }
    take_slow_path(machine);
    goto resume;
}
