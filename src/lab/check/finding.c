#include "lab/check/stages.h"

#include <signal.h>
#include <unistd.h>

struct gc_finding finding_make(enum gc_finding_kind kind, const char *title, const char *mistake,
                               const char *found, ...) {
    struct gc_finding finding = {0};
    va_list arguments;
    va_start(arguments, found);
    gc_state_finding(&finding, kind, title, mistake, found, arguments);
    va_end(arguments);
    return finding;
}

void finding_exit(bool is_warning, struct gc_finding finding) {
    finding.is_warning = is_warning;
    gc_deliver_finding(&finding);
    exit_early(is_warning ? LAB_SUCCESS : LAB_FINDING);
}

char *finding_text(const struct gc_finding *finding) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = checked(open_memstream(&text, &size));
    gc_print_finding(file, finding);
    close_written(file, "a finding");
    return checked(text);
}

/* What a process printed */

enum { MOST_LINES = 40, MOST_BYTES = 3600 };

/* A sanitizer's report has its point at the start. Of all else, the end matters most. */
static char *quote(char *out, struct process_text text) {
    static const char sanitizer[] = "ERROR: AddressSanitizer";
    const char *start = memmem(text.bytes, text.size, sanitizer, strlen(sanitizer));
    const char *end = text.bytes + text.size;
    if (start != NULL) {
        end = start + gc_min((size_t)(end - start), MOST_BYTES);
    } else {
        start = end;
        for (int lines = 0; start > text.bytes && end - start < MOST_BYTES; start--) {
            if (start[-1] == '\n' && ++lines > MOST_LINES) {
                break;
            }
        }
    }
    out = stpcpy(out, start > text.bytes ? "  | ...\n" : "");
    for (const char *c = start, *full = out + MOST_BYTES + 5 * MOST_LINES; c < end && out < full;
         c++) {
        bool is_control = (unsigned char)*c < ' ' && *c != '\n' && *c != '\t';
        out = stpcpy(out, c == start || c[-1] == '\n' ? "  | " : "");
        *out++ = is_control ? '?' : *c;
    }
    return stpcpy(out, start < end && out[-1] != '\n' ? "\n" : "");
}

void finding_quote(struct gc_finding *finding, const struct process_result *result) {
    if (result->output.size + result->errors.size > 0) {
        char *out = stpcpy(finding->printed, "The run printed:\n");
        stpcpy(quote(quote(out, result->output), result->errors), "\n");
    }
}

/* How a process ended */

static struct gc_finding explain_ending(const struct process_result *result) {
    switch (result->ending) {
    case PROCESS_NOT_STARTED:
        fatal("cannot start a trial: %s", strerror(result->code));
    case PROCESS_TIMED_OUT:
        return finding_make(GC_OVER_LIMIT, "the collector waits for ever", NULL,
                            "the time by the clock was up before the CPU time was: the process "
                            "sleeps or hangs in a wait, or the machine is very busy");
    case PROCESS_FLOODED:
        return finding_make(GC_OVER_LIMIT, "the collector prints without end", NULL,
                            "the process was stopped at the limit on its output");
    case PROCESS_SWOLLEN:
        return finding_make(GC_OVER_LIMIT, "the collector takes memory without end",
                            "Memory is never freed, or a loop that allocates never ends.",
                            "the process was stopped at the limit on its resident memory, far "
                            "above the heap's size");
    case PROCESS_EXITED:
        return finding_make(GC_CRASH, "the collector did not let the program finish",
                            "A collector must not exit. When memory runs out, take_run and collect "
                            "return false, and resize returns the size that it has.",
                            "the process exited with status %d", result->code);
    default:
        return result->code == SIGXCPU
                   ? finding_make(GC_HANG, "the collector hangs", NULL,
                                  "the process was still running when the time was up")
                   : finding_make(GC_CRASH, "the collector crashed", NULL,
                                  "the process was stopped by a signal: %s. To see whether the "
                                  "collector had written where it must not, replay this under "
                                  "Valgrind, with --in-process.",
                                  strsignal(result->code));
    }
}

struct gc_finding finding_of_ending(const struct process_result *result) {
    struct gc_finding finding = explain_ending(result);
    finding_quote(&finding, result);
    return finding;
}

/* What was sent counts only if the process then exited, since it may go on to crash or hang. */
struct gc_finding finding_run(const struct process_request *request,
                              struct process_result *result) {
    struct gc_finding finding;
    int channel = scratch_file(NULL, 0);
    require_memory(setenv(GC_CHANNEL_VARIABLE, gc_phrase("%d", channel).text, true) == 0);
    *result = process_run(request);
    unsetenv(GC_CHANNEL_VARIABLE);
    bool is_sent = pread(channel, &finding, sizeof finding, 0) == sizeof finding;
    close(channel);
    if (!is_sent || (result->ending != PROCESS_EXITED && !is_fault(finding.kind))) {
        return finding_of_ending(result);
    }
    if (finding.kind == GC_TROUBLE) {
        fatal("%s", finding.title.text);
    }
    finding.printed[0] = '\0';
    finding_quote(&finding, result);
    return finding;
}
