/* The memory of the stack, and its limit. */
#include "vm/internal.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    /* Pages up to here are kept from one form to the next. */
    SHALLOW_BYTES = 1 << 20,
    /* The largest frame, its call slot and a closure fit past the end. */
    SLACK_BYTES = (MOST_REGISTERS + 2) * sizeof(value)
};

static size_t stack_bytes(const struct machine *machine) {
    return (size_t)(machine->stack_end - machine->stack) * sizeof(value);
}

/* The heap and the compiler need address space too. */
static size_t fair_share(size_t bytes) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && bytes > space.rlim_cur / 4) {
        return space.rlim_cur / 4;
    }
    return bytes;
}

bool map_stack(struct machine *machine, size_t bytes) {
    for (bytes = fair_share(bytes); bytes > 0; bytes /= 2) {
        void *memory = mmap(NULL, bytes + SLACK_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory != MAP_FAILED) {
            machine->stack = memory;
            machine->stack_end = machine->stack + bytes / sizeof(value);
            return true;
        }
    }
    return false;
}

void unmap_stack(struct machine *machine) {
    munmap(machine->stack, stack_bytes(machine) + SLACK_BYTES);
}

static _Noreturn void fail_too_deep(const struct machine *machine) {
    struct failure *failure = &machine->runtime->failure;
    size_t kib = stack_bytes(machine) >> 10;
    bool is_large = kib >= 10000;
    set_hint(failure, "calls filled %zu%c of stack; if this recursion does end, raise --max-stack",
             is_large ? kib >> 10 : kib, is_large ? 'M' : 'K');
    fail(failure, FAILURE_RUN_TIME, "recursion too deep");
}

/* An interrupt that comes after the store lowers the limit again, so none is missed. */
void pass_limit(struct machine *machine, const value *fp) {
    value *shallow_end = machine->stack + SHALLOW_BYTES / sizeof(value);
    machine->went_deep |= fp >= shallow_end;
    bool is_shallow = !machine->went_deep && shallow_end < machine->stack_end;
    machine->limit = is_shallow ? shallow_end : machine->stack_end;
    check_interrupt(machine->runtime);
    if (fp >= machine->stack_end) {
        fail_too_deep(machine);
    }
}

void reset_stack(struct machine *machine) {
    if (machine->went_deep && stack_bytes(machine) > SHALLOW_BYTES) {
        madvise((char *)machine->stack + SHALLOW_BYTES, stack_bytes(machine) - SHALLOW_BYTES,
                MADV_DONTNEED);
    }
    machine->went_deep = false;
    machine->limit = NULL;
}
