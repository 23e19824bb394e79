/* What gc/ needs of the system beyond C, where systems differ. This header is not installed. */
#ifndef USCHEME_GC_SYSTEM_H
#define USCHEME_GC_SYSTEM_H

#include "../gc.h"

/* Where the calling thread's own stack may lie; empty if the system will not say. */
struct gc_stack gc_thread_stack(void);
/* This is advice, which the system may not take. */
void gc_prefer_huge_pages(void *start, size_t bytes);
/* Writes zeros, even to memory that the compiler can see is never read again. */
void gc_wipe(void *start, size_t bytes);
/* The addresses in code of the calls that are in progress, innermost first; with musl, none. */
size_t gc_backtrace(void **frames, int most);
/* The monotonic clock. */
uint64_t gc_now_ns(void);
/* The CPU time that the calling thread has used. */
uint64_t gc_thread_cpu_ns(void);

#endif
