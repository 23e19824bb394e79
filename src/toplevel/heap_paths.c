/* What holds the memory: the heaviest path down from a global. A whole list is one step, and so is
 * a closure. Each step walks what is left once, and the steps are few, so the time is linear. */
#include "toplevel/toplevel.h"

enum { MOST_STEPS = 16 };

/* An object's mark is the last step that counted it. The path's own marks keep it from rings. */
enum { ON_PATH = MOST_STEPS + 1 };

/* An item or the tail of a list, or a capture of a closure. */
struct part {
    value contents;
    size_t index, cells;
};

struct path {
    struct walk walk;
    uint8_t mark; /* for the objects that are reached now */
    size_t cells; /* that this step has counted */
    struct part heaviest;
    struct brief whole, part; /* what this step is at, and the name of its heaviest part */
};

static bool count_object(void *context, gc_cell *object, uint8_t *mark) {
    struct path *path = context;
    if (*mark >= path->mark) {
        return false;
    }
    *mark = path->mark;
    path->cells += gc_cells_in(object);
    return path->mark != ON_PATH;
}

static void weigh_part(struct path *path, value word, size_t index) {
    size_t before = path->cells;
    walk_from(&path->walk, word);
    size_t cells = path->cells - before - (is_box(word) && path->cells > before);
    if (cells > path->heaviest.cells) {
        value contents = is_box(word) ? fields_of(word)[BOX_CONTENTS] : word;
        path->heaviest = (struct part){contents, index, cells};
    }
}

/* Each of these weighs the parts, says what the whole is, and names its heaviest part. */

static void weigh_list(struct path *path, value list, uint8_t step) {
    for (value rest = list; is_pair(rest); rest = cdr_of(rest)) {
        walk_from(&path->walk, rest);
    }
    path->mark = step;
    size_t length = 0;
    for (; is_pair(list); list = cdr_of(list)) {
        weigh_part(path, car_of(list), ++length);
    }
    weigh_part(path, list, 0);
    snprintf(path->whole.text, sizeof path->whole.text, "a list of %zu%s", length,
             list != VALUE_NIL ? " and a tail" : "");
    snprintf(path->part.text, sizeof path->part.text,
             path->heaviest.index > 0 ? "its item %zu" : "its tail", path->heaviest.index);
}

static void weigh_closure(struct path *path, value closure, uint8_t step) {
    const struct function *function = function_of(closure);
    walk_from(&path->walk, closure);
    path->mark = step;
    for (size_t i = 0; i < (size_t)function->capture_count; i++) {
        weigh_part(path, fields_of(closure)[CLOSURE_CAPTURES + i], i);
    }
    path->whole = brief_text("a closure of ");
    brief_append(&path->whole, function_title(function).text);
    if (function->place.file != NULL) {
        brief_append(&path->whole, ", ");
        brief_append(&path->whole, place_text(function->place).text);
    }
    path->part = brief_text("its variable ");
    brief_append(&path->part, capture_name(function, path->heaviest.index));
}

void print_heaviest_path(struct runtime *runtime, const struct global *global) {
    struct path path = {.walk = {.runtime = runtime, .enter = count_object, .context = &path}};
    struct brief name = brief_text(global->name->name);
    value whole = global->contents;
    if (!gc_is_reference(whole)) {
        fprintf(stderr, "The value of %s takes no cells.\n", name.text);
        return;
    }
    fprintf(stderr, "%10s  %s\n", "cells", "reached from");
    for (uint8_t step = 1; step <= MOST_STEPS && gc_is_reference(whole); step++) {
        path.mark = ON_PATH;
        path.cells = 0;
        path.heaviest = (struct part){.contents = VALUE_NIL};
        (is_pair(whole) ? weigh_list : weigh_closure)(&path, whole, step);
        if (path.walk.has_given_up) {
            break;
        }
        fprintf(stderr, "%10zu  %s: %s\n", path.cells, name.text, path.whole.text);
        whole = path.heaviest.contents;
        name = path.part;
    }
    if (gc_is_reference(whole)) {
        fprintf(stderr, "%10s  %s\n", "", "(the path goes on)");
    }
    end_walk(&path.walk);
}

void print_heap_profile(void *context) {
    struct runtime *runtime = context;
    const struct global *heaviest[HEAVIEST_GLOBALS] = {NULL};
    release_quoted(runtime->machine);
    print_census(runtime, stderr, heaviest);
    for (size_t i = 0; i < HEAVIEST_GLOBALS && heaviest[i] != NULL; i++) {
        fputc('\n', stderr);
        print_heaviest_path(runtime, heaviest[i]);
    }
}
