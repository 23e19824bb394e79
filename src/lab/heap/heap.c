/* uscheme-lab heap: runs the real marker and compactor on a heap that is described in JSON. */
#include "lab/common/lab.h"
#include "lab/heap/input.h"

#include <getopt.h>
#include <string.h>

static const char help[] =
    "Usage: uscheme-lab heap unreachable|compact FILE\n"
    "Build the heap that a JSON file describes, and run the real collector on it.\n"
    "A FILE of - is standard input. Addresses are integers from 0 to 2^63 - 1.\n\n"
    "  unreachable  reads  {\"roots\": [a, ...], \"heap\": [[address, [a, ...]], ...]}\n"
    "               prints the addresses of the objects that no root leads to\n"
    "  compact      reads  {\"objects\": [[start, size, [a, ...]], ...], \"roots\": [a, ...],\n"
    "                       \"base\": n}, where each a is null or points into an object\n"
    "               prints {\"layout\": [[new, old, [a, ...]], ...], \"roots\": [a, ...], "
    "\"top\": n}\n"
    "               or     [\"dangling-pointer\", a], with status 1\n\n"
    "Example:\n"
    "  echo '{\"roots\": [1], \"heap\": [[1, [1]], [2, [1]]]}' | uscheme-lab heap unreachable -\n";

static const struct option long_options[] = {{"help", no_argument, NULL, 'h'}, {0}};

int lab_heap(int argc, char **argv) {
    int option = getopt_long(argc, argv, ":h", long_options, NULL);
    if (option == 'h') {
        fputs(help, stdout);
        return LAB_SUCCESS;
    }
    if (option != -1) {
        lab_fail_option(option, argv);
    }
    if (argc - optind != 2) {
        lab_fail_usage(argv[0], "heap takes 'unreachable' or 'compact', and then one file");
    }
    bool is_compact = strcmp(argv[optind], "compact") == 0;
    if (!is_compact && strcmp(argv[optind], "unreachable") != 0) {
        lab_fail_usage(argv[0], "heap knows 'unreachable' and 'compact', not '%s'", argv[optind]);
    }
    struct place file = input_read(argv[optind + 1]);
    int status = is_compact ? answer_compact(&file) : answer_unreachable(&file);
    json_decref(file.value);
    return status;
}
