#include "compile/versions.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Copies of functions are rationed by the size of the source, so that code stays linear in it. */
enum { BASE_RATION = 20000, RATION_PER_NODE = 2, NODES_PER_COPY = 30 };

enum { MOST_REQUESTERS_SEARCHED = 32 };

static int compare_words(uintptr_t a, uintptr_t b) {
    return (a > b) - (a < b);
}

static int compare_versions(const void *first, const void *second) {
    const struct version *a = first;
    const struct version *b = second;
    int order = compare_words((uintptr_t)a->function, (uintptr_t)b->function);
    order = order != 0 ? order : compare_words((uintptr_t)a->blame, (uintptr_t)b->blame);
    order = order != 0 ? order : compare_words(a->fact_length, b->fact_length);
    if (order != 0 || a->facts == NULL) {
        return order;
    }
    return memcmp(a->facts, b->facts, a->fact_length * sizeof *a->facts);
}

static struct version *find(const struct versions *versions, const struct version *key) {
    struct version *const *found = tfind(key, &versions->tree, compare_versions);
    return found != NULL ? *found : NULL;
}

static struct version *find_or_add(struct versions *versions, const struct version *key) {
    struct version *version = find(versions, key);
    if (version != NULL) {
        return version;
    }
    version = allocate(sizeof *version);
    *version = *key;
    if (key->facts != NULL) {
        size_t size = key->fact_length * sizeof *key->facts;
        version->facts = memcpy(arena_allocate(&version->arena, size), key->facts, size);
    }
    if (tsearch(version, &versions->tree, compare_versions) == NULL) {
        out_of_system_memory();
    }
    version->next = versions->all;
    versions->all = version;
    return version;
}

struct version *plain_version(struct versions *versions, struct function *function) {
    return find_or_add(versions, &(struct version){.function = function});
}

/* The nearest version that led to this call, and is of the very closure that it calls. */
static const struct version *earlier_round(const struct version *requester,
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
 * does, would ask for new versions without end. */
static bool has_grown(const struct fact *fact, const struct version *earlier, int index) {
    if (earlier == NULL) {
        return false;
    }
    const struct fact *before = fact_about_argument(earlier, index);
    return holds_fact(fact, before != NULL ? before : &no_fact);
}

/* Writes the row of facts for a call, and returns its length, or 0 if it says nothing. */
static size_t write_row(struct fact *row, const struct version *requester,
                        const struct call_facts *call) {
    const struct version *earlier = earlier_round(requester, call);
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

/* Whether the version exists, or else can be paid for. */
static bool afford(const struct runtime *runtime, struct versions *versions,
                   const struct version *key) {
    if (find(versions, key) != NULL) {
        return true;
    }
    if (versions->spent > BASE_RATION + RATION_PER_NODE * runtime->nodes_resolved) {
        return false;
    }
    versions->spent += NODES_PER_COPY + (uint64_t)key->function->size;
    return true;
}

struct version *version_for_call(const struct runtime *runtime, struct versions *versions,
                                 const struct version *requester, const struct call_facts *call) {
    struct function *callee = call->callee;
    bool is_small = callee->size <= LARGEST_COPIED;
    struct version key = {callee, call->blame, .requester = requester};
    if (is_small && callee->arity <= MOST_KNOWN_ARGUMENTS) {
        struct fact row[(MOST_KNOWN_ARGUMENTS + 1) * LONGEST_FACT];
        struct version special = key;
        special.facts = row;
        special.fact_length = write_row(row, requester, call);
        if (special.fact_length > 0 && afford(runtime, versions, &special)) {
            return find_or_add(versions, &special);
        }
    }
    if (key.blame != NULL && (is_small || afford(runtime, versions, &key))) {
        return find_or_add(versions, &key);
    }
    return plain_version(versions, callee);
}

void discard_code(struct version *version) {
    free(version->code);
    arena_free(&version->arena);
    version->function->code = NULL;
    version->function->ready_arity = NOT_READY;
}

uint64_t discard_versions(struct versions *versions) {
    uint64_t instructions = 0;
    while (versions->all != NULL) {
        struct version *version = versions->all;
        versions->all = version->next;
        instructions += (uint64_t)version->code_length;
        tdelete(version, &versions->tree, compare_versions);
        discard_code(version);
        free(version);
    }
    versions->spent = 0;
    return instructions;
}
