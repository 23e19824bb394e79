/* A collector has crashed or hangs: works out what it probably did. */
#include "verify/verifier.h"

#include <sys/mman.h>
#include <unistd.h>

/* No recursion over the data needs more stack than this for an object. */
enum { STACK_BYTES_PER_OBJECT = 1024, FIRST_PAGE_BYTES = 4096 };

static const char crashed[] = "the collector crashed";
static const char number_followed[] =
    "A word that is no reference was followed as a pointer. Test gc_is_reference first.";

/* The stack has overflowed if it runs unbroken from the hook's frame down to near the address. That
 * holds whatever stopped it: its own limit, the limit on address space, or a thread's guard page.
 * msync fails if any part of its range is not mapped; but below a thread's stack may lie space that
 * is mapped and only reserved. */
static bool is_stack_overflow(uintptr_t top, uintptr_t address) {
    enum { LEAST_DEPTH = 32 << 10, LARGEST_FRAME = 1 << 20 };
    if (address >= top || top - address < LEAST_DEPTH) {
        return false;
    }
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t bottom = (address + gc_min((top - address) / 2, LARGEST_FRAME)) / page * page;
    gc_cell cell;
    return msync((void *)bottom, top - bottom, MS_ASYNC) == 0 && gc_peek((gc_cell *)bottom, &cell);
}

static _Noreturn void fail_overflow(struct gc_verifier *verifier, size_t depth) {
    const struct gc_snapshot *snapshot = &verifier->before;
    bool has_path = verifier->has_snapshot && snapshot->reached_count > 0;
    size_t deepest = has_path ? snapshot->reached[snapshot->reached_count - 1] : 0;
    gc_fail(verifier, has_path ? &snapshot->objects[deepest].reached_by : NULL, GC_CRASH,
            "the C stack overflowed",
            snapshot->reached_count > depth / STACK_BYTES_PER_OBJECT
                ? "The collector recurses on the data, and a long list is too deep for that. Keep "
                  "the objects still to be scanned on an explicit stack or queue. (If a small heap "
                  "overflows too, the recursion has no end.)"
                : "The recursion never ends, as on a cycle. Each object must be recorded as "
                  "reached before its words are visited, and never be visited again.",
            "%s used up the stack, at a depth of %zu KiB; reachable objects: %zu", verifier->hook,
            depth >> 10, snapshot->reached_count);
}

/* Looks for a word that is no reference, but would lead to the address if taken for one. */
static void seek_immediate(struct gc_verifier *verifier, const gc_cell *address) {
    const struct gc_snapshot *snapshot = &verifier->before;
    for (size_t i = 0; verifier->has_snapshot && i < snapshot->reached_count; i++) {
        struct gc_slot slot = {snapshot->reached[i], 0};
        for (; slot.index < 2 * snapshot->objects[slot.object].cells; slot.index++) {
            gc_word word = gc_snapshot_word_at(snapshot, slot).value;
            if (!gc_is_reference(word) && gc_address(word) == address) {
                gc_fail(verifier, &slot, GC_CRASH, crashed, number_followed,
                        "%s touched address %p, which is what the word %s looks like",
                        verifier->hook, (void *)address, gc_name_word(verifier, word).text);
            }
        }
    }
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

static _Noreturn void fail_access(struct gc_verifier *verifier, int signal, const siginfo_t *info) {
    const char *hook = verifier->hook;
    const gc_word *root = verifier->host->visited_root;
    uintptr_t address = (uintptr_t)info->si_addr;
    if (is_stack_overflow(verifier->stack_at_hook, address)) {
        fail_overflow(verifier, verifier->stack_at_hook - address);
    }
    if (root != NULL && !gc_is_reference(*root)) {
        gc_fail(verifier, NULL, GC_CRASH, crashed, number_followed,
                "%s crashed on a root that holds a number, or nil", hook);
    }
    if (is_wild_pointer(signal, info)) {
        gc_fail(verifier, NULL, GC_CRASH, crashed,
                "The pointer, or the index that led to it, was never set, or came from a number or "
                "from the poison that fills each free cell.",
                "%s followed a word that cannot be an address", hook);
    }
    if (verifier->has_bait && gc_address(address) == gc_address(GC_BAIT)) {
        gc_fail(verifier, NULL, GC_CRASH, "the collector scanned a free cell",
                "The scan goes past the last copy. The free pointer is one cell beyond it, so the "
                "loop must test scan < top, and not <=. If it does, that pointer has moved on by "
                "more than was copied.",
                "%s followed a word that the verifier had put in the free cell just past the room "
                "for the copies; reachable cells: %zu",
                hook, verifier->before.reachable_cells);
    }
    if (gc_address(address) != NULL) {
        seek_immediate(verifier, gc_address(address));
    }
    if (address < FIRST_PAGE_BYTES) {
        gc_fail(verifier, NULL, GC_CRASH, crashed,
                verifier->profile.copies
                    ? "A null pointer was followed. It came from a field that was never set, or "
                      "from a word that holds nil or a small number."
                    : "A null pointer was followed. It came from a field, or an entry of a table "
                      "or stack, that was never set: check the index of each lookup, push and pop. "
                      "Or it came from a word that holds nil or a small number.",
                "%s touched address %p", hook, info->si_addr);
    }
    gc_fail_unmapped(verifier, gc_address(address));
}

void gc_fail_unmapped(struct gc_verifier *verifier, const gc_cell *address) {
    const char *mistake = gc_flip_mistake(verifier);
    if (gc_layout_covers(&verifier->layout, address, 1)) {
        mistake = "The collector shows these cells as part of its heap, but they are not mapped. "
                  "resize must commit all the memory that it promises, in every space.";
    } else if (verifier->hook != NULL && mistake == NULL) {
        mistake = "A loop or an index runs past the end of a space or table, or before its start.";
    }
    gc_fail(verifier, NULL, GC_CRASH,
            verifier->hook ? crashed : "part of the heap is not usable memory", mistake,
            "%s touched %s, where there is no memory",
            verifier->hook ? verifier->hook : "the verifier",
            gc_name_address(verifier, address).text);
}

/* A failed assertion, or malloc, has printed its own reason. */
void gc_diagnose_crash(struct gc_verifier *verifier, int signal, const siginfo_t *info) {
    if (gc_is_bad_access(signal, info)) {
        fail_access(verifier, signal, info);
    }
    gc_fail(verifier, NULL, GC_CRASH, crashed, gc_flip_mistake(verifier),
            "%s was stopped by a signal: %s", verifier->hook, strsignal(signal));
}

void gc_diagnose_hang(struct gc_verifier *verifier) {
    gc_fail(
        verifier, NULL, GC_HANG, "the collector hangs",
        verifier->phase == GC_IN_PAUSE
            ? "A loop never ends. Each time round, it must advance its pointer or pop its stack; "
              "and an object that is reached again, as on a cycle, must not be visited again. On a "
              "large heap, work that grows with the square of its size looks the same."
            : "A loop never ends. Each time round, its cursor must advance by at least one cell, "
              "also past a hole that is too small, and it must stop at the heap's end.",
        "%s was still running when the time was up", verifier->hook);
}
