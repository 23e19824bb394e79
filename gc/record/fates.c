/* The verifier follows only reachable objects. A collector may keep dead ones too, and may move
 * them: a dead old object that is remembered gets the young ones that it points at promoted. */
#include "record/record.h"

/* Before a pause */

void gc_require_notes(struct gc_recorder *recorder) {
    while (recorder->notes.count < recorder->verifier->before.object_count) {
        gc_require_memory(array_try_push(&recorder->notes, (struct gc_note){0}));
    }
}

static bool is_remembered(const struct gc_verifier *verifier, size_t index) {
    const struct gc_snapshot_object *object = &verifier->before.objects[index];
    for (size_t i = 0; verifier->collector.is_remembered != NULL && i < 2 * object->cells; i++) {
        const gc_word *slot = &gc_words(object->address)[i];
        if (verifier->collector.is_remembered(verifier->state, object->address, slot)) {
            return true;
        }
    }
    return false;
}

void gc_take_notes(struct gc_recorder *recorder) {
    const struct gc_verifier *verifier = recorder->verifier;
    const struct gc_extras *extras = &verifier->host->extras;
    gc_require_notes(recorder);
    for (size_t i = 0; i < verifier->before.object_count; i++) {
        const gc_cell *object = verifier->before.objects[i].address;
        struct gc_note *note = &recorder->notes.items[i];
        if (verifier->profile.has_generations) {
            note->is_young = verifier->collector.is_young(verifier->state, object);
            note->is_remembered = !note->is_young && is_remembered(verifier, i);
        }
        note->is_counted = extras->count_of != NULL;
        note->count = note->is_counted ? extras->count_of(extras->state, object) : 0;
    }
}

/* After it */

/* A cell that is in use may also hold a free list's link, or an object that has moved there. */
static bool seems_to_stay(const struct gc_recorder *recorder, size_t index, bool any_moved) {
    const struct gc_verifier *verifier = recorder->verifier;
    const struct gc_snapshot_object *object = &verifier->before.objects[index];
    const gc_word *words = gc_snapshot_words(&verifier->before, index);
    bool is_spared = verifier->report.kind == GC_MINOR && verifier->profile.has_generations &&
                     !recorder->notes.items[index].is_young;
    return gc_is_kept_at(verifier, index, object->address) &&
           (is_spared || (!any_moved && memcmp(object->address, words, sizeof(gc_cell)) == 0));
}

/* Where the collector has changed a pointer in a dead object that it keeps, the new pointer says
 * where the target went. Returns the new length of the queue of such objects. */
static size_t follow_pointers(struct gc_recorder *recorder, size_t holder, size_t *queue,
                              size_t length) {
    const struct gc_snapshot *snapshot = &recorder->verifier->before;
    struct gc_note *notes = recorder->notes.items;
    for (size_t i = 0; i < 2 * snapshot->objects[holder].cells; i++) {
        size_t target = gc_snapshot_word_at(snapshot, (struct gc_slot){holder, i}).target;
        gc_word word = gc_words(notes[holder].new_address)[i];
        if (target != GC_NONE && notes[target].new_address == NULL && gc_is_reference(word) &&
            gc_address(word) != snapshot->objects[target].address &&
            gc_is_kept_at(recorder->verifier, target, gc_address(word))) {
            notes[target].new_address = gc_address(word);
            queue[length++] = target;
        }
    }
    return length;
}

static void find_kept_garbage(struct gc_recorder *recorder, bool any_moved) {
    const struct gc_snapshot *snapshot = &recorder->verifier->before;
    size_t *kept = calloc(snapshot->object_count + 1, sizeof *kept);
    gc_require_memory(kept != NULL);
    size_t count = 0;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        if (!snapshot->objects[i].is_reachable && seems_to_stay(recorder, i, any_moved)) {
            recorder->notes.items[i].new_address = snapshot->objects[i].address;
            kept[count++] = i;
        }
    }
    size_t cells = snapshot->reachable_cells;
    for (size_t i = 0; i < count; i++) {
        cells += snapshot->objects[kept[i]].cells;
        count = follow_pointers(recorder, kept[i], kept, count);
    }
    /* Regions may show freed cells as in use. Then more seems kept than the collector reports. */
    for (size_t i = 0; cells > recorder->verifier->report.live && i < count; i++) {
        recorder->notes.items[kept[i]].new_address = NULL;
    }
    free(kept);
}

void gc_find_fates(struct gc_recorder *recorder) {
    struct gc_verifier *verifier = recorder->verifier;
    const struct gc_extras *extras = &verifier->host->extras;
    const struct gc_snapshot_object *objects = verifier->before.objects;
    bool is_small = gc_map_block_size(&verifier->layout) == 1;
    bool any_moved = false;
    gc_require_notes(recorder);
    for (size_t i = 0; i < verifier->before.object_count; i++) {
        recorder->notes.items[i].new_address = objects[i].new_address;
        any_moved |= objects[i].is_reachable && objects[i].new_address != objects[i].address;
    }
    find_kept_garbage(recorder, any_moved);
    for (size_t i = 0; i < verifier->before.object_count; i++) {
        struct gc_note *note = &recorder->notes.items[i];
        gc_cell *address = note->new_address;
        if (address == NULL) {
            continue;
        }
        note->is_promoted =
            note->is_young && !verifier->collector.is_young(verifier->state, address);
        note->count_after = note->is_counted ? extras->count_of(extras->state, address) : 0;
        if (is_small && !objects[i].is_reachable) {
            gc_note_kept_garbage(verifier, i, address);
        }
    }
}
