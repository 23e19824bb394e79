/* Prints a finding: when it happened, the root, the path, what was found and the likely mistake. */
#include "verify/fail.h"

#include <inttypes.h>
#include <stdarg.h>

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

/* The object that the slot referred to, as the program would write it. */
static void print_object(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    enum { MOST_BYTES = 70 };
    struct gc_snapshot_word word = gc_snapshot_word_at(snapshot, slot);
    char text[MOST_BYTES] = "";
    if (snapshot->describer->describe_object != NULL && gc_is_reference(word.value) &&
        gc_snapshot_read(snapshot, word.value) != NULL && snapshot->is_traced) {
        snapshot->describer->describe_object(snapshot->context, word.value, gc_snapshot_read,
                                             snapshot, text, sizeof text);
    }
    gc_print_labelled(stderr, "object:", text);
}

static void print_path(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    size_t index = slot.object == GC_NONE ? slot.index : snapshot->objects[slot.object].root;
    const struct gc_snapshot_root *root = &snapshot->roots[index];
    const char *kind = gc_name_root_kind(root);
    gc_print_labelled(stderr,
                      "root:", root->name ? gc_phrase("%.60s (%s)", root->name, kind).text : kind);
    gc_print_labelled(stderr,
                      "path:", gc_spell_path(snapshot, slot, GC_MOST_SPELLED_IN_FINDING).text);
    print_object(snapshot, slot);
}

void gc_fail(struct gc_verifier *verifier, struct gc_finding finding, const char *format, ...) {
    char found[800];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found, sizeof found, format, arguments);
    va_end(arguments);
    verifier->is_reporting = true;
    fflush(NULL);
    struct gc_phrase moment = name_moment(verifier);
    fprintf(stderr, "gc-verify: %s, %s: %s\n", verifier->collector.name, moment.text,
            finding.title);
    if (finding.slot != NULL) {
        print_path(&verifier->before, *finding.slot);
    }
    gc_print_labelled(stderr, "found:", found);
    gc_print_labelled(stderr, "likely mistake:", finding.mistake);
    if (verifier->observer.failed != NULL) {
        struct gc_sight sight = gc_sight_of(verifier);
        struct gc_verdict verdict = {moment.text, finding.title, found, finding.mistake,
                                     finding.slot};
        fflush(stderr);
        verifier->observer.failed(verifier->observer.context, &sight, &verdict);
    }
    gc_draw_heap(verifier); /* last, since it reads cells that may not be there */
    exit(EXIT_FAILURE);
}
