/* uscheme-lab heap: runs the real marker and compactor on a heap that is described in JSON. */
#include "gc.h"
#include "lab/heap/heap.h"

#include <ctype.h>

static const char help[] =
    "Usage: uscheme-lab heap unreachable [--memory=SIZE] FILE\n"
    "   or: uscheme-lab heap cycles|compact FILE\n"
    "Build the heap that a JSON file describes, and run the real collector on it.\n"
    "A FILE of - is standard input. Addresses are integers from 0 to 2^63 - 1.\n\n"
    "  unreachable  reads  {\"roots\": [a, ...], \"heap\": [[address, [a, ...]], ...]}\n"
    "               or     {\"roots\": [a, ...]} and then one [address, [a, ...]] a line\n"
    "               prints the addresses of the objects that no root leads to\n"
    "  cycles       reads  the same\n"
    "               prints the groups of those objects that plain reference counting would leak\n"
    "  compact      reads  {\"objects\": [[start, size, [a, ...]], ...], \"roots\": [a, ...],\n"
    "                       \"base\": n}, where each a is null or points into an object\n"
    "               prints {\"layout\": [[new, old, [a, ...]], ...], \"roots\": [a, ...], "
    "\"top\": n}\n"
    "               or     [\"dangling-pointer\", a], with status 1\n";

typedef int question(struct input input);

static question *find_question(const char *name) {
    if (strcmp(name, "unreachable") == 0) {
        return answer_unreachable;
    }
    if (strcmp(name, "cycles") == 0) {
        return answer_cycles;
    }
    if (strcmp(name, "compact") == 0) {
        return answer_compact;
    }
    reject_usage("heap knows 'unreachable', 'cycles' and 'compact', not '%s'", name);
}

/* A number with no unit is bytes here, since no cells are being counted. */
static size_t read_memory(const char *text) {
    size_t size = 0;
    if (gc_parse_size(text, &size) && !isdigit((unsigned char)text[strlen(text) - 1])) {
        size *= sizeof(gc_cell);
    }
    if (size < LEAST_MEMORY_BYTES) {
        reject_usage("--memory takes a size of 8M or more, such as 64M or 1G, not '%s'", text);
    }
    return size;
}

#ifndef WITH_SQLITE
int answer_unreachable_within(struct input input, size_t bytes) {
    (void)input, (void)bytes;
    fatal("--memory needs SQLite, and this lab was built without it; install SQLite (Debian's "
          "libsqlite3-dev), and configure and build again");
}
#endif

int lab_heap(int argc, char **argv) {
    const char *size = NULL;
    const struct option_row rows[] = {
        {.help = help},
        {"--memory=SIZE",
         "hold at most SIZE bytes (8M or more) and keep the rest in TMPDIR; the file must have "
         "one object a line",
         .text = &size},
        {.help = "\nExample:\n  echo '{\"roots\": [1], \"heap\": [[1, [1]], [2, [1]]]}' | "
                 "uscheme-lab heap unreachable -"},
        {0},
    };
    char **operands = parse_options(rows, argc, argv);
    size_t memory = size != NULL ? read_memory(size) : 0;
    if (argv + argc - operands != 2) {
        reject_usage("heap takes 'unreachable', 'cycles' or 'compact', and then one file");
    }
    question *answer = find_question(operands[0]);
    if (memory != 0 && answer != answer_unreachable) {
        reject_usage("--memory is only for 'unreachable'");
    }
    struct input input = input_open(operands[1]);
    int status = memory != 0 ? answer_unreachable_within(input, memory) : answer(input);
    fclose(input.file);
    return status;
}
