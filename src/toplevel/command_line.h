/* The command line. */
#ifndef TOPLEVEL_COMMAND_LINE_H
#define TOPLEVEL_COMMAND_LINE_H

#include "common/options.h"
#include "gc.h"

enum task { RUN_FILES, LIST_NAMES, LIST_PRIMITIVES, LIST_COLLECTORS, SHOW_VERSION };

struct options {
    enum task task;
    char **files; /* ends with NULL */
    bool prompts, echoes, is_classic, disassembles, profiles;
    double time_limit; /* in seconds; 0 for none */
    size_t stack_bytes;

    struct gc_options heap; /* all but its files, which are named below */
    char *collector_path;   /* NULL for a built-in collector */
    bool prints_stats;
    const char *stats_file, *log_file, *snapshot_file;
};

/* Snapshots need the verifier too. */
static inline bool is_verified(const struct options *options) {
    return options->heap.verify || options->heap.snapshots != NULL;
}

/* On a bad command line, says why and exits. */
struct options read_command_line(int argc, char **argv);

#endif
