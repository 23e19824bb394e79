#include "lab/common/build.h"

#include "lab/common/lab.h"
#include "lab/common/process.h"

#include <stdlib.h>

enum { CPU_SECONDS = 30, SECONDS = 150, NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

/* As in make, $CC may be several words. */
static const char command[] =
    "exec ${CC:-cc} -g -O2 -Wall -Wextra -Werror=implicit-function-declaration -fPIC "
    "-I\"$1\" -o \"$2\" \"$3\" " LAB_COLLECTOR_LDFLAGS " -lm";

static char *messages_of(const struct process_result *result) {
    enum { MOST_BYTES = 8000 };
    return lab_format("%.*s%s%s", MOST_BYTES, result->errors.bytes,
                      result->errors.size > MOST_BYTES ? "\n...\n" : "",
                      result->ending == PROCESS_EXITED ? "" : "The compiler did not finish.\n");
}

struct build build_collector(const char *source, const char *folder) {
    char *headers = lab_header_folder();
    char *operand = lab_format("%s%s", source[0] == '-' || source[0] == '@' ? "./" : "", source);
    struct build build = {.library = lab_format("%s/collector.so", folder)};
    const char *words[] = {"/bin/sh", "-c", command, "sh", headers, build.library, operand, NULL};
    struct process_result result = process_run(
        &(struct process_request){.argv = words, .timeout = SECONDS, .cpu_seconds = CPU_SECONDS});
    bool has_exited = result.ending == PROCESS_EXITED;
    if (result.ending == PROCESS_NOT_STARTED ||
        (has_exited && (result.code == NOT_EXECUTABLE || result.code == NOT_FOUND))) {
        lab_fail("cannot run the C compiler; install cc, or name another in CC");
    }
    build.messages = messages_of(&result);
    if (!has_exited || result.code != 0) {
        free(build.library);
        build.library = NULL;
    }
    process_free(&result);
    free(operand);
    free(headers);
    return build;
}

void build_free(struct build *build) {
    free(build->library);
    free(build->messages);
    *build = (struct build){0};
}
