/* The stack: its memory and its limit, its frames and their roots. */
#include "vm/internal.h"

#include <sys/mman.h>

/* The memory of the stack, and its limit. The whole stack is reserved as address space, but is made
 * writable only as calls reach it, since limits on data count every writable page. */

enum {
    /* The stack is committed this much at a time. The first step is kept from form to form. */
    STEP_BYTES = 1 << 20,
    /* The largest frame, its call slot and a closure fit past the end. */
    SLACK_BYTES = (MOST_REGISTERS + 2) * sizeof(value)
};

static size_t bytes_up_to(const struct machine *machine, const value *end) {
    return (size_t)(end - machine->stack) * sizeof(value);
}

/* Lets frames start up to the end of the step that holds `fp`. */
static bool commit(struct machine *machine, const value *fp) {
    size_t bytes = (bytes_up_to(machine, fp) / STEP_BYTES + 1) * STEP_BYTES;
    size_t most = bytes_up_to(machine, machine->stack_end);
    bytes = bytes < most ? bytes : most;
    if (mprotect(machine->stack, bytes + SLACK_BYTES, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    machine->committed_end = machine->stack + bytes / sizeof(value);
    return true;
}

static void *reserve_pages(void *place, size_t bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (place != NULL ? MAP_FIXED : 0);
    return mmap(place, bytes, PROT_NONE, flags, -1, 0);
}

/* The heap and the compiler need address space too. */
bool map_stack(struct machine *machine, size_t bytes) {
    for (bytes = fair_share(bytes, RLIMIT_AS, 4); bytes > 0; bytes /= 2) {
        void *memory = reserve_pages(NULL, bytes + SLACK_BYTES);
        if (memory != MAP_FAILED) {
            machine->stack = memory;
            machine->stack_end = machine->stack + bytes / sizeof(value);
            return commit(machine, machine->stack);
        }
    }
    return false;
}

void unmap_stack(struct machine *machine) {
    munmap(machine->stack, bytes_up_to(machine, machine->stack_end) + SLACK_BYTES);
}

static _Noreturn void fail_too_deep(const struct machine *machine, const value *end,
                                    const char *advice) {
    struct failure *failure = &machine->runtime->failure;
    size_t kib = bytes_up_to(machine, end) >> 10;
    bool is_large = kib >= 10000;
    set_hint(failure, "calls filled %zu%c of stack; %s", is_large ? kib >> 10 : kib,
             is_large ? 'M' : 'K', advice);
    fail(failure, FAILURE_RUN_TIME, "recursion too deep");
}

void interrupt_machine(struct machine *machine, enum interrupt reason) {
    machine->runtime->interrupt = reason;
    machine->limit = NULL;
}

/* An interrupt that comes after the store lowers the limit again, so none is missed. */
void pass_limit(struct machine *machine, const value *fp) {
    if (fp >= machine->committed_end && fp < machine->stack_end && !commit(machine, fp)) {
        fail_too_deep(machine, machine->committed_end, "the system refused memory for more");
    }
    machine->limit = machine->committed_end;
    check_interrupt(machine->runtime);
    if (fp >= machine->stack_end) {
        fail_too_deep(machine, machine->stack_end, "if this recursion does end, raise --max-stack");
    }
}

/* Three steps hold the first step and its slack, and end on a page boundary. */
void reset_stack(struct machine *machine) {
    enum { KEPT_BYTES = 3 * STEP_BYTES };
    _Static_assert(KEPT_BYTES >= STEP_BYTES + SLACK_BYTES, "the first step stays writable");
    size_t writable = bytes_up_to(machine, machine->committed_end) + SLACK_BYTES;
    if (writable > KEPT_BYTES) {
        reserve_pages((char *)machine->stack + KEPT_BYTES, writable - KEPT_BYTES);
        machine->committed_end = machine->stack + STEP_BYTES / sizeof(value);
    }
    machine->limit = NULL;
}

/* Walking the frames: their roots, and the watermark that lets a minor collection skip old ones. */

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
    assert(formats[frame->pc->info->opcode].traits & CALLS);
    frame->fp -= frame->pc->b;
    assert(frame->fp + CALL_SLOT >= machine->stack);
    return true;
}

static void visit_frame(struct frame frame, gc_root_visitor *visitor, void *visit) {
    const struct debug_info *info = frame.pc->info;
    const struct symbol *name = info->site.activation->function->name;
    assert(formats[info->opcode].traits & (ALLOCATES | CALLS));
    for (int first = 0; first < info->height; first += MASK_WORD_BITS) {
        uint64_t live = mask_word(info->live, info->depth, first);
        for (; live != 0; live &= live - 1) {
            value *slot = &frame.fp[first + __builtin_ctzll(live)];
            assert(slot < frame.fp + info->height);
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
    return (struct gc_stack){machine->stack, machine->fp + machine->pc->info->height};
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
