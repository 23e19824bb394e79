#include "toplevel/toplevel.h"

struct prompt {
    struct source source;
    /* The lines since the last first prompt. They go into the history as one entry. */
    ARRAY(char) entry;
    bool is_remembered;
};

static void remember(struct prompt *prompt) {
    size_t length = prompt->is_remembered ? 0 : prompt->entry.count;
    while (length > 0 && strchr(" \t\n", prompt->entry.items[length - 1]) != NULL) {
        length--;
    }
    if (length > 0) {
        char *trimmed = checked(strndup(prompt->entry.items, length));
        remember_entry(trimmed);
        free(trimmed);
    }
    prompt->is_remembered = true;
}

static void add_line(struct prompt *prompt, const char *line) {
    size_t start = prompt->entry.count;
    size_t size = strlen(line) + sizeof "\n";
    array_reserve(&prompt->entry, start + size);
    prompt->entry.count += (size_t)snprintf(prompt->entry.items + start, size, "%s\n", line);
    prompt->is_remembered = false;
    prompt->source.input.next = prompt->entry.items + start;
    prompt->source.input.end = prompt->entry.items + prompt->entry.count;
}

static bool refill(struct input *input) {
    struct prompt *prompt = (struct prompt *)input;
    struct session *session = prompt->source.session;
    if (!input->is_inside_form) {
        remember(prompt);
        prompt->entry.count = 0;
    }
    const char *text = input->is_inside_form ? "   " : "-> ";
    char *line = edit_line(session->options->prompts ? text : "");
    if (line == NULL) {
        check_interrupt(&session->runtime);
        return false;
    }
    add_line(prompt, line);
    free(line);
    return true;
}

/* An entry is saved before its last form runs, since that may be the one that ends the process. */
static void run_typed_form(struct source *source, struct form *form) {
    struct prompt *prompt = (struct prompt *)source;
    if (is_command(form->source)) {
        run_command(source, form);
        return;
    }
    const char *rest = source->input.next;
    if (rest[strspn(rest, " \t\n")] == '\0') {
        remember(prompt);
    }
    run_form(source->session, form);
}

void run_prompt(struct session *session) {
    struct prompt prompt = {0};
    prompt.source = (struct source){.input = {.name = STANDARD_INPUT, .refill = refill},
                                    .session = session,
                                    .run_typed_form = run_typed_form};
    catch_ctrl_c();
    start_editor(session, command_name);
    bool succeeded = run_source(&prompt.source);
    remember(&prompt);
    free(prompt.entry.items);
    if (!succeeded) {
        raise_failure(&session->runtime.failure);
    }
}
