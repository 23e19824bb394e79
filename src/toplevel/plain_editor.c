/* Lines as the terminal itself edits them, with no history. */
#include "toplevel/toplevel.h"

const char editor_help[] = "";

static const struct runtime *watched;

/* With no buffer, no line can wait where wait_for_input does not see it. */
void start_editor(const struct session *session, const char *(*more_names)(size_t index)) {
    (void)more_names;
    watched = &session->runtime;
    setvbuf(stdin, NULL, _IONBF, 0);
}

char *edit_line(const char *prompt) {
    fputs(prompt, stdout);
    fflush(stdout);
    while (watched->interrupt == NOT_INTERRUPTED && !wait_for_input(STDIN_FILENO, PATIENCE_MS)) {
    }
    char *line = NULL;
    size_t size = 0;
    if (watched->interrupt != NOT_INTERRUPTED || getline(&line, &size, stdin) < 0) {
        free(line);
        putchar('\n');
        return NULL;
    }
    line[strcspn(line, "\n")] = '\0';
    return line;
}

void remember_entry(const char *entry) {
    (void)entry;
}
