#include "compile/facts.h"

#include <assert.h>
#include <string.h>

/* No immediate has a pair's tag. */
const struct fact no_fact = {GC_PAIR_TAG, 1};

const struct fact *copy_fact(struct arena *arena, const struct fact *fact) {
    size_t size = fact->length * sizeof *fact;
    return memcpy(arena_allocate(arena, size), fact, size);
}

const struct fact *simple_fact(struct arena *arena, value word) {
    assert(!gc_is_reference(word));
    return copy_fact(arena, &(struct fact){word, 1});
}

void start_closure_fact(struct fact closure[LONGEST_FACT], const struct function *function) {
    closure[0] = (struct fact){function_value(function), 1};
}

void add_capture_fact(struct fact closure[LONGEST_FACT], int index, const struct fact *capture) {
    size_t count = (size_t)function_in(closure)->capture_count;
    if (count >= LONGEST_FACT) {
        return;
    }
    size_t later_captures = count - 1 - (size_t)index;
    struct fact *end = &closure[closure->length];
    capture = capture != NULL ? capture : &no_fact;
    if (closure->length + capture->length + later_captures <= LONGEST_FACT) {
        memcpy(end, capture, capture->length * sizeof *capture);
    } else {
        *end = (struct fact){capture->word, 1};
    }
    closure->length += end->length;
}

/* Writes a fact of at most `room` entries, which also bounds the walk when closures form a ring. */
static void read_value(struct fact *fact, value v, size_t room) {
    if (is_pair(v)) {
        *fact = no_fact;
        return;
    }
    *fact = (struct fact){is_function(v) ? function_value(function_of(v)) : v, 1};
    size_t count = is_function(v) ? (size_t)function_of(v)->capture_count : 0;
    if (count == 0 || count >= room) {
        return;
    }
    const value *word = &fields_of(v)[CLOSURE_CAPTURES];
    for (const struct capture *capture = function_of(v)->captures; capture;
         capture = capture->next, word++) {
        struct fact *end = &fact[fact->length];
        count--;
        if (is_boxed(capture->variable)) {
            *end = no_fact;
        } else {
            read_value(end, *word, room - fact->length - count);
        }
        fact->length += end->length;
    }
}

const struct fact *fact_about_value(struct arena *arena, value v) {
    struct fact fact[LONGEST_FACT];
    read_value(fact, v, LONGEST_FACT);
    return is_pair(v) ? NULL : copy_fact(arena, fact);
}

const struct fact *nth_fact(const struct fact *row, int index) {
    for (; index > 0; index--) {
        row += row->length;
    }
    return row->word != no_fact.word ? row : NULL;
}

const struct fact *fact_about_capture(const struct fact *closure, int index) {
    return closure->length > 1 ? nth_fact(closure + 1, index) : NULL;
}

struct function *function_in(const struct fact *fact) {
    return fact != NULL && is_function(fact->word) ? function_of(fact->word) : NULL;
}

bool is_exact(const struct fact *fact) {
    return fact != NULL && (!is_function(fact->word) || function_in(fact)->capture_count == 0);
}

bool says_more_than_function(const struct fact *closure) {
    for (size_t i = 1; i < closure->length; i++) {
        if (closure[i].word != no_fact.word) {
            return true;
        }
    }
    return false;
}

bool is_same_fact(const struct fact *a, const struct fact *b) {
    return a->length == b->length && memcmp(a, b, a->length * sizeof *a) == 0;
}

bool holds_fact(const struct fact *closure, const struct fact *inner) {
    for (size_t i = 1; i < closure->length; i++) {
        if (is_same_fact(&closure[i], inner)) {
            return true;
        }
    }
    return false;
}
