/* Stdio flushes when its buffer is full, which is usually in the middle of a line. So we flush
 * first, between lines. Flushing after every line would make frequent collections slow. */
#include "output.h"

#include "support/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Less than the buffer of any C library: musl and macOS have 1024. */
    MOST_BUFFERED_BYTES = 1000,
    /* Lines that come further apart than this are flushed one by one, so a failure shows soon. */
    FLUSH_INTERVAL_NS = 10 * 1000 * 1000,
};

void gc_fail_output(struct gc_output *output, int error) {
    if (output->error == 0) {
        output->error = error != 0 ? error : EIO;
        output->has_lost = true;
        gc_watch_output(output, output->handler, output->context);
    }
}

void gc_watch_output(struct gc_output *output, gc_write_failure_handler *handler, void *context) {
    output->handler = handler;
    output->context = context;
    if (output->error != 0 && handler != NULL) {
        handler(context, output->file, output->error);
    }
}

void gc_redirect_output(struct gc_output *output, FILE *file) {
    output->file = file;
    output->error = 0;
    output->flushed_ns = 0;
}

void gc_flush_output(struct gc_output *output) {
    if (output->error == 0 && fflush(output->file) != 0) {
        gc_fail_output(output, errno);
    }
    output->buffered = 0;
    output->flushed_ns = gc_now_ns();
}

/* Stdio would write a line that is longer than its buffer in pieces. */
static bool write_past_buffer(int descriptor, const char *line, size_t length) {
    while (length > 0) {
        ssize_t written = write(descriptor, line, length);
        if (written >= 0) {
            line += written;
            length -= (size_t)written;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool put(struct gc_output *output, const char *line, size_t length) {
    if (length > MOST_BUFFERED_BYTES && fileno(output->file) >= 0) {
        return write_past_buffer(fileno(output->file), line, length);
    }
    output->buffered += length;
    return fwrite(line, 1, length, output->file) == length;
}

void gc_write_line(struct gc_output *output, const char *line, size_t length) {
    if (output->buffered + length > MOST_BUFFERED_BYTES) {
        gc_flush_output(output);
    }
    if (output->error == 0 && !put(output, line, length)) {
        gc_fail_output(output, errno);
    }
    if (gc_now_ns() - output->flushed_ns > FLUSH_INTERVAL_NS) {
        gc_flush_output(output);
    }
}

void gc_write_json(struct gc_output *output, json_t *record) {
    char *line = json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(record);
    if (line == NULL) {
        gc_fail_output(output, ENOMEM);
        return;
    }
    size_t length = strlen(line);
    line[length] = '\n';
    gc_write_line(output, line, length + 1);
    free(line);
}
