/* The copying collector as a loadable one. As uscheme exits, it misbehaves as $MOOD says. */
#define gc_copy_collector gc_loaded_collector
#include "copy.c" // NOLINT(bugprone-suspicious-include)

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static bool is_mood(const char *mood) {
    const char *wanted = getenv("MOOD");
    return wanted != NULL && strcmp(wanted, mood) == 0 &&
           strcmp(program_invocation_short_name, "uscheme") == 0;
}

__attribute__((destructor)) static void misbehave(void) {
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
