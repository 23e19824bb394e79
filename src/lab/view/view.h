/* The page that view writes: the viewer, and the snapshots of each run, thinned to fit. */
#ifndef USCHEME_LAB_VIEW_H
#define USCHEME_LAB_VIEW_H

#include "common/outputs.h"

#include <jansson.h>

extern const struct output_kind viewer_kind;

/* As many records, evenly spaced, as take at most `bytes` in the page. The last is always kept. */
json_t *viewer_frames(FILE *snapshots, const char *name, size_t bytes);
void viewer_write(FILE *file, const json_t *recording);

#endif
