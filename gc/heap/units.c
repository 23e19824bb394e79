/* Sizes and gammas as people write them. */
#include "gc.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Reads digits, with no sign or blanks before them. Too many give ULLONG_MAX. */
static bool read_number(const char **text, unsigned long long *number) {
    if (!isdigit((unsigned char)**text)) {
        return false;
    }
    char *end = NULL;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return true;
}

/* 0 for a suffix that means nothing. */
static size_t bytes_in_unit(const char *suffix) {
    static const char letters[] = "KkMmGg";
    if (suffix[0] == '\0') {
        return sizeof(gc_cell);
    }
    const char *letter = strchr(letters, suffix[0]);
    if (letter == NULL || suffix[1] != '\0') {
        return 0;
    }
    return (size_t)1024 << (letter - letters) / 2 * 10;
}

bool gc_parse_size(const char *text, size_t *cells) {
    unsigned long long count = 0;
    if (!read_number(&text, &count)) {
        return false;
    }
    size_t unit = bytes_in_unit(text);
    if (count == 0 || unit == 0 || count > SIZE_MAX / unit) {
        return false;
    }
    *cells = count * unit / sizeof(gc_cell);
    return true;
}

bool gc_parse_gamma(const char *text, unsigned *hundredths) {
    unsigned long long value = 0;
    if (!read_number(&text, &value) || value > UINT_MAX) {
        return false;
    }
    value *= 100;
    if (text[0] == '.' && isdigit((unsigned char)text[1])) {
        text++;
        for (unsigned long long place = 10; place > 0 && isdigit((unsigned char)*text);
             place /= 10) {
            value += place * (unsigned)(*text++ - '0');
        }
        text += strspn(text, "0");
    }
    if (*text != '\0' || value == 0 || value > UINT_MAX) {
        return false;
    }
    *hundredths = (unsigned)value;
    return true;
}
