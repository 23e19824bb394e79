/* Facts about values, and the specialisations of functions that are compiled for them. */
#include "compile/passes.h"

/* No fact is longer. What does not fit is forgotten. */
enum { LONGEST_FACT = 256 };

/* A function with more arguments, or more nodes, is not specialised on facts. */
enum { MOST_KNOWN_ARGUMENTS = 12, LARGEST_SPECIALISED = 400 };

enum { MOST_REQUESTERS_SEARCHED = 32 };

/* Facts */

/* No immediate has a pair's tag. */
const struct fact no_fact = {GC_PAIR_TAG, 1};

static const struct fact *copy_fact(struct compilation *c, const struct fact *fact) {
    size_t size = fact->length * sizeof *fact;
    c->work += fact->length - 1;
    return memcpy(arena_allocate(&c->arena, size), fact, size);
}

const struct fact *simple_fact(struct compilation *c, value word) {
    assert(!gc_is_reference(word));
    return copy_fact(c, &(struct fact){word, 1});
}

/* Writes a fact of at most `room` entries, which also bounds the walk when closures form a ring. */
static void read_value(struct fact *fact, value v, size_t room) {
    *fact = is_pair(v) ? no_fact : (struct fact){v, 1};
    if (!is_function(v)) {
        return;
    }
    const struct function *function = function_of(v);
    size_t count = (size_t)function->capture_count;
    fact->word = function_value(function);
    for (size_t i = 0; i < count && count < room; i++) {
        struct fact *end = &fact[fact->length];
        *end = no_fact;
        if (!is_boxed(function->captures[i])) {
            size_t later = count - 1 - i;
            read_value(end, fields_of(v)[CLOSURE_CAPTURES + i], room - fact->length - later);
        }
        fact->length += end->length;
    }
}

const struct fact *fact_about_value(struct compilation *c, value v) {
    struct fact fact[LONGEST_FACT];
    read_value(fact, v, can_afford(c, 0) ? LONGEST_FACT : 1);
    return is_pair(v) ? NULL : copy_fact(c, fact);
}

const struct fact *fact_about_closure(struct compilation *c, const struct term *closure) {
    struct fact fact[LONGEST_FACT];
    size_t count = (size_t)closure->count;
    fact[0] = (struct fact){function_value(closure->function), 1};
    for (size_t i = 0; i < count && count < LONGEST_FACT && can_afford(c, 0); i++) {
        const struct fact *capture = closure->children[i]->known;
        capture = capture != NULL ? capture : &no_fact;
        size_t later = count - 1 - i;
        size_t length =
            fact->length + capture->length + later <= LONGEST_FACT ? capture->length : 1;
        memcpy(&fact[fact->length], capture, length * sizeof *capture);
        fact[fact->length].length = length;
        fact->length += length;
    }
    return copy_fact(c, fact);
}

static const struct fact *nth_fact(const struct fact *row, int index) {
    for (; index > 0; index--) {
        row += row->length;
    }
    return row->word != no_fact.word ? row : NULL;
}

const struct fact *fact_about_capture(const struct fact *closure, int index) {
    return closure->length > 1 ? nth_fact(closure + 1, index) : NULL;
}

const struct fact *fact_about_argument(const struct specialisation *spec, int index) {
    return spec->facts != NULL ? nth_fact(spec->facts, index) : NULL;
}

bool is_exact(const struct fact *fact) {
    return fact != NULL && (!is_function(fact->word) || function_in(fact)->capture_count == 0);
}

bool is_same_fact(const struct fact *a, const struct fact *b) {
    return a->length == b->length && memcmp(a, b, a->length * sizeof *a) == 0;
}

/* How many of the things that the closure holds, at any depth, have this fact. */
static size_t count_held(const struct fact *closure, const struct fact *inner) {
    size_t count = 0;
    for (size_t i = 1; i < closure->length; i++) {
        count += is_same_fact(&closure[i], inner);
    }
    return count;
}

/* The cache */

