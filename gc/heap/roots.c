/* A collector's view of the program's roots, which are counted for sizing and the log. */
#include "heap.h"

struct counting_visit {
    struct heap *heap;
    gc_root_visitor *visitor;
    void *visit;
};

static void count_root(void *visit, gc_word *slot, enum gc_root_kind kind, const char *name) {
    struct counting_visit *counting = visit;
    counting->heap->roots++;
    counting->heap->stack_roots += kind == GC_ROOT_STACK;
    counting->visitor(counting->visit, slot, kind, name);
}

void gc_visit_roots(struct gc_heap *heap, enum gc_frames frames, gc_root_visitor *visitor,
                    void *visit) {
    struct heap *self = private_heap(heap);
    struct counting_visit counting = {self, visitor, visit};
    self->roots = self->stack_roots = 0;
    self->roots_are_fresh = true;
    if (self->program.visit_roots != NULL) {
        self->program.visit_roots(self->program.context, frames, count_root, &counting);
    }
}

void gc_set_watermark(struct gc_heap *heap) {
    const struct gc_program *program = &private_heap(heap)->program;
    if (program->set_watermark != NULL) {
        program->set_watermark(program->context);
    }
}

struct gc_stack gc_program_stack(struct gc_heap *heap) {
    const struct gc_program *program = &private_heap(heap)->program;
    return program->stack != NULL ? program->stack(program->context) : (struct gc_stack){0};
}

size_t gc_stack_slots(const struct heap *heap) {
    if (heap->program.stack == NULL) {
        return heap->stack_roots;
    }
    struct gc_stack stack = heap->program.stack(heap->program.context);
    return (size_t)(stack.end - stack.start);
}

size_t gc_roots_seen(const struct heap *heap) {
    if (heap->options.collector->traits & GC_CONSERVATIVE) {
        return heap->roots - heap->stack_roots + gc_stack_slots(heap);
    }
    return heap->roots;
}
