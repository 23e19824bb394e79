/* The handler that turns a crash inside a collector into a finding. A signal that arrives at any
 * other time goes to whoever had it before. Signals belong to the process, so this state is static.
 */
#include "verify/verifier.h"

#include <pthread.h>
#include <setjmp.h>

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals, HANDLER_STACK_BYTES = 1 << 17 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for the next two */
static size_t catchers;
static struct sigaction earlier_actions[SIGNAL_COUNT];

static _Thread_local struct gc_verifier *watched;
static _Thread_local sigjmp_buf *volatile after_peek;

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

static void on_signal(int signal, siginfo_t *info, void *context) {
    struct gc_verifier *verifier = watched;
    bool is_access = gc_is_bad_access(signal, info);
    if (after_peek != NULL && is_access) {
        siglongjmp(*after_peek, 1);
    }
    if (verifier != NULL && verifier->is_reporting) {
        _Exit(EXIT_FAILURE);
    }
    if (verifier != NULL && (verifier->hook != NULL || (verifier->is_probing && is_access))) {
        gc_diagnose_crash(verifier, signal, info);
    }
    pass_on(signal, info, context);
}

void gc_report_hang(void) {
    if (watched != NULL && watched->hook != NULL && !watched->is_reporting) {
        gc_diagnose_hang(watched);
    }
}

/* The handler blocks no signal, so there is no mask to restore. */
bool gc_peek(const volatile gc_cell *cell, volatile gc_cell *copy) {
    sigjmp_buf escape;
    if (sigsetjmp(escape, 0) != 0) {
        after_peek = NULL;
        return false;
    }
    after_peek = &escape;
    copy->word[0] = cell->word[0];
    copy->word[1] = cell->word[1];
    after_peek = NULL;
    return true;
}

/* The C stack may be the thing that overflowed, so each thread needs another for the handler. It
 * has one from its first call of a collector until it destroys a verified heap, or ends. */

static pthread_once_t key_creation = PTHREAD_ONCE_INIT;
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

static void create_key(void) {
    pthread_key_create(&stack_key, remove_stack);
}

static void add_stack(void) {
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
        stack = (stack_t){.ss_sp = malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES};
        if (stack.ss_sp == NULL || pthread_setspecific(stack_key, stack.ss_sp) != 0) {
            gc_verify_out_of_memory();
        }
        sigaltstack(&stack, NULL);
    }
    has_stack = true;
}

void gc_watch(struct gc_verifier *verifier) {
    if (!has_stack) {
        add_stack();
    }
    watched = verifier;
}

/* Installing. The host may put its own handler in the place of ours, or put ours back later. */

static bool is_ours(int signal) {
    struct sigaction now;
    return sigaction(signal, NULL, &now) == 0 && now.sa_sigaction == on_signal;
}

void gc_catch_crashes(void) {
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    pthread_once(&key_creation, create_key);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; catchers == 0 && i < SIGNAL_COUNT; i++) {
        if (!is_ours(signals[i])) {
            sigaction(signals[i], &action, &earlier_actions[i]);
        }
    }
    catchers++;
    pthread_mutex_unlock(&lock);
}

void gc_stop_catching_crashes(void) {
    remove_stack(pthread_getspecific(stack_key));
    pthread_mutex_lock(&lock);
    catchers--;
    for (size_t i = 0; catchers == 0 && i < SIGNAL_COUNT; i++) {
        if (is_ours(signals[i])) {
            sigaction(signals[i], &earlier_actions[i], NULL);
        }
    }
    pthread_mutex_unlock(&lock);
}
