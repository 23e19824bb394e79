/* What functions and the roots in frames are called in messages, such as "keep in inner". */
#include "vm/internal.h"

struct brief function_title(const struct function *function) {
    if (function->is_top_level) {
        return brief_text("the top-level form");
    }
    struct brief title = brief_text(function->name != NULL ? "" : "a lambda");
    const struct function *named = function;
    while (named != NULL && named->name == NULL) {
        named = named->parent;
    }
    if (named != NULL) {
        brief_append(&title, named != function ? " in " : "");
        brief_append(&title, named->name->name);
    }
    return title;
}

/* "WHAT in FUNCTION", as a symbol's name, so that it outlasts the function. */
static const char *title(struct runtime *runtime, const char *what,
                         const struct function *function) {
    struct brief text = brief_text(what);
    brief_append(&text, " in ");
    brief_append(&text, function_title(function).text);
    return symbol_named(&runtime->symbols, text.text)->name;
}

/* Whether it has started at the site, and has neither returned nor made a tail call. */
static bool is_running(const struct activation *activation, const struct debug_info *info) {
    bool has_left = (formats[info->opcode].traits & CALLS) && info->site.node->is_tail;
    for (const struct activation *inner = info->site.activation; inner; inner = inner->caller) {
        if (inner == activation) {
            return !has_left;
        }
        has_left = inner->call != NULL && inner->call->is_tail;
    }
    return false;
}

/* Of the running functions that have a name for the value, the last to use it is the one that
 * keeps it alive. Of that function's names, the first is sure to be in scope. */
static struct variable *keeper(const struct alias *alias, const struct debug_info *info) {
    while (alias != NULL && !is_running(alias->activation, info)) {
        alias = alias->earlier;
    }
    const struct alias *first = alias;
    for (; alias != NULL; alias = alias->earlier) {
        first = alias->activation == first->activation ? alias : first;
    }
    return first != NULL ? first->variable : NULL;
}

static const char *root_title(struct runtime *runtime, const struct register_info *entry,
                              const struct debug_info *info) {
    struct variable *variable = entry->is_pinned && entry->aliases != NULL
                                    ? entry->aliases->variable
                                    : keeper(entry->aliases, info);
    if (variable != NULL) {
        return title(runtime, variable->name->name, variable->owner);
    }
    /* A value that was computed for a function in line may outlast that function, or precede it. */
    const struct activation *activation = entry->activation;
    while (activation->caller != NULL && !is_running(activation, info)) {
        activation = activation->caller;
    }
    return title(runtime, entry->is_closure ? "(closure)" : "(temporary)", activation->function);
}

/* Follows a visit of the frames, which goes from the innermost out. */
struct naming {
    struct machine *machine;
    gc_root_visitor *visitor;
    void *visit;
    struct frame frame;
    const struct register_info **registers; /* by register; NULL until the frame shows a root */
};

static const struct register_info **index_registers(const struct debug_info *info) {
    const struct register_info **registers =
        allocate((size_t)info->height * sizeof(struct register_info *));
    for (const struct register_info *entry = info->registers; entry != NULL; entry = entry->next) {
        if (entry->reg < info->height && registers[entry->reg] == NULL) {
            registers[entry->reg] = entry;
        }
    }
    return registers;
}

static void visit_with_title(void *visit, value *slot, enum gc_root_kind kind, const char *name) {
    struct naming *naming = visit;
    while (slot < naming->frame.fp) {
        step_out(naming->machine, &naming->frame);
        free(naming->registers);
        naming->registers = NULL;
    }
    const struct debug_info *info = naming->frame.pc->info;
    if (naming->registers == NULL) {
        naming->registers = index_registers(info);
    }
    const struct register_info *entry = naming->registers[slot - naming->frame.fp];
    assert(entry != NULL);
    name = root_title(naming->machine->runtime, entry, info);
    naming->visitor(naming->visit, slot, kind, name);
}

void visit_named_frames(struct machine *machine, enum gc_frames frames, gc_root_visitor *visitor,
                        void *visit) {
    struct naming naming = {machine, visitor, visit, {machine->fp, machine->pc}, NULL};
    visit_frames(machine, frames, visit_with_title, &naming);
    free(naming.registers);
}
