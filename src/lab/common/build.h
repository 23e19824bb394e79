/* Compiles a collector's source, with the lab's flags and with assertions on. */
#ifndef USCHEME_LAB_BUILD_H
#define USCHEME_LAB_BUILD_H

#include <stdbool.h>

/* A starter's Makefile has these too. */
#define BUILD_FLAGS "-g -O2 -Wall -Wextra -Werror=implicit-function-declaration"
#define BUILD_LIBRARY "collector.so"

struct build {
    char *library;   /* the path of the .so; NULL if the source did not compile */
    char *messages;  /* the compiler's errors or warnings; may be empty */
    bool is_refused; /* the file is not in a form that can be built here, as the messages say */
};

/* Writes BUILD_LIBRARY in `folder`, which must exist and be empty. The compiler is $CC, or else cc;
 * if it cannot be run, the lab ends. */
struct build build_collector(const char *source, const char *folder);
/* The same, with a second file, which knows the source's descriptor as gc_wrapped_collector. */
struct build build_wrapped(const char *source, const char *wrapper, const char *folder);
/* Builds the book's interpreter in a copy of `frame`, with the source as its KIND.c. `library` is
 * then the program. All three paths are absolute. */
struct build build_in_frame(const char *frame, const char *kind, const char *source,
                            const char *folder);
void build_free(struct build *build);

#endif
