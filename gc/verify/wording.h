/* How a finding is worded: the one header that the verifier offers the lab, whose own findings take
 * the same form. Nothing here allocates, so it also works after a crash. */
#ifndef USCHEME_VERIFY_WORDING_H
#define USCHEME_VERIFY_WORDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* A phrase, returned by value so that several can stand in one message. */
struct gc_phrase {
    char text[640];
};

struct gc_phrase gc_phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One item of a finding, with its text wrapped. If the text is NULL, it prints nothing. */
void gc_print_labelled(FILE *file, const char *label, const char *text);

enum { GC_MOST_STRETCHES = 10 };

/* A path from a root, put together from its end backwards. It starts as all zeros. */
struct gc_path {
    struct gc_stretch {
        char field[32];
        size_t length; /* how often in a row the field is followed */
    } stretches[GC_MOST_STRETCHES];
    size_t count;
    size_t left_out; /* steps that come before those, and for which there was no room */
};

/* "car", "cdr" or "word 3". */
struct gc_phrase gc_name_field(bool is_pair, size_t index);
void gc_prepend_steps(struct gc_path *path, const char *field, size_t length);
/* "xs -> car -> cdr (7 times)". A stretch of up to `most_spelled` steps is spelled out. */
struct gc_phrase gc_path_text(const struct gc_path *path, const char *root, size_t most_spelled);

enum { GC_MOST_SPELLED_IN_FINDING = 3 };

#endif
