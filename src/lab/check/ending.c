#include "lab/check/ending.h"

#include "lab/check/finding.h"
#include "lab/common/lab.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 40, MOST_BYTES = 200 * MOST_LINES };

static char *explain_exit(const struct process_result *result) {
    char *found = lab_format("the process exited with status %d", result->code);
    char *text = finding_text(
        (struct finding){.title = "the collector did not let the program finish",
                         .mistake =
                             "A collector must not exit. When memory runs out, take_run and "
                             "collect return false, and resize returns the size that it has."},
        found);
    free(found);
    return text;
}

static char *explain_signal(int signal) {
    if (signal == SIGXCPU) {
        return finding_text((struct finding){.title = FINDING_HANG},
                            "the process was still running when the time was up");
    }
    char *found = lab_format("the process was stopped by a signal: %s", strsignal(signal));
    char *text = finding_text(
        (struct finding){.title = "the collector crashed",
                         .mistake = "The collector wrote past the end of a table or stack, or "
                                    "damaged a live object, and the crash came later: replay it "
                                    "under Valgrind, with --in-process. If the script has no "
                                    "steps, create crashed."},
        found);
    free(found);
    return text;
}

static char *explain_limit(const struct process_result *result) {
    switch (result->ending) {
    case PROCESS_TIMED_OUT:
        return finding_text((struct finding){.title = FINDING_STALL},
                            "the time by the clock was up before the CPU time was: the process "
                            "sleeps or hangs in a wait, or the machine is very busy");
    case PROCESS_FLOODED:
        return finding_text((struct finding){.title = FINDING_FLOOD},
                            "the process was stopped at the limit on its output");
    case PROCESS_SWOLLEN:
        return finding_text(
            (struct finding){.title = FINDING_SWELLING,
                             .mistake =
                                 "Memory is never freed, or a loop that allocates never ends."},
            "the process was stopped at the limit on its resident memory, far above the heap's "
            "size");
    case PROCESS_SIGNALLED:
        return explain_signal(result->code);
    default:
        return explain_exit(result);
    }
}

static const char *last_lines(const char *start, const char *end) {
    const char *first = end;
    for (int lines = 0; first > start && end - first < MOST_BYTES; first--) {
        if (first[-1] == '\n' && ++lines > MOST_LINES) {
            break;
        }
    }
    return first;
}

/* Such a report has its point at the start, and ends with a map of memory. */
static char *quote_sanitizer(const char *report) {
    const char *summary = strstr(report, "\nSUMMARY: ");
    int length =
        summary != NULL && summary - report < MOST_BYTES ? (int)(summary - report) : MOST_BYTES;
    char *finding = finding_text(
        (struct finding){.title = "AddressSanitizer stopped the collector"}, "the error above");
    char *text = lab_format("%.*s\n%s", length, report, finding);
    free(finding);
    return text;
}

/* The lab's own trouble is no finding about the collector. */
static void fail_if_lab_did(const struct process_result *result) {
    static const char heading[] = "uscheme-lab: ";
    const char *error = strstr(result->errors.bytes, heading);
    if (strstr(result->errors.bytes, "uscheme-lab: out of memory") != NULL ||
        strstr(result->errors.bytes, "gc-verify: out of memory") != NULL) {
        lab_fail("out of memory: the system refused a trial more; is ulimit -v too low?");
    }
    if (error != NULL && result->ending == PROCESS_EXITED && result->code == LAB_BAD_INPUT) {
        error += strlen(heading);
        lab_fail("%.*s", (int)strcspn(error, "\n"), error);
    }
}

/* What came before the finding may be an assertion's message, or the author's own tracing. */
char *explain_ending(const struct process_result *result) {
    fail_if_lab_did(result);
    const char *messages = result->errors.bytes;
    const char *report = strstr(messages, "ERROR: AddressSanitizer");
    const char *finding = finding_in(messages);
    if (report != NULL && finding == NULL) {
        return quote_sanitizer(report);
    }
    const char *end = finding != NULL ? finding : messages + strlen(messages);
    const char *start = last_lines(messages, end);
    char *ending =
        finding != NULL ? lab_format("%.*s", 2 * MOST_BYTES, finding) : explain_limit(result);
    char *text = lab_format("%.*s%s%s", (int)(end - start), start,
                            end > start && end[-1] != '\n' ? "\n" : "", ending);
    free(ending);
    return text;
}

char *explain_missing_sanitizer(const char *messages) {
    if (strstr(messages, "ASan runtime") == NULL && strstr(messages, "__asan_") == NULL) {
        return NULL;
    }
    return lab_format(
        "the collector was built with AddressSanitizer, whose library must be loaded first.\n"
        "Put this before the command, if GCC built it:\n"
        "  ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD=$(gcc -print-file-name=libasan.so)\n"
        "or this, if Clang did:\n"
        "  ASAN_OPTIONS=detect_leaks=0 "
        "LD_PRELOAD=$(clang -print-file-name=libclang_rt.asan-$(uname -m).so)");
}
