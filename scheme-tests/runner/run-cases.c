/* Runs files of test cases through an interpreter: run-cases FILE ... -- COMMAND ... */
#include "cases.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64, MAX_CPU_SECONDS = 60, MAX_OUTPUT_BYTES = 1 << 28, SHOWN_BYTES = 1000 };

struct runner {
    char **command;
    const char *path;
    unsigned passed, failed;
};

struct outcome {
    char *out, *err;
    int status; /* as a shell gives it: 128 + N for signal N */
};

/* Running */

static void add_argument(char **arguments, size_t *count, char *argument) {
    if (*count == MAX_ARGUMENTS) {
        errx(2, "more than %d arguments", MAX_ARGUMENTS);
    }
    arguments[(*count)++] = argument;
}

static _Noreturn void execute(char **command, char *title) {
    char *arguments[MAX_ARGUMENTS + 1] = {NULL};
    size_t count = 0;
    do {
        add_argument(arguments, &count, *command);
    } while (*++command != NULL);
    add_argument(arguments, &count, "-q");
    strtok(title, " ");
    for (char *option; (option = strtok(NULL, " ")) != NULL;) {
        add_argument(arguments, &count, option);
    }
    execvp(arguments[0], arguments);
    err(127, "%s", arguments[0]);
}

/* CPU time, unlike the clock, does not depend on how busy the machine is. */
static void confine(FILE *streams[3]) {
    for (int i = 0; i < 3; i++) {
        if (dup2(fileno(streams[i]), i) < 0) {
            err(127, "dup2");
        }
    }
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_OUTPUT_BYTES, MAX_OUTPUT_BYTES});
}

static FILE *temporary_file(const char *text) {
    FILE *file = tmpfile();
    if (file == NULL || pwrite(fileno(file), text, strlen(text), 0) != (ssize_t)strlen(text)) {
        err(2, "cannot write a temporary file");
    }
    return file;
}

static struct outcome run(char **command, const struct test_case *test) {
    FILE *streams[3] = {temporary_file(test->program), temporary_file(""), temporary_file("")};
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        confine(streams);
        execute(command, test->title);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        err(2, "cannot run %s", command[0]);
    }
    struct outcome outcome = {read_text(streams[1]), read_text(streams[2]),
                              WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    for (int i = 0; i < 3; i++) {
        fclose(streams[i]);
    }
    return outcome;
}

/* Comparing */

static bool only_newlines(const char *text) {
    return text[strspn(text, "\n")] == '\0';
}

/* "..." stands for any text within a line, and newlines at the end do not count. */
static bool matches(const char *expected, const char *actual) {
    for (; strncmp(expected, "...", 3) != 0; expected++, actual++) {
        if (*expected != *actual || *expected == '\0') {
            return only_newlines(expected) && only_newlines(actual);
        }
    }
    for (; !matches(expected + 3, actual); actual++) {
        if (*actual == '\n' || *actual == '\0') {
            return false;
        }
    }
    return true;
}

static void drop_indented_lines(char *text) {
    char *kept = text;
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (*text != ' ' && *text != '\t') {
            memmove(kept, text, length);
            kept += length;
        }
        text += length;
    }
    *kept = '\0';
}

static bool check_part(const char *name, const char *expected, const char *actual) {
    expected = expected == NULL ? "" : expected;
    if (matches(expected, actual)) {
        return true;
    }
    printf("--- %s was\n%.*s\n--- but should be\n%.*s\n", name, SHOWN_BYTES, actual, SHOWN_BYTES,
           expected);
    return false;
}

static bool check_errors(const struct test_case *test, char *actual) {
    if (test->messages != NULL) {
        return check_part("messages", test->messages, actual);
    }
    drop_indented_lines(actual);
    return check_part("err", test->err, actual);
}

static bool check_status(const struct test_case *test, int status) {
    const char *usual = test->err != NULL || test->messages != NULL ? "1" : "0";
    char actual[16];
    snprintf(actual, sizeof actual, "%d", status);
    return check_part("status", test->status != NULL ? test->status : usual, actual);
}

/* Cases and files */

static bool is_excepted(char **command, char *except) {
    for (char *word; (word = strsep(&except, " \n")) != NULL;) {
        for (char **argument = command; *argument != NULL; argument++) {
            if (strcmp(*argument, word) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void run_case(struct runner *runner, const struct test_case *test) {
    struct outcome outcome = run(runner->command, test);
    bool passed = check_part("out", test->out, outcome.out);
    passed &= check_errors(test, outcome.err);
    passed &= check_status(test, outcome.status);
    if (passed) {
        runner->passed++;
    } else {
        runner->failed++;
        printf("^^^ failed: %s: %s\n\n", runner->path, test->title);
    }
    free(outcome.out);
    free(outcome.err);
}

static void run_file(struct runner *runner) {
    FILE *file = fopen(runner->path, "r");
    if (file == NULL) {
        err(2, "%s", runner->path);
    }
    char *text = read_text(file);
    fclose(file);
    struct test_case test;
    for (char *rest = first_case(text); next_case(&rest, &test);) {
        if (!is_excepted(runner->command, test.except)) {
            run_case(runner, &test);
        }
    }
    free(text);
}

int main(int argc, char **argv) {
    int divider = 1;
    while (divider < argc && strcmp(argv[divider], "--") != 0) {
        divider++;
    }
    if (divider + 1 >= argc) {
        errx(2, "usage: run-cases FILE ... -- COMMAND ...");
    }
    struct runner runner = {.command = argv + divider + 1};
    for (int i = 1; i < divider; i++) {
        runner.path = argv[i];
        run_file(&runner);
    }
    printf("%u cases passed, %u failed\n", runner.passed, runner.failed);
    return runner.failed > 0 || runner.passed == 0;
}
