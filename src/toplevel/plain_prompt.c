/* The prompt of a build without Readline: lines as the terminal gives them. */
#include "toplevel/interrupts.h"
#include "toplevel/source.h"

#include <poll.h>
#include <unistd.h>

struct prompt {
    struct source source;
    char line[BUFSIZ];
};

/* Unlike read, poll is never restarted after Ctrl-C. */
static bool refill(struct input *input) {
    struct prompt *prompt = (struct prompt *)input;
    struct session *session = prompt->source.session;
    if (session->options->prompts) {
        fputs(input->is_inside_form ? "   " : "-> ", stdout);
    }
    fflush(stdout);
    poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    check_interrupt(&session->runtime);
    ssize_t length = read(STDIN_FILENO, prompt->line, sizeof prompt->line);
    input->next = prompt->line;
    input->end = prompt->line + (length > 0 ? length : 0);
    return length > 0;
}

void run_prompt(struct session *session) {
    struct prompt prompt = {.source = {.session = session, .is_prompt = true}};
    prompt.source.input = (struct input){.name = "standard input", .refill = refill};
    catch_ctrl_c(session);
    run_source(&prompt.source);
}
