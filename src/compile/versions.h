/* A function may be compiled more than once. Its plain version serves any call. Another version
 * serves only the calls that were compiled with the same facts about its arguments: `map` has one
 * for each known function that it is given, with that function in line. */
#ifndef COMPILE_VERSIONS_H
#define COMPILE_VERSIONS_H

#include "compile/facts.h"

struct version {
    struct function *function;
    /* A tail call leaves no frame to say who called a predefined function. So each such call by the
     * user has a version of its own, which remembers it here for messages. */
    const struct sexp *blame;
    /* A row: one fact for each argument, then one for the closure. NULL if nothing is known.
     * An argument that is known exactly is not passed. */
    const struct fact *facts;
    size_t fact_length;

    const struct version *requester; /* the first whose code called it */
    struct instruction *code;        /* NULL until its first call */
    int code_length;
    struct arena arena; /* the facts, and all that the code's notes point to */
    struct version *next;
};

/* Every version of the present epoch. A zeroed table is empty. */
struct versions {
    void *tree; /* for tsearch */
    struct version *all;
    uint64_t spent; /* on copies: their nodes when they are added, their code when it is compiled */
};

static inline bool is_plain(const struct version *version) {
    return version->facts == NULL && version->blame == NULL;
}

/* What is known of the argument at this index; the closure comes after the last. */
static inline const struct fact *fact_about_argument(const struct version *version, int index) {
    return version->facts != NULL ? nth_fact(version->facts, index) : NULL;
}

/* A function with more arguments, or more nodes, is not copied for the sake of facts. */
enum { MOST_KNOWN_ARGUMENTS = 12, LARGEST_COPIED = 400 };

struct call_facts {
    struct function *callee;
    const struct sexp *blame;
    const struct fact *known[MOST_KNOWN_ARGUMENTS + 1]; /* as in a version's row */
};

struct version *plain_version(struct versions *versions, struct function *function);
/* Finds or adds the version for a call. It may know less than it was told. */
struct version *version_for_call(const struct runtime *runtime, struct versions *versions,
                                 const struct version *requester, const struct call_facts *call);

void discard_code(struct version *version);
/* Empties the table, and returns how many instructions it held. */
uint64_t discard_versions(struct versions *versions);

#endif
