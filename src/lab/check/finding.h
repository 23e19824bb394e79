/* Findings in the lab: making them, getting them from a child process, and wording them. */
#ifndef USCHEME_LAB_FINDING_H
#define USCHEME_LAB_FINDING_H

#include "lab/common/process.h"
#include "verify/finding.h"

/* `mistake` may be NULL, and `found` is a format. */
struct gc_finding finding_make(enum gc_finding_kind kind, const char *title, const char *mistake,
                               const char *found, ...) __attribute__((format(printf, 4, 5)));
/* For the process of a trial: delivers the finding, and exits. A warning exits with LAB_SUCCESS. */
_Noreturn void finding_exit(bool is_warning, struct gc_finding finding);
#define finding_fail(...) finding_exit(false, finding_make(__VA_ARGS__))
/* In whole lines. The caller frees the text. */
char *finding_text(const struct gc_finding *finding);

static inline bool is_fault(enum gc_finding_kind kind) {
    return kind != GC_NOTHING_FOUND && kind < GC_NOT_APPLICABLE;
}

/* True if a trial reached a limit, so that each repetition would cost as much again. */
static inline bool is_costly(enum gc_finding_kind kind) {
    return kind == GC_HANG || kind == GC_SLOWNESS || kind == GC_OVER_LIMIT;
}

/* Runs a child with a channel, and returns the last finding that it sent; or else, that of its
 * ending. A run of `uscheme --gc-verify` that reaches its end sends GC_HEAP_ENDED. The caller frees
 * `result`. */
struct gc_finding finding_run(const struct process_request *request, struct process_result *result);
/* For a process that should not have ended as it did: by a signal, at a limit, or with an exit. */
struct gc_finding finding_of_ending(const struct process_result *result);
/* Fills in `printed`. */
void finding_quote(struct gc_finding *finding, const struct process_result *result);

#endif
