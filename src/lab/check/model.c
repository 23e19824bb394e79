#include "lab/check/trial.h"

/* Slots */

struct model model_create(void) {
    struct model model = {0};
    while (model.real_slots.count < FIRST_FRAME) {
        model_push(&model, model_number(0));
    }
    return model;
}

void model_free(struct model *model) {
    free(model->real_slots.items);
    free(model->model_slots.items);
    free(model->cells.items);
}

/* Each slot of the stack is a frame of its own, and to use one is to run it and those above. */
static void use_slot(struct model *model, size_t slot) {
    if (slot >= FIRST_LOCAL && slot < model->watermark) {
        model->watermark = slot;
    }
}

struct value model_get(struct model *model, size_t slot) {
    use_slot(model, slot);
    return (struct value){model->real_slots.items[slot], model->model_slots.items[slot]};
}

void model_set(struct model *model, size_t slot, struct value value) {
    use_slot(model, slot);
    model->real_slots.items[slot] = value.real;
    model->model_slots.items[slot] = value.model;
}

void model_push(struct model *model, struct value value) {
    use_slot(model, model->real_slots.count);
    array_push(&model->real_slots, value.real);
    array_push(&model->model_slots, value.model);
}

/* What the heap sees */

static bool is_raw(size_t slot) {
    return slot >= FIRST_RAW_WORD && slot < FIRST_FRAME;
}

static enum gc_root_kind kind_of(size_t slot) {
    if (slot < FIRST_TEMPORARY) {
        return slot < FIRST_CONSTANT ? GC_ROOT_GLOBAL : GC_ROOT_CONSTANT;
    }
    return slot < FIRST_LOCAL ? GC_ROOT_TEMPORARY : GC_ROOT_STACK;
}

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct model *model = context;
    size_t first_shown = frames == GC_CHANGED_FRAMES ? model->watermark : 0;
    size_t end = frames == GC_NO_FRAMES ? FIRST_LOCAL : model->real_slots.count;
    for (size_t slot = 0; slot < end; slot++) {
        if (slot < FIRST_LOCAL || (slot >= first_shown && !is_raw(slot))) {
            visitor(visit, &model->real_slots.items[slot], kind_of(slot),
                    slot < ROOT_COUNT ? script_root_names[slot] : NULL);
        }
    }
}

static void set_watermark(void *context) {
    struct model *model = context;
    model->watermark = model->real_slots.count;
}

static struct gc_stack stack(void *context) {
    struct model *model = context;
    return (struct gc_stack){model->real_slots.items + FIRST_LOCAL,
                             model->real_slots.items + model->real_slots.count};
}

static void describe(void *context, gc_word word, char *text, size_t size) {
    (void)context;
    if (word == 0 || (word & GC_TAG_MASK) == GC_HEADER_TAG) {
        snprintf(text, size, word == 0 ? "nil" : "object");
    } else if (word % 4 == 0 && (int64_t)word / 4 == (int32_t)((int64_t)word / 4)) {
        snprintf(text, size, "%" PRId64, (int64_t)word / 4);
    } else {
        snprintf(text, size, "0x%" PRIx64, word);
    }
}

struct gc_program model_program(struct model *model) {
    return (struct gc_program){.context = model,
                               .visit_roots = visit_roots,
                               .set_watermark = set_watermark,
                               .stack = stack,
                               .describe = describe};
}

/* Objects */

struct value model_add(struct model *model, gc_cell *real, size_t cells, gc_word tag) {
    size_t first = model->cells.count;
    model->cells.count += cells;
    array_reserve(&model->cells, model->cells.count);
    return (struct value){(uintptr_t)real + tag, first * sizeof(gc_cell) + tag};
}

gc_word *model_words(const struct model *model, struct value object) {
    return gc_words(&model->cells.items[object.model / sizeof(gc_cell)]);
}

/* Comparing: a walk through both graphs in step, breadth first. */

/* Word `index` of the object that was reached `holder`th, counting from 1; or if 0, a root. */
struct origin {
    size_t holder, index;
};

struct walk {
    const struct model *model;
    const char *mistake;
    gc_word *real_of; /* for each cell of the model that has been reached */
    struct reached {
        struct value object;
        struct origin origin;
    } * reached;
    size_t reached_count;
};

static _Noreturn void fail_difference(const struct walk *walk, struct origin origin,
                                      struct value value) {
    char found[40];
    char wanted[40] = "a reference to another object";
    describe(NULL, value.real, found, sizeof found);
    if (!gc_is_reference(value.model)) {
        describe(NULL, value.model, wanted, sizeof wanted);
    }
    struct gc_path steps = {0};
    for (; origin.holder != 0; origin = walk->reached[origin.holder].origin) {
        bool is_pair = (walk->reached[origin.holder].object.model & GC_TAG_MASK) == GC_PAIR_TAG;
        gc_prepend_steps(&steps, gc_name_field(is_pair, origin.index).text, 1);
    }
    const char *root = origin.index < ROOT_COUNT ? script_root_names[origin.index] : "<stack>";
    struct gc_finding finding =
        finding_make(GC_CORRUPTION, "the heap differs from what the program put in it",
                     walk->mistake, "%s, where there should be %s", found, wanted);
    finding.root = gc_phrase("%s", root);
    finding.path = gc_path_text(&steps, root, GC_MOST_SPELLED_IN_FINDING);
    finding_exit(false, finding);
}

static void compare_word(struct walk *walk, struct origin origin, struct value value) {
    if (!gc_is_reference(value.model)) {
        if (value.real != value.model) {
            fail_difference(walk, origin, value);
        }
        return;
    }
    gc_word *real = &walk->real_of[value.model / sizeof(gc_cell)];
    if (*real == 0 && (value.real & GC_TAG_MASK) == (value.model & GC_TAG_MASK)) {
        *real = value.real;
        walk->reached[++walk->reached_count] = (struct reached){value, origin};
    }
    if (*real == 0 || *real != value.real) {
        fail_difference(walk, origin, value);
    }
}

static void compare_object(struct walk *walk, size_t holder) {
    struct value object = walk->reached[holder].object;
    const gc_word *real = gc_words(gc_address(object.real));
    const gc_word *words = model_words(walk->model, object);
    for (size_t i = 0; i < 2 * gc_cells_in((const gc_cell *)words); i++) {
        compare_word(walk, (struct origin){holder, i}, (struct value){real[i], words[i]});
    }
}

void model_compare(const struct model *model, const char *mistake) {
    struct walk walk = {model, mistake, allocate_items(model->cells.count, sizeof(gc_word)),
                        allocate_items(model->cells.count + 1, sizeof(struct reached)), 0};
    for (size_t slot = 0; slot < model->real_slots.count; slot++) {
        if (!is_raw(slot)) {
            compare_word(
                &walk, (struct origin){0, slot},
                (struct value){model->real_slots.items[slot], model->model_slots.items[slot]});
        }
    }
    for (size_t holder = 1; holder <= walk.reached_count; holder++) {
        compare_object(&walk, holder);
    }
    free(walk.real_of);
    free(walk.reached);
}
