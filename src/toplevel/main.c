/* uscheme: from the command line to the exit status. */
#include "toplevel/reports.h"
#include "toplevel/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The resolver and the compiler recurse on source, which may nest MOST_NESTING deep. */
enum { C_STACK_BYTES = 100 << 20 };

extern const char help_txt[];

static void prepare_process(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < C_STACK_BYTES) {
        stack.rlim_cur = stack.rlim_max < C_STACK_BYTES ? stack.rlim_max : C_STACK_BYTES;
        setrlimit(RLIMIT_STACK, &stack);
    }
    /* A failed write gets a message and the closing statistics. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

struct argument {
    struct session *session;
    const char *path;
};

static void run_argument(void *context) {
    const struct argument *argument = context;
    run_file(argument->session, argument->path);
}

/* Returns whether nothing failed. Mistakes made at a terminal do not count. */
static bool run_files(struct session *session, char *const *paths) {
    static char *const standard_input[] = {"-", NULL};
    struct runtime *runtime = &session->runtime;
    bool was_interactive = false;
    for (paths = *paths != NULL ? paths : standard_input; *paths != NULL; paths++) {
        was_interactive |= strcmp(*paths, "-") == 0 && isatty(STDIN_FILENO);
        if (!attempt(&runtime->failure, run_argument, &(struct argument){session, *paths})) {
            if (has_lost_output(runtime)) {
                break;
            }
            report_failure(&runtime->failure);
            runtime->interrupt = NOT_INTERRUPTED;
            session->has_failed = true;
        }
    }
    return was_interactive || !session->has_failed;
}

static void list_names(const struct runtime *runtime, size_t count) {
    while (count-- > 0) {
        puts(runtime->globals[count]->name->name);
    }
}

static void list_collectors(void) {
    for (size_t i = 0; gc_builtin_collector(i) != NULL; i++) {
        const struct gc_collector *collector = gc_builtin_collector(i);
        printf("%-13s %s\n", gc_collector_name(collector), gc_collector_summary(collector));
    }
}

static bool do_task(struct session *session) {
    switch (session->options->task) {
    case RUN_FILES:
        return run_files(session, session->options->files);
    case LIST_NAMES:
        list_names(&session->runtime, session->runtime.global_count);
        break;
    case LIST_PRIMITIVES:
        list_names(&session->runtime, PRIMITIVE_END - 1);
        break;
    case LIST_COLLECTORS:
        list_collectors();
        break;
    case SHOW_HELP:
        fputs(help_txt, stdout);
        break;
    case SHOW_VERSION:
        puts(PACKAGE_STRING);
        break;
    }
    return true;
}

static bool flush_output(struct runtime *runtime) {
    fflush(stdout);
    if (has_lost_output(runtime)) {
        fprintf(stderr, "uscheme: cannot write standard output: %s\n",
                strerror(runtime->write_error));
    }
    return !has_lost_output(runtime);
}

int main(int argc, char **argv) {
    prepare_process();
    struct options options = parse_options(argc, argv);
    if (options.task == RUN_FILES) {
        open_reports(&options);
    }
    struct session session;
    struct gc_error error;
    if (!start_session(&session, &options, &error)) {
        fprintf(stderr, "uscheme: %s\n", error.message);
        return error.is_usage ? EXIT_USAGE : EXIT_FAILURE;
    }
    bool succeeded = do_task(&session);
    succeeded &= flush_output(&session.runtime);
    succeeded &= end_session(&session);
    succeeded &= close_reports(&options);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
