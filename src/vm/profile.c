/* --profile-allocation and --profile-time. Both watch the code of a plain run, and count what a
 * predefined function does for the user's call of it. */
#include "vm/internal.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { MOST_SHOWN = 10, FEWEST_SAMPLES = 10 };

/* A sample costs more when the code is large. The next one waits this many times as long as it
 * took, and at least half a tick. It looks through only so many frames for the user's call. */
enum { SAMPLE_SPACING = 10, MOST_FRAMES = 1000 };

/* A user's call, and the frame that it made. */
struct request {
    const value *fp;
    struct place place;
};

struct allocation_profile {
    struct tally cells;
    ARRAY(struct request) requests; /* a stack, so that no allocation has to walk the frames */
};

/* Times are the nanoseconds that this thread has run. */
struct time_profile {
    struct tally times;
    uint64_t collecting, outside, samples;
    uint64_t charged_to, paused_at; /* all time before the first has been charged to something */
    volatile uint64_t next_sample;
    volatile sig_atomic_t is_paused;
};

/* Tables */

static uint64_t sum_of(const struct tally *table) {
    uint64_t sum = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        sum += table->rows.items[i]->amount;
    }
    return sum;
}

/* The amount is shown in this unit, and as a share of the total. */
struct scale {
    uint64_t unit, total;
};

static void print_amount(uint64_t amount, struct scale scale) {
    fprintf(stderr, "%12" PRIu64 " %5.1f%%  ", (amount + scale.unit / 2) / scale.unit,
            100.0 * (double)amount / (double)scale.total);
}

static void print_rows(struct tally *table, struct scale scale, const char *noun) {
    size_t count = table->rows.count;
    uint64_t rest = sum_of(table);
    sort_tally(table);
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        const struct tally_row *row = table->rows.items[i];
        rest -= row->amount;
        print_amount(row->amount, scale);
        fprintf(stderr, "%s%s\n", row->name, row->place.file ? place_text(row->place).text : "");
    }
    if (count > MOST_SHOWN) {
        print_amount(rest, scale);
        fprintf(stderr, "%zu other %s%s\n", count - MOST_SHOWN, noun,
                count == MOST_SHOWN + 1 ? "" : "s");
    }
}

/* Allocation. Each call and allocation comes here before it runs. */

static void count_cells(struct allocation_profile *profile, struct place place, size_t cells) {
    bool has_place = place.file != NULL;
    const char *name = has_place ? "" : "the error messages of records";
    tally_row(&profile->cells, name, has_place ? place : (struct place){0})->amount += cells;
}

static void count_quoted(void *machine, struct place place) {
    count_cells(((struct machine *)machine)->allocation_profile, place, 1);
}

static void forget_requests_from(struct allocation_profile *profile, const value *fp) {
    while (profile->requests.count > 0 && array_last(&profile->requests).fp >= fp) {
        profile->requests.count--;
    }
}

/* An allocation that finds no room comes here again after the collection, so it counts then. */
static void count_allocation(struct allocation_profile *profile, struct frame frame, size_t room) {
    struct site site = frame.pc->info->site;
    const struct sexp *user_call = user_call_of(site);
    size_t cells = cells_allocated_by(frame.pc);
    forget_requests_from(profile, frame.fp + 1);
    if (cells == 0 && user_call != NULL) {
        const value *callees = is_tail_site(site) ? frame.fp : frame.fp + frame.pc->b;
        forget_requests_from(profile, callees);
        array_push(&profile->requests, (struct request){callees, place_of(user_call)});
    } else if (cells > 0 && cells <= room) {
        assert(user_call != NULL || profile->requests.count > 0);
        count_cells(profile,
                    user_call != NULL ? place_of(user_call) : array_last(&profile->requests).place,
                    cells);
    }
}

void start_allocation_profile(struct machine *machine) {
    machine->allocation_profile = allocate(sizeof *machine->allocation_profile);
    machine->runtime->count_quoted = count_quoted;
    machine->runtime->epoch++;
}

static void finish_allocation_profile(struct allocation_profile *profile) {
    uint64_t total = sum_of(&profile->cells);
    fprintf(stderr, "%12s %6s  %s\n", "cells", "share", "allocated");
    print_rows(&profile->cells, (struct scale){1, total}, "line");
    fprintf(stderr, "%" PRIu64 " cells in all\n", total);
    free_tally(&profile->cells);
    free(profile->requests.items);
    free(profile);
}

