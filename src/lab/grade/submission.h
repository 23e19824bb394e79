/* What one student handed in, and where in it the files are. Nothing here writes. */
#ifndef USCHEME_LAB_SUBMISSION_H
#define USCHEME_LAB_SUBMISSION_H

#include "lab/check/stages.h"

/* The paths end with NULL. */
struct paths {
    char **items;
    size_t count;
};

struct submission {
    char *path; /* as it was given, without a last slash */
    char *name; /* the same, fit to print */
    bool is_folder;
    struct paths sources, tests; /* every .c file, and every file of unit tests */
    char *problem;               /* what could not be read, or NULL */
};

struct submission submission_read(const char *path);
void submission_free(struct submission *submission);

/* The homework that a source file is for, by its name or else by a starter's first line. */
enum homework homework_of_file(const char *path);
/* The file to grade. If there is not exactly one, returns NULL, and the caller frees `*why_not`. */
const char *submission_source(const struct submission *submission, enum homework homework,
                              char **why_not);
/* One of its paths as the student knows it: from the top of the submission. */
const char *submission_inner_path(const struct submission *submission, const char *path);

/* True if both paths lead to one file or folder. */
bool is_same_file(const char *a, const char *b);
/* Takes over the path. */
void paths_add(struct paths *paths, char *path);
void paths_free(struct paths *paths);

#endif
