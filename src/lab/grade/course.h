/* One run of grade: what was asked for, what was handed in, and what has been found. */
#ifndef USCHEME_LAB_COURSE_H
#define USCHEME_LAB_COURSE_H

#include "lab/grade/submission.h"

enum { FULL_SCORE = 100 };

/* A stage that was not run has no summary, and has not passed. */
struct result {
    bool has_passed;
    char *summary; /* one line */
    char *report;  /* whole lines */
};

static inline bool has_failed(const struct result *result) {
    return result->summary != NULL && !result->has_passed;
}

/* A file of unit tests that a student handed in. */
struct challenge {
    const struct submission *author;
    char *path, *name; /* absolute; and fit to print */
    char *refusal;     /* why it is not used, or NULL */
    char *stress;      /* the option under which the built-in collectors passed it */
    double seconds;    /* the most CPU time that one of them took */
};

/* One submission's collector for one homework. */
struct entry {
    const struct submission *submission;
    enum homework homework;
    const char *source; /* NULL if there is none to grade */
    char *folder;       /* where it is built and run */
    char *library;      /* NULL unless it loads */
    struct result build, *stages, *challenges;
    char *forfeit; /* why it scores nothing, whichever stages it passed; or NULL */
    char *trouble; /* why grading stopped early, or NULL */
};

struct course {
    enum homework homeworks[HOMEWORK_END];
    size_t homework_count;
    unsigned *points; /* for each stage; they add up to FULL_SCORE */
    uint64_t seed;
    double patience;
    size_t jobs;

    struct submission *submissions;
    size_t submission_count;
    struct entry *entries; /* homework_count for each submission, in order */
    size_t entry_count;
    struct challenge *challenges;
    size_t challenge_count;
};

struct outputs {
    const char *csv, *gradescope, *folder; /* NULL if not asked for */
    struct paths feedback;                 /* the files in that folder */
};

bool course_asks_for(const struct course *course, enum homework homework);
/* Reads the submissions, and makes their entries. */
void course_enrol(struct course *course, char **paths, size_t count);
void course_free(struct course *course);
unsigned entry_score(const struct course *course, const struct entry *entry);
/* The first thing that is wrong, in one line; empty if nothing is. The caller frees it. */
char *entry_finding(const struct entry *entry);

/* scoring.c: builds each entry, and takes it through every stage. */
void mark_entries(struct course *course);

/* challenges.c: runs the students' tests on every entry that loads. */
void run_challenges(struct course *course);
/* How a challenge fared, in one line. The caller frees it. */
char *challenge_record(const struct course *course, size_t index);

/* destinations.c */
void check_outputs(const struct course *course, struct outputs *outputs, char **operands);

/* gradebook.c: for the instructor. */
void print_gradebook(const struct course *course);
void write_marks(const struct course *course, const char *path);

/* feedback.c: for the students. There is a path for each submission, and no two are alike. */
struct paths feedback_paths(const struct course *course, const char *folder);
void write_feedback(const struct course *course, size_t submission, const char *path);
void write_gradescope(const struct course *course, const char *path);

#endif
