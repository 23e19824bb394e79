#include "toplevel/toplevel.h"

#include <fcntl.h>

enum { BUFFER_SIZE = 1 << 16 };

struct file {
    struct source source;
    int descriptor;
    char buffer[BUFFER_SIZE];
};

/* Output is flushed first, since whoever writes to a pipe may be waiting for an answer. */
static bool refill(struct input *input) {
    struct file *file = (struct file *)input;
    fflush(stdout);
    do {
        check_interrupt(&file->source.session->runtime);
    } while (!wait_for_input(file->descriptor, PATIENCE_MS));
    ssize_t length = read(file->descriptor, file->buffer, sizeof file->buffer);
    if (length < 0) {
        file->source.reader.has_ended = true;
        fail(&file->source.session->runtime.failure, FAILURE_RUN_TIME, "cannot read %s: %s",
             input->name, strerror(errno));
    }
    input->next = file->buffer;
    input->end = file->buffer + length;
    return length > 0;
}

static void read_file(void *argument) {
    struct source *source = argument;
    struct failure *failure = &source->session->runtime.failure;
    const char *name = source->input.name;
    if (S_ISDIR(source->file.st_mode)) {
        fail(failure, FAILURE_RUN_TIME, "cannot open file \"%s\": it is a folder", name);
    }
    for (const struct source *user = source->session->source; user != NULL; user = user->user) {
        if (user->file.st_dev == source->file.st_dev && user->file.st_ino == source->file.st_ino) {
            fail(failure, FAILURE_RUN_TIME, "file \"%s\" uses itself", name);
        }
    }
    if (!run_source(source)) {
        raise_failure(failure);
    }
}

static void run_descriptor(struct session *session, int descriptor, const char *name) {
    struct runtime *runtime = &session->runtime;
    struct file *file = allocate(sizeof *file);
    file->descriptor = descriptor;
    file->source.session = session;
    file->source.input.refill = refill;
    /* Functions cite their file for as long as they live. */
    file->source.input.name = symbol_named(&runtime->symbols, name)->name;
    fstat(descriptor, &file->source.file);
    bool succeeded = attempt(&runtime->failure, read_file, &file->source);
    free(file);
    if (descriptor != STDIN_FILENO) {
        close(descriptor);
    }
    if (!succeeded) {
        raise_failure(&runtime->failure);
    }
}

static _Noreturn void reject_path(struct failure *failure, const char *path, int error) {
    struct brief name = brief_text(path);
    if (error != ENOENT) {
        fail(failure, FAILURE_RUN_TIME, "cannot open file \"%s\": %s", name.text, strerror(error));
    }
    struct brief completed = name;
    brief_append(&completed, ".scm");
    if (path[0] == '"') {
        set_hint(failure, "uScheme has no strings; write the name with no quote marks");
    } else if (access(completed.text, F_OK) == 0) {
        set_hint(failure, "did you mean %s?", completed.text);
    } else {
        set_hint(failure, "there is no such file");
    }
    fail(failure, FAILURE_RUN_TIME, "cannot open file \"%s\"", name.text);
}

static void run_path(struct session *session, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        check_interrupt(&session->runtime);
        reject_path(&session->runtime.failure, path, errno);
    }
    run_descriptor(session, descriptor, path);
}

void run_file(struct session *session, const char *path) {
    if (strcmp(path, "-") != 0) {
        run_path(session, path);
    } else if (isatty(STDIN_FILENO)) {
        run_prompt(session);
    } else {
        run_descriptor(session, STDIN_FILENO, STANDARD_INPUT);
    }
}

/* Looks in the current folder, and then beside the source being read. */
static void use_file(struct session *session, const char *path) {
    const char *user = session->source->input.name;
    const char *last_slash = strrchr(user, '/');
    char beside[PATH_MAX];
    if (last_slash != NULL && path[0] != '/' && access(path, F_OK) != 0) {
        int length =
            snprintf(beside, sizeof beside, "%.*s/%s", (int)(last_slash - user), user, path);
        if (length < PATH_MAX && access(beside, F_OK) == 0) {
            path = beside;
        }
    }
    run_path(session, path);
}

static void run_use(struct session *session, struct form *form) {
    const struct sexp *file = &form->source->items[1];
    if (!is_name(file)) {
        hint_for_form(&session->runtime.failure, form->source);
        syntax_error(&session->runtime, file,
                     "in %s, expected (use filename), but %s is not a filename",
                     brief_sexp(form->source).text, brief_sexp(file).text);
    }
    use_file(session, expect_unreserved(&session->runtime, file)->name);
}

void install_use(struct runtime *runtime) {
    static const struct top_level_form use = {{"use", true, 1, 1, "(use filename)", NULL}, run_use};
    install_keyword(runtime, &use.keyword);
}
