/* While there is a profile, each call and allocation comes here before it runs. The code is that of
 * a plain run, and what a predefined function allocates counts for the user's line that called it.
 */
#include "vm/profile.h"

#include "vm/internal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 10 };

struct line {
    struct place place;
    uint64_t cells;
};

/* A user's call, and the frame that it made. */
struct request {
    const value *fp;
    struct place place;
};

struct profile {
    struct line *lines; /* a hash table; a line with no cells is a free entry */
    size_t line_count, line_capacity;
    struct request *requests; /* a stack, so that no allocation has to walk the frames */
    size_t request_count, request_capacity;
};

/* Counting */

/* A file that is used twice may have two copies of its name. */
static int compare_places(struct place a, struct place b) {
    int order = a.file == b.file ? 0 : strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return order != 0 ? order : (a.line > b.line) - (a.line < b.line);
}

static struct line *entry_for(const struct profile *profile, struct place place) {
    size_t index = (size_t)place.line * 2654435761U;
    for (;; index++) {
        struct line *line = &profile->lines[index & (profile->line_capacity - 1)];
        if (line->cells == 0 || compare_places(line->place, place) == 0) {
            return line;
        }
    }
}

static void grow_table(struct profile *profile) {
    struct line *old = profile->lines;
    size_t old_capacity = profile->line_capacity;
    profile->line_capacity = old_capacity > 0 ? 2 * old_capacity : 64;
    profile->lines = allocate(profile->line_capacity * sizeof *old);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].cells > 0) {
            *entry_for(profile, old[i].place) = old[i];
        }
    }
    free(old);
}

static void count_cells(struct profile *profile, struct place place, size_t cells) {
    if (2 * profile->line_count >= profile->line_capacity) {
        grow_table(profile);
    }
    place.line = place.file != NULL ? place.line : 0;
    struct line *line = entry_for(profile, place);
    profile->line_count += line->cells == 0;
    *line = (struct line){place, line->cells + cells};
}

static void count_quoted(void *profile, struct place place) {
    count_cells(profile, place, 1);
}

/* Following the machine */

static void forget_requests_from(struct profile *profile, const value *fp) {
    while (profile->request_count > 0 && profile->requests[profile->request_count - 1].fp >= fp) {
        profile->request_count--;
    }
}

static void add_request(struct profile *profile, const value *fp, struct place place) {
    forget_requests_from(profile, fp);
    profile->requests = make_room(profile->requests, profile->request_count,
                                  &profile->request_capacity, sizeof(struct request));
    profile->requests[profile->request_count++] = (struct request){fp, place};
}

static bool is_counted(const struct machine *machine, enum opcode opcode) {
    bool calls_or_allocates = (formats[opcode].traits & (ALLOCATES | CALLS)) != 0;
    return machine->profile != NULL && (calls_or_allocates || opcode == OP_tail_call);
}

bool is_observed(const struct machine *machine, enum opcode opcode) {
    return is_counted(machine, opcode) || (opcode == OP_return && is_tracing(machine));
}

/* An allocation that finds no room comes here again after the collection, so it counts then. */
static void count_allocation(struct profile *profile, struct frame frame, size_t room) {
    const struct sexp *user_call = user_call_of(info_of(frame.pc)->site);
    size_t cells = cells_allocated_by(frame.pc);
    forget_requests_from(profile, frame.fp + 1);
    if (cells == 0 && user_call != NULL) {
        add_request(profile, frame.fp + (is_tail_site(info_of(frame.pc)->site) ? 0 : frame.pc->b),
                    place_of(user_call));
    } else if (cells > 0 && cells <= room) {
        assert(user_call != NULL || profile->request_count > 0);
        count_cells(profile,
                    user_call != NULL ? place_of(user_call)
                                      : profile->requests[profile->request_count - 1].place,
                    cells);
    }
}

void observe(struct machine *machine, struct frame frame, size_t room) {
    if (info_of(frame.pc)->opcode == OP_return) {
        trace_return(machine, frame);
    } else {
        count_allocation(machine->profile, frame, room);
    }
}

void start_profile(struct machine *machine) {
    assert(machine->cache.all == NULL);
    machine->profile = allocate(sizeof *machine->profile);
    grow_table(machine->profile);
    machine->runtime->profile = machine->profile;
    machine->runtime->count_quoted = count_quoted;
}

/* The report */

static int largest_first(const void *first, const void *second) {
    const struct line *a = first;
    const struct line *b = second;
    int order = (a->cells < b->cells) - (a->cells > b->cells);
    return order != 0 ? order : compare_places(a->place, b->place);
}

static void print_cells(FILE *out, uint64_t cells, uint64_t total) {
    fprintf(out, "%12" PRIu64 " %5.1f%%  ", cells, 100.0 * (double)cells / (double)total);
}

static void print_lines(const struct line *lines, size_t count, FILE *out) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += lines[i].cells;
    }
    uint64_t rest = total;
    fprintf(out, "%12s %6s  %s\n", "cells", "share", "allocated");
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        rest -= lines[i].cells;
        print_cells(out, lines[i].cells, total);
        if (lines[i].place.file != NULL) {
            fprintf(out, "%s\n", place_text(lines[i].place).text);
        } else {
            fputs("the error messages of records\n", out);
        }
    }
    if (count > MOST_SHOWN) {
        print_cells(out, rest, total);
        fprintf(out, "%zu other line%s\n", count - MOST_SHOWN, count == MOST_SHOWN + 1 ? "" : "s");
    }
    fprintf(out, "%" PRIu64 " cells in all\n", total);
}

void finish_profile(struct machine *machine, FILE *out) {
    struct profile *profile = machine->profile;
    if (profile == NULL) {
        return;
    }
    qsort(profile->lines, profile->line_capacity, sizeof(struct line), largest_first);
    print_lines(profile->lines, profile->line_count, out);
    free(profile->lines);
    free(profile->requests);
    free(profile);
    machine->profile = NULL;
    machine->runtime->count_quoted = NULL;
}
