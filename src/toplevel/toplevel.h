/* What the parts of the top level share. A file calls only those that stand above its own name. */
#ifndef TOPLEVEL_TOPLEVEL_H
#define TOPLEVEL_TOPLEVEL_H

#include "syntax/syntax.h"
#include "vm/machine.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* command_line.c */

struct options {
    char **files;                       /* ends with NULL */
    bool lists_names, lists_primitives; /* in place of running the files */
    bool prompts, echoes, is_classic, debugs;
    enum listing listing;
    bool profiles_allocation, profiles_time, profiles_heap;
    ARRAY(const char *) traced; /* lists of names, with commas */
    double time_limit;          /* in seconds; 0 for none */
    size_t stack_bytes;

    struct gc_options heap; /* all but its files, which are named below */
    bool loads_collector;   /* it is not a built-in one */
    bool prints_stats;
    const char *stats_file, *log_file, *snapshot_file;
};

/* Snapshots need the verifier too. */
static inline bool is_verified(const struct options *options) {
    return options->heap.verify || options->heap.snapshots != NULL;
}

/* Exits after a bad command line, or one that it can answer itself, such as --version. */
struct options read_command_line(int argc, char **argv);

/* describe.c: values in words, for the verifier and for snapshots. The context is the runtime. */

/* An immediate as it prints, or the kind of object that a header starts. */
void describe_word(void *context, gc_word word, char *text, size_t size);

extern const struct gc_describer scheme_describer;

/* heap_paths.c: what holds the memory. Both write to standard error. */

void print_heaviest_path(struct runtime *runtime, const struct global *global);
/* The runtime's census, and the paths from its heaviest globals. It may raise an error. */
void print_heap_profile(void *context);

/* session.c: one interpreter, with its heap and its machine */

struct session {
    struct runtime runtime; /* first, so that describe.c can take the session for it */
    struct machine machine;
    const struct options *options;
    bool echoes;
    double time_limit; /* in seconds; 0 for none */
    bool has_failed;   /* an error or a failed test so far */

    struct source *source; /* the innermost one being read */
    const struct symbol *gamma_name;
    bool has_warned_of_low_gamma, has_warned_of_odd_gamma;
};

/* The session must stay where it is, and the options must outlive it. It starts with expressions
 * and primitives; load_predefined adds the rest. False fills in `error`. */
bool start_session(struct session *session, const struct options *options, struct gc_error *error);
/* Applies the options that are for the user's program alone, not for the predefined functions. */
void apply_options(struct session *session);
/* Starts or stops tracing the functions in a list with commas. */
void trace_names(struct session *session, const char *names, bool is_traced);
/* Stops the running form, and lets no other start. Safe in a signal handler. */
void end_early(struct session *session);
/* Writes the closing statistics and log record. */
void end_session(struct session *session);

/* Resolves and runs a part of the form. The value is no root. */
value evaluate(struct session *session, struct form *form, const struct sexp *expression);
/* Prints a form's result, if the session echoes. */
void echo(struct session *session, value v);

/* signals.c */

/* A write to a closed pipe, or past a limit on size, then fails and does not end the process. */
void survive_failed_writes(void);
/* From now on, a signal that would end the process stops the session, which must stay in place. */
void watch_session(struct session *session);
/* From now on Ctrl-C only interrupts that session. */
void catch_ctrl_c(void);
bool is_signalled(void);
/* Returns only if no signal has ended the run. */
void die_if_signalled(void);

/* A form or a test runs between these two, with a limit on its CPU time unless that is 0. */
void start_clock(struct session *session, double seconds);
void stop_clock(void);

/* A signal ends the wait too. One that comes just before it does not, hence a bounded wait. */
enum { PATIENCE_MS = 250 };
/* Whether there is something to read within this time. */
bool wait_for_input(int descriptor, int milliseconds);

/* reports.c: the files that take the heap's statistics, log and snapshots */

/* Fills in the files of `options->heap`. If one must not or cannot be written, says why and exits.
 * What they hold stays there for now, so a refused command line loses nothing. */
void open_reports(struct options *options);
/* Drops what they held. From now on a failed write gets a message, and ends the run early. */
void start_reports(struct session *session);
/* Gives standard output's message, if it has failed. */
void flush_output(struct session *session);
/* After the session has ended. False if any output was lost, now or earlier. */
bool close_reports(void);

/* tests.c: check-expect, check-assert and check-error, which wait for the end of their file */

/* A zeroed list is empty. */
struct tests {
    ARRAY(struct form) forms;
    size_t started; /* the rest are pending */
};

/* Checks the syntax, then gives the form, with its memory, to the source that is being read. */
void add_test(struct session *session, struct form *form);
/* Runs that source's pending tests, reports each failure, and prints the summary. It raises only an
 * interrupt, and its argument is the session. */
void run_tests(void *context);
void free_tests(struct machine *machine, struct tests *tests);

/* record_form.c: (record r [f ...]) defines make-r, r? and each r-f, or none of them */

void run_record(struct session *session, struct form *form);

/* forms.c: top-level forms */

struct top_level_form {
    struct keyword keyword; /* first, so that run_form can find the rest */
    void (*run)(struct session *session, struct form *form);
};

/* All but `use`, which is in files.c. */
void install_top_level_keywords(struct runtime *runtime);

void run_form(struct session *session, struct form *form);

/* source.c: running a source of forms to its end */

struct source {
    struct input input; /* first, so that `refill` can find the rest */
    struct session *session;
    struct reader reader;
    /* Only the prompt has this. It runs in place of run_form, and Ctrl-C goes no further. */
    void (*run_typed_form)(struct source *source, struct form *form);
    struct stat file;    /* zero if it is no file */
    struct source *user; /* the source that was being read when this one began */
    struct tests tests;
};

/* Runs the forms, then the tests among them. An error is reported, and abandons just its form.
 * False if an interrupt abandoned the source; the caller must raise that again. */
bool run_source(struct source *source);

/* Gives a new session its top-level forms and predefined functions, then applies the options. */
void load_predefined(struct session *session);

/* history_file.c: Readline's history */

/* `programs` are the files on the command line, which the history must not overwrite. */
void load_history(char *const *programs);

/* readline_editor.c, or plain_editor.c in a build without Readline: lines from the terminal */

/* The session has the names to complete, and the flag that Ctrl-C sets. `more_names` gives further
 * ones, and NULL after the last. */
void start_editor(const struct session *session, const char *(*more_names)(size_t index));

/* Returns a line from malloc, with no newline at its end; a pasted one may have some inside.
 * NULL after Ctrl-D or Ctrl-C. Either way, the cursor is left at the start of a line. */
char *edit_line(const char *prompt);

/* Adds one entry, of any number of lines, to the history, and at once to its file. */
void remember_entry(const char *entry);

/* What ,help says about keys. */
extern const char editor_help[];

/* commands.c: commands such as ,gc. In a file, these are ordinary names. */

bool is_command(const struct sexp *form);
/* Reads the command's argument, if it takes one, from the rest of the source. */
void run_command(struct source *source, struct form *form);
/* NULL after the last. */
const char *command_name(size_t index);

/* prompt.c */

/* Runs what is typed on standard input, up to Ctrl-D or ,quit. */
void run_prompt(struct session *session);

/* files.c */

/* Runs a file that the command line names; "-" is standard input. */
void run_file(struct session *session, const char *path);

/* Adds (use file) to the top-level forms. It is the one form that runs a source of forms. */
void install_use(struct runtime *runtime);

#endif
