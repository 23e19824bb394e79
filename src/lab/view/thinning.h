/* Carries recorded collections from uscheme's snapshot file into a page of bounded size. */
#ifndef USCHEME_LAB_VIEW_THINNING_H
#define USCHEME_LAB_VIEW_THINNING_H

#include <jansson.h>

/* An array of as many records, evenly spaced, as take at most `bytes` in the page. */
json_t *frames_read(FILE *snapshots, size_t bytes);

/* Writes JSON so that nothing in it can end a <script> element. */
void frames_write_in_script(FILE *file, const char *json);

#endif
