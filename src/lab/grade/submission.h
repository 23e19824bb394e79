/* What the students handed in, and where in it the files are. Nothing here writes outside the
 * scratch folder. */
#ifndef USCHEME_LAB_SUBMISSION_H
#define USCHEME_LAB_SUBMISSION_H

#include "lab/check/stages.h"
#include "lab/common/lab.h"

#include <dirent.h>

struct file {
    char *path;        /* absolute, for jobs that run in other folders */
    const char *inner; /* the end of that path, which is how the student knows the file */
    char *name;        /* the same, after the archives that hold it, and fit to print */
    uint64_t hash;     /* of its bytes */
    bool is_collector;
    enum homework homework; /* that its text is for, if the text says */
};

/* What archives may put in the scratch folder, and what they have put there so far. */
struct quota {
    int64_t most_bytes, most_entries, bytes, entries;
};

struct submission {
    char *student, *id; /* as the course site has them, fit to print; the id may be empty */
    char *name;         /* the student, and the id too if another has that name */
    bool is_late;
    ARRAY(struct file) sources, tests; /* every .c file, and every file of unit tests */
    char *problem;                     /* what could not be read, or NULL */
    char *links;                       /* a folder where renamed uploads have their own names */
    struct quota quota;
};

typedef ARRAY(struct submission) submission_list;

/* submission.c */
struct submission submission_create(const char *student, const char *id);
/* Adds what is in a folder, an archive or a file, given its absolute path. */
void submission_add(struct submission *submission, const char *path);
/* The file to grade. If there is not exactly one, returns NULL, and the caller frees `*why_not`. */
const struct file *submission_source(const struct submission *submission, enum homework homework,
                                     char **why_not);
/* The names in a folder, in order, without hidden ones; -1 with errno set if it cannot be read. */
int list_folder(const char *folder, struct dirent ***entries);

/* class.c: adds a submission for each student in a folder or an archive. */
void class_read(submission_list *class, const char *path);

/* archive.c: the length of a name without the suffix of an archive; 0 if it has none. */
size_t archive_stem(const char *name);
/* Unpacks its ordinary files, and no link or device. Returns why not, or NULL. */
char *archive_unpack(const char *path, const char *folder, struct quota *quota);

#endif