/* Handlers */

static bool is_observed(const struct machine *machine, enum opcode opcode) {
    if (opcode == OP_return) {
        return is_tracing(machine);
    }
    bool calls_or_allocates = (formats[opcode].traits & (ALLOCATES | CALLS)) != 0;
    return machine->allocation_profile != NULL && (calls_or_allocates || opcode == OP_tail_call);
}

static const void *handler_in(const handler_row *row, const struct debug_info *info) {
    if (row == NULL) {
        return NULL;
    }
    const void *handler = (*row)[info->opcode][info->forwarding];
    return handler != NULL ? handler : (*row)[info->opcode][FORWARD_NONE];
}

/* The second of a fused pair keeps a handler of its own, so a jump may still land on it. */
static const void *handler_for(const struct machine *machine, const struct specialisation *spec,
                               int index) {
    const struct handlers *handlers = machine->handlers;
    const struct debug_info *info = spec->code[index].info;
    if (machine->is_sample_due || is_observed(machine, info->opcode)) {
        return handlers->observer;
    }
    const struct debug_info *next =
        index + 1 < spec->code_length ? spec->code[index + 1].info : NULL;
    /* A pair from two functions would have its time charged to one. */
    bool may_fuse =
        next != NULL && !is_observed(machine, next->opcode) &&
        (machine->time_profile == NULL || next->site.activation == info->site.activation);
    const void *handler = NULL;
    if (may_fuse) {
        handler = handler_in(handlers->fused[info->opcode][info->forwarding], next);
        handler = handler ? handler : handler_in(handlers->fused[info->opcode][FORWARD_NONE], next);
    }
    return handler != NULL ? handler : handler_in(&handlers->single, info);
}

void choose_handlers(const struct machine *machine, const struct specialisation *spec) {
    for (int i = 0; i < spec->code_length; i++) {
        spec->code[i].handler = handler_for(machine, spec, i);
    }
}

static void choose_all_handlers(const struct machine *machine) {
    choose_handlers(machine, machine->top_level);
    for (const struct specialisation *spec = machine->cache.all; spec != NULL; spec = spec->next) {
        choose_handlers(machine, spec);
    }
}

/* Time. A signal handler cannot see where the dispatch loop is. So a tick sends every instruction
 * to the observer, and the very next one takes the sample and puts the handlers back. */

static uint64_t thread_time(void) {
    return (uint64_t)(clock_seconds(CLOCK_THREAD_CPUTIME_ID) * 1e9);
}

void request_sample(struct machine *machine) {
    const struct time_profile *profile = machine->time_profile;
    if (profile != NULL && !profile->is_paused && !machine->is_sample_due &&
        thread_time() >= profile->next_sample) {
        machine->is_sample_due = true;
        choose_all_handlers(machine);
    }
}

/* The tick came while the instruction before this one ran. Which that was is certain only if no
 * jump or return leads here. */
static const struct instruction *last_to_run(const struct instruction *pc) {
    const struct specialisation *spec = pc->info->site.activation->spec;
    bool is_certain = pc != spec->code && !(formats[pc[-1].info->opcode].traits & (STOPS | CALLS));
    for (int i = 0; is_certain && i < spec->code_length; i++) {
        struct instruction *jump = &spec->code[i];
        const struct format *format = &formats[jump->info->opcode];
        is_certain = !(format->a == ROLE_TARGET && target_of(jump) == pc) &&
                     !(format->k == ROLE_CODE && jump->k.code == pc);
    }
    return is_certain ? pc - 1 : pc;
}

