/* Whatever is read from a root is used before the next allocation, since that may move it. */
#include "lab/check/trial.h"

/* Filler words are all different, so that a report can tell objects apart. */
enum { FIRST_FILLER = 100, LINK_CELLS = 2 };

struct mutator {
    struct subject subject;
    struct model model;
    int64_t next_filler;
    size_t raw_words_written;
    bool is_full; /* an allocation has failed, so the rest of this step does nothing */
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
    if (!m->is_full) {
        model_set(&m->model, (size_t)root.number, value);
    }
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
    if (!m->is_full && find_field(m, object, &index)) {
        gc_store(m->subject.heap, gc_address(object.real), index, value.real);
        model_words(&m->model, object)[index] = value.model;
    }
}

/* Objects */

static struct operand filler(struct mutator *m) {
    return script_number(m->next_filler++);
}

static struct value make(struct mutator *m, size_t cells, gc_word tag) {
    gc_cell *start = m->is_full ? NULL : subject_allocate(&m->subject, cells);
    m->is_full = start == NULL;
    return m->is_full ? model_number(0) : model_add(&m->model, start, cells, tag);
}

static void fill(const struct mutator *m, struct value object, size_t index, struct value value) {
    if (!m->is_full) {
        gc_words(gc_address(object.real))[index] = value.real;
        model_words(&m->model, object)[index] = value.model;
    }
}

static struct value make_pair(struct mutator *m, struct operand car, struct operand cdr) {
    struct value pair = make(m, 1, GC_PAIR_TAG);
    fill(m, pair, 0, get(m, car));
    fill(m, pair, 1, get(m, cdr));
    return pair;
}

/* The kind is the program's own, so every bit of it is put to use. */
static struct value make_object(struct mutator *m, size_t cells, struct operand last_word) {
    struct value object = make(m, cells, GC_OBJECT_TAG);
    gc_word header = gc_header(cells, cells % 2 == 0 ? 0 : UINT8_MAX);
    fill(m, object, 0, (struct value){header, header});
    for (size_t i = 1; i < 2 * cells && !m->is_full; i++) {
        fill(m, object, i, get(m, i == 2 * cells - 1 ? last_word : filler(m)));
    }
    return object;
}

static struct value make_leaf(struct mutator *m) {
    return make_pair(m, filler(m), script_number(0));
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

/* A step that has parts is taken once for each, and they are counted from 1. */
static void take_step(struct mutator *m, const struct step *step, size_t part) {
    struct operand a = step->operands[0];
    struct operand b = step->operands[1];
    struct operand c = step->operands[2];
    struct value leaf;
    switch (step->action) {
    case MAKE_PAIR:
        set(m, a, make_pair(m, b, c));
        break;
    case MAKE_OBJECT:
        set(m, a, make_object(m, (size_t)b.number, c));
        break;
    case MAKE_CDR_CHAIN:
        set(m, a, make_pair(m, filler(m), a));
        break;
    case MAKE_CAR_CHAIN:
        set(m, a, make_pair(m, a, filler(m)));
        break;
    case MAKE_OBJECT_CHAIN:
        set(m, a, make_object(m, LINK_CELLS, a));
        break;
    case MAKE_ZIGZAG: /* whichever word a marker takes first, the other waits half the time */
        set(m, a, make_pair(m, a, a));
        leaf = make_leaf(m);
        store(m, get(m, a), part % 2, leaf);
        break;
    case MAKE_FAN:
        if (part == 1) {
            set(m, a, make_object(m, (size_t)b.number / 2 + 1, filler(m)));
        }
        leaf = make_leaf(m);
        store(m, get(m, a), part, leaf);
        leaf = make_leaf(m);
        store(m, load(m, get(m, a), part), 0, leaf);
        break;
    case MAKE_FRAMES:
        model_push(&m->model, make_leaf(m));
        break;
    case MAKE_GARBAGE:
        m->is_full = !subject_make_garbage(&m->subject, 1);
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
void mutator_run(const struct check *check, const struct gc_collector *collector,
                 const struct script *script) {
    struct mutator m = {.model = model_create(), .next_filler = FIRST_FILLER};
    struct gc_program program = model_program(&m.model);
    struct gc_options options = options_for(collector, script);
    options.log = check->log;
    options.snapshots = check->snapshots;
    m.subject = subject_create(&options, &program);
    for (size_t i = 0; i < script->count && m.subject.heap != NULL; i++) {
        const struct step *step = &script->items[i];
        if (step->action >= PAUSE) {
            model_compare(&m.model, stray_write);
        }
        m.is_full = false;
        for (size_t part = 1, parts = step_parts(step); part <= parts && !m.is_full; part++) {
            take_step(&m, step, part);
        }
    }
    model_compare(&m.model, stray_write);
    subject_destroy(&m.subject);
    model_free(&m.model);
}
