/* The lifetime of definitions. Functions are not heap objects, so no collector can tell that one is
 * dead. A search from the roots does. A function is reachable if the search meets it or a function
 * around it, since running the outer one makes the inner. A quoted list goes when its function is
 * unreachable, and a definition when all of its functions are. */
#include "vm/internal.h"

/* The program earns steps as it is read and as it runs. A search waits until the steps earned since
 * the last one would have paid for that one, and gives up at twice as many. So all the searches
 * together cost a fixed share of the run, and what waits to be freed is in proportion to what is
 * alive. */
enum { STEPS_PER_FORM = 16, STEPS_PER_NODE = 4, CELLS_PER_STEP = 64 };

/* The last form pays this much more, so a small program is searched after every form. */
enum { FIRST_STEPS = 2048 };

struct search {
    struct machine *machine;
    uint64_t number;
    uint64_t steps;   /* apart from the walk's */
    struct walk walk; /* zero until the heap is searched too, but for its limit */
};

/* A function's mark is twice the number of the last search that judged it, plus 1 if reachable. */
static void meet(const struct search *search, struct function *function) {
    function->mark = 2 * search->number + 1;
    if (function->definition != NULL) {
        function->definition->reached_in = search->number;
    }
}

static bool is_reachable(struct search *search, struct function *function) {
    search->steps++;
    if (function->mark / 2 != search->number) {
        const struct definition *definition = function->definition;
        bool verdict = function->parent != NULL
                           ? is_reachable(search, function->parent)
                           : definition->is_open || definition->running_in == search->number;
        function->mark = 2 * search->number + verdict;
    }
    return function->mark % 2 == 1;
}

static bool meet_functions_in(void *search, gc_cell *object, uint8_t *mark) {
    if (*mark != 0) {
        return false;
    }
    *mark = 1;
    for (size_t i = 0; i < 2 * gc_cells_in(object); i++) {
        if ((gc_words(object)[i] & GC_TAG_MASK) == FUNCTION_TAG) {
            meet(search, function_of(gc_words(object)[i]));
        }
    }
    return true;
}

static void search_from(struct search *search, value root) {
    search->steps++;
    if (is_function(root) && !is_box(root)) {
        meet(search, function_of(root));
    }
    if (search->walk.enter != NULL) {
        walk_from(&search->walk, root);
    }
}

static void keep_running(struct search *search, const struct function *function) {
    if (function != NULL && function->definition != NULL) {
        function->definition->running_in = search->number;
    }
}

/* Code calls the functions that it knows without holding them in a register. It knows those that
 * its own definition and its facts lead to, and those in globals. */
static void search_frames(struct search *search) {
    const struct machine *machine = search->machine;
    struct frame frame = {machine->fp, machine->pc};
    for (bool has_frame = frame.fp != NULL; has_frame; has_frame = step_out(machine, &frame)) {
        const struct debug_info *info = frame.pc->info;
        const struct specialisation *spec = info->site.activation->spec;
        keep_running(search, spec->function);
        for (size_t i = 0; i < spec->fact_length; i++) {
            keep_running(search, function_in(&spec->facts[i]));
        }
        for (int reg = 0; reg < info->height; reg++) {
            if (is_live(info, reg)) {
                search_from(search, frame.fp[reg]);
            }
        }
    }
}

static void search_roots(struct search *search) {
    struct runtime *runtime = search->machine->runtime;
    search->number = ++search->machine->lifetimes.searches;
    for (size_t i = 0; i < runtime->globals.count; i++) {
        search_from(search, runtime->globals.items[i]->contents);
    }
    for (size_t i = 0; i < runtime->temporaries.count; i++) {
        search_from(search, runtime->temporaries.items[i]);
    }
    search_frames(search);
}

/* Each of these gives the first link, from `link` on, to what the search has not reached. */

