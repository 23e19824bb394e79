/* What every verb of uscheme-lab shares: exit statuses, messages, memory and locations. */
#ifndef USCHEME_LAB_H
#define USCHEME_LAB_H

#include "common/options.h"

#include <sys/types.h>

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

#endif
