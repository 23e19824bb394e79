/* The kinds of collector that the assignment asks for. */
#ifndef USCHEME_LAB_HOMEWORK_H
#define USCHEME_LAB_HOMEWORK_H

enum homework { NO_HOMEWORK, HOMEWORK_COPY, HOMEWORK_MS, HOMEWORK_COMPACT, HOMEWORK_END };

/* "copy", "ms" or "compact"; and the reverse, with NO_HOMEWORK for any other name. */
const char *homework_name(enum homework homework);
enum homework homework_named(const char *name);

#endif
