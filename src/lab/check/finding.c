#include "lab/check/finding.h"

#include "lab/common/lab.h"
#include "verify/wording.h"

#include <stdlib.h>
#include <string.h>

static const char *const headings[] = {"gc-verify: ", "gc-check: "};
static const char mistake_label[] = "likely mistake:";

char *finding_text(struct finding finding, const char *found) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = lab_checked(open_memstream(&text, &size));
    fprintf(file, "%s%s\n", headings[1], finding.title);
    if (finding.root != NULL) {
        gc_print_labelled(file, "root:", finding.root);
        gc_print_labelled(file, "path:", finding.path);
    }
    gc_print_labelled(file, "found:", found);
    gc_print_labelled(file, mistake_label, finding.mistake);
    lab_close(file, "a finding");
    return lab_checked(text);
}

void finding_exit(struct finding finding, const char *found, ...) {
    va_list arguments;
    va_start(arguments, found);
    char *details = lab_vformat(found, arguments);
    va_end(arguments);
    char *text = finding_text(finding, details);
    fputs(text, stderr);
    free(text);
    free(details);
    exit(LAB_FINDING);
}

const char *finding_in(const char *messages) {
    const char *start = strstr(messages, headings[0]);
    return start != NULL ? start : strstr(messages, headings[1]);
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

bool findings_agree(const char *a, const char *b) {
    a = strstr(a, mistake_label);
    b = strstr(b, mistake_label);
    return a != NULL && b != NULL && starts_agree(a, b);
}
