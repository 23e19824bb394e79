/* uscheme-lab heap unreachable and cycles: the objects that the marker does not reach, and the
 * groups of them that keep each other's reference counts above zero. */
#include "lab/heap/heap.h"

int answer_unreachable(struct input input) {
    struct description heap = description_read(input);
    const char *comma = "";
    putchar('[');
    for (size_t i = 0; i < heap.graph.objects.count; i++) {
        if (!heap.graph.is_live[i]) {
            printf("%s%" PRIu64, comma, heap.objects.items[i].address);
            comma = ", ";
        }
    }
    puts("]");
    description_free(&heap);
    return LAB_SUCCESS;
}

/* Strongly connected groups, by Tarjan's depth-first search. An object is open from when the search
 * reaches it until its group is known. If an object leads to no open one that was reached before
 * it, then it and the open ones reached after it are a group. */

struct node {
    size_t order;  /* in which the search reached it, from 1; 0 until then */
    size_t lowest; /* the least order of an open object that it is known to lead to */
    size_t parent; /* where the search goes back to, in place of a call stack */
    size_t edge;   /* the next to look at */
    size_t below;  /* the next on the stack of open objects */
    bool is_closed, refers_to_itself;
    size_t leader; /* the same for all the members of a group */
    /* In input order: for a leader the group's first member, and for each member the next. */
    size_t first, next;
};

struct search {
    const struct graph *graph;
    struct node *nodes;
    size_t reached;
    size_t top; /* of the stack of open objects */
};

static void open_object(struct search *search, size_t object, size_t parent) {
    size_t order = ++search->reached;
    search->nodes[object] = (struct node){.order = order,
                                          .lowest = order,
                                          .parent = parent,
                                          .edge = first_edge(search->graph, object),
                                          .below = search->top,
                                          .first = NO_OBJECT};
    search->top = object;
}

static void close_group(struct search *search, size_t leader) {
    while (!search->nodes[leader].is_closed) {
        struct node *member = &search->nodes[search->top];
        member->is_closed = true;
        member->leader = leader;
        search->top = member->below;
    }
}

/* Takes one step from an object, and returns where the search is then. An edge to a new object is
 * looked at twice: on the way down, and again when the search has come back. */
static size_t step(struct search *search, size_t object) {
    struct node *node = &search->nodes[object];
    if (node->edge == first_edge(search->graph, object + 1)) {
        if (node->lowest == node->order) {
            close_group(search, object);
        }
        return node->parent;
    }
    size_t target = search->graph->targets.items[node->edge];
    node->refers_to_itself |= target == object;
    if (target != NO_OBJECT && !search->graph->is_live[target]) {
        const struct node *other = &search->nodes[target];
        if (other->order == 0) {
            open_object(search, target, object);
            return target;
        }
        if (!other->is_closed && other->lowest < node->lowest) {
            node->lowest = other->lowest;
        }
    }
    node->edge++;
    return object;
}

static void find_groups(struct search *search) {
    size_t count = search->graph->objects.count;
    for (size_t i = 0; i < count; i++) {
        if (!search->graph->is_live[i] && search->nodes[i].order == 0) {
            open_object(search, i, NO_OBJECT);
            for (size_t object = i; object != NO_OBJECT;) {
                object = step(search, object);
            }
        }
    }
    for (size_t i = count; i-- > 0;) {
        if (!search->graph->is_live[i]) {
            struct node *leader = &search->nodes[search->nodes[i].leader];
            search->nodes[i].next = leader->first;
            leader->first = i;
        }
    }
}

/* A group of one has a cycle only if the object refers to itself. */
static bool starts_a_cycle(const struct search *search, size_t object) {
    const struct node *node = &search->nodes[object];
    return !search->graph->is_live[object] && search->nodes[node->leader].first == object &&
           (node->next != NO_OBJECT || node->refers_to_itself);
}

static void print_cycles(const struct search *search, const struct listed *objects) {
    const char *comma = "";
    putchar('[');
    for (size_t i = 0; i < search->graph->objects.count; i++) {
        if (starts_a_cycle(search, i)) {
            printf("%s[", comma);
            for (size_t member = i; member != NO_OBJECT; member = search->nodes[member].next) {
                printf("%s%" PRIu64, member != i ? ", " : "", objects[member].address);
            }
            putchar(']');
            comma = ", ";
        }
    }
    puts("]");
}

int answer_cycles(struct input input) {
    struct description heap = description_read(input);
    scoped struct node *nodes = allocate_items(heap.graph.objects.count, sizeof *nodes);
    struct search search = {&heap.graph, nodes, 0, NO_OBJECT};
    find_groups(&search);
    print_cycles(&search, heap.objects.items);
    description_free(&heap);
    return LAB_SUCCESS;
}