static bool is_same_key(const struct specialisation *a, const struct specialisation *b) {
    return a->function == b->function && a->user_call == b->user_call &&
           a->fact_length == b->fact_length &&
           (a->facts == NULL || b->facts == NULL ||
            memcmp(a->facts, b->facts, a->fact_length * sizeof *a->facts) == 0);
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

static void add(struct code_cache *cache, struct specialisation *spec) {
    map_put(&cache->by_key, place_of_key(cache, spec), spec);
    spec->next = cache->all;
    cache->all = spec;
}

/* A new one is charged at once for the least that compiling it will take. */
static struct specialisation *look_up(struct code_cache *cache, const struct specialisation *key,
                                      bool may_add) {
    struct specialisation *spec = map_get(&cache->by_key, place_of_key(cache, key));
    if (spec != NULL || !may_add) {
        return spec;
    }
    spec = allocate(sizeof *spec);
    *spec = *key;
    if (key->facts != NULL) {
        size_t size = key->fact_length * sizeof *key->facts;
        spec->facts = memcpy(arena_allocate(&spec->arena, size), key->facts, size);
    }
    cache->work += is_generic(key) ? 0 : (uint64_t)key->function->size + key->fact_length;
    add(cache, spec);
    return spec;
}

struct specialisation *generic_specialisation(struct code_cache *cache, struct function *function) {
    return look_up(cache, &(struct specialisation){.function = function}, true);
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

uint64_t sweep_cache(struct code_cache *cache, bool frees_all) {
    enum { STEPS_PER_ENTRY = 8 };
    uint64_t steps = 0;
    for (struct specialisation *spec = cache->all; spec != NULL; spec = spec->next) {
        if (spec->requester != NULL && mentions_dead(spec->requester)) {
            spec->requester = NULL;
        }
        steps += STEPS_PER_ENTRY + spec->fact_length;
    }
    struct specialisation *next = cache->all;
    free(cache->by_key.entries);
    *cache = (struct code_cache){.work = cache->work};
    while (next != NULL) {
        struct specialisation *spec = next;
        next = spec->next;
        if (frees_all || mentions_dead(spec)) {
            discard_code(spec);
            free(spec);
        } else {
            add(cache, spec);
        }
    }
    return steps;
}

/* Choosing a specialisation */

/* The nearest specialisation that led to this call, and is of the very closure that it calls. */
static const struct specialisation *earlier_round(const struct specialisation *key,
                                                  const struct fact *closure) {
    const struct specialisation *requester = key->requester;
    for (int i = 0; requester != NULL && i < MOST_REQUESTERS_SEARCHED; i++) {
        if (requester->function == key->function) {
            const struct fact *then = fact_about_argument(requester, key->function->arity);
            if (then == NULL || closure == NULL || is_same_fact(then, closure)) {
                return requester;
            }
        }
        requester = requester->requester;
    }
    return NULL;
}

/* Only a function is worth specialising on. One that is known exactly will not be passed, so
 * nothing else may come of evaluating it. A recursion that wraps an argument in a new closure at
 * each round, as continuation-passing style does, would ask for new specialisations without end. */
static const struct fact *fact_to_pass(const struct term *argument,
                                       const struct specialisation *earlier, int index) {
    const struct fact *fact = argument->known;
    if (function_in(fact) == NULL || (is_exact(fact) && !argument->is_pure)) {
        return NULL;
    }
    if (earlier == NULL) {
        return fact;
    }
    const struct fact *before = fact_about_argument(earlier, index);
    return count_held(fact, before != NULL ? before : &no_fact) > 0 ? NULL : fact;
}

/* Writes the row of facts for a call, and returns its length, or 0 if it says nothing. */
static size_t write_row(struct fact *row, const struct specialisation *key,
                        const struct term *call) {
    const struct fact *closure = call->children[0]->known;
    closure = count_held(closure, &no_fact) + 1 < closure->length ? closure : NULL;
    const struct specialisation *earlier = earlier_round(key, closure);
    size_t length = 0;
    bool says_something = false;
    for (int i = 1; i <= call->count; i++) {
        const struct fact *fact =
            i < call->count ? fact_to_pass(call->children[i], earlier, i - 1) : closure;
        says_something |= fact != NULL;
        fact = fact != NULL ? fact : &no_fact;
        memcpy(&row[length], fact, fact->length * sizeof *fact);
        length += fact->length;
    }
    return says_something ? length : 0;
}

const struct function *user_function_of(struct site site) {
    const struct activation *activation = site.activation;
    while (activation != NULL && activation->function->is_predefined) {
        activation = activation->caller;
    }
    return activation != NULL ? activation->function : site.activation->spec->user;
}

struct specialisation *specialise_call(struct compilation *c, const struct term *call) {
    struct function *callee = function_in(call->children[0]->known);
    struct specialisation key = {callee,
                                 .requester = c->spec->function->is_top_level ? NULL : c->spec};
    if (callee->is_predefined && (is_tail_site(call->site) || c->runtime->names_every_caller)) {
        key.user_call = user_call_of(call->site);
    }
    if (key.user_call != NULL) {
        key.user = user_function_of(call->site);
        key.user->definition->may_outlive_form = true;
    }
    bool is_small = callee->size <= LARGEST_SPECIALISED;
    bool may_add = is_within_budget(c->runtime, c->cache);
    struct specialisation *spec = NULL;
    if (is_small && callee->arity <= MOST_KNOWN_ARGUMENTS && can_afford(c, 0) &&
        !c->runtime->is_debugging) {
        struct fact row[(MOST_KNOWN_ARGUMENTS + 1) * LONGEST_FACT];
        struct specialisation special = key;
        special.facts = row;
        special.fact_length = write_row(row, &key, call);
        c->work += special.fact_length;
        spec = special.fact_length > 0 ? look_up(c->cache, &special, may_add) : NULL;
    }
    spec = spec != NULL ? spec : look_up(c->cache, &key, is_small || may_add);
    return spec != NULL ? spec : generic_specialisation(c->cache, callee);
}
