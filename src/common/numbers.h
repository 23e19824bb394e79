/* Numbers as people write them. Each function is false unless all of the text is such a number. */
#ifndef COMMON_NUMBERS_H
#define COMMON_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_SECONDS = 100000000 };

/* A decimal whole number from `least` to `most`. Blanks and a sign may come before it. */
bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *number);
/* A time above 0 and up to MOST_SECONDS. It may have a fraction. */
bool parse_seconds(const char *text, double *seconds);

#endif
