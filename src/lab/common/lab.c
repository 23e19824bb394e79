/* Messages, memory and text for the verbs. The lab has nothing to save, so an error ends it. */
#include "lab/common/lab.h"

#include <ctype.h>

char *lab_vformat(const char *format, va_list arguments) {
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *lab_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = lab_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void lab_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scoped char *end = lab_vformat(format, arguments);
    va_end(arguments);
    scoped char *start = *text;
    *text = lab_format("%s%s", start != NULL ? start : "", end);
}

char *lab_replace(const char *text, const char *old, const char *replacement) {
    size_t count = 0;
    for (const char *rest = text; (rest = strstr(rest, old)) != NULL; rest += strlen(old)) {
        count++;
    }
    char *result = allocate_items(strlen(text) + count * strlen(replacement) + 1, 1);
    char *end = result;
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old)) {
        end = stpcpy(stpncpy(end, text, (size_t)(found - text)), replacement);
    }
    stpcpy(end, text);
    return result;
}

bool lab_is_plain(char c) {
    return (isascii(c) && isalnum(c)) || (c != '\0' && strchr("_-+./", c) != NULL);
}

char *lab_shell_word(const char *text) {
    size_t plain = 0;
    while (lab_is_plain(text[plain]) ||
           (plain > 0 && text[plain] != '\0' && strchr("=,:", text[plain]) != NULL)) {
        plain++;
    }
    scoped char *escaped = lab_replace(text, "'", "'\\''");
    return lab_format(plain > 0 && text[plain] == '\0' ? "%s" : "'%s'", escaped);
}
