/* Random scripts. The same seed gives the same ones on any machine. */
#include "lab/check/script.h"

#include "lab/common/lab.h"

enum { WANDERING_SCRIPTS = 160, SHUFFLING_SCRIPTS = 12 };

struct generator {
    struct script *script;
    uint64_t state;
    int roots[4]; /* few, so that steps often meet each other's objects */
};

static int below(struct generator *g, int bound) {
    return (int)(hash_number(++g->state) % (uint64_t)bound);
}

static struct generator generator_for(struct script *script, uint64_t seed) {
    struct generator g = {script, hash_number(seed), {0}};
    for (size_t i = 0; i < sizeof g.roots / sizeof *g.roots; i++) {
        g.roots[i] = below(&g, ROOT_COUNT);
    }
    return g;
}

static const char *any_root(struct generator *g) {
    return script_root_names[below(g, 4) == 0 ? below(g, ROOT_COUNT) : g->roots[below(g, 4)]];
}

/* Mostly small, and now and then larger than a page. */
static int any_size(struct generator *g) {
    int dice = below(g, 100);
    return 1 + below(g, dice < 85 ? 4 : dice < 98 ? 70 : 600);
}

/* What a program may do next, with its chance in a thousand. The capitals are placeholders. */
static const struct move {
    int chance;
    const char *steps;
} moves[] = {
    {90, "A = pair N A"},
    {90, "A = pair B A"},
    {55, "A = pair B N"},
    {70, "A = object S A"},
    {35, "A = object S B"},
    {75, "garbage S"},
    {25, "A = zigzag S"},
    {10, "frames I"},
    {100, "A = word J of B"},
    {115, "word J of A = B"},
    {70, "A = pair N nil; word J of B = A; A = nil"}, /* only an older object refers to it */
    {55, "A = word I of B; word I of B = nil; word J of C = A"}, /* a pointer moves */
    {35, "A = B"},
    {45, "A = N"},
    {20, "point at A + O"},
    {10, "A = address of B"},
    {80, "pause"},
    {20, "collect"},
};

static void put(char **steps, const char *placeholder, const char *word) {
    char *filled = lab_replace(*steps, placeholder, word);
    free(*steps);
    *steps = filled;
}

void add_random_steps(struct script *script, size_t count, uint64_t seed) {
    struct generator g = generator_for(script, seed);
    for (size_t i = 0; i < count; i++) {
        const struct move *move = moves;
        for (int dice = below(&g, 1000); dice >= move->chance; move++) {
            dice -= move->chance;
        }
        char *steps = lab_format("%s", move->steps);
        put(&steps, "A", any_root(&g));
        put(&steps, "B", any_root(&g));
        put(&steps, "C", any_root(&g));
        put(&steps, "I", gc_phrase("%d", 1 + below(&g, 8)).text);
        put(&steps, "J", gc_phrase("%d", below(&g, 1200)).text);
        put(&steps, "N", gc_phrase("%d", below(&g, 110) - 10).text);
        put(&steps, "O", gc_phrase("%d", below(&g, 120)).text);
        put(&steps, "S", gc_phrase("%d", any_size(&g)).text);
        script_add(script, "%s", steps);
        free(steps);
    }
}

static void add_options(struct generator *g) {
    script_add(g->script, "growth-unit %d", 1 + below(g, 100));
    script_add(g->script, "gamma least + %d", 10 + below(g, 300));
    if (below(g, 3) == 0) {
        script_add(g->script, "shrink");
    }
}

/* Swaps what many objects hold, and allocates all the while. However much a collector does in one
 * step, and however late it promotes, this stores pointers where it has already looked. */
static void add_shuffling(struct generator *g, int holders) {
    enum { SWAPS = 1500 };
    script_add(g->script, "xs = fan %d", holders);
    for (int i = 0; i < SWAPS; i++) {
        script_add(g->script, "local1 = word %d of xs", 1 + below(g, holders));
        script_add(g->script, "local2 = word %d of xs", 1 + below(g, holders));
        script_add(g->script, "temp1 = word 0 of local1; temp2 = word 0 of local2");
        if (below(g, 4) == 0) {
            script_add(g->script, "temp1 = pair %d temp1", i);
        }
        script_add(g->script, "word 0 of local1 = temp2; word 0 of local2 = temp1");
        script_add(g->script, "temp1 = nil; temp2 = nil; garbage %d", 1 + holders / 200);
        if (below(g, 10 + holders / 20) == 0) {
            script_add(g->script, "pause");
        }
    }
}

/* Some run without the verifier, whose calls and poison might hide a fault. */
const char *make_random(struct script *script, size_t index, uint64_t seed) {
    if (index >= WANDERING_SCRIPTS + SHUFFLING_SCRIPTS) {
        return NULL;
    }
    struct generator g = generator_for(script, seed * 1000 + index);
    add_options(&g);
    if (index >= WANDERING_SCRIPTS) {
        add_shuffling(&g, 8 << (index - WANDERING_SCRIPTS) * 3 / 4);
        return "objects that swap their contents";
    }
    if (index % 4 == 3) {
        script_add(script, "stress %d", 5 + below(&g, 20));
    }
    if (index % 10 == 0 && index >= WANDERING_SCRIPTS / 2) {
        script_add(script, "unverified");
    }
    add_random_steps(script, 10 + 2 * index, g.state);
    script_add(script, "collect");
    return "a random script";
}
