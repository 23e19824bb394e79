/* The raw words of the calling thread's C stack and registers, for a conservative collector. */
#ifndef USCHEME_C_STACK_H
#define USCHEME_C_STACK_H

#include "../gc.h"

GC_BEGIN_EXPORTS

typedef void gc_word_visitor(void *visit, gc_word word);

/* Shows every word of this thread's C stack and registers; or none, and returns false. Then errno
 * is ERANGE if the caller is on another stack, such as a coroutine's, whose end cannot be known. */
bool gc_visit_c_stack(gc_word_visitor *visitor, void *visit);

GC_END_EXPORTS

#endif
