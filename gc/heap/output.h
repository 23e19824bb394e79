/* A file of statistics, log records or snapshots. The system is handed whole lines only, so that a
 * run which is killed leaves a file that can be read. */
#ifndef USCHEME_HEAP_OUTPUT_H
#define USCHEME_HEAP_OUTPUT_H

#include "gc.h"

#include <jansson.h>

struct gc_output {
    FILE *file;
    size_t buffered; /* bytes written since the last flush */
    uint64_t flushed_ns;
    bool keeps_to_pages;
    uint64_t position; /* in the file, if it keeps to pages */
    int error;         /* why this file failed, or 0; nothing is written after that */
    bool has_lost;     /* this file or an earlier one has failed */
    gc_write_failure_handler *handler;
    void *context;
};

/* The line includes its newline. */
void gc_write_line(struct gc_output *output, const char *line, size_t length);
/* Writes a JSON object as a line, and frees it. NULL stands for one that memory did not allow. */
void gc_write_json(struct gc_output *output, json_t *record);
/* From now on, blanks are added so that no short JSON line crosses a page of a seekable file. */
void gc_keep_to_pages(struct gc_output *output);
void gc_flush_output(struct gc_output *output);
void gc_fail_output(struct gc_output *output, int error);

/* Leaves the old file alone, since its owner may have closed it. */
void gc_redirect_output(struct gc_output *output, FILE *file);
void gc_watch_output(struct gc_output *output, gc_write_failure_handler *handler, void *context);

#endif
