/* Files and folders in TMPDIR that are gone when the lab ends, however it ends. */
#ifndef USCHEME_LAB_SCRATCH_H
#define USCHEME_LAB_SCRATCH_H

#include <stddef.h>

/* A file with no name that holds the bytes. Children inherit it, and can open it as /dev/fd/N. On
 * some systems that shares the offset, so rewind the file before you read what a child wrote. */
int scratch_file(const char *bytes, size_t size);
/* The absolute path of a new empty folder. The caller frees the path. */
char *scratch_folder(void);

#endif
