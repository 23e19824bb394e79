/* The scripts that are written out. Each asks for one thing more than those before it, so that the
 * first failure points at one mistake. Some also repeat what has passed, since a root or word that
 * is followed shows why its neighbour is not. */
#include "lab/check/trial.h"

struct example {
    const char *title, *steps;
};

static const struct example hand_built[] = {
    {"an empty heap", "collect"},
    {"one dead pair", "garbage 1; collect"},
    {"roots that hold numbers", "xs = 1; quote1 = 2; local1 = -3; temp1 = 4000000; collect"},
    {"a pair in a global", "xs = pair 1 2; collect"},
    {"pairs in three globals", "xs = pair 1 2; ys = pair 3 4; zs = pair 5 6; collect"},
    {"a pair in a constant", "xs = pair 1 2; ys = pair 3 4; quote1 = pair 5 6; collect"},
    {"a pair on the stack", "xs = pair 1 2; ys = pair 3 4; local1 = pair 5 6; collect"},
    {"a pair in a temporary", "xs = pair 1 2; ys = pair 3 4; temp1 = pair 5 6; collect"},
    {"pairs in a car and a cdr",
     "xs = pair 1 2; ys = pair 3 4; xs = pair xs ys; ys = nil; collect"},
    {"a pair in a cdr", "xs = pair 1 2; xs = pair 3 xs; collect"},
    {"a pair in a car", "xs = pair 1 2; xs = pair xs 3; collect"},
    {"a list of four", "xs = cdr-chain 4; collect"},
    {"a dead pair below a live one", "garbage 1; xs = pair 1 2; collect"},
    {"a dead pair below a tree",
     "garbage 1; xs = pair 1 2; ys = pair 3 4; xs = pair xs ys; ys = nil; collect"},
    {"a dead pair below a list", "garbage 1; xs = pair 1 2; xs = pair 3 xs; collect"},
    {"a dead pair below a nest", "garbage 1; xs = pair 1 2; xs = pair xs 3; collect"},
    {"a hole between live pairs", "xs = pair 1 2; garbage 1; ys = pair 3 4; collect"},
    {"a pair that survives twice", "xs = pair 1 2; collect; collect"},
    {"a pair that dies later", "xs = pair 1 2; collect; xs = nil; collect"},
    {"a dead pair that refers to a live one", "xs = pair 1 2; ys = pair xs xs; ys = nil; collect"},
    {"a dead list just above a live pair",
     "xs = pair 1 2; ys = pair 3 4; zs = pair 5 6; word 0 of ys = zs; ys = nil; zs = nil; collect"},
    {"roots of every kind, all moving",
     "garbage 1; xs = pair 1 2; quote1 = pair 3 4; temp1 = pair 5 6; local1 = pair 7 8; collect"},
    {"two roots that share a pair", "garbage 1; xs = pair 1 2; ys = xs; collect"},
    {"a car and a cdr that share a pair", "garbage 1; xs = pair 1 2; xs = pair xs xs; collect"},
    {"two pairs that are alike", "garbage 1; xs = pair 1 2; ys = pair 1 2; collect"},
    {"a pair that refers to itself", "garbage 1; xs = pair 1 2; word 1 of xs = xs; collect"},
    {"a cycle", "garbage 1; ys = pair 1 2; xs = pair 3 ys; word 0 of ys = xs; ys = nil; collect"},
    {"a dead cycle", "ys = pair 1 2; xs = pair 3 ys; word 1 of ys = xs; xs = 0; ys = 0; collect"},
    {"a pointer to a later pair",
     "garbage 1; xs = pair 1 2; garbage 1; ys = pair 3 4; word 1 of xs = ys; ys = nil; collect"},
    {"a pair that refers to its neighbour",
     "xs = pair 1 2; ys = pair 3 4; zs = pair 5 6; word 1 of xs = ys; ys = nil; collect"},
    {"a pair that stays, and refers to one that may move",
     "xs = pair 1 2; garbage 1; ys = pair 3 4; word 1 of xs = ys; ys = nil; collect"},
    {"an object of one cell", "ys = pair 1 2; garbage 1; xs = object 1 7; collect"},
    {"an object of three cells", "garbage 1; xs = object 3 7; collect"},
    {"pairs at both ends of an object", "garbage 1; ys = pair 1 2; xs = pair 3 4; xs = object 3 "
                                        "xs; word 1 of xs = ys; ys = nil; collect"},
    {"a pair in an object's first word", "garbage 1; xs = pair 1 2; xs = object 1 xs; collect"},
    {"a pair in an object's last word", "garbage 1; xs = pair 1 2; xs = object 3 xs; collect"},
    {"a pair in an object's middle",
     "garbage 1; ys = pair 1 2; xs = object 3 7; word 2 of xs = ys; ys = nil; collect"},
    {"a shared object", "garbage 1; xs = object 2 7; ys = pair xs xs; collect"},
    {"an object that may move onto itself",
     "garbage 1; xs = object 3 7; ys = pair 1 2; zs = object 2 8; collect"},
    {"a dead object between live ones",
     "xs = object 2 7; ys = object 3 8; zs = object 2 9; ys = nil; collect"},
    {"objects of mixed sizes", "xs = object 2 7; ys = object 1 8; zs = object 3 9; collect"},
    {"a hole that is too small",
     "xs = pair 1 2; garbage 2; ys = pair 3 4; collect; zs = object 3 7; ws = object 2 8"},
    {"numbers of every pattern", "garbage 1; xs = pair -1 -2; ys = pair 999999999 nil; collect"},
    {"a number that looks like an address",
     "garbage 1; xs = pair 1 2; ys = address of xs; zs = pair ys ys; collect; xs = nil; collect"},
    {"an object that is larger than the heap", "xs = pair 1 2; xs = object 100 xs; collect"},
    {"a full heap that is all dead", "heap 1024; xs = object 1024 7; xs = nil; garbage 1"},
    {"a fixed heap that is used many times over", "heap 1024; garbage 4000"},
    {"an object across words of a bitmap", "garbage 60; xs = object 70 7; ys = pair 1 2; collect"},
    {"a pair that outlives ordinary pauses", "xs = pair 1 2; pause; pause; ys = pair 3 xs; pause"},
    {"a store into a survivor",
     "xs = pair 1 2; collect; ys = pair 3 4; word 1 of xs = ys; ys = nil; pause; pause; pause"},
    {"a store into the tail of a survivor",
     "xs = object 3 7; collect; ys = pair 3 4; word 5 of xs = ys; ys = nil; pause; pause; pause"},
    {"two stores into one survivor",
     "xs = pair 1 2; collect; ys = pair 3 4; word 0 of xs = ys; ys = nil; pause; "
     "ys = pair 5 6; word 0 of xs = ys; ys = nil; pause; pause"},
    {"frames that have not run",
     "local1 = pair 1 2; pause; local2 = pair 3 4; pause; garbage 1; local1 = pair 5 6; pause"},
    {"a pointer moved to a later root's object between pauses",
     "growth-unit 20000; xs = pair 1 2; xs = pair 3 xs; ys = object 3000 7; pause; "
     "zs = word 1 of xs; word 1 of ys = zs; word 1 of xs = nil; zs = nil; pause; pause; pause"},
    {"a pointer moved to an earlier root's object between pauses",
     "growth-unit 20000; ys = pair 1 2; ys = pair 3 ys; xs = object 3000 7; pause; "
     "zs = word 1 of ys; word 1 of xs = zs; word 1 of ys = nil; zs = nil; pause; pause; pause"},
    {"a pointer moved to a root between pauses",
     "growth-unit 20000; xs = pair 1 2; xs = pair 3 xs; ys = object 3000 7; pause; "
     "zs = word 1 of xs; word 1 of xs = nil; pause; pause; pause"},
    {"a new pair between pauses",
     "growth-unit 20000; xs = pair 1 2; xs = object 3000 xs; pause; ys = pair 3 4; pause; pause"},
    {"a stack word that points at a pair",
     "garbage 1; xs = pair 1 2; point at xs + 0; xs = nil; garbage 1; collect"},
    {"a stack word that points inside an object",
     "garbage 1; xs = object 3 7; point at xs + 40; xs = nil; garbage 1; collect"},
    {"stack words that point inside several objects",
     "xs = object 2 7; point at xs + 24; xs = object 70 8; point at xs + 1111; xs = object 2 9; "
     "point at xs + 16; xs = pair 1 2; point at xs + 8; xs = pair 3 4; collect"},
    {"stack words that point at no object",
     "xs = pair 1 2; ys = object 3 xs; point at ys + 64; point at ys + 9999999; collect; "
     "zs = ys; ys = pair 3 4; ws = address of zs; zs = nil; collect; point at ws + 0; collect"},
    {"a pair that only a C variable holds", "garbage 1; xs = pair 1 2; collect holding xs"},
    {"much garbage", "xs = cdr-chain 3; churn 5000"},
};

