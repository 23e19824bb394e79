/* The handler that turns a crash inside a collector into a finding. A signal that arrives at any
 * other time goes to whoever had it before. Signals belong to the process, so this state is static.
 */
#include "support/system.h"
#include "verify/verifier.h"

#include <pthread.h>

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals, HANDLER_STACK_BYTES = 1 << 17 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the next three */
static size_t catchers;
static struct sigaction earlier_actions[SIGNAL_COUNT];
static bool is_displaced[SIGNAL_COUNT]; /* the host had put its own handler over ours */

static const struct gc_collector *volatile suspect;

/* The handler */

static void pass_on(int signal, siginfo_t *info, void *context) {
    const struct sigaction *earlier = earlier_actions;
    while (signals[earlier - earlier_actions] != signal) {
        earlier++;
    }
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN ||
        (earlier->sa_flags & SA_RESETHAND) != 0) {
        sigaction(signal, earlier, NULL);
        if (!gc_is_bad_access(signal, info)) {
            raise(signal); /* a bad access repeats by itself, with its address */
        }
    } else if ((earlier->sa_flags & SA_SIGINFO) != 0) {
        earlier->sa_sigaction(signal, info, context);
    } else {
        earlier->sa_handler(signal);
    }
}

/* With no verifier there is no evidence but the place, and with none it is not the collector's. */
static void report_suspect(enum gc_finding_kind kind, const char *title, const char *found,
                           const void *trampoline) {
    struct gc_phrase place = gc_name_place(suspect, trampoline);
    if (place.text[0] != '\0') {
        suspect = NULL;
        gc_fail_plainly(kind, title, found, place.text);
    }
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    struct gc_verifier *verifier = gc_watched;
    bool is_access = gc_is_bad_access(signal, info);
    if (gc_after_peek != NULL && is_access) {
        siglongjmp(*gc_after_peek, 1);
    }
    gc_watched = NULL; /* a crash in what follows is no finding */
    if (verifier != NULL && verifier->hook != NULL) {
        verifier->trampoline = __builtin_return_address(0);
        gc_diagnose_crash(verifier, signal, info);
    }
    const gc_cell *cell = is_access ? gc_address((uintptr_t)info->si_addr) : NULL;
    if (verifier != NULL && is_access && gc_layout_covers(&verifier->layout, cell, 1)) {
        gc_fail_unmapped(verifier, cell);
    }
    if (suspect != NULL) {
        report_suspect(GC_CRASH, "the collector crashed",
                       gc_phrase("it was stopped by a signal: %s", strsignal(signal)).text,
                       __builtin_return_address(0));
    }
    gc_watched = verifier;
    pass_on(signal, info, context);
}

void gc_report_hang(void) {
    struct gc_verifier *verifier = gc_watched;
    if (verifier != NULL && verifier->hook != NULL) {
        gc_diagnose_hang(verifier);
    }
    if (suspect != NULL) {
        report_suspect(GC_HANG, "the collector hangs", "it was still running when the time was up",
                       NULL);
    }
}

/* The C stack may be the thing that overflowed, so each thread needs another for the handler. It
 * has one from its first call of a collector until it destroys a verified heap, or ends. */

static pthread_once_t preparation = PTHREAD_ONCE_INIT;
static pthread_key_t stack_key;
static _Thread_local bool has_stack;

static void remove_stack(void *memory) {
    stack_t stack;
    if (memory != NULL && sigaltstack(NULL, &stack) == 0 && stack.ss_sp == memory) {
        sigaltstack(&(stack_t){.ss_size = HANDLER_STACK_BYTES, .ss_flags = SS_DISABLE}, NULL);
    }
    free(memory);
    pthread_setspecific(stack_key, NULL);
    has_stack = false;
}

/* The first backtrace loads a library, which a handler must not do. */
static void prepare(void) {
    void *frame = NULL;
    gc_backtrace(&frame, 1);
    pthread_key_create(&stack_key, remove_stack);
}

void gc_add_signal_stack(void) {
    stack_t stack;
    if (!has_stack && sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
        stack = (stack_t){.ss_sp = malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES};
        gc_require_memory(stack.ss_sp != NULL && pthread_setspecific(stack_key, stack.ss_sp) == 0);
        sigaltstack(&stack, NULL);
    }
    has_stack = true;
}

/* Installing. The host may put its own handler over ours, and put ours back later. Meanwhile it may
 * pass signals on to ours, which must then not be put over it again: each would call the other. */

static struct sigaction action_for(int signal) {
    struct sigaction now = {0};
    sigaction(signal, NULL, &now);
    return now;
}

void gc_catch_crashes(void) {
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    pthread_once(&preparation, prepare);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; catchers == 0 && i < SIGNAL_COUNT; i++) {
        struct sigaction now = action_for(signals[i]);
        bool is_function = now.sa_handler != SIG_DFL && now.sa_handler != SIG_IGN;
        if (now.sa_sigaction != on_signal && !(is_displaced[i] && is_function)) {
            sigaction(signals[i], &action, &earlier_actions[i]);
        }
    }
    catchers++;
    pthread_mutex_unlock(&lock);
}

void gc_stop_catching_crashes(void) {
    if (suspect == NULL) {
        remove_stack(pthread_getspecific(stack_key));
    }
    pthread_mutex_lock(&lock);
    catchers--;
    for (size_t i = 0; catchers == 0 && i < SIGNAL_COUNT; i++) {
        is_displaced[i] = action_for(signals[i]).sa_sigaction != on_signal;
        if (!is_displaced[i]) {
            sigaction(signals[i], &earlier_actions[i], NULL);
        }
    }
    pthread_mutex_unlock(&lock);
}

void gc_watch_collector(const struct gc_collector *collector) {
    gc_catch_crashes();
    gc_add_signal_stack();
    suspect = collector;
}
