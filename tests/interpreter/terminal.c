/* Talks to a program through a pseudo-terminal, as a user would.
 *
 *     terminal COMMAND STEP ...
 *
 * A step that starts with < is typed. One that starts with > waits for that text, after whatever
 * the last one matched. One that starts with ! is a shell command, run elsewhere. All that the
 * program writes goes to standard output, and the exit status is the program's. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000, SCREEN_BYTES = 1 << 24, EXIT_STUCK = 99 };

static int terminal;
static pid_t program;
static char screen[SCREEN_BYTES];
static size_t length, matched;

static _Noreturn void give_up(const char *step) {
    fwrite(screen, 1, length, stdout);
    fprintf(stderr, "terminal: stuck at: %.200s\n", step);
    kill(program, SIGKILL);
    exit(EXIT_STUCK);
}

/* Waits until the terminal has output or is ready for `events`. False once the program has gone. */
static bool take_output(short events, const char *step) {
    struct pollfd wanted = {.fd = terminal, .events = POLLIN | events};
    if (poll(&wanted, 1, PATIENCE_MS) <= 0) {
        give_up(step);
    }
    ssize_t count = read(terminal, screen + length, sizeof screen - length - 1);
    length += count > 0 ? (size_t)count : 0;
    return count > 0 || (count < 0 && (wanted.revents & POLLHUP) == 0);
}

static void type(const char *keys) {
    while (*keys != '\0') {
        if (!take_output(POLLOUT, keys)) {
            give_up(keys);
        }
        ssize_t count = write(terminal, keys, strlen(keys));
        keys += count > 0 ? count : 0;
    }
}

static void await(const char *text) {
    while (strstr(screen + matched, text) == NULL) {
        if (!take_output(0, text)) {
            give_up(text);
        }
    }
    matched = (size_t)(strstr(screen + matched, text) - screen) + strlen(text);
}

static void take_step(const char *step) {
    if (step[0] == '<') {
        type(step + 1);
    } else if (step[0] == '>') {
        await(step + 1);
    } else if (system(step + 1) != 0) { // NOLINT(cert-env33-c)
        give_up(step);
    }
}

/* The program leads a new session, which has the terminal's other end as its own. */
static bool start_program(const char *command) {
    terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        return false;
    }
    int other_end = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    if (other_end < 0) {
        return false;
    }
    ioctl(other_end, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 100});
    program = fork();
    if (program == 0) {
        setsid();
        ioctl(other_end, TIOCSCTTY, 0);
        for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
            dup2(other_end, standard);
        }
        close(other_end);
        close(terminal);
        signal(SIGQUIT, SIG_DFL); /* a shell ignores it for a job in the background */
        execlp("bash", "bash", "-c", command, NULL);
        _exit(EXIT_STUCK);
    }
    close(other_end);
    return program > 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || !start_program(argv[1])) {
        perror("terminal");
        return EXIT_STUCK;
    }
    fcntl(terminal, F_SETFL, O_NONBLOCK);
    for (int i = 2; i < argc; i++) {
        take_step(argv[i]);
    }
    while (take_output(0, "the end")) {
    }
    fwrite(screen, 1, length, stdout);
    int status = 0;
    waitpid(program, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
