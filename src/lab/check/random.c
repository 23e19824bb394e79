/* Random scripts. The same seed gives the same ones on any machine. */
#include "lab/check/trial.h"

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

/* All that a step may need, drawn in a fixed order. */
struct draw {
    const char *a, *b, *c;
    int i, j, size, number;
};

static struct draw draw(struct generator *g) {
    struct draw d;
    d.a = any_root(g);
    d.b = any_root(g);
    d.c = any_root(g);
    d.i = below(g, 8);
    d.j = below(g, 1200);
    d.size = any_size(g);
    d.number = below(g, 110) - 10;
    return d;
}

static void add_allocation(struct generator *g, struct draw d) {
    int dice = below(g, 50);
    if (dice < 10) {
        script_add(g->script, "%s = pair %d %s", d.a, d.number, d.a);
    } else if (dice < 20) {
        script_add(g->script, "%s = pair %s %s", d.a, d.b, d.a);
    } else if (dice < 26) {
        script_add(g->script, "%s = pair %s %d", d.a, d.b, d.number);
    } else if (dice < 38) {
        script_add(g->script, "%s = object %d %s", d.a, d.size, dice < 34 ? d.a : d.b);
    } else if (dice < 46) {
        script_add(g->script, "garbage %d", d.size);
    } else if (dice < 49) {
        script_add(g->script, "%s = zigzag %d", d.a, d.size);
    } else {
        script_add(g->script, "frames %d", 1 + d.i);
    }
}

static void add_mutation(struct generator *g, struct draw d) {
    int dice = below(g, 40);
    if (dice < 9) {
        script_add(g->script, "%s = word %d of %s", d.a, d.j, d.b);
    } else if (dice < 19) {
        script_add(g->script, "word %d of %s = %s", d.j, d.a, d.b);
    } else if (dice < 25) { /* a new object that only an older one refers to */
        script_add(g->script, "%s = pair %d nil; word %d of %s = %s; %s = nil", d.a, d.number, d.j,
                   d.b, d.a, d.a);
    } else if (dice < 30) { /* a pointer that moves from one object to another */
        script_add(g->script, "%s = word %d of %s; word %d of %s = nil; word %d of %s = %s", d.a,
                   d.i, d.b, d.i, d.b, d.j, d.c, d.a);
    } else if (dice < 33) {
        script_add(g->script, "%s = %s", d.a, d.b);
    } else if (dice < 37) {
        script_add(g->script, "%s = %d", d.a, d.number);
    } else if (dice < 39) {
        script_add(g->script, "point at %s + %d", d.a, d.j / 10);
    } else {
        script_add(g->script, "%s = address of %s", d.a, d.b);
    }
}

void add_random_steps(struct script *script, size_t count, uint64_t seed) {
    struct generator g = generator_for(script, seed);
    for (size_t i = 0; i < count; i++) {
        int dice = below(&g, 100);
        if (dice < 45) {
            add_allocation(&g, draw(&g));
        } else if (dice < 90) {
            add_mutation(&g, draw(&g));
        } else {
            script_add(script, dice < 98 ? "pause" : "collect");
        }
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
