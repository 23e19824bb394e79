/* Whatever is read from a root is used before the next allocation, since that may move it. */
#include "lab/check/model.h"

#include "lab/check/rig.h"

/* Filler words are all different, so that a report can tell objects apart. */
enum { FIRST_FILLER = 100, LINK_CELLS = 2 };

struct mutator {
    struct subject subject;
    struct model model;
    int64_t next_filler;
    size_t raw_words_written;
};

static const char stray_write[] =
    "The collector wrote where it must not: to a root that holds no reference (test "
    "gc_is_reference), or to a live object between pauses, in take_run, return_run or the "
    "barrier. A free-list link belongs only in a free cell, and a lazy sweep must leave live "
    "objects alone.";

/* Words */

static struct value get(struct mutator *m, struct operand operand) {
    return operand.is_root ? model_get(&m->model, (size_t)operand.number)
                           : model_number(operand.number);
}

static void set(struct mutator *m, struct operand root, struct value value) {
    model_set(&m->model, (size_t)root.number, value);
}

/* Wraps the index round. False if there is no object, or the word is its header. */
static bool find_field(const struct mutator *m, struct value object, size_t *index) {
    if (!gc_is_reference(object.model)) {
        return false;
    }
    const gc_cell *cells = (const gc_cell *)model_words(&m->model, object);
    *index %= 2 * gc_cells_in(cells);
    return *index > 0 || !gc_has_header(cells);
}

static struct value load(const struct mutator *m, struct value object, size_t index) {
    if (!find_field(m, object, &index)) {
        return model_number(0);
    }
    return (struct value){gc_words(gc_address(object.real))[index],
                          model_words(&m->model, object)[index]};
}

static void store(const struct mutator *m, struct value object, size_t index, struct value value) {
    if (find_field(m, object, &index)) {
        gc_store(m->subject.heap, gc_address(object.real), index, value.real);
        model_words(&m->model, object)[index] = value.model;
    }
}

/* Objects. Each of these returns false, and makes nothing more, when the heap is full. */

static void fill(const struct mutator *m, struct value object, size_t index, struct value value) {
    gc_words(gc_address(object.real))[index] = value.real;
    model_words(&m->model, object)[index] = value.model;
}

static struct operand filler(struct mutator *m) {
    return script_number(m->next_filler++);
}

static bool make_pair(struct mutator *m, struct operand car, struct operand cdr,
                      struct value *pair) {
    gc_cell *cell = subject_allocate(&m->subject, 1);
    if (cell != NULL) {
        *pair = model_add(&m->model, cell, 1, GC_PAIR_TAG);
        fill(m, *pair, 0, get(m, car));
        fill(m, *pair, 1, get(m, cdr));
    }
    return cell != NULL;
}

static bool make_leaf(struct mutator *m, struct value *pair) {
    return make_pair(m, filler(m), script_number(0), pair);
}

static bool set_to_pair(struct mutator *m, struct operand root, struct operand car,
                        struct operand cdr) {
    struct value pair;
    if (!make_pair(m, car, cdr, &pair)) {
        return false;
    }
    set(m, root, pair);
    return true;
}

/* The kind is the program's own, so every bit of it is put to use. */
static bool set_to_object(struct mutator *m, struct operand root, size_t cells,
                          struct operand last_word) {
    gc_cell *start = subject_allocate(&m->subject, cells);
    if (start == NULL) {
        return false;
    }
    struct value object = model_add(&m->model, start, cells, GC_OBJECT_TAG);
    gc_word header = gc_header(cells, cells % 2 == 0 ? 0 : UINT8_MAX);
    fill(m, object, 0, (struct value){header, header});
    for (size_t i = 1; i < 2 * cells; i++) {
        fill(m, object, i, get(m, i == 2 * cells - 1 ? last_word : filler(m)));
    }
    set(m, root, object);
    return true;
}

/* Whichever word a marker takes first, a zigzag leaves the other waiting half the time. */
static bool add_zig(struct mutator *m, struct operand root, size_t leaf_side) {
    struct value leaf;
    if (!set_to_pair(m, root, root, root) || !make_leaf(m, &leaf)) {
        return false;
    }
    store(m, get(m, root), leaf_side, leaf);
    return true;
}

/* A word of a fan refers to a pair, whose car refers to another. */
static bool add_blade(struct mutator *m, struct operand root, size_t index) {
    struct value pair;
    if (!make_leaf(m, &pair)) {
        return false;
    }
    store(m, get(m, root), index, pair);
    if (!make_leaf(m, &pair)) {
        return false;
    }
    store(m, load(m, get(m, root), index), 0, pair);
    return true;
}

static bool add_frame(struct mutator *m) {
    struct value pair;
    if (!make_leaf(m, &pair)) {
        return false;
    }
    model_push(&m->model, pair);
    return true;
}

static bool add_part(struct mutator *m, enum action action, struct operand root, size_t part) {
    switch (action) {
    case MAKE_CDR_CHAIN:
        return set_to_pair(m, root, filler(m), root);
    case MAKE_CAR_CHAIN:
        return set_to_pair(m, root, root, filler(m));
    case MAKE_OBJECT_CHAIN:
        return set_to_object(m, root, LINK_CELLS, root);
    case MAKE_ZIGZAG:
        return add_zig(m, root, part % 2);
    case MAKE_FAN:
        return add_blade(m, root, part);
    default:
        return add_frame(m);
    }
}

