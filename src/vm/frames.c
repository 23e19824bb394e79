/* Walking the frames: their roots, and the watermark that lets a minor collection skip old ones. */
#include "vm/internal.h"

/* How far the watermark drops at a time, so that a run of returns seldom takes the slow path. */
enum { WATERMARK_STRIDE = 32 };

static bool is_outermost(const struct machine *machine, const value *fp) {
    return fp + CALL_SLOT == machine->stack;
}

bool step_out(const struct machine *machine, struct frame *frame) {
    if (is_outermost(machine, frame->fp)) {
        return false;
    }
    frame->pc = frame->fp == machine->watermark ? machine->marked_call
                                                : (const struct instruction *)frame->fp[CALL_SLOT];
    assert(formats[note_of(frame->pc)->opcode].traits & CALLS);
    frame->fp -= frame->pc->b;
    assert(frame->fp + CALL_SLOT >= machine->stack);
    return true;
}

static void visit_frame(struct frame frame, gc_root_visitor *visitor, void *visit) {
    const struct note *note = note_of(frame.pc);
    const struct symbol *name = note->site.activation->function->name;
    assert(formats[note->opcode].traits & (ALLOCATES | CALLS));
    for (int first = 0; first < note->height; first += MASK_WORD_BITS) {
        uint64_t live = mask_word(note->live, note->depth, first);
        for (; live != 0; live &= live - 1) {
            value *slot = &frame.fp[first + __builtin_ctzll(live)];
            assert(slot < frame.fp + note->height);
            if (gc_is_reference(*slot)) {
                visitor(visit, slot, GC_ROOT_STACK, name != NULL ? name->name : NULL);
            }
        }
    }
}

void visit_frames(struct machine *machine, enum gc_frames frames, gc_root_visitor *visitor,
                  void *visit) {
    if (machine->fp == NULL || frames == GC_NO_FRAMES) {
        return;
    }
    assert(machine->watermark == NULL || machine->watermark <= machine->fp);
    const value *last = frames == GC_CHANGED_FRAMES ? machine->watermark : NULL;
    struct frame frame = {machine->fp, machine->pc};
    do {
        visit_frame(frame, visitor, visit);
    } while (frame.fp != last && step_out(machine, &frame));
}

struct gc_stack stack_in_use(const struct machine *machine) {
    if (machine->fp == NULL) {
        return (struct gc_stack){machine->stack, machine->stack};
    }
    return (struct gc_stack){machine->stack, machine->fp + note_of(machine->pc)->height};
}

/* The watermark */

static void move_watermark(struct machine *machine, value *fp) {
    if (machine->watermark != NULL) {
        machine->watermark[CALL_SLOT] = (uintptr_t)machine->marked_call;
        machine->watermark = NULL;
    }
    if (fp != NULL && !is_outermost(machine, fp)) {
        machine->watermark = fp;
        machine->marked_call = (const struct instruction *)fp[CALL_SLOT];
        fp[CALL_SLOT] = (uintptr_t)&machine->watermark_stub.call;
    }
}

void set_watermark(struct machine *machine) {
    move_watermark(machine, machine->fp);
}

void return_past_watermark(struct machine *machine) {
    assert(machine->fp == machine->watermark);
    const struct instruction *call = machine->marked_call;
    struct frame lower = {machine->fp, machine->pc};
    int stride = WATERMARK_STRIDE;
    while (stride > 0 && step_out(machine, &lower)) {
        stride--;
    }
    move_watermark(machine, lower.fp);

    value result = machine->fp[0];
    machine->fp -= call->b;
    machine->fp[call->a] = result;
    machine->pc = (struct instruction *)call + 1;
}

void unwind_to(struct machine *machine, value *fp) {
    if (machine->watermark != NULL && fp < machine->watermark) {
        move_watermark(machine, fp);
    }
    machine->fp = fp;
}
