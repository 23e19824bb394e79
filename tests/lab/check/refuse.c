/* For LD_PRELOAD: refuses the Nth request for memory, where REFUSE_FROM is N. If REFUSE_ALL is set,
 * it refuses every later one too. It writes to the file "refused" once it has done so. */
#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static long requests_left; /* before the one that is refused; 0 until the program is loaded */
static bool refuses_all, has_refused;

__attribute__((constructor)) static void start_counting(void) {
    const char *number = getenv("REFUSE_FROM");
    requests_left = number != NULL ? strtol(number, NULL, 10) : 0;
    refuses_all = getenv("REFUSE_ALL") != NULL;
}

static bool refuses(void) {
    if (--requests_left != 0 && !(has_refused && refuses_all)) {
        return false;
    }
    has_refused = true;
    int file = creat("refused", 0600);
    if (write(file, "\n", 1) != 1) {
        abort();
    }
    close(file);
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return refuses() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return refuses() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return refuses() ? NULL : __libc_realloc(ptr, size);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    return refuses() ? MAP_FAILED : (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

int mprotect(void *addr, size_t len, int prot) {
    return refuses() ? -1 : (int)syscall(SYS_mprotect, addr, len, prot);
}

#pragma GCC visibility pop
#endif
