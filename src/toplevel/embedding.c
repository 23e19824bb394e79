/* The answers to what the heap asks of its program. */
#include "toplevel/session.h"

#include <inttypes.h>

enum { GAMMA_MARGIN = 25 };

static void visit_roots(void *context, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct session *session = context;
    visit_runtime_roots(&session->runtime, visitor, visit);
    visit_frames(&session->machine, frames, visitor, visit);
}

static void mark_frames_unchanged(void *context) {
    set_watermark(&((struct session *)context)->machine);
}

static struct gc_stack stack(void *context) {
    return stack_in_use(&((struct session *)context)->machine);
}

static bool is_first_warning(bool *has_warned) {
    bool is_first = !*has_warned;
    *has_warned = true;
    if (is_first) {
        fflush(stdout);
    }
    return is_first;
}

static unsigned desired_gamma(void *context, unsigned least) {
    struct session *session = context;
    const struct global *global = session->gamma_name->global;
    if (global == NULL || global == session->unfinished) {
        return 0;
    }
    if (!is_integer(global->contents)) {
        if (is_first_warning(&session->has_warned_of_odd_gamma)) {
            fprintf(stderr, "warning: &gamma-desired is %s, not an integer, and is ignored\n",
                    brief_value(&session->runtime, global->contents).text);
        }
        return 0;
    }
    int32_t wish = integer_of(global->contents);
    if (wish > (int32_t)least) {
        return (unsigned)wish;
    }
    if (is_first_warning(&session->has_warned_of_low_gamma)) {
        fprintf(stderr,
                "warning: &gamma-desired is 100 times gamma, and must be above %u for this "
                "collector; %d counts as %u\n",
                least, wish, least + GAMMA_MARGIN);
    }
    return least + GAMMA_MARGIN;
}

/* The word may come from a heap that a broken collector has garbled, so it is not trusted. */
static bool is_immediate_value(const struct runtime *runtime, gc_word word) {
    if ((word & GC_TAG_MASK) == SYMBOL_TAG) {
        return arena_holds(&runtime->symbols.arena, symbol_of(word));
    }
    return (word & GC_TAG_MASK) == FUNCTION_TAG || is_integer(word) || word == VALUE_FALSE ||
           word == VALUE_TRUE || word == VALUE_NIL;
}

static void describe(void *context, gc_word word, char *text, size_t size) {
    const struct runtime *runtime = &((struct session *)context)->runtime;
    if ((word & GC_TAG_MASK) == GC_HEADER_TAG) {
        snprintf(text, size, "%s", gc_header_kind(word) == OBJECT_BOX ? "box" : "closure");
    } else if (is_immediate_value(runtime, word)) {
        snprintf(text, size, "%s", brief_value(runtime, word).text);
    } else {
        snprintf(text, size, "%#" PRIx64, word);
    }
}

struct gc_program program_for_heap(struct session *session) {
    return (struct gc_program){.context = session,
                               .visit_roots = visit_roots,
                               .set_watermark = mark_frames_unchanged,
                               .stack = stack,
                               .desired_gamma = desired_gamma,
                               .describe = describe};
}
