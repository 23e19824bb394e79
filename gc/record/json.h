/* Builds JSON with one check at the end: if memory runs out, the array or object becomes NULL.
 * Each function takes over the value that it is given, which may be NULL too. */
#ifndef USCHEME_RECORD_JSON_H
#define USCHEME_RECORD_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

void gc_json_append(json_t **array, json_t *value);
void gc_json_put(json_t **object, const char *key, json_t *value);
void gc_json_put_count(json_t **object, const char *key, uint64_t count);
/* A flag that is false is left out. */
void gc_json_put_flag(json_t **object, const char *key, bool flag);
/* JSON must be UTF-8. In text that is not, each byte beyond ASCII is spelled \xNN. */
json_t *gc_json_text(const char *bytes);

#endif
