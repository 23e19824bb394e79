/* Sizes and gammas as people write them, in any locale. */
#ifndef USCHEME_UNITS_H
#define USCHEME_UNITS_H

#include <stdbool.h>
#include <stddef.h>

/* A positive number of cells, or of bytes with K, M or G: "1000", "64K", "2g". The size in bytes
 * always fits a size_t. */
bool gc_parse_size(const char *text, size_t *cells);
/* A positive decimal that is a whole number of hundredths: "3", "2.5", "1.250". */
bool gc_parse_gamma(const char *text, unsigned *hundredths);

#endif
