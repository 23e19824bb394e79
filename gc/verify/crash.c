/* A collector has crashed or hangs: works out what it probably did. */
#include "verify/fail.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* No recursion over the data needs more stack than this for an object. */
enum { STACK_BYTES_PER_OBJECT = 1024, FIRST_PAGE_BYTES = 4096 };

/* To read it here might crash. A system call that takes it for a path only fails. */
static bool is_readable(const char *address) {
    return access(address, F_OK) == 0 || errno != EFAULT;
}

/* The stack has overflowed if it runs unbroken from the hook's frame down to near the address. That
 * holds whatever stopped it: its own limit, the limit on address space, or a thread's guard page.
 * msync fails if any part of its range is not mapped; but below a thread's stack may lie space that
 * is mapped and only reserved. */
static bool is_stack_overflow(const struct gc_verifier *verifier, uintptr_t address) {
    enum { LEAST_DEPTH = 32 << 10, LARGEST_FRAME = 1 << 20 };
    uintptr_t top = verifier->stack_at_hook;
    if (address >= top || top - address < LEAST_DEPTH) {
        return false;
    }
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t bottom = (address + gc_min((top - address) / 2, LARGEST_FRAME)) / page * page;
    return msync((void *)bottom, top - bottom, MS_ASYNC) == 0 && is_readable((char *)bottom);
}

static _Noreturn void fail_overflow(struct gc_verifier *verifier, size_t depth) {
    const struct gc_snapshot *snapshot = &verifier->before;
    bool has_path = verifier->has_snapshot && snapshot->reached_count > 0;
    size_t deepest = has_path ? snapshot->reached[snapshot->reached_count - 1] : 0;
    gc_fail(verifier,
            (struct gc_finding){
                "the C stack overflowed", has_path ? &snapshot->objects[deepest].reached_by : NULL,
                snapshot->reached_count > depth / STACK_BYTES_PER_OBJECT
                    ? "The collector recurses on the data, and a long list is too deep for that. "
                      "Keep the objects still to be scanned on an explicit stack or queue. (If a "
                      "small heap overflows too, the recursion has no end.)"
                    : "The recursion never ends, as on a cycle. Mark or forward an object before "
                      "visiting its fields, and stop at one that is marked or forwarded already."},
            "%s used up the stack, at a depth of %zu KiB; reachable objects: %zu", verifier->hook,
            depth >> 10, snapshot->reached_count);
}

/* Looks for a word that is no reference, but would lead to the address if taken for one. */
static void blame_immediate(struct gc_verifier *verifier, const void *address) {
    const struct gc_snapshot *snapshot = &verifier->before;
    for (size_t i = 0; verifier->has_snapshot && i < snapshot->reached_count; i++) {
        struct gc_slot slot = {snapshot->reached[i], 0};
        for (; slot.index < 2 * snapshot->objects[slot.object].cells; slot.index++) {
            gc_word word = gc_snapshot_word_at(snapshot, slot).value;
            if (!gc_is_reference(word) && gc_address(word) == gc_address((uintptr_t)address)) {
                gc_fail(verifier,
                        (struct gc_finding){"the collector crashed", &slot,
                                            "A word that is no reference was followed as a "
                                            "pointer. Test gc_is_reference first."},
                        "%s touched address %p, which is what the word %s looks like",
                        verifier->hook, address, gc_name_word(verifier, word).text);
            }
        }
    }
}

static const char *access_mistake(const struct gc_verifier *verifier, const gc_cell *address) {
    if ((uintptr_t)address < FIRST_PAGE_BYTES) {
        return "A null pointer was followed: a field that is not set yet, a failed allocation, or "
               "a root or word that holds a small number. Test gc_is_reference first.";
    }
    if (gc_layout_covers(&verifier->layout, gc_address((uintptr_t)address), 1)) {
        return "The collector shows these cells as part of its heap, but they are not mapped. "
               "resize must commit all the memory that it promises, in every space.";
    }
    return "A loop runs past the end of a space or table, or a word that is no reference was "
           "followed (test gc_is_reference first). A debugger will show the line.";
}

static _Noreturn void fail_bait(struct gc_verifier *verifier) {
    gc_fail(verifier,
            (struct gc_finding){"the collector scanned a free cell", NULL,
                                "The scan goes past the last copy. The free pointer is one cell "
                                "beyond it, so the loop must test scan < top, and not <=. If it "
                                "does, that pointer has moved on by more than was copied."},
            "%s followed a word that the verifier had put in the free cell just past the room for "
            "the copies; reachable cells: %zu",
            verifier->hook, verifier->before.reachable_cells);
}

static _Noreturn void fail_access(struct gc_verifier *verifier, const void *address) {
    if (verifier->hook != NULL && is_stack_overflow(verifier, (uintptr_t)address)) {
        fail_overflow(verifier, verifier->stack_at_hook - (uintptr_t)address);
    }
    if (verifier->hook != NULL && address != NULL) {
        blame_immediate(verifier, address);
    }
    if (verifier->phase == GC_IN_PAUSE && gc_address((uintptr_t)address) == gc_address(GC_BAIT)) {
        fail_bait(verifier);
    }
    gc_fail(verifier,
            (struct gc_finding){verifier->hook ? "the collector crashed"
                                               : "part of the heap is not usable memory",
                                NULL, access_mistake(verifier, address)},
            "%s touched %s, where there is no memory",
            verifier->hook ? verifier->hook : "the verifier",
            gc_name_address(verifier, gc_address((uintptr_t)address)).text);
}

/* For a word that is no address at all, x86 gives no address and none of POSIX's codes. Other
 * processors give the word, which is too large for any address space. */
static bool is_wild_pointer(int signal, const siginfo_t *info) {
    enum { ADDRESS_BITS = 48 };
    int code = info->si_code;
    bool has_address = signal == SIGSEGV
                           ? code == SEGV_MAPERR || code == SEGV_ACCERR
                           : code == BUS_ADRALN || code == BUS_ADRERR || code == BUS_OBJERR;
    return !has_address || (uintptr_t)info->si_addr >> ADDRESS_BITS != 0;
}

static _Noreturn void fail_wild_pointer(struct gc_verifier *verifier) {
    gc_fail(verifier,
            (struct gc_finding){"the collector crashed", NULL,
                                "It followed a number, or the poison in a dead cell. Test "
                                "gc_is_reference first; do not read dead objects; and show a cell "
                                "that holds a free-list link as in use in visit_regions."},
            "%s followed a word that cannot be an address", verifier->hook);
}

void gc_diagnose_hang(struct gc_verifier *verifier) {
    gc_fail(verifier,
            (struct gc_finding){"the collector hangs", NULL,
                                "A loop never ends. On a cycle, an object must be marked or "
                                "forwarded before its fields are visited; a scan or sweep must "
                                "advance by at least one cell each time round. On a large heap, "
                                "work that grows with the square of its size looks the same."},
            "%s was still running when the time was up", verifier->hook);
}

void gc_diagnose_crash(struct gc_verifier *verifier, int signal, const siginfo_t *info) {
    if (gc_is_bad_access(signal, info) && is_wild_pointer(signal, info) && verifier->hook != NULL) {
        fail_wild_pointer(verifier);
    }
    if (gc_is_bad_access(signal, info)) {
        fail_access(verifier, info->si_addr);
    }
    gc_fail(verifier,
            (struct gc_finding){"the collector crashed", NULL,
                                "An assertion failed, a block from malloc was overrun or freed "
                                "twice, or a size of zero was divided by. A debugger will show "
                                "the line."},
            "%s was stopped by a signal: %s", verifier->hook, strsignal(signal));
}
