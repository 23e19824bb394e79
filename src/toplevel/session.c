#include "toplevel/session.h"

#include "toplevel/forms.h"
#include "toplevel/source.h"

#include <string.h>

extern const char predefined_scm[];

static void install_primitives(struct runtime *runtime) {
    for (enum primitive primitive = NO_PRIMITIVE + 1; primitive < PRIMITIVE_END; primitive++) {
        struct symbol *name = symbol_named(&runtime->symbols, primitive_name(primitive));
        struct function *function = new_function(&runtime->lasting, primitive_arity(primitive));
        function->name = name;
        function->primitive = primitive;
        declare_global(runtime, name)->contents = function_value(function);
    }
}

static void load_predefined(void *session) {
    run_predefined(session, predefined_scm, strlen(predefined_scm));
}

static bool refuse(struct gc_error *error, const char *what, const char *why) {
    *error = (struct gc_error){0};
    snprintf(error->message, sizeof error->message, "%s: %.400s", what, why);
    return false;
}

bool start_session(struct session *session, const struct options *options, struct gc_error *error) {
    *session = (struct session){.options = options, .runtime.epoch = 1};
    struct runtime *runtime = &session->runtime;
    /* The stack comes first, since the heap takes what address space it can. */
    if (!start_machine(&session->machine, runtime, options->stack_bytes)) {
        return refuse(error, "out of memory", "the system refused room for a stack");
    }
    struct gc_program program = program_for_heap(session);
    runtime->heap = gc_heap_create(&options->heap, &program, error);
    if (runtime->heap == NULL) {
        stop_machine(&session->machine);
        return false;
    }
    session->gamma_name = symbol_named(&runtime->symbols, "&gamma-desired");
    install_expression_keywords(runtime);
    install_top_level_keywords(runtime);
    install_primitives(runtime);
    if (!attempt(&runtime->failure, load_predefined, session)) {
        end_session(session);
        return refuse(error, "in the predefined functions", runtime->failure.message);
    }
    runtime->is_classic = options->is_classic;
    session->echoes = options->echoes;
    session->machine.listing = options->disassembles ? stdout : NULL;
    return true;
}

bool end_session(struct session *session) {
    bool is_written = gc_heap_destroy(session->runtime.heap);
    stop_machine(&session->machine);
    free_runtime(&session->runtime);
    return is_written;
}