static const struct example large[] = {
    {"many roots", "frames 20000; collect; garbage 30000; frames 100; pause"},
    {"a wide object", "xs = fan 40000; collect"},
    {"a comb with teeth on both sides", "xs = zigzag 100000; collect"},
    {"large objects",
     "garbage 9; xs = pair 1 2; ys = object 300 xs; xs = object 70000 ys; ys = object 5000 xs; "
     "collect; xs = word 139999 of xs; ys = pair 3 4; zs = object 40000 ys; pause; collect"},
    {"a million pairs through cdr",
     "max-heap 8000000; growth-unit 1100000; xs = cdr-chain 1000000; collect"},
    {"a million pairs through car",
     "max-heap 8000000; growth-unit 1100000; xs = car-chain 1000000; collect"},
    {"a long chain of objects",
     "max-heap 8000000; growth-unit 1100000; xs = object-chain 270000; collect"},
    {"a large heap that shrinks and grows",
     "shrink; ys = pair 1 2; xs = cdr-chain 90000; collect; xs = nil; collect; garbage 1000; "
     "xs = car-chain 90000; collect"},
    {"many collections", "heap 4096; xs = cdr-chain 20; garbage 600000; collect"},
    {"many pauses", "stress 1; xs = cdr-chain 5; garbage 2000; collect"},
};

