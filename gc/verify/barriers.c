/* The invariants that write barriers keep, checked on the snapshot. */
#include "verify/verifier.h"

/* Generations: every slot of an old object that refers to a young one is remembered. */

static void check_old_object(struct gc_verifier *verifier, size_t index) {
    const struct gc_snapshot *snapshot = &verifier->before;
    const struct gc_collector *collector = &verifier->collector;
    gc_cell *object = snapshot->objects[index].address;
    for (size_t i = 0; i < 2 * snapshot->objects[index].cells; i++) {
        struct gc_slot slot = {index, i};
        size_t target = gc_snapshot_word_at(snapshot, slot).target;
        if (target != GC_NONE &&
            collector->is_young(verifier->state, snapshot->objects[target].address) &&
            !collector->is_remembered(verifier->state, object, &gc_words(object)[i])) {
            verifier->hook = NULL;
            gc_fail(verifier, &slot, GC_CORRUPTION,
                    "an old object's pointer to a young one is not remembered",
                    "The write barrier is missing, is switched off (heap->barrier_on), or misses "
                    "this store. A minor collection would free the young object.",
                    "%s is old and refers to %s, which is young, but is_remembered says no",
                    gc_name_object(verifier, index).text, gc_name_object(verifier, target).text);
        }
    }
}

void gc_check_remembered(struct gc_verifier *verifier) {
    const struct gc_snapshot *snapshot = &verifier->before;
    if (!verifier->profile.has_generations || verifier->collector.is_remembered == NULL) {
        return;
    }
    verifier->hook = "is_young or is_remembered";
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        size_t index = snapshot->reached[i];
        if (!verifier->collector.is_young(verifier->state, snapshot->objects[index].address)) {
            check_old_object(verifier, index);
        }
    }
    verifier->hook = NULL;
}

/* Colours: the marker can still find every reachable white object, from a grey one through white
 * ones. The way may lead through dead objects, so they are traced too. A root counts as grey, since
 * a collector may look at the roots again before it finishes. */

struct search {
    bool *is_hidden; /* white, and not yet found */
    ARRAY(size_t) pending;
};

static void find(struct search *search, size_t object) {
    if (object != GC_NONE && search->is_hidden[object]) {
        search->is_hidden[object] = false;
        gc_require_memory(array_try_push(&search->pending, object));
    }
}

static size_t first_hidden(struct gc_verifier *verifier) {
    const struct gc_snapshot *snapshot = &verifier->before;
    struct search search = {.is_hidden = calloc(snapshot->object_count + 1, sizeof(bool))};
    gc_require_memory(search.is_hidden != NULL);
    verifier->hook = "colour_of";
    for (size_t i = 0; i < snapshot->object_count; i++) {
        enum gc_colour colour =
            verifier->collector.colour_of(verifier->state, snapshot->objects[i].address);
        search.is_hidden[i] = colour != GC_BLACK;
        find(&search, colour == GC_GREY ? i : GC_NONE);
    }
    verifier->hook = NULL;
    for (size_t i = 0; i < snapshot->root_count; i++) {
        find(&search, snapshot->roots[i].target);
    }
    while (search.pending.count > 0) {
        struct gc_slot slot = {search.pending.items[--search.pending.count], 0};
        for (; slot.index < 2 * snapshot->objects[slot.object].cells; slot.index++) {
            find(&search, gc_snapshot_word_at(snapshot, slot).target);
        }
    }
    size_t hidden = GC_NONE;
    for (size_t i = 0; i < snapshot->reached_count && hidden == GC_NONE; i++) {
        hidden = search.is_hidden[snapshot->reached[i]] ? snapshot->reached[i] : GC_NONE;
    }
    free(search.is_hidden);
    free(search.pending.items);
    return hidden;
}

void gc_check_colours(struct gc_verifier *verifier) {
    size_t hidden = verifier->profile.has_colours ? first_hidden(verifier) : GC_NONE;
    if (hidden == GC_NONE) {
        return;
    }
    gc_fail(verifier, &verifier->before.objects[hidden].reached_by, GC_CORRUPTION,
            "a white object is hidden from the marker",
            verifier->phase == GC_AFTER_PAUSE
                ? "A step made an object black without shading all that it refers to."
                : "The write barrier is missing, is switched off (heap->barrier_on), or misses "
                  "this store; or new objects are left white. The sweep would free this one.",
            "%s is reachable and white, and only black objects lead to it",
            gc_name_object(verifier, hidden).text);
}
