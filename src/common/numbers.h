/* Numbers as people write them. */
#ifndef COMMON_NUMBERS_H
#define COMMON_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* True if all of the text is a decimal whole number from `least` to `most`. */
bool parse_whole(const char *text, int64_t least, int64_t most, int64_t *number);

#endif