static const char *const ceilings[] = {
    "max-heap 4096",  "max-heap 4099", "heap 2048", "heap 2051", "growth-unit 1000; max-heap 2500",
    "max-heap 66001",
};

static const size_t larger_units[] = {23, 24, 25, 63, 64, 65, 127, 255, 256, 257, 1000, 4097};

/* Each is tried twice, the second time going on to use the cells that were freed. */
const char *make_hand_built(struct script *script, size_t index, uint64_t seed) {
    enum { COUNT = sizeof hand_built / sizeof *hand_built };
    (void)seed;
    if (index >= 2 * COUNT) {
        return NULL;
    }
    script_add(script, "%s", hand_built[index % COUNT].steps);
    if (index >= COUNT) {
        script_add(script, "garbage 1; collect; garbage 30; collect");
    }
    return hand_built[index % COUNT].title;
}

const char *make_growing(struct script *script, size_t index, uint64_t seed) {
    enum { SMALL_UNITS = 17, UNITS = SMALL_UNITS + sizeof larger_units / sizeof *larger_units };
    bool shrinks = index % 2 == 1;
    size_t rank = index / 2;
    if (rank >= UNITS) {
        return NULL;
    }
    size_t unit = rank < SMALL_UNITS ? rank + 1 : larger_units[rank - SMALL_UNITS];
    script_add(script, "growth-unit %zu; gamma least + %d; %s", unit, shrinks ? 60 : 1,
               shrinks ? "shrink" : "");
    script_add(script, "ys = pair 1 2; xs = cdr-chain %zu; collect; zs = object 9 ys", 100 + unit);
    script_add(script, "xs = nil; zs = nil; collect; garbage 20; xs = object-chain %zu", 40 + unit);
    add_random_steps(script, 60, seed * 1000 + index);
    script_add(script, "collect");
    return shrinks ? "a heap that grows and shrinks" : "a heap that grows as little as it may";
}

const char *make_large(struct script *script, size_t index, uint64_t seed) {
    (void)seed;
    if (index >= sizeof large / sizeof *large) {
        return NULL;
    }
    script_add(script, "%s", large[index].steps);
    return large[index].title;
}

const char *make_exhausting(struct script *script, size_t index, uint64_t seed) {
    (void)seed;
    if (index / 2 >= sizeof ceilings / sizeof *ceilings) {
        return NULL;
    }
    const char *filling = index % 2 == 0 ? "cdr-chain" : "object-chain";
    script_add(script, "%s; ys = pair 1 2; zs = object 70000 ys", ceilings[index / 2]);
    script_add(script, "xs = %s 70000; collect; garbage 10; xs = nil; garbage 20000", filling);
    script_add(script, "xs = %s 70000; xs = pair 3 4; collect", filling);
    return "a heap that fills, and is used again";
}
