/* Stdio flushes when its buffer is full, which is usually in the middle of a line. So we flush
 * first, between lines. Flushing after every line would make frequent collections slow. */
#include "heap.h"

#include "support/system.h"

#include <errno.h>
#include <unistd.h>

enum {
    /* Less than the buffer of any C library: musl and macOS have 1024. */
    MOST_BUFFERED_BYTES = 1000,
    /* Lines that come further apart than this are flushed one by one, so a failure shows soon. */
    FLUSH_INTERVAL_NS = 10 * 1000 * 1000,
    /* Pages of every size end at a multiple of this. */
    PAGE_BYTES = 4096,
    /* No record of a pause, nor that of the totals, is longer. */
    LONGEST_RECORD_BYTES = 400,
};

static void report_failure(const struct gc_output *output) {
    if (output->error != 0 && output->handler != NULL) {
        output->handler(output->context, output->file, output->error);
    }
}

void gc_fail_output(struct gc_output *output, int error) {
    if (output->error == 0) {
        output->error = error != 0 ? error : EIO;
        output->has_lost = true;
        report_failure(output);
    }
}

void gc_on_write_failure(struct gc_heap *heap, gc_write_failure_handler *handler, void *context) {
    struct heap *self = private_heap(heap);
    struct gc_output *outputs[] = {&self->stats, &self->log, &self->snapshots};
    for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++) {
        outputs[i]->handler = handler;
        outputs[i]->context = context;
        report_failure(outputs[i]);
    }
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

/* SIGKILL can cut even a single write short, where it crosses from one page of a file into the
 * next. So a record that leaves no room for another is stretched to the end of its page. */
static size_t stretched(const struct gc_output *output, size_t length) {
    size_t room = (PAGE_BYTES - (output->position + length) % PAGE_BYTES) % PAGE_BYTES;
    return output->keeps_to_pages && room < LONGEST_RECORD_BYTES ? length + room : length;
}

/* Returns a line of `*length` bytes, or NULL. A short record is turned into text only once. */
static char *line_for(const struct gc_output *output, const json_t *record, size_t *length) {
    enum { FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(12) };
    char start[LONGEST_RECORD_BYTES];
    size_t size = json_dumpb(record, start, sizeof start, FLAGS);
    *length = stretched(output, size + 1);
    char *line = size > 0 ? malloc(*length) : NULL;
    if (line == NULL || (size > sizeof start && json_dumpb(record, line, size, FLAGS) != size)) {
        free(line);
        return NULL;
    }
    if (size <= sizeof start) {
        memcpy(line, start, size);
    }
    /* The blanks go inside the braces, so that every line still starts with { and ends with }. */
    memset(line + size - 1, ' ', *length - size);
    line[*length - 2] = '}';
    line[*length - 1] = '\n';
    return line;
}

void gc_write_json(struct gc_output *output, json_t *record) {
    size_t length = 0;
    char *line = line_for(output, record, &length);
    json_decref(record);
    if (line == NULL) {
        gc_fail_output(output, ENOMEM);
        return;
    }
    gc_write_line(output, line, length);
    output->position += length;
    free(line);
}
