/* A marking loop in place of the shared one. It is right until one of its macros is defined. */
#include "collector.h"

#ifndef FIRST_WORD
#define FIRST_WORD 0
#endif
#ifndef WORDS
#define WORDS(object) (2 * gc_cells_in(object))
#endif
#ifndef MARKED_CELLS
#define MARKED_CELLS gc_cells_in
#endif
#ifndef COUNTED_CELLS
#define COUNTED_CELLS gc_cells_in
#endif
#ifndef STACK_LIMIT
#define STACK_LIMIT SIZE_MAX
#endif
#ifndef IS_DONE
#define IS_DONE(marker, object) gc_is_set(&(marker)->marks, object)
#endif

static void mark_all(struct gc_marker *marker) {
    while (marker->greys > 0) {
        gc_cell *object = gc_grey_objects(marker)[--marker->greys];
        gc_set_bits(&marker->marks, (struct gc_run){object, object + MARKED_CELLS(object)});
        marker->marked += COUNTED_CELLS(object);
        for (size_t i = FIRST_WORD; i < WORDS(object); i++) {
            gc_word word = gc_words(object)[i];
            if (gc_is_reference(word) && !IS_DONE(marker, gc_address(word)) &&
                marker->greys < STACK_LIMIT) {
                gc_set_bit(&marker->marks, gc_address(word));
                gc_grey_objects(marker)[marker->greys++] = gc_address(word);
            }
        }
    }
}

#define gc_mark_all mark_all
