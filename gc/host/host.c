/* The functions that collector.h offers a collector. Roots are counted for sizing and the log. */
#include "host.h"

static struct gc_host *host_of(struct gc_heap *heap) {
    return (struct gc_host *)heap;
}

struct counting_visit {
    struct gc_host *host;
    gc_root_visitor *visitor;
    void *visit;
};

static void count_root(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct counting_visit *counting = visit;
    counting->host->roots++;
    counting->host->stack_roots += kind == GC_ROOT_STACK;
    counting->host->visited_root = slot;
    counting->visitor(counting->visit, slot, kind, name);
}

void gc_visit_roots(struct gc_heap *heap, enum gc_frames frames, gc_root_visitor *visitor,
                    void *visit) {
    struct gc_host *host = host_of(heap);
    struct counting_visit counting = {host, visitor, visit};
    host->roots = host->stack_roots = 0;
    host->roots_are_fresh = true;
    if (host->program.visit_roots != NULL) {
        host->program.visit_roots(host->program.context, frames, count_root, &counting);
    }
    host->visited_root = NULL;
}

bool gc_set_watermark(struct gc_heap *heap) {
    const struct gc_program *program = &host_of(heap)->program;
    if (program->set_watermark != NULL) {
        program->set_watermark(program->context);
    }
    return program->set_watermark != NULL;
}

struct gc_stack gc_program_stack(struct gc_heap *heap) {
    const struct gc_program *program = &host_of(heap)->program;
    return program->stack != NULL ? program->stack(program->context) : (struct gc_stack){0};
}

size_t gc_stack_slots(const struct gc_host *host) {
    if (host->program.stack == NULL) {
        return host->stack_roots;
    }
    struct gc_stack stack = host->program.stack(host->program.context);
    return (size_t)(stack.end - stack.start);
}

/* A collector that was built with an older header has a shorter struct. */
void gc_offer_extras(struct gc_heap *heap, const struct gc_extras *extras) {
    struct gc_extras *copy = &host_of(heap)->extras;
    *copy = (struct gc_extras){0};
    memcpy(copy, extras, gc_min(extras->size, sizeof *copy));
}

bool gc_is_recorded(struct gc_heap *heap) {
    return host_of(heap)->is_recorded;
}

void gc_explain_failure(struct gc_heap *heap, const char *reason) {
    host_of(heap)->reason = reason;
}
