/* What the parts of the machine share. Only vm/ includes this.
 *
 * A frame is the registers from `fp` up: the arguments, the closure, then locals and temporaries.
 * The word below them holds the call that made the frame, and that instruction says everything
 * else: where the caller's frame is, where the result goes, and which registers there are live. */
#ifndef VM_INTERNAL_H
#define VM_INTERNAL_H

#include "syntax/syntax.h"
#include "vm/machine.h"

enum { CALL_SLOT = -1 };

/* The two raw words of a catch. */
enum { CATCH_OUTER, CATCH_INSTRUCTION };

/* dispatch.c */
typedef const void *handler_row[OPCODE_COUNT][FORWARDING_COUNT];

/* Each instruction has a single handler with no forwarding. Any other entry may be NULL. */
struct handlers {
    handler_row single;
    const handler_row *fused[OPCODE_COUNT][FORWARDING_COUNT]; /* by the first of a pair */
    const void *observer; /* calls `observe`, and then the single handler */
};

/* Runs from the machine's `pc` and `fp` up to a halt. Given NULL, it only returns its handlers. */
const struct handlers *dispatch(struct machine *machine);

/* stack.c */
struct frame {
    value *fp;
    const struct instruction *pc;
};

/* Moves to the caller's frame, or returns false at the outermost. */
bool step_out(const struct machine *machine, struct frame *frame);
/* Returns from the frame at the watermark, whose first register holds the result. */
void return_past_watermark(struct machine *machine);
/* Drops the frames above `fp`. */
void unwind_to(struct machine *machine, value *fp);

bool map_stack(struct machine *machine, size_t bytes);
void unmap_stack(struct machine *machine);
/* Lets the next frame start at `fp`, or raises the error that lowered or explains the limit. */
void pass_limit(struct machine *machine, const value *fp);
/* Gives the pages of a deep recursion back to the system. */
void reset_stack(struct machine *machine);

/* lifetime.c */
void free_definitions(struct machine *machine);

/* trace.c */
void enter_function(struct machine *machine);
/* Comes before a return instruction runs. */
void trace_return(struct machine *machine, struct frame frame);

/* profile.c */
/* Gives each instruction its handler: the observer if a profile or a trace must see it. */
void choose_handlers(const struct machine *machine, const struct specialisation *spec);
/* Comes before such an instruction runs, while `room` cells are free. */
void observe(struct machine *machine, struct frame frame, size_t room);
/* Charges the time since the last sample to the frame's instruction; or if NULL, to collection. */
void take_sample(struct machine *machine, const struct frame *frame);
/* A sample reads all the code, so none is taken while that changes, or while no frame runs. */
void pause_samples(struct machine *machine);
void resume_samples(struct machine *machine);

/* slow.c */
/* Compiles the specialisation if it has no code. */
struct instruction *code_of(struct machine *machine, struct specialisation *spec);
/* Does what the instruction at `pc` could not, or clears the way for it to be tried again. */
void take_slow_path(struct machine *machine);
/* The predefined equal?, for the instruction at `pc`. Deep data can raise an error. */
bool are_same(struct machine *machine, value x, value y);

/* primitives.c */
value run_primitive(struct machine *machine, enum primitive primitive, const value *arguments);

/* backtrace.c */
/* The debug information of the instruction at `pc`; in a primitive's own code, that of the call. */
const struct debug_info *current_info(const struct machine *machine);
/* The source of the instruction at `pc`, for a message. */
struct brief current_expression(const struct machine *machine);
/* Gives an error that is on its way out the user's file and line, and the calls that led to it. */
void locate_failure(struct machine *machine);

#endif
