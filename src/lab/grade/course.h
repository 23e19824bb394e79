/* One run of grade: what was asked for, what was handed in, and what has been found. All of it
 * lasts until the lab ends. */
#ifndef USCHEME_LAB_COURSE_H
#define USCHEME_LAB_COURSE_H

#include "lab/check/stages.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FULL_SCORE = 100, BUILD_PART = 0 };

/* What was handed in */

struct file {
    char *path;        /* absolute, for jobs that run in other folders */
    const char *inner; /* the end of that path, which is how the student knows the file */
    char *name;        /* the same, after the archives that hold it, and fit to print */
    uint64_t hash;     /* of its text, whatever ends its lines */
    size_t headers;    /* in its folder */
    bool is_collector, visits_roots;
    enum homework homework; /* that its text is for, if the text says */
};

/* What archives may put in the scratch folder, and what they have put there so far. */
struct quota {
    int64_t most_bytes, most_entries, bytes, entries;
};

struct submission {
    char *student, *id; /* as the course site has them; the id may be empty */
    char *name;         /* fit to print: the student, and the id too if another has that name */
    bool is_late;
    ARRAY(struct file) sources, tests; /* every .c file, and every file of unit tests */
    char *problem;                     /* what could not be read, or NULL */
    char *links;                       /* a folder where renamed uploads have their own names */
    struct quota quota;
    char *feedback; /* the file to write it in, or NULL */
};

/* What has been found */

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

/* Of a part, or of a run of a student's tests. A job may leave a text NULL; the lab then gets it
 * empty. */
struct result {
    enum standing standing;
    char *summary; /* one line */
    char *mistake; /* the report's guess at the cause */
    char *report;  /* whole lines */

    size_t passed, total; /* trials */
    size_t payer;         /* the part that a flaw is a flaw in, wherever it came to light */
    unsigned earned, possible;

    const char *stress; /* the option that the tests ran under, in static storage */
    double seconds;     /* of CPU time */
    bool has_reached_a_limit;
};

static inline bool has_failed(const struct result *result) {
    return result->standing > PASSED;
}

/* A file of unit tests that a student handed in. */
struct challenge {
    const struct submission *author;
    char *path, *name;       /* absolute; and fit to print */
    struct result *builtins; /* their slowest run; or, if it failed, why the file is not used */
    char *record;            /* how it fared, in one line */
};

/* One submission's collector for one homework. */
struct entry {
    const struct submission *submission;
    enum homework homework;
    char *folder;                        /* where it is built and run */
    struct result *results, *challenges; /* for each part, and for each challenge */
    enum standing standing;
    int score;     /* 0 if it was not graded */
    char *mark;    /* the score as text; empty if it was not graded */
    char *finding; /* the worst thing that is wrong, in one line; empty if nothing is */
};

struct course {
    ARRAY(enum homework) homeworks;
    ARRAY(struct part) parts;
    char *frame;        /* the absolute path of the book's interpreter, as handed out; or NULL */
    struct check check; /* what every entry's starts as */
    size_t jobs;

    ARRAY(struct submission) submissions;
    ARRAY(struct entry) entries; /* one for each homework, for each submission in turn */
    ARRAY(struct challenge) challenges;
};

static inline const struct entry *entries_of(const struct course *course, size_t submission) {
    return &course->entries.items[submission * course->homeworks.count];
}

/* submission.c. Nothing here writes outside the scratch folder. */
struct submission *submission_create(struct course *course, const char *student, const char *id);
/* Adds what is in a folder, an archive or a file, given its absolute path. */
void submission_add(struct submission *submission, const char *path);
/* The file to grade. If there is not exactly one, returns NULL, and the caller frees `*why_not`. */
const struct file *submission_source(const struct submission *submission, enum homework homework,
                                     char **why_not);
/* The names in a folder, in order, without hidden ones; -1 with errno set if it cannot be read. */
int list_folder(const char *folder, struct dirent ***entries);

/* class.c: adds a submission for each student in a folder or an archive. */
void class_read(struct course *course, const char *path);

/* archive.c: the length of a name without the suffix of an archive; 0 if it has none. */
size_t archive_stem(const char *name);
/* Unpacks its ordinary files and folders, and no link or device. Returns why not, or NULL. */
char *archive_unpack(const char *path, const char *folder, struct quota *quota);

/* jobs.c: runs many jobs, a few at a time. Each is a copy of the lab that fills in a row of results
 * and ends, so it need free nothing. If it ends too soon, its results are UNGRADED. */

struct jobs {
    struct course *course;
    size_t count, width; /* of a row */
    /* Runs in the job. */
    void (*work)(const struct course *course, size_t index, struct result *row);
    /* Runs in the lab, and keeps the row. Returns a line of progress, which is then freed. */
    char *(*take)(struct course *course, size_t index, struct result *row);
};

void jobs_run(const struct jobs *jobs);
/* In a job: moves to the folder, and limits the files that students' code can write from now on. */
void job_enter(const char *folder);
/* Spells out each byte that is not fit to print, but keeps lines and tabs. */
void write_printable_lines(FILE *file, const char *bytes);

/* examine.c: makes the entries, builds each, takes it through the stages, and scores it. */
void examine_submissions(struct course *course);

/* score.c: gives an entry its standing, points and finding, from its results. */
void score_entry(const struct course *course, struct entry *entry);
/* What a part is out of, for work of that standing. */
unsigned points_possible(const struct course *course, size_t part, enum standing standing);
/* The part that first showed the same finding, which may be this one. */
size_t first_to_show(const struct entry *entry, size_t part);
/* The mean of a submission's scores, to two decimals. */
double mean_score(const struct course *course, size_t submission);

/* challenges.c: runs the students' tests on every entry that loads. */
void run_challenges(struct course *course);

/* destinations.c: checks every output before any grading, and names the files of feedback. */

struct outputs {
    const char *csv, *gradebook, *gradescope, *folder; /* NULL if not asked for */
};

void prepare_outputs(struct course *course, const struct outputs *outputs);

/* gradebook.c: for the instructor. */
void print_marks(const struct course *course);
void write_marks(const struct course *course, const char *path);
void write_gradebook(const struct course *course, const char *path);

/* feedback.c: for the students. */
void write_feedback(const struct course *course, size_t submission);
void write_gradescope(const struct course *course, const char *path);

#endif
