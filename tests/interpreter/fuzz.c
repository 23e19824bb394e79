/* A libFuzzer target. It reads, resolves and runs its input, then compiles every function that the
 * input defined, called or not. `make fuzz` builds and runs it. */
#include "toplevel/toplevel.h"
#include "vm/internal.h"

#include <stdlib.h>

static void compile_globals(void *argument) {
    struct session *session = argument;
    for (size_t i = 0; i < session->runtime.globals.count; i++) {
        value contents = session->runtime.globals.items[i]->contents;
        if (is_function(contents) && !function_of(contents)->is_predefined) {
            struct machine *machine = &session->machine;
            code_of(machine, generic_specialisation(&machine->cache, function_of(contents)));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* The input's length chooses the options, so that a finding needs nothing but its bytes. */
    struct options options = {.echoes = true,
                              .is_classic = size % 4 == 0,
                              .listing = size % 8 == 1 ? LIST_TERMS_AND_CODE : NO_LISTING,
                              .time_limit = 0.002,
                              .stack_bytes = 1 << 16,
                              .heap = {.max_heap = 1 << 12, .stress = size % 3 == 0}};
    struct session session;
    struct gc_error error;
    if (!start_session(&session, &options, &error)) {
        abort();
    }
    load_predefined(&session); /* but not `use`: a random program has no business opening files */

    const char *text = (const char *)bytes;
    struct source source = {.input = {.name = "input", .next = text, .end = text + size},
                            .session = &session};
    run_source(&source);
    attempt(&session.runtime.failure, compile_globals, &session);
    end_session(&session);
    return 0;
}
