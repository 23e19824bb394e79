/* The copying collector as a loadable one, which misbehaves as $MOOD says. */
#include "collector.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

static bool has_collected; /* the lab loads it too, but never collects */

static bool is_mood(const char *mood) {
    const char *wanted = getenv("MOOD");
    return has_collected && wanted != NULL && strcmp(wanted, mood) == 0;
}

static void spoil_pair(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    (void)visit, (void)kind, (void)name;
    if (gc_is_reference(*slot) && !gc_has_header(gc_address(*slot))) {
        gc_address(*slot)->word[0] = 0;
    }
}

static void visit_roots_moodily(struct gc_heap *heap, enum gc_frames frames,
                                gc_root_visitor *visitor, void *visit) {
    has_collected = true;
    if (is_mood("chatty")) {
        puts("collecting 7");
        fputs("collecting\n", stderr);
    }
    if (is_mood("dotty")) {
        putchar('1'); /* just before a digit of the program's own */
    }
    if (is_mood("napping")) {
        nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL);
    }
    if (is_mood("wrong")) {
        gc_visit_roots(heap, frames, spoil_pair, NULL);
    }
    gc_visit_roots(heap, frames, visitor, visit);
}

__attribute__((destructor)) static void misbehave_at_exit(void) {
    while (is_mood("slow") && clock() < CLOCKS_PER_SEC * 3 / 10) {
    }
    if (is_mood("crashing")) {
        raise(SIGKILL);
    }
    if (is_mood("sleepy")) {
        pause();
    }
}

#define gc_visit_roots visit_roots_moodily
#define gc_copy_collector gc_loaded_collector
#include "copy.c" // NOLINT(bugprone-suspicious-include)
