/* The memory of the stack, and its limit. The whole stack is reserved as address space, but is made
 * writable only as calls reach it, since limits on data count every writable page. */
#include "vm/internal.h"

#include <sys/mman.h>
#include <sys/resource.h>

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
static size_t fair_share(size_t bytes) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && bytes > space.rlim_cur / 4) {
        return space.rlim_cur / 4;
    }
    return bytes;
}

bool map_stack(struct machine *machine, size_t bytes) {
    for (bytes = fair_share(bytes); bytes > 0; bytes /= 2) {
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
