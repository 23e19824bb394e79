/* What every verb of uscheme-lab shares: text, locations, scratch files and child processes. */
#ifndef USCHEME_LAB_H
#define USCHEME_LAB_H

#include "common/common.h"

enum lab_status { LAB_SUCCESS, LAB_FINDING, LAB_BAD_INPUT };

/* A verb receives its own name as argv[0], and returns a status. */
typedef int lab_verb(int argc, char **argv);

lab_verb lab_compare, lab_minheap, lab_view, lab_new, lab_check, lab_grade, lab_heap;

/* A pointer that is declared `scoped` is freed when its block ends. */
#define scoped __attribute__((cleanup(free_pointed_to)))

static inline void free_pointed_to(void *variable) {
    free(*(void **)variable);
}

/* These fail with "out of memory" rather than return NULL. The caller frees the result. */
char *lab_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *lab_vformat(const char *format, va_list arguments) __attribute__((returns_nonnull));
/* Adds to the end of an allocated text, which may be NULL at first. */
void lab_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A copy in which every `old` has become `replacement`. */
char *lab_replace(const char *text, const char *old, const char *replacement);
/* The text as one word of a shell command, in quotes if it needs them. */
char *lab_shell_word(const char *text);

/* True for a character that means nothing special to the shell, to make, or in a C string. */
bool lab_is_plain(char c);

/* The real path of the program that a shell would run for this word, or NULL. */
char *lab_find_command(const char *command);
/* Learns from main's argv[0] where the lab is, for the functions below. */
void lab_locate(const char *command);
/* What one of our programs is called here: an install may have added a prefix or a suffix. */
const char *lab_program_name(const char *name);
/* The path of uscheme, mergetest or inserttest, which stand beside uscheme-lab. */
char *lab_program_path(const char *name);
/* The lab, for a command: its bare name if PATH leads to this very program, and else its path. */
char *lab_own_command(void);
/* The folder that holds collector.h: in the source if run from a build, else in the install. */
char *lab_header_folder(void);

/* scratch.c: files and folders in TMPDIR that are gone when the lab ends, however it ends. */

/* A file with no name that holds the bytes. Children inherit it, and can open it as /dev/fd/N. On
 * some systems that shares the offset, so rewind the file before you read what a child wrote. */
int scratch_file(const char *bytes, size_t size);
/* The absolute path of a new empty folder. The caller frees the path. */
char *scratch_folder(void);

/* guard.c: a guard is a process that waits for the lab to die, however it dies, and tidies up. */

/* fork, with every stream flushed first. A failure ends the lab. */
pid_t lab_fork(void);
/* The guard leads a process group of its own, so that a signal to the lab's group misses it. */
pid_t guard_start(void (*tidy_up)(void));
/* Kills the guard and whatever has joined its group. */
void guard_dismiss(pid_t guard);

/* text.c: keeps users' text as text, wherever it goes. */

/* Has the C library take all text for UTF-8, whatever the user's locale. */
void text_use_utf8(void);
/* A copy on one line, in UTF-8, with \xNN for each byte that is not part of a printable character.
 * The functions below expect such text. */
char *text_printable(const char *bytes);
/* In a terminal's columns. */
size_t text_width(const char *text);

void text_write_html(FILE *file, const char *text);
void text_write_csv(FILE *file, const char *text);
void text_write_gnuplot(FILE *file, const char *text);

/* Opens a file for writing, or fails. */
FILE *text_create(const char *path, const char *mode);
/* The file's text, up to any NUL; NULL if it cannot be opened. The caller frees it. */
char *text_read(const char *path);

/* table.c: a table of text, for a terminal or a page. */

/* The first two rows are the heading. The first two columns are names; the rest are figures. */
struct table {
    size_t columns;
    ARRAY(char *) cells;
};

