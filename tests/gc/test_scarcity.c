/* When the system refuses memory. This file has a malloc, an mmap and so on of its own. They are
 * hidden from shared libraries, so they serve only the heap and the tests. */
#include "fixture.h"

#include <dlfcn.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static struct {
    bool are_counted; /* false around assertions, since Check allocates too */
    long made;
    long first_refused, last_refused; /* counted from 1 */
} requests;

static bool refuses(void) {
    if (!requests.are_counted) {
        return false;
    }
    requests.made++;
    if (requests.made < requests.first_refused || requests.made > requests.last_refused) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are the system's */
#define HIDDEN __attribute__((visibility("hidden")))

static void *scarce_malloc(size_t size) {
    void *block = NULL;
    return refuses() || posix_memalign(&block, sizeof(gc_cell), size) != 0 ? NULL : block;
}

/* Clang puts a sanitizer's malloc in the program itself, where ours would take its place. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
HIDDEN void *malloc(size_t size) {
    return scarce_malloc(size);
}

HIDDEN void *calloc(size_t count, size_t size) {
    void *block = scarce_malloc(count * size);
    return block != NULL ? memset(block, 0, count * size) : NULL;
}
#endif

HIDDEN void *mmap(void *address, size_t size, int access, int flags, int file, off_t offset) {
    void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap");
    return refuses() ? MAP_FAILED : real(address, size, access, flags, file, offset);
}

HIDDEN int mprotect(void *address, size_t size, int access) {
    int (*real)(void *, size_t, int) = dlsym(RTLD_NEXT, "mprotect");
    return refuses() ? -1 : real(address, size, access);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Returns the length reached, which is short only if memory ran out. */
static size_t grow_list(struct fixture *fixture, size_t most) {
    size_t length = 0;
    for (gc_word pair;
         length < most && (pair = cons(fixture, number(length + 1), fixture->roots[0])) != NIL;
         length++) {
        fixture->roots[0] = pair;
    }
    requests.are_counted = false;
    ck_assert(length == most || strstr(gc_failure(fixture->heap), "out of memory") != NULL);
    assert_numbers(fixture->roots[0], length);
    return length;
}

/* True if nothing went wrong. */
static bool small_run(struct gc_options options) {
    enum { LENGTH = 2000 };
    struct gc_error error;
    struct fixture f = {0};
    struct gc_program program = program_for(&f);
    requests.are_counted = true;
    f.heap = gc_heap_create(&options, &program, &error);
    if (f.heap == NULL) {
        requests.are_counted = false;
        ck_assert(!error.is_usage && strstr(error.message, "out of memory") != NULL);
        return false;
    }
    bool grew = grow_list(&f, LENGTH) == LENGTH;
    f.roots[0] = NIL;
    requests.are_counted = true;
    bool collected = gc_collect(f.heap);
    bool written = gc_heap_destroy(f.heap);
    requests.are_counted = false;
    return grew && collected && written;
}

/* The Nth request fails, alone or with all that follow it. */
START_TEST(any_request_may_fail) {
    struct gc_options options = {.collector = gc_builtin_collector(_i / 2), .shrink_gamma = 900};
    int failures = 0;
    for (long n = 1; n == 1 || requests.made >= n - 1; n++) {
        requests.made = 0;
        requests.first_refused = n;
        requests.last_refused = _i % 2 == 0 ? n : INT32_MAX;
        failures += !small_run(options);
    }
    requests.last_refused = 0;
    ck_assert_int_gt(failures, 0);
    ck_assert(small_run(options));
}
END_TEST

/* Were a lost record not reported, the log would be short and the run a success. */
START_TEST(a_log_record_is_written_or_reported_lost) {
    json_set_alloc_funcs(scarce_malloc, free);
    for (long n = 1; n == 1 || requests.made >= n - 1; n++) {
        FILE *log = tmpfile();
        requests.made = 0;
        requests.first_refused = requests.last_refused = n;
        bool ok = small_run((struct gc_options){.fixed_heap = 5000, .log = log});
        rewind(log);
        int lines = 0;
        for (int c; (c = fgetc(log)) != EOF;) {
            lines += c == '\n';
        }
        fclose(log);
        ck_assert(!ok || lines == 3);
    }
    requests.last_refused = 0;
}
END_TEST

/* The address space that can still be had, up to `most`, in whole mebibytes. */
static size_t room_left(size_t most) {
    for (; most > 0; most -= 1 << 20) {
        void *start = mmap(NULL, most, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start != MAP_FAILED) {
            munmap(start, most);
            break;
        }
    }
    return most;
}

/* False if the system does not keep to such a limit. */
static bool leave_room(size_t room) {
    enum { PLENTY = 1 << 30 };
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = PLENTY;
    if (setrlimit(RLIMIT_AS, &limit) != 0) {
        return false;
    }
    size_t in_use = PLENTY - room_left(PLENTY);
    limit.rlim_cur = in_use + room;
    return in_use > 0 && setrlimit(RLIMIT_AS, &limit) == 0;
}

static bool address_space_can_be_limited(void) {
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    bool can = getenv("SANITIZED") == NULL && leave_room(1 << 20);
    setrlimit(RLIMIT_AS, &before);
    return can;
}

START_TEST(a_limit_on_address_space_lowers_the_ceiling) {
    enum { ROOM = 24 << 20 };
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    ck_assert(leave_room(ROOM));
    struct fixture f;
    open_heap(&f, _i, (struct gc_options){0});
    grow_list(&f, SIZE_MAX);
    ck_assert_uint_ge(gc_totals(f.heap).heap * sizeof(gc_cell), ROOM / 5);
    ck_assert_uint_ge(room_left(ROOM), ROOM / 5);
    ck_assert_ptr_nonnull(strstr(gc_failure(f.heap), "ulimit -v"));
    close_heap(&f);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &before), 0);
}
END_TEST

START_TEST(a_fixed_heap_is_granted_whole_or_not_at_all) {
    struct gc_options options = {.collector = gc_builtin_collector(_i), .fixed_heap = SIZE_MAX};
    ck_assert(!small_run(options));
}
END_TEST

void add_scarcity_tests(Suite *suite) {
    add_test(suite, any_request_may_fail, 2 * COLLECTORS);
    add_test(suite, a_log_record_is_written_or_reported_lost, 1);
    add_test(suite, a_fixed_heap_is_granted_whole_or_not_at_all, COLLECTORS);
    if (address_space_can_be_limited()) {
        add_test(suite, a_limit_on_address_space_lowers_the_ceiling, COLLECTORS);
    } else {
        puts("skipped: address space cannot be limited here");
        fflush(stdout);
    }
}
