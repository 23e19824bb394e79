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

static void visit_roots_moodily(struct gc_heap *heap, enum gc_frames frames,
                                gc_root_visitor *visitor, void *visit) {
    has_collected = true;
    if (is_mood("chatty")) {
        puts("collecting 7");
        fputs("collecting\n", stderr);
    }
    if (is_mood("dotty")) {
        putchar('.');
    }
    if (is_mood("napping")) {
        nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL);
    }
    if (is_mood("wrong")) {
        putchar('1'); /* the next number that the program prints has a digit too many */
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
