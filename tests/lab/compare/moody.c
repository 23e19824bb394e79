/* The copying collector as a loadable one. As uscheme exits, it misbehaves as $MOOD says. */
#define gc_copy_collector gc_loaded_collector
#include "copy.c" // NOLINT(bugprone-suspicious-include)

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool is_mood(const char *mood) {
    const char *wanted = getenv("MOOD");
    return wanted != NULL && strcmp(wanted, mood) == 0 &&
           strcmp(program_invocation_short_name, "uscheme") == 0;
}

/* Adds a line to the file `runs`. */
static void count_run(void) {
    char arguments[BUFSIZ] = "";
    FILE *command = fopen("/proc/self/cmdline", "r");
    FILE *runs = fopen("runs", "a");
    if (command == NULL || runs == NULL) {
        abort();
    }
    size_t size = fread(arguments, 1, sizeof arguments, command);
    fputs(memmem(arguments, size, "--gc-log", strlen("--gc-log")) ? "logged\n" : "plain\n", runs);
    fclose(command);
    fclose(runs);
}

__attribute__((destructor)) static void misbehave(void) {
    if (is_mood("counting") || is_mood("slow")) {
        count_run();
    }
    while (is_mood("slow") && clock() < CLOCKS_PER_SEC * 3 / 10) {
    }
    if (is_mood("chatty") && write(STDOUT_FILENO, "hello\n", strlen("hello\n")) < 0) {
        abort();
    }
    if (is_mood("crashing")) {
        raise(SIGKILL);
    }
    if (is_mood("sleepy")) {
        pause();
    }
}
