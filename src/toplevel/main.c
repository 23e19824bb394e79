/* uscheme: from the command line to the exit status. */
#include "toplevel/toplevel.h"

struct argument {
    struct session *session;
    const char *path;
};

static void run_argument(void *context) {
    const struct argument *argument = context;
    run_file(argument->session, argument->path);
}

/* A failed write has a message of its own, and an idle prompt is at no place. */
static void report_ending(struct runtime *runtime) {
    const struct failure *failure = &runtime->failure;
    if (is_signalled() && (failure->place.file != NULL || failure->test.file != NULL)) {
        report_failure(failure);
    }
}

/* Returns whether nothing failed. Mistakes made at a terminal do not count. */
static bool run_files(struct session *session, char *const *paths) {
    static char *const standard_input[] = {"-", NULL};
    struct runtime *runtime = &session->runtime;
    bool was_interactive = false;
    for (paths = *paths != NULL ? paths : standard_input; *paths != NULL; paths++) {
        was_interactive |= strcmp(*paths, "-") == 0 && isatty(STDIN_FILENO);
        if (!attempt(&runtime->failure, run_argument, &(struct argument){session, *paths})) {
            session->has_failed = true;
            if (must_end(runtime)) {
                report_ending(runtime);
                break;
            }
            report_failure(&runtime->failure);
            runtime->interrupt = NOT_INTERRUPTED;
        }
    }
    return was_interactive || !session->has_failed;
}

static void list_names(const struct runtime *runtime, bool lists_all) {
    for (size_t count = lists_all ? runtime->globals.count : PRIMITIVE_END - 1; count-- > 0;) {
        puts(runtime->globals.items[count]->name->name);
    }
    exit_after_printing();
}

static int run_session(const struct options *options) {
    static struct session session; /* a signal may reach it until the process has ended */
    struct gc_error error;
    if (!start_session(&session, options, &error)) {
        fprintf(stderr, "uscheme: %s\n", error.message);
        return error.is_usage ? EXIT_USAGE : EXIT_FAILURE;
    }
    load_predefined(&session);
    if (options->lists_names || options->lists_primitives) {
        list_names(&session.runtime, options->lists_names);
    }
    install_use(&session.runtime);
    watch_session(&session);
    start_reports(&session);
    bool succeeded = run_files(&session, options->files);
    flush_output(&session);
    end_session(&session);
    return close_reports() && succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int exit_status;

static void *run_to_the_end(void *options) {
    exit_status = run_session(options);
    die_if_signalled();
    return NULL;
}

int main(int argc, char **argv) {
    this_program.out_of_memory = "out of memory: the system refused the interpreter more";
    survive_failed_writes();
    reserve_standard_descriptors();
    static struct options options; /* the session points here until the process has ended */
    options = read_command_line(argc, argv);
    if (!options.lists_names && !options.lists_primitives) {
        open_reports(&options);
    }
    run_on_deep_stack(run_to_the_end, &options);
    return exit_status;
}
