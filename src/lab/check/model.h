/* A program's roots and objects, kept twice: in the heap under test, and in a model, which is an
 * array that is never collected. The two must always hold the same graph. */
#ifndef USCHEME_LAB_MODEL_H
#define USCHEME_LAB_MODEL_H

#include "gc.h"
#include "lab/check/script.h"

/* After the script's roots come stack words that are not roots, and then the further frames. */
enum { FIRST_RAW_WORD = ROOT_COUNT, RAW_WORD_COUNT = 4, FIRST_FRAME = ROOT_COUNT + RAW_WORD_COUNT };

/* In the model, a reference's address is its offset in `cells`. An immediate is the same in both.
 */
struct value {
    gc_word real, model;
};

struct model {
    ARRAY(gc_word) real_slots, model_slots;
    size_t watermark; /* the stack's slots below this one count as unchanged */
    ARRAY(gc_cell) cells;
};

struct model model_create(void);
void model_free(struct model *model);
/* The callbacks through which a heap sees the real slots. */
struct gc_program model_program(struct model *model);

static inline struct value model_number(int64_t number) {
    return (struct value){(gc_word)number << 2, (gc_word)number << 2};
}

struct value model_get(struct model *model, size_t slot);
void model_set(struct model *model, size_t slot, struct value value);
void model_push(struct model *model, struct value value);

/* Gives cells that were just allocated a twin in the model, and returns the reference to both. */
struct value model_add(struct model *model, gc_cell *real, size_t cells, gc_word tag);
gc_word *model_words(const struct model *model, struct value object);

/* A difference is a finding, with this as the likely mistake. */
void model_compare(const struct model *model, const char *mistake);

/* Carries out a script on a real heap, and on the model beside it. Returns only if nothing is
 * wrong. */
void mutator_run(const struct check *check, const struct gc_collector *collector,
                 const struct script *script);

#endif
