/* Quoting for HTML, CSV and gnuplot, and files of text. */
#include "lab/common/lab.h"

#include <errno.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

/* Numbers keep the C locale. No one name is on every system: macOS 14 has only the last two. */
void text_use_utf8(void) {
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8", "UTF-8"};
    for (size_t i = 0; i < sizeof names / sizeof *names && MB_CUR_MAX == 1; i++) {
        setlocale(LC_CTYPE, names[i]);
    }
}

/* The bytes in the printable character that starts `bytes`, or 0. */
static size_t printable_length(const char *bytes, wchar_t *character) {
    size_t most = (size_t)MB_CUR_MAX;
    size_t length = mbrtowc(character, bytes, most, &(mbstate_t){0});
    return length <= most && iswprint((wint_t)*character) ? length : 0;
}

char *text_printable(const char *bytes) {
    text_use_utf8();
    char *text = allocate_items(strlen(bytes) + 1, sizeof "\\xNN");
    for (char *end = text; *bytes != '\0';) {
        wchar_t character = 0;
        size_t length = printable_length(bytes, &character);
        if (length > 0) {
            end = stpncpy(end, bytes, length);
            bytes += length;
        } else {
            end += sprintf(end, "\\x%02x", (unsigned char)*bytes++);
        }
    }
    return text;
}

size_t text_width(const char *text) {
    text_use_utf8();
    size_t width = 0;
    wchar_t character = 0;
    for (size_t length = 0; (length = printable_length(text, &character)) > 0; text += length) {
        width += (size_t)wcwidth(character);
    }
    return width;
}

void text_write_html(FILE *file, const char *text) {
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    for (; *text != '\0'; text++) {
        const char *found = strchr(special, *text);
        if (found != NULL) {
            fputs(entities[found - special], file);
        } else {
            fputc(*text, file);
        }
    }
}

/* A spreadsheet runs a formula even in quotes, but not after an apostrophe. */
void text_write_csv(FILE *file, const char *text) {
    bool is_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    if (!is_formula && strpbrk(text, ",;\"") == NULL) {
        fputs(text, file);
        return;
    }
    fputs(is_formula ? "\"'" : "\"", file);
    for (; *text != '\0'; text++) {
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputc('"', file);
}

/* Between single quotes gnuplot expands no backticks or macros. It misreads a doubled quote at the
 * start or after another, so quotes and backslashes are joined on in octal. It also copies "]]>"
 * into SVG, where that is an error, so an invisible character breaks it up. */
void text_write_gnuplot(FILE *file, const char *text) {
    fputc('\'', file);
    for (; *text != '\0'; text++) {
        bool is_special = strchr("'\"\\", *text) != NULL;
        fprintf(file, is_special ? "' . \"\\%03o\" . '" : "%c", (unsigned char)*text);
        fputs(strncmp(text, "]]>", strlen("]]>")) == 0 ? "\u2060" : "", file);
    }
    fputc('\'', file);
}

FILE *text_create(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        fatal("cannot write %s: %s", path, strerror(errno));
    }
    return file;
}

char *text_read(const char *path) {
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return NULL;
    }
    char *text = NULL;
    if (getdelim(&text, &(size_t){0}, '\0', file) < 0) {
        free(text);
        text = lab_format("%s", "");
    }
    fclose(file);
    return text;
}
