/* Makes a finding of the verifier, and ends the process. This may follow a crash inside malloc, so
 * nothing here allocates. */
#include "support/system.h"
#include "verify/verifier.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): not on macOS */

/* Where in its source the collector was running */

enum { MOST_FRAMES = 40, MOST_CALLS_SHOWN = 4 };

/* Writes two lines for each function, its name and "FILE:LINE", with the innermost first. */
static void look_up(const char *library, const char *offsets, char *text, size_t size) {
    int ends[2];
    if (pipe(ends) != 0) {
        return;
    }
    struct gc_phrase command =
        gc_phrase("exec addr2line -f -i -s -e \"$0\" $1 >/dev/fd/%d 2>/dev/null", ends[1]);
    const char *words[] = {"sh", "-c", command.text, library, offsets, NULL};
    pid_t child = 0;
    bool has_started = posix_spawn(&child, "/bin/sh", NULL, NULL, (char **)words, environ) == 0;
    close(ends[1]);
    for (ssize_t count; (count = read(ends[0], text, size - 1)) > 0; size -= (size_t)count) {
        text += count;
    }
    close(ends[0]);
    if (has_started) {
        waitpid(child, NULL, 0);
    }
}

/* Binutils 2.40 gives the wrong file for a unit's first functions, which at -O0 are gc.h's. */
static bool is_from_header(const char *function, const char *line) {
    return strstr(line, ".h:") != NULL || strcmp(function, "gc_has_header") == 0 ||
           strcmp(function, "gc_cells_in") == 0;
}

/* What the collector took from a header is shown by its call. So is a recursion, once. */
static struct gc_phrase name_calls(char *lines) {
    struct gc_phrase calls = {""};
    const char *last = "";
    for (size_t count = 0; lines != NULL && lines[0] != '\0' && count < MOST_CALLS_SHOWN;) {
        const char *function = strsep(&lines, "\n");
        const char *line = lines != NULL ? strsep(&lines, "\n") : "?";
        const char *note = strstr(line, " (discriminator");
        int length = (int)(note != NULL ? (size_t)(note - line) : strlen(line));
        bool has_line = strchr(line, '?') == NULL;
        if (function[0] != '?' && !is_from_header(function, line) && strcmp(function, last) != 0) {
            calls = gc_phrase("%s%s%s%s%.*s", calls.text, count++ > 0 ? "; called from " : "",
                              function, has_line ? ", at " : "", has_line ? length : 0, line);
            last = function;
        }
    }
    return calls;
}

/* The collector's name lies in its own file. Each frame but the interrupted one gives the address
 * after a call, which may belong to the next line. */
struct gc_phrase gc_name_place(const struct gc_collector *collector, const void *trampoline) {
    void *frames[MOST_FRAMES];
    size_t count = gc_backtrace(frames, MOST_FRAMES);
    struct gc_phrase offsets = {""};
    Dl_info home;
    Dl_info other;
    if (!dladdr(collector->name, &home) || !dladdr(__func__, &other) ||
        home.dli_fbase == other.dli_fbase) {
        return offsets;
    }
    for (size_t i = 1; i < count; i++) {
        if (dladdr(frames[i], &other) && other.dli_fbase == home.dli_fbase) {
            ptrdiff_t offset = (char *)frames[i] - (char *)home.dli_fbase;
            offsets = gc_phrase("%s %tx", offsets.text, offset - (frames[i - 1] != trampoline));
        }
    }
    char lines[4000] = "";
    if (offsets.text[0] != '\0') {
        look_up(home.dli_fname, offsets.text, lines, sizeof lines);
    }
    return name_calls(lines);
}

/* The finding */

static struct gc_phrase name_moment(const struct gc_verifier *verifier) {
    static const char *const kinds[] = {"", "minor ", "a step of "};
    uint64_t number = verifier->collections + 1;
    enum gc_pause_kind kind = verifier->report.kind;
    if (verifier->phase == GC_IN_PAUSE || verifier->phase == GC_AFTER_PAUSE) {
        return gc_phrase("in %scollection %" PRIu64, kind <= GC_STEP ? kinds[kind] : "", number);
    }
    if (verifier->phase == GC_BETWEEN_PAUSES) {
        return gc_phrase("before collection %" PRIu64, number);
    }
    return gc_phrase("in resize(%zu)", verifier->size_wanted);
}

static void name_path(struct gc_finding *finding, const struct gc_snapshot *snapshot,
                      struct gc_slot slot) {
    enum { MOST_OBJECT_BYTES = 70 };
    size_t index = slot.object == GC_NONE ? slot.index : snapshot->objects[slot.object].root;
    const struct gc_snapshot_root *root = &snapshot->roots[index];
    const char *kind = gc_name_root_kind(root);
    finding->root = root->name ? gc_phrase("%.60s (%s)", root->name, kind) : gc_phrase("%s", kind);
    finding->path = gc_spell_path(snapshot, slot, GC_MOST_SPELLED_IN_FINDING);
    gc_word word = gc_snapshot_word_at(snapshot, slot).value;
    if (snapshot->describer->describe_object != NULL && gc_is_reference(word) &&
        gc_snapshot_read(snapshot, word) != NULL && snapshot->is_traced) {
        snapshot->describer->describe_object(snapshot->context, word, gc_snapshot_read, snapshot,
                                             finding->object.text, MOST_OBJECT_BYTES);
    }
}

void gc_fail(struct gc_verifier *verifier, const struct gc_slot *slot, enum gc_finding_kind kind,
             const char *title, const char *mistake, const char *found, ...) {
    struct gc_finding *finding = gc_last_finding();
    va_list arguments;
    va_start(arguments, found);
    gc_state_finding(finding, kind, title, mistake, found, arguments);
    va_end(arguments);
    finding->collector = gc_phrase("%s", verifier->collector.name);
    finding->moment = name_moment(verifier);
    if (slot != NULL) {
        name_path(finding, &verifier->before, *slot);
    }
    gc_draw_heap(verifier, finding);
    if (verifier->hook != NULL) {
        gc_send_finding(finding); /* in case the lab tires of waiting for addr2line */
        finding->place = gc_name_place(&verifier->collector, verifier->trampoline);
    }
    gc_deliver_finding(finding);
    if (verifier->observer.failed != NULL) {
        verifier->observer.failed(verifier->observer.context, finding, slot);
    }
    exit(EXIT_FAILURE);
}
