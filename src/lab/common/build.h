/* Compiles a collector's source, with the lab's flags and with assertions on. */
#ifndef USCHEME_LAB_BUILD_H
#define USCHEME_LAB_BUILD_H

struct build {
    char *library;  /* the path of the .so; NULL if the source did not compile */
    char *messages; /* the compiler's errors or warnings; may be empty */
};

/* Writes collector.so in `folder`, which must exist and be empty. The compiler is $CC, or else cc;
 * if it cannot be run, the lab ends. */
struct build build_collector(const char *source, const char *folder);
void build_free(struct build *build);

#endif
