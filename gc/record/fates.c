/* The verifier follows only reachable objects. A collector may keep dead ones too, and may move
 * them: a dead old object that is remembered gets the young ones that it points at promoted. */
#include "record/record.h"

struct gc_note gc_note_on(const struct gc_picture *picture, size_t object) {
    return picture->history->notes != NULL ? picture->history->notes[object] : (struct gc_note){0};
}

bool gc_is_kept_by_ambiguity(const struct gc_picture *picture, size_t object) {
    const struct gc_snapshot_object *kept = &picture->snapshot->objects[object];
    return kept->is_reachable && picture->snapshot->roots[kept->root].is_ambiguous;
}

bool gc_is_promoted(const struct gc_picture *picture, size_t object) {
    const gc_cell *address = picture->fates[object].address;
    return address != NULL && gc_note_on(picture, object).is_young &&
           !picture->sight->collector->is_young(picture->sight->state, address);
}

size_t gc_target_of(const struct gc_snapshot *snapshot, struct gc_slot slot) {
    gc_word word = gc_snapshot_word_at(snapshot, slot).value;
    if (slot.object == GC_NONE) {
        return snapshot->roots[slot.index].target;
    }
    return gc_is_reference(word) ? gc_snapshot_find(snapshot, gc_address(word)) : GC_NONE;
}

/* A cell that is in use may also hold a free list's link, or an object that has moved there. */
static bool seems_to_stay(const struct gc_picture *picture, const gc_cell *address, size_t cells,
                          const void *first_cell, bool is_young) {
    const struct gc_sight *sight = picture->sight;
    bool is_spared =
        sight->report.kind == GC_MINOR && sight->collector->is_young != NULL && !is_young;
    return gc_layout_keeps(sight->layout, address, cells) &&
           (is_spared ||
            (picture->moved == 0 && memcmp(address, first_cell, sizeof *address) == 0));
}

bool gc_remains_were_there(const struct gc_picture *picture, const struct gc_remains *remains) {
    for (size_t i = 0; i < remains->cells; i++) {
        if (gc_snapshot_find(picture->snapshot, remains->address + i) != GC_NONE) {
            return false;
        }
    }
    return gc_layout_keeps(&picture->snapshot->layout, remains->address, remains->cells);
}

bool gc_remains_stay(const struct gc_picture *picture, const struct gc_remains *remains) {
    return picture->believes_layout && seems_to_stay(picture, remains->address, remains->cells,
                                                     &remains->first, remains->is_young);
}

/* Where the collector has changed a pointer in a dead object that it keeps, the new pointer says
 * where the target went. Returns the new length of the queue of such objects. */
static size_t follow_pointers(struct gc_picture *picture, size_t holder, size_t *queue,
                              size_t length) {
    const struct gc_snapshot *snapshot = picture->snapshot;
    for (size_t i = 0; i < 2 * snapshot->objects[holder].cells; i++) {
        size_t target = gc_target_of(snapshot, (struct gc_slot){holder, i});
        gc_word word = gc_words(picture->fates[holder].address)[i];
        if (target != GC_NONE && picture->fates[target].address == NULL && gc_is_reference(word) &&
            gc_address(word) != snapshot->objects[target].address &&
            gc_layout_keeps(picture->sight->layout, gc_address(word),
                            snapshot->objects[target].cells)) {
            picture->fates[target].address = gc_address(word);
            queue[length++] = target;
        }
    }
    return length;
}

bool gc_find_fates(struct gc_picture *picture) {
    const struct gc_snapshot *snapshot = picture->snapshot;
    size_t *kept_dead = calloc(snapshot->object_count + 1, sizeof *kept_dead);
    if (kept_dead == NULL) {
        return false;
    }
    for (size_t i = 0; i < snapshot->reached_count; i++) {
        const struct gc_snapshot_object *live = &snapshot->objects[snapshot->reached[i]];
        picture->fates[snapshot->reached[i]].address = live->new_address;
        picture->moved += live->new_address != live->address ? live->cells : 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < snapshot->object_count; i++) {
        const struct gc_snapshot_object *object = &snapshot->objects[i];
        if (!object->is_reachable &&
            seems_to_stay(picture, object->address, object->cells,
                          &snapshot->words[object->first_word], gc_note_on(picture, i).is_young)) {
            picture->fates[i].address = object->address;
            kept_dead[count++] = i;
        }
    }
    size_t cells = snapshot->reachable_cells;
    for (size_t i = 0; i < count; i++) {
        cells += snapshot->objects[kept_dead[i]].cells;
        count = follow_pointers(picture, kept_dead[i], kept_dead, count);
    }
    /* Regions may show freed cells as in use. Then more seems kept than the collector reports. */
    picture->believes_layout = cells <= picture->sight->report.live;
    for (size_t i = 0; !picture->believes_layout && i < count; i++) {
        picture->fates[kept_dead[i]].address = NULL;
    }
    free(kept_dead);
    return true;
}
