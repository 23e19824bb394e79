/* Facts about values, and the specialisations of functions that are compiled for them. */
#include "compile/passes.h"

#include <assert.h>
#include <stdlib.h>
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
    for (size_t i = 0; i < count; i++) {
        struct fact *end = &fact[fact->length];
        if (is_boxed(function_of(v)->captures[i])) {
            *end = no_fact;
        } else {
            read_value(end, fields_of(v)[CLOSURE_CAPTURES + i],
                       room - fact->length - (count - 1 - i));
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

/* Copies of functions are rationed by the size of the source, so that code stays linear in it. */
enum { BASE_RATION = 20000, RATION_PER_NODE = 2, NODES_PER_COPY = 30 };

enum { MOST_REQUESTERS_SEARCHED = 32 };

static bool is_same_key(const struct specialisation *a, const struct specialisation *b) {
    return a->function == b->function && a->user_call == b->user_call &&
           a->fact_length == b->fact_length &&
           (a->facts == NULL || memcmp(a->facts, b->facts, a->fact_length * sizeof *a->facts) == 0);
}

/* Where the key is in the map, or would be. One whose hash is taken has the next free place. */
static uint64_t place_of_key(const struct code_cache *cache, const struct specialisation *key) {
    uint64_t place = hash_number((uintptr_t)key->function) + (uintptr_t)key->user_call +
                     hash_bytes(key->facts, key->fact_length * sizeof *key->facts);
    const struct specialisation *there = NULL;
    while ((there = map_get(&cache->by_key, place)) != NULL && !is_same_key(there, key)) {
        place++;
    }
    return place;
}

static struct specialisation *find(const struct code_cache *cache,
                                   const struct specialisation *key) {
    return map_get(&cache->by_key, place_of_key(cache, key));
}

static void add(struct code_cache *cache, struct specialisation *spec) {
    map_put(&cache->by_key, place_of_key(cache, spec), spec);
    spec->next = cache->all;
    cache->all = spec;
}

static struct specialisation *find_or_add(struct code_cache *cache,
                                          const struct specialisation *key) {
    struct specialisation *spec = find(cache, key);
    if (spec != NULL) {
        return spec;
    }
    spec = allocate(sizeof *spec);
    *spec = *key;
    if (key->facts != NULL) {
        size_t size = key->fact_length * sizeof *key->facts;
        spec->facts = memcpy(arena_allocate(&spec->arena, size), key->facts, size);
    }
    add(cache, spec);
    return spec;
}

struct specialisation *generic_specialisation(struct code_cache *cache, struct function *function) {
    return find_or_add(cache, &(struct specialisation){.function = function});
}

/* The nearest specialisation that led to this call, and is of the very closure that it calls. */
static const struct specialisation *earlier_round(const struct specialisation *requester,
                                                  const struct call_facts *call) {
    int arity = call->callee->arity;
    for (int i = 0; requester != NULL && i < MOST_REQUESTERS_SEARCHED; i++) {
        if (requester->function == call->callee) {
            const struct fact *then = fact_about_argument(requester, arity);
            const struct fact *now = call->known[arity];
            if (then == NULL || now == NULL || is_same_fact(then, now)) {
                return requester;
            }
        }
        requester = requester->requester;
    }
    return NULL;
}

/* A recursion that wraps an argument in a new closure at each round, as continuation-passing style
 * does, would ask for new specialisations without end. */
static bool has_grown(const struct fact *fact, const struct specialisation *earlier, int index) {
    if (earlier == NULL) {
        return false;
    }
    const struct fact *before = fact_about_argument(earlier, index);
    return holds_fact(fact, before != NULL ? before : &no_fact);
}

/* Writes the row of facts for a call, and returns its length, or 0 if it says nothing. */
static size_t write_row(struct fact *row, const struct specialisation *requester,
                        const struct call_facts *call) {
    const struct specialisation *earlier = earlier_round(requester, call);
    size_t length = 0;
    bool says_something = false;
    for (int i = 0; i <= call->callee->arity; i++) {
        const struct fact *fact = call->known[i];
        if (fact == NULL || (i < call->callee->arity && has_grown(fact, earlier, i))) {
            fact = &no_fact;
        }
        memcpy(&row[length], fact, fact->length * sizeof *fact);
        length += fact->length;
        says_something |= fact != &no_fact;
    }
    return says_something ? length : 0;
}

/* Whether the specialisation exists, or else can be paid for. */
static bool afford(const struct runtime *runtime, struct code_cache *cache,
                   const struct specialisation *key) {
    if (find(cache, key) != NULL) {
        return true;
    }
    if (cache->spent > BASE_RATION + RATION_PER_NODE * runtime->source_size) {
        return false;
    }
    cache->spent += NODES_PER_COPY + (uint64_t)key->function->size;
    return true;
}

struct specialisation *specialise_call(const struct runtime *runtime, struct code_cache *cache,
                                       const struct specialisation *requester,
                                       const struct call_facts *call) {
    struct function *callee = call->callee;
    bool is_small = callee->size <= LARGEST_COPIED;
    struct specialisation key = {callee, call->user_call, call->user, .requester = requester};
    if (is_small && callee->arity <= MOST_KNOWN_ARGUMENTS) {
        struct fact row[(MOST_KNOWN_ARGUMENTS + 1) * LONGEST_FACT];
        struct specialisation special = key;
        special.facts = row;
        special.fact_length = write_row(row, requester, call);
        if (special.fact_length > 0 && afford(runtime, cache, &special)) {
            return find_or_add(cache, &special);
        }
    }
    if (key.user_call != NULL && (is_small || afford(runtime, cache, &key))) {
        return find_or_add(cache, &key);
    }
    return generic_specialisation(cache, callee);
}

void discard_code(struct specialisation *spec) {
    if (is_generic(spec)) {
        spec->function->code = NULL;
    }
    free(spec->code);
    arena_free(&spec->arena);
}

static bool is_dead(const struct function *function) {
    return function != NULL && function->definition != NULL && function->definition->is_dead;
}

static bool mentions_dead(const struct specialisation *spec) {
    for (size_t i = 0; i < spec->fact_length; i++) {
        if (is_dead(function_in(&spec->facts[i]))) {
            return true;
        }
    }
    return is_dead(spec->function) || is_dead(spec->user);
}

/* Empties the cache, and returns the list of what it held. */
static struct specialisation *take_all(struct code_cache *cache) {
    struct specialisation *all = cache->all;
    free(cache->by_key.entries);
    cache->by_key = (struct map){0};
    cache->all = NULL;
    return all;
}

uint64_t sweep_cache(struct code_cache *cache) {
    enum { STEPS_PER_ENTRY = 8 };
    uint64_t steps = 0;
    for (struct specialisation *spec = cache->all; spec != NULL; spec = spec->next) {
        if (spec->requester != NULL && mentions_dead(spec->requester)) {
            spec->requester = NULL;
        }
        steps += STEPS_PER_ENTRY + spec->fact_length;
    }
    for (struct specialisation *next = take_all(cache); next != NULL;) {
        struct specialisation *spec = next;
        next = spec->next;
        if (mentions_dead(spec)) {
            discard_code(spec);
            free(spec);
        } else {
            add(cache, spec);
        }
    }
    return steps;
}

uint64_t empty_cache(struct code_cache *cache) {
    uint64_t instructions = 0;
    for (struct specialisation *next = take_all(cache); next != NULL;) {
        struct specialisation *spec = next;
        next = spec->next;
        instructions += (uint64_t)spec->code_length;
        discard_code(spec);
        free(spec);
    }
    cache->spent = 0;
    return instructions;
}