/* Each heading is an upper and a lower line. */
struct table table_create(const char *const headings[][2], size_t columns);
/* Takes over the text. Cells fill each row from the left. */
void table_add(struct table *table, char *text);
bool table_has_rows(const struct table *table);
void table_write_text(const struct table *table, FILE *file);
/* The first column becomes a heading over each group of rows. */
void table_write_html(const struct table *table, FILE *file);
void table_free(struct table *table);

/* process.c: runs a child process, with no shell, and collects what it printed and what it cost.
 * The child and whatever it starts end together, and never outlive the lab, however the lab ends.
 */

enum { PROCESS_OUTPUT_LIMIT = 256 << 20 };

struct process_request {
    /* Ends with NULL. A program with no slash in its name is looked for on PATH. */
    const char *const *argv;
    /* If set, the child calls this in place of a program, and exits with its result. */
    int (*function)(const void *argument);
    const void *argument;
    const char *input; /* all of standard input; NULL is empty */
    size_t input_size;
    const char *folder;   /* where to run; NULL is here */
    double timeout;       /* seconds by the clock; 0 is no limit */
    double sleep_limit;   /* seconds on end for which it may be asleep; 0 is no limit */
    unsigned cpu_seconds; /* after which the child gets SIGXCPU; 0 is no limit */
    size_t output_limit;  /* bytes; 0 is PROCESS_OUTPUT_LIMIT */
    size_t memory_limit;  /* resident bytes of the child itself; 0 is no limit */
};

enum process_ending {
    PROCESS_EXITED,     /* `code` is the exit status */
    PROCESS_SIGNALLED,  /* `code` is the signal */
    PROCESS_TIMED_OUT,  /* killed at the timeout, or the sleep limit */
    PROCESS_FLOODED,    /* killed at the output limit */
    PROCESS_SWOLLEN,    /* killed at the memory limit */
    PROCESS_NOT_STARTED /* `code` is errno; ENOENT means that there is no such program */
};

/* A NUL follows the last byte. */
struct process_text {
    char *bytes;
    size_t size, capacity;
};

struct process_result {
    enum process_ending ending;
    int code;
    struct process_text output, errors;
    /* ru_maxrss is in KiB on every system. A child starts as a copy of the lab, so that is at least
     * the lab's size at the time. */
    struct rusage usage;
    double cpu_seconds; /* user and system together */
};

struct process_result process_run(const struct process_request *request);
void process_free(struct process_result *result);

/* process_run in steps, for several children at once. process_poll waits for a moment at most, and
 * returns true when it is time for process_finish, which frees the process. */
struct process *process_start(const struct process_request *request);
bool process_poll(struct process *process);
struct process_result process_finish(struct process *process);

/* foreign.c: runs a foreign interpreter, such as the book's with a student's collector in it, and
 * reads the statistics lines that it prints. */

enum line_kind { GC_LINE, MEM_LINE, TOTAL_LINE, LINE_KINDS };

/* The figures are in the interpreter's own units. Those that the kind lacks are 0. */
struct statistics_line {
    char *text;       /* as it was printed, from [ to ] */
    bool is_readable; /* it has the words and figures of its kind */
    int64_t heap, live, allocated, collections, work;
    char ratio[32], verb[16];
};

typedef ARRAY(struct statistics_line) statistics_lines;

struct foreign_run {
    char *input; /* the program, after (val &gamma-desired GAMMA) unless gamma is 0 */
    /* Both streams are without the statistics lines. The book's interpreter exits with 0 even after
     * an error. */
    struct process_result process;
    statistics_lines lines[LINE_KINDS];
};

/* Runs `interpreter -q` on the program, within the request's limits. */
struct foreign_run foreign_run(const char *interpreter, const char *program, unsigned gamma,
                               struct process_request limits);
/* The last line of a kind, or NULL if there is none or it is not readable. */
const struct statistics_line *foreign_last(const struct foreign_run *run, enum line_kind kind);
void foreign_run_free(struct foreign_run *run);

/* build.c: compiles a collector's source, with the lab's flags and with assertions on. */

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
