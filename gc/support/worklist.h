/* A worklist: the objects that a marker has reached and has yet to scan.
 *
 * It is a stack whose first few entries serve as a queue. An object moves from the top of the stack
 * into the queue, where it waits for its turn while the processor fetches it from memory. So the
 * order is nearly that of a stack, and a caller may rely on none.
 *
 * There is room for an entry for each cell of the heap, so pushing each object once cannot fail.
 * Only the part that is used takes memory.
 */
#ifndef USCHEME_WORKLIST_H
#define USCHEME_WORKLIST_H

#include "space.h"

struct gc_worklist {
    struct gc_space room;
    size_t count;
    size_t turn;   /* the entry of the queue that has waited longest */
    gc_cell *next; /* that entry, read ahead so that a pop need not wait for it; or NULL */
};

/* These three behave as their gc_space_ namesakes do. Sizes count the heap's cells. */

static inline bool gc_worklist_create(struct gc_worklist *list, size_t max_cells) {
    list->count = list->turn = 0;
    list->next = NULL;
    return gc_space_create(&list->room, gc_word_table_cells(max_cells));
}

static inline void gc_worklist_destroy(struct gc_worklist *list) {
    gc_space_destroy(&list->room);
}

static inline bool gc_worklist_resize(struct gc_worklist *list, size_t cells) {
    return gc_space_resize(&list->room, gc_word_table_cells(cells));
}

static inline void gc_worklist_push(struct gc_worklist *list, gc_cell *object) {
    if (list->count == 0) {
        list->next = object;
    }
    ((gc_cell **)list->room.start)[list->count++] = object;
}

/* Takes out an object; NULL when there is none. */
static inline gc_cell *gc_worklist_pop(struct gc_worklist *list) {
    enum { QUEUE_LENGTH = 16, CACHE_LINE_CELLS = 4, LIST_LEAD_CELLS = 64 };
    gc_cell **entries = (gc_cell **)list->room.start;
    if (list->count == 0) {
        return NULL;
    }
    gc_cell *oldest = list->next != NULL ? list->next : entries[list->turn];
    if (list->count == 1) { /* most likely a link of a list, whose next ones lie to one side */
        __builtin_prefetch(oldest + LIST_LEAD_CELLS);
        __builtin_prefetch(oldest - LIST_LEAD_CELLS);
        list->count = 0;
        return oldest;
    }
    gc_cell *newest = entries[--list->count];
    __builtin_prefetch(newest);
    __builtin_prefetch(newest + CACHE_LINE_CELLS);
    entries[list->turn] = newest;
    list->turn = list->turn + 1 < list->count ? (list->turn + 1) % QUEUE_LENGTH : 0;
    list->next = entries[list->turn];
    return oldest;
}

/* The same, past the queue, for a caller that gains more by staying in one place. */
static inline gc_cell *gc_worklist_pop_newest(struct gc_worklist *list) {
    list->turn = 0;
    list->next = NULL;
    return list->count > 0 ? ((gc_cell **)list->room.start)[--list->count] : NULL;
}

#endif
