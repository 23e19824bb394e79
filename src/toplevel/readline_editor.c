/* Line editing and completion, by GNU Readline. */
#include "toplevel/toplevel.h"

#include <readline/readline.h>

enum { SHORTEST_ABBREVIATION = 3 };

const char editor_help[] = "  Tab                 complete a name, or a file after use\n"
                           "  Up, Ctrl-R          recall or search earlier forms\n";

/* Not const, for the sake of Readline 8.0. */
static char name_breaks[] = " \t\n()[]{}';";

/* Readline's callbacks take no context. */
static const struct runtime *watched;
static const char *(*command_at)(size_t index);

/* Completion */

/* The globals, then the keywords, then the commands; NULL after the last. */
static const char *name_at(size_t index) {
    if (index < watched->globals.count) {
        const struct symbol *name = watched->globals.items[index]->name;
        return name->global == watched->globals.items[index] ? name->name : "";
    }
    index -= watched->globals.count;
    for (const struct symbol *word = watched->keywords; word != NULL; word = word->next_keyword) {
        if (index-- == 0) {
            return word->name;
        }
    }
    return command_at(index);
}

static const char *next_name(const char *start, size_t *index) {
    const char *name = name_at((*index)++);
    while (name != NULL && (*name == '\0' || strncmp(name, start, strlen(start)) != 0)) {
        name = name_at((*index)++);
    }
    return name;
}

static char *next_completion(const char *start, int calls_so_far) {
    static size_t index;
    index = calls_so_far == 0 ? 0 : index;
    const char *name = next_name(start, &index);
    return name != NULL ? strdup(name) : NULL;
}

static bool follows_use(int start) {
    static const char use[] = "(use ";
    int length = (int)strlen(use);
    return start >= length && strncmp(rl_line_buffer + start - length, use, (size_t)length) == 0;
}

static char **complete(const char *text, int start, int end) {
    (void)end;
    rl_attempted_completion_over = true;
    rl_completion_append_character = follows_use(start) ? ')' : ' ';
    return rl_completion_matches(text, follows_use(start) ? rl_filename_completion_function
                                                          : next_completion);
}

static bool abbreviates_one_name(const char *word) {
    size_t index = 0;
    const char *name = next_name(word, &index);
    return strlen(word) >= SHORTEST_ABBREVIATION && name != NULL && strcmp(name, word) != 0 &&
           next_name(word, &index) == NULL;
}

/* Some terminals do not mark a paste. A tab with more keys right behind it is probably in one. */
static int complete_or_indent(int count, int key) {
    int start = rl_point;
    while (start > 0 && strchr(name_breaks, rl_line_buffer[start - 1]) == NULL) {
        start--;
    }
    char *word = rl_copy_text(start, rl_point);
    bool completes =
        follows_use(start) ||
        (wait_for_input(STDIN_FILENO, 0) ? abbreviates_one_name(word) : start < rl_point);
    free(word);
    if (!completes) {
        return rl_insert(count, key);
    }
    return rl_complete_internal(rl_completion_mode(complete_or_indent));
}

/* Reading */

/* Blinking would only make a paste flicker. */
static int close_bracket(int count, int key) {
    return wait_for_input(STDIN_FILENO, 0) ? rl_insert(count, key) : rl_insert_close(count, key);
}

/* After Ctrl-C the input seems to end, so Readline tidies the terminal and returns. */
static int next_key(FILE *terminal) {
    for (;;) {
        bool was_suspended = rl_pending_signal() == SIGTSTP;
        rl_check_signals();
        if (was_suspended) {
            rl_forced_update_display();
        }
        if (watched->interrupt != NOT_INTERRUPTED) {
            return EOF;
        }
        if (wait_for_input(STDIN_FILENO, PATIENCE_MS)) {
            /* Linux turns a Ctrl-D that was typed ahead, while a form ran, into a NUL. */
            int key = rl_getc(terminal);
            return key == '\0' && rl_end == 0 ? EOF : key;
        }
    }
}

void start_editor(const struct session *session, const char *(*more_names)(size_t index)) {
    watched = &session->runtime;
    command_at = more_names;
    rl_readline_name = "uscheme";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_getc_function = next_key;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = name_breaks;
    rl_basic_quote_characters = ""; /* or brackets after a quote mark would not blink */
    rl_bind_key('\t', complete_or_indent);
    rl_variable_bind("blink-matching-paren", "on");
    rl_bind_key(')', close_bracket);
    rl_bind_key(']', close_bracket);
    load_history(session->options->files);
    /* The user's inputrc is read now, and overrides all that. But names are UTF-8 in any locale. */
    rl_initialize();
    rl_variable_bind("convert-meta", "off");
    rl_variable_bind("input-meta", "on");
    rl_variable_bind("output-meta", "on");
}

char *edit_line(const char *prompt) {
    fflush(stdout);
    char *line = readline(prompt);
    /* At the end of input, Readline itself ends the line only when it turns off paste marks. */
    if (line == NULL && strcmp(rl_variable_value("enable-bracketed-paste"), "on") != 0) {
        rl_crlf();
    }
    if (watched->interrupt != NOT_INTERRUPTED) {
        free(line);
        return NULL;
    }
    return line;
}
