/* One run of grade: what was asked for, what was handed in, and what has been found. All of it
 * lasts until the lab ends. */
#ifndef USCHEME_LAB_COURSE_H
#define USCHEME_LAB_COURSE_H

#include "lab/grade/submission.h"

enum { FULL_SCORE = 100, NO_SCORE = -1, BUILD_PART = 0 };

/* A row of the marks: the build, and then each stage of check. */
struct part {
    const char *name, *title;
    size_t stage;
    unsigned weight;
    bool is_vital; /* it asks whether programs run, where the others measure how well */
};

/* Each is worse than the one before. An entry stands as its worst result does. */
enum standing {
    NOT_RUN,
    PASSED,
    FLAWED,  /* programs run all the same */
    BROKEN,  /* programs go wrong */
    FORFEIT, /* there is no work to give credit for */
    UNGRADED /* nothing is known of the work */
};

struct result {
    enum standing standing;
    size_t passed, total; /* trials */
    size_t payer;         /* the part that a flaw is a flaw in, wherever it came to light */
    char *summary;        /* one line */
    char *mistake;        /* the report's guess at the cause, or empty */
    char *report;         /* whole lines */
    unsigned earned, possible;
};

static inline bool has_failed(const struct result *result) {
    return result->standing > PASSED;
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
    const struct file *source;           /* NULL if there is none to grade */
    char *folder;                        /* where it is built and run */
    char *library;                       /* empty unless it loads */
    struct result *results, *challenges; /* for each part, and for each challenge */
    enum standing standing;
    int score;
};

struct course {
    ARRAY(enum homework) homeworks;
    ARRAY(struct part) parts;
    char *frame; /* the absolute path of the book's interpreter, as handed out; or NULL */
    bool own_sizing;
    size_t seed, jobs;
    double patience;
    size_t memory_limit; /* bytes for each job */

    submission_list submissions;
    ARRAY(struct entry) entries; /* one for each homework, for each submission in turn */
    ARRAY(struct challenge) challenges;
};

static inline const struct entry *entries_of(const struct course *course, size_t submission) {
    return &course->entries.items[submission * course->homeworks.count];
}

struct outputs {
    const char *csv, *gradebook, *gradescope, *folder; /* NULL if not asked for */
    ARRAY(char *) feedback; /* a file in that folder for each submission */
};

/* jobs.c: runs many jobs, a few at a time, each in a copy of the lab. A job answers in texts. */

struct answer {
    const char *next, *end;
    char *trouble; /* why the job ended before its time, or NULL */
};

struct jobs {
    struct course *course;
    size_t count;
    /* Runs in the child. */
    void (*work)(const struct course *course, size_t index);
    /* Runs in the lab, and returns a line of progress, which is then freed. */
    char *(*take)(struct course *course, size_t index, struct answer *answer);
};

void jobs_run(const struct jobs *jobs);
/* In a job: moves to the folder, and limits the files that students' code can write from now on. */
void job_enter(const char *folder);
/* A copy with each byte that is not fit to print spelt out, but with its lines and tabs kept. */
char *printable_lines(const char *bytes);
/* In a job: adds a text to the answer, as printable lines. */
void job_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A copy of the next text, which is empty after the last. */
char *answer_take(struct answer *answer);

/* examine.c: makes the entries, builds each, takes it through the stages, and scores it. */
void examine_submissions(struct course *course);

/* score.c: gives an entry its standing and its points, from its results. */
void score_entry(const struct course *course, struct entry *entry);
/* Sets what each result is out of, as it is for work that runs programs. */
void share_full_score(const struct course *course, struct result *results);
/* The part that first showed the same finding, which may be this one. */
size_t first_to_show(const struct entry *entry, size_t part);
/* The mean of a submission's scores in hundredths, with 0 for an entry that has none. */
int mean_score(const struct course *course, size_t submission);

/* challenges.c: runs the students' tests on every entry that loads. */
void run_challenges(struct course *course);
/* How a challenge fared, in one line. The caller frees it. */
char *challenge_record(const struct course *course, size_t index);

/* destinations.c: names the files of feedback, and checks every output before any grading. */
void prepare_outputs(const struct course *course, struct outputs *outputs);

/* gradebook.c: for the instructor. */
void print_marks(const struct course *course);
void write_marks(const struct course *course, const char *path);
void write_gradebook(const struct course *course, const char *path);
/* The worst thing that is wrong, in one line; empty if nothing is. The caller frees it. */
char *entry_finding(const struct course *course, const struct entry *entry);
/* The same for its score, which is `none` if it has none. */
char *score_text(const struct entry *entry, const char *none);

/* feedback.c: for the students. */
void write_feedback(const struct course *course, size_t submission, const char *path);
void write_gradescope(const struct course *course, const char *path);

#endif
