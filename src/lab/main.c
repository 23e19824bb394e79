/* uscheme-lab: chooses the verb. */
#include "lab/common/lab.h"

struct verb {
    const char *name;
    lab_verb *run;
    const char *summary;
};

static const struct verb verbs[] = {
    {"compare", lab_compare, "measure programs on several collectors, and write a report"},
    {"minheap", lab_minheap, "find the smallest heap in which a program finishes"},
    {"view", lab_view, "write a page that replays a program's collections"},
    {"new", lab_new, "start a collector of your own"},
    {"check", lab_check, "test a collector, and explain its first mistake"},
    {"grade", lab_grade, "score students' collectors, and write marks and feedback"},
    {"heap", lab_heap, "mark or compact a heap that is described in JSON"},
    {NULL, NULL, NULL},
};

static void print_help(FILE *file) {
    fputs("Usage: uscheme-lab VERB [OPTION...] [ARGUMENT...]\n"
          "Write, test, measure and watch garbage collectors.\n\n",
          file);
    for (const struct verb *verb = verbs; verb->name != NULL; verb++) {
        fprintf(file, "  %-9s %s\n", verb->name, verb->summary);
    }
    fputs("\n'uscheme-lab VERB --help' gives a verb's options and an example.\n"
          "'uscheme-lab --version' prints the version, and --headers the folder of collector.h.\n"
          "Exit status: 0 for success, 1 for a finding, 2 for bad usage or input.\n",
          file);
}

static int run_verb(int argc, char **argv) {
    for (const struct verb *verb = verbs; verb->name != NULL; verb++) {
        if (strcmp(verb->name, argv[0]) == 0) {
            this_program.command = lab_format("uscheme-lab %s", verb->name);
            return verb->run(argc, argv);
        }
    }
    reject_usage("unknown %s '%s'", argv[0][0] == '-' ? "option" : "verb", argv[0]);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv) {
    int status = LAB_SUCCESS;
    this_program =
        (struct identity){"uscheme-lab", "uscheme-lab", "out of memory", LAB_BAD_INPUT, NULL};
    reserve_standard_descriptors();
    lab_locate(argv[0]);
    if (argc < 2) {
        print_help(stderr);
        status = LAB_BAD_INPUT;
    } else if (asks_for_help(argv[1]) && argc > 2) {
        status = run_verb(2, (char *[]){argv[2], "--help", NULL});
    } else if (asks_for_help(argv[1])) {
        print_help(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("uscheme-lab " PACKAGE_VERSION);
    } else if (strcmp(argv[1], "--headers") == 0) {
        scoped char *folder = lab_header_folder();
        puts(folder);
    } else {
        status = run_verb(argc - 1, argv + 1);
    }
    close_written(stdout, "standard output");
    return status;
}