static struct constant **unreached_constant(struct search *search, struct constant **link) {
    while (*link != NULL && is_reachable(search, (*link)->owner)) {
        link = &(*link)->next;
    }
    return link;
}

static struct definition **unreached_definition(struct search *search, struct definition **link) {
    for (; *link != NULL && (*link)->reached_in == search->number; link = &(*link)->next) {
        search->steps++;
    }
    return link;
}

/* Searches the heap too, and drops the roots of dead lists. Returns whether there were any. */
static bool search_heap(struct search *search) {
    search->walk.runtime = search->machine->runtime;
    search->walk.enter = meet_functions_in;
    search->walk.context = search;
    search_roots(search);
    end_walk(&search->walk);
    bool has_released = false;
    struct constant **link = &search->machine->runtime->function_constants;
    while (!search->walk.has_given_up && *(link = unreached_constant(search, link)) != NULL) {
        *link = (*link)->next;
        has_released = true;
    }
    return has_released;
}

/* Usually the roots themselves hold every function, and the heap is not walked. */
bool release_quoted(void *machine) {
    struct search search = {.machine = machine};
    struct runtime *runtime = search.machine->runtime;
    search_roots(&search);
    return *unreached_constant(&search, &runtime->function_constants) != NULL &&
           search_heap(&search);
}

static void free_list(struct definition **list) {
    while (*list != NULL) {
        struct arena arena = (*list)->arena; /* which holds the definition itself */
        *list = (*list)->next;
        arena_free(&arena);
    }
}

static void free_unreached(struct search *search) {
    struct lifetimes *lifetimes = &search->machine->lifetimes;
    const struct definition *last_dead = lifetimes->dead;
    struct definition **link = &lifetimes->definitions;
    while (*(link = unreached_definition(search, link)) != NULL) {
        struct definition *definition = *link;
        *link = definition->next;
        definition->is_dead = true;
        definition->next = lifetimes->dead;
        lifetimes->dead = definition;
    }
    if (lifetimes->dead != last_dead) {
        search->steps += sweep_cache(&search->machine->cache, false);
    }
    if (!lifetimes->keeps_dead) {
        free_list(&lifetimes->dead);
    }
}

static void search_if_due(struct machine *machine) {
    struct runtime *runtime = machine->runtime;
    struct lifetimes *lifetimes = &machine->lifetimes;
    uint64_t earned = STEPS_PER_FORM * lifetimes->forms + STEPS_PER_NODE * runtime->source_size +
                      gc_totals(runtime->heap).allocated / CELLS_PER_STEP;
    uint64_t unspent = FIRST_STEPS + earned - lifetimes->earned_before;
    if (unspent < lifetimes->last_cost) {
        return;
    }
    struct search search = {machine, .walk.most_work = 2 * unspent};
    search_roots(&search);
    if (*unreached_constant(&search, &runtime->function_constants) != NULL ||
        *unreached_definition(&search, &lifetimes->definitions) != NULL) {
        search_heap(&search);
        if (!search.walk.has_given_up) {
            free_unreached(&search);
        }
    }
    lifetimes->earned_before = earned;
    lifetimes->last_cost = search.steps + search.walk.work;
}

void finish_form(struct machine *machine, struct form *form) {
    struct definition *definition = form->definition;
    stop_resolving(form);
    unbind_unfinished_globals(machine->runtime);
    machine->runtime->form_constants = NULL;
    machine->runtime->temporaries.count = 0;
    if (definition != NULL && definition->may_outlive_form) {
        *definition = (struct definition){form->arena, .next = machine->lifetimes.definitions};
        machine->lifetimes.definitions = definition;
    } else {
        arena_free(&form->arena);
    }
    arena_free(&form->quoted);
    *form = (struct form){0};
    machine->lifetimes.forms++;
    search_if_due(machine);
}

void free_definitions(struct machine *machine) {
    free_list(&machine->lifetimes.definitions);
    free_list(&machine->lifetimes.dead);
}
