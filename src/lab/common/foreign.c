#include "lab/common/lab.h"

#include <inttypes.h>
#include <strings.h>

static const char *const headings[LINE_KINDS] = {"[GC stats", "[Mem stats", "[Total GC work"};

/* Neither a figure of 12 digits nor the sum of a run's figures can overflow. */
#define FIGURE "%12" SCNd64

/* NOLINTBEGIN(cert-err34-c) */
static bool read_figures(struct statistics_line *line, enum line_kind kind) {
    const char *text = line->text + strlen(headings[kind]);
    switch (kind) {
    case GC_LINE:
        return sscanf(text, " : heap size " FIGURE " live data " FIGURE " ratio %31[^] ]",
                      &line->heap, &line->live, line->ratio) == 3;
    case MEM_LINE:
        return sscanf(text, " : allocated " FIGURE " heap size " FIGURE " ratio %31[^] ]",
                      &line->allocated, &line->heap, line->ratio) == 3;
    default:
        return sscanf(text, " : " FIGURE " collections %15s " FIGURE " objects ; %31s",
                      &line->collections, line->verb, &line->work, line->ratio) == 4;
    }
}
/* NOLINTEND(cert-err34-c) */

/* Adds the line that starts here, if one does. Returns its length, with the blanks that end it. */
static size_t take_line(struct foreign_run *run, const char *start) {
    enum line_kind kind = GC_LINE;
    while (kind < LINE_KINDS && strncasecmp(start, headings[kind], strlen(headings[kind])) != 0) {
        kind++;
    }
    if (kind == LINE_KINDS) {
        return 0;
    }
    size_t length = strcspn(start, "]\r\n");
    length += start[length] == ']';
    struct statistics_line line = {.text = checked(strndup(start, length))};
    line.is_readable = read_figures(&line, kind);
    array_push(&run->lines[kind], line);
    length += strspn(start + length, " \t\r");
    return length + (start[length] == '\n');
}

/* A collection may come while the program is in the middle of a line of its own. */
static void take_lines(struct foreign_run *run, struct process_text *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size;) {
        size_t length = text->bytes[i] == '[' ? take_line(run, &text->bytes[i]) : 0;
        if (length == 0) {
            text->bytes[kept++] = text->bytes[i++];
        }
        i += length;
    }
    text->size = kept;
    text->bytes[kept] = '\0';
}

struct foreign_run foreign_run(const char *interpreter, const char *program, unsigned gamma,
                               struct process_request limits) {
    setenv("BPCOPTIONS", "nothrottle", true); /* lifts the book's own limit on CPU time */
    char *input = gamma != 0 ? lab_format("(val &gamma-desired %u)\n%s", gamma, program)
                             : lab_format("%s", program);
    struct process_request request = limits;
    request.argv = (const char *[]){interpreter, "-q", NULL};
    request.input = input;
    request.input_size = strlen(input);
    struct foreign_run run = {input, .process = process_run(&request)};
    take_lines(&run, &run.process.output);
    take_lines(&run, &run.process.errors);
    return run;
}

const struct statistics_line *foreign_last(const struct foreign_run *run, enum line_kind kind) {
    const statistics_lines *lines = &run->lines[kind];
    const struct statistics_line *last = lines->count > 0 ? &array_last(lines) : NULL;
    return last != NULL && last->is_readable ? last : NULL;
}

void foreign_run_free(struct foreign_run *run) {
    for (enum line_kind kind = GC_LINE; kind < LINE_KINDS; kind++) {
        for (size_t i = 0; i < run->lines[kind].count; i++) {
            free(run->lines[kind].items[i].text);
        }
        free(run->lines[kind].items);
    }
    free(run->input);
    process_free(&run->process);
}