static void charge_function(struct machine *machine, struct frame frame, uint64_t time) {
    struct tally *times = &machine->time_profile->times;
    struct site site = frame.pc->info->site;
    bool is_users = site.node != NULL && site.node->source->file != NULL;
    for (int i = 0; user_call_of(site) == NULL; i++) {
        if (i == MOST_FRAMES || !step_out(machine, &frame)) {
            const char *name = "predefined functions, too deep to name their caller";
            tally_row(times, name, (struct place){0})->amount += time;
            return;
        }
        site = frame.pc->info->site;
    }
    const struct function *user = user_function_of(site);
    struct place place = user->is_top_level ? place_of(user->body->source) : user->place;
    struct brief name = {0};
    if (!is_users) {
        name = brief_expression(&user_call_of(site)->items[0]);
        brief_append(&name, ", called by ");
        place = place_of(user_call_of(site));
    }
    brief_append(&name, function_title(user).text);
    brief_append(&name, ", ");
    tally_row(times, symbol_named(&machine->runtime->symbols, name.text)->name, place)->amount +=
        time;
}

void take_sample(struct machine *machine, const struct frame *frame) {
    struct time_profile *profile = machine->time_profile;
    uint64_t start = thread_time();
    profile->is_paused = true;
    profile->samples++;
    if (frame != NULL) {
        charge_function(machine, *frame, start - profile->charged_to);
    } else {
        profile->collecting += start - profile->charged_to;
    }
    machine->is_sample_due = false;
    choose_all_handlers(machine);
    profile->charged_to = thread_time();
    profile->next_sample =
        profile->charged_to + SAMPLE_SPACING * (profile->charged_to - start) + TICK_NS / 2;
    atomic_signal_fence(memory_order_seq_cst);
    profile->is_paused = false;
}

void pause_samples(struct machine *machine) {
    struct time_profile *profile = machine->time_profile;
    if (profile != NULL && !profile->is_paused) {
        profile->is_paused = true;
        atomic_signal_fence(memory_order_seq_cst);
        if (machine->is_sample_due) {
            machine->is_sample_due = false;
            choose_all_handlers(machine);
        }
        profile->paused_at = thread_time();
    }
}

void resume_samples(struct machine *machine) {
    struct time_profile *profile = machine->time_profile;
    if (profile != NULL && profile->is_paused && machine->fp != NULL) {
        uint64_t pause = thread_time() - profile->paused_at;
        profile->outside += pause;
        profile->charged_to += pause;
        atomic_signal_fence(memory_order_seq_cst);
        profile->is_paused = false;
    }
}

void start_time_profile(struct machine *machine) {
    uint64_t now = thread_time();
    machine->runtime->names_every_caller = true;
    machine->time_profile = allocate(sizeof *machine->time_profile);
    *machine->time_profile =
        (struct time_profile){.charged_to = now, .paused_at = now, .is_paused = true};
}

static void finish_time_profile(struct time_profile *profile) {
    struct scale ms = {1000000, sum_of(&profile->times) + profile->collecting + profile->outside};
    if (profile->samples < FEWEST_SAMPLES) {
        fputs("The program ran too briefly for a profile of its time; give it more to do.\n",
              stderr);
    } else {
        fprintf(stderr, "%12s %6s  %s\n", "ms", "share", "spent in");
        print_rows(&profile->times, ms, "function");
        print_amount(profile->collecting, ms);
        fputs("(collection)\n", stderr);
        print_amount(profile->outside, ms);
        fputs("(reading, compiling and echoing)\n", stderr);
        fprintf(stderr, "%" PRIu64 " ms of CPU time in all, from %" PRIu64 " samples\n",
                (ms.total + ms.unit / 2) / ms.unit, profile->samples);
    }
    free_tally(&profile->times);
    free(profile);
}

/* Both */

void observe(struct machine *machine, struct frame frame, size_t room) {
    enum opcode opcode = frame.pc->info->opcode;
    if (machine->is_sample_due) {
        take_sample(machine, &(struct frame){frame.fp, last_to_run(frame.pc)});
    }
    if (!is_observed(machine, opcode)) {
        return;
    }
    if (opcode == OP_return) {
        trace_return(machine, frame);
    } else {
        count_allocation(machine->allocation_profile, frame, room);
    }
}

void finish_profiles(struct machine *machine) {
    struct time_profile *time_profile = machine->time_profile;
    machine->time_profile = NULL; /* a last tick may still come */
    machine->runtime->count_quoted = NULL;
    if (machine->allocation_profile != NULL) {
        finish_allocation_profile(machine->allocation_profile);
    }
    if (time_profile != NULL) {
        finish_time_profile(time_profile);
    }
}