static void add_parts(struct mutator *m, enum action action, struct operand root, size_t count) {
    for (size_t part = 1; part <= count && add_part(m, action, root, part); part++) {
    }
}

/* Pointers that are not references */

/* To a precise collector this is a dead word of the stack, which it never looks at. */
static void point_at(struct mutator *m, struct value object, size_t offset) {
    size_t slot = FIRST_RAW_WORD + m->raw_words_written++ % RAW_WORD_COUNT;
    model_set(&m->model, slot, (struct value){(uintptr_t)gc_address(object.real) + offset, 0});
}

static struct value disguise(struct value object) {
    gc_word address = (uintptr_t)gc_address(object.real);
    return (struct value){address, address};
}

/* Under a conservative collector, moves a root to a C variable for the length of a collection. */
static void collect_holding(struct mutator *m, struct operand root) {
    volatile struct value held = get(m, root);
    if (!gc_profile_of(m->subject.collector).is_conservative) {
        subject_collect(&m->subject);
        return;
    }
    set(m, root, model_number(0));
    subject_collect(&m->subject);
    set(m, root, held);
    model_compare(&m->model, "A pointer on the C stack was missed. A conservative collector must "
                             "treat every word from gc_visit_c_stack as a possible pointer.");
}

/* Steps */

static void take_step(struct mutator *m, const struct step *step) {
    struct operand a = step->operands[0];
    struct operand b = step->operands[1];
    struct operand c = step->operands[2];
    switch (step->action) {
    case MAKE_PAIR:
        set_to_pair(m, a, b, c);
        break;
    case MAKE_OBJECT:
        set_to_object(m, a, (size_t)b.number, c);
        break;
    case MAKE_FAN:
        if (set_to_object(m, a, (size_t)b.number / 2 + 1, filler(m))) {
            add_parts(m, step->action, a, (size_t)b.number);
        }
        break;
    case MAKE_CDR_CHAIN:
    case MAKE_CAR_CHAIN:
    case MAKE_OBJECT_CHAIN:
    case MAKE_ZIGZAG:
        add_parts(m, step->action, a, (size_t)b.number);
        break;
    case MAKE_FRAMES:
        add_parts(m, step->action, a, (size_t)a.number);
        break;
    case MAKE_GARBAGE:
        subject_make_garbage(&m->subject, (size_t)a.number);
        break;
    case CHURN:
        subject_churn(&m->subject, (size_t)a.number);
        break;
    case ASSIGN:
        set(m, a, get(m, b));
        break;
    case LOAD:
        set(m, a, load(m, get(m, c), (size_t)b.number));
        break;
    case STORE:
        store(m, get(m, b), (size_t)a.number, get(m, c));
        break;
    case DISGUISE:
        set(m, a, disguise(get(m, b)));
        break;
    case POINT:
        point_at(m, get(m, a), (size_t)b.number);
        break;
    case PAUSE:
        subject_pause(&m->subject);
        break;
    case COLLECT:
        subject_collect(&m->subject);
        break;
    case COLLECT_HOLDING:
        collect_holding(m, a);
        break;
    default: /* an option */
        break;
    }
}

static struct gc_options options_for(const struct gc_collector *collector,
                                     const struct script *script) {
    size_t ceiling = script_ceiling(script);
    struct gc_options options = {
        .collector = collector,
        .fixed_heap = script_option(script, USE_FIXED_HEAP, 0),
        .stress = script_option(script, USE_STRESS, 0),
        .verify = !script_option(script, USE_NO_VERIFIER, false),
    };
    if (options.fixed_heap == 0) {
        unsigned least = collector->least_gamma;
        options.max_heap = ceiling;
        options.growth_unit =
            gc_min(script_option(script, USE_GROWTH_UNIT, SUBJECT_GROWTH_UNIT), ceiling);
        options.gamma =
            least + (unsigned)script_option(script, USE_GAMMA, collector->default_gamma - least);
        options.shrink_gamma = script_option(script, USE_SHRINKING, false) ? options.gamma + 50 : 0;
    }
    return options;
}

/* The verifier compares the heap across a pause; only the model sees what happens between. */
void mutator_run(const struct gc_collector *collector, const struct script *script, FILE *log,
                 FILE *snapshots) {
    struct mutator m = {.model = model_create(), .next_filler = FIRST_FILLER};
    struct gc_program program = model_program(&m.model);
    struct gc_options options = options_for(collector, script);
    options.log = log;
    options.snapshots = snapshots;
    m.subject = subject_create(&options, &program);
    for (size_t i = 0; i < script->count && m.subject.heap != NULL; i++) {
        if (script->items[i].action >= PAUSE) {
            model_compare(&m.model, stray_write);
        }
        take_step(&m, &script->items[i]);
    }
    model_compare(&m.model, stray_write);
    subject_destroy(&m.subject);
    model_free(&m.model);
}
