#include "lab/check/finding.h"

#include "lab/common/lab.h"
#include "verify/wording.h"

#include <stdlib.h>
#include <string.h>

static const char verifier_heading[] = "gc-verify: ";
static const char heading[] = "gc-check: ";
static const char warning_heading[] = "gc-check: warning: ";
static const char mistake_label[] = "likely mistake:";

char *finding_text(struct finding finding, const char *found) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = lab_checked(open_memstream(&text, &size));
    fprintf(file, "%s%s\n", finding.is_warning ? warning_heading : heading, finding.title);
    gc_print_labelled(file, "root:", finding.root);
    gc_print_labelled(file, "path:", finding.path);
    gc_print_labelled(file, "found:", found);
    gc_print_labelled(file, mistake_label, finding.mistake);
    lab_close(file, "a finding");
    return lab_checked(text);
}

void finding_vexit(struct finding finding, const char *found, va_list arguments) {
    char *details = lab_vformat(found, arguments);
    char *text = finding_text(finding, details);
    fputs(text, stderr);
    free(text);
    free(details);
    lab_exit(finding.is_warning ? LAB_SUCCESS : LAB_FINDING);
}

void finding_exit(struct finding finding, const char *found, ...) {
    va_list arguments;
    va_start(arguments, found);
    finding_vexit(finding, found, arguments);
}

const char *finding_in(const char *messages) {
    const char *start = strstr(messages, verifier_heading);
    return start != NULL ? start : strstr(messages, heading);
}

/* It follows the last colon of the first line. */
char *finding_title(const char *text) {
    const char *start = finding_in(text);
    const char *end = start + strcspn(start, "\n");
    const char *title = end;
    while (title[-1] != ':') {
        title--;
    }
    title += strspn(title, " ");
    return lab_format("%.*s", (int)(end - title), title);
}

bool finding_is(const char *text, const char *title) {
    char *own = finding_title(text);
    bool is_same = strcmp(own, title) == 0;
    free(own);
    return is_same;
}

bool finding_is_warning(const char *text) {
    return strncmp(finding_in(text), warning_heading, strlen(warning_heading)) == 0;
}

bool finding_is_costly(const char *text) {
    return finding_is(text, FINDING_HANG) || finding_is(text, FINDING_STALL) ||
           finding_is(text, FINDING_FLOOD) || finding_is(text, FINDING_SWELLING) ||
           finding_is(text, FINDING_SLOWNESS);
}

/* Passes over numbers, which change as a script shrinks. */
static bool starts_agree(const char *a, const char *b) {
    enum { TELLING_LENGTH = 60 };
    for (size_t i = 0; i < TELLING_LENGTH; i++, a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || *a == '\n' || *a == '\0') {
            return *a == *b;
        }
    }
    return true;
}

static const char *gist(const char *text) {
    const char *mistake = strstr(finding_in(text), mistake_label);
    return mistake != NULL ? mistake : finding_in(text);
}

bool findings_agree(const char *a, const char *b) {
    return starts_agree(gist(a), gist(b));
}

char *finding_with_cause(const char *symptom, const char *warning) {
    const char *guess = strstr(finding_in(symptom), mistake_label);
    size_t length = guess != NULL ? (size_t)(guess - symptom) - strlen("  ") : strlen(symptom);
    return lab_format("%.*s\nAnother trial points to the cause.\n\n%s%s", (int)length, symptom,
                      heading, finding_in(warning) + strlen(warning_heading));
}
