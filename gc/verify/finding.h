/* A finding, as data: the one header that the verifier offers the lab, whose own findings take the
 * same form. Nothing here allocates, so it also works after a crash. */
#ifndef USCHEME_VERIFY_FINDING_H
#define USCHEME_VERIFY_FINDING_H

#include "collector.h"

#include <stdarg.h>

/* A phrase, returned by value so that several can stand in one message. */
struct gc_phrase {
    char text[800];
};

struct gc_phrase gc_phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Programs act on a finding's kind, and never on its words. */
enum gc_finding_kind {
    GC_NOTHING_FOUND,

    GC_CORRUPTION,   /* live data was lost or changed, or is about to be */
    GC_CRASH,        /* or the collector ended the process in some other way */
    GC_WRONG_RESULT, /* a program failed its own tests */
    GC_BREACH,       /* the data is intact, but another promise of collector.h is broken */
    GC_GARBAGE_KEPT,
    GC_EXHAUSTION, /* memory ran out when it should not have */
    GC_MISREPORT,  /* the heap is right, and only a figure is wrong */
    GC_SIZING,     /* the heap is not used to the full, or has the wrong size */
    GC_COST,       /* a leak, or time that grows too fast */

    /* A trial reached a limit. */
    GC_HANG,
    GC_SLOWNESS,
    GC_OVER_LIMIT, /* on output, memory or sleep */

    /* What a homework demands. */
    GC_DESIGN,
    GC_OTHER_KIND,
    GC_IMPORTS,
    GC_IDLE,

    /* How else a trial can end. These are no faults. */
    GC_NOT_APPLICABLE,
    GC_NOT_LOADED,
    GC_HEAP_ENDED, /* a verified heap was destroyed; `found` is its gc_failure */
    GC_TROUBLE     /* the verifier or the lab could not go on */
};

/* A plain value. Any text may be empty. */
struct gc_finding {
    enum gc_finding_kind kind;
    bool is_warning; /* the contract allows it */
    struct gc_phrase title, found;
    /* Empty if the evidence points to none. It holds no figure or address, so that one mistake
     * always reads the same. */
    struct gc_phrase mistake;
    struct gc_phrase collector, moment; /* only the verifier gives these */
    struct gc_phrase root, path, object;
    struct gc_phrase place; /* the functions and lines of the collector that were running */
    char drawing[8000];     /* of the heap, in whole lines */
    char printed[8000];     /* the end of the process's output, which only the lab can fill in */
};

/* Sets these four, and leaves the rest. `mistake` may be NULL, and `found` is a format. */
void gc_state_finding(struct gc_finding *finding, enum gc_finding_kind kind, const char *title,
                      const char *mistake, const char *found, va_list arguments);
void gc_print_finding(FILE *file, const struct gc_finding *finding);

/* The channel is a file, whose descriptor the lab puts in this variable of a child's environment.
 * It holds the last finding that was sent, as the bytes of the struct. */
#define GC_CHANNEL_VARIABLE "USCHEME_FINDINGS_FD"
/* False if this process has no channel. */
bool gc_send_finding(const struct gc_finding *finding);
/* Sends the finding, or else prints it on standard error. The process is about to end. */
void gc_deliver_finding(const struct gc_finding *finding);

/* From now on, a crash or a hang in this collector's code is a finding, even with no verifier. */
void gc_watch_collector(const struct gc_collector *collector);
/* The next verified heap to be destroyed draws itself there first. Its roots must be valid. */
void gc_draw_last_heap(struct gc_finding *finding);

/* Paths */

enum { GC_MOST_STRETCHES = 10, GC_MOST_SPELLED_IN_FINDING = 3 };

/* A path from a root, put together from its end backwards. It starts as all zeros. */
struct gc_path {
    struct gc_stretch {
        char field[32];
        size_t length; /* how often in a row the field is followed */
    } stretches[GC_MOST_STRETCHES];
    size_t count;
    size_t left_out; /* steps that come before those, and for which there was no room */
};

/* "car", "cdr" or "word 3". */
struct gc_phrase gc_name_field(bool is_pair, size_t index);
void gc_prepend_steps(struct gc_path *path, const char *field, size_t length);
/* "xs -> car -> cdr (7 times)". A stretch of up to `most_spelled` steps is spelled out. */
struct gc_phrase gc_path_text(const struct gc_path *path, const char *root, size_t most_spelled);

#endif
