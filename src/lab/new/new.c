/* uscheme-lab new: makes a folder with a collector, a Makefile and a README in it. */
#include "lab/common/lab.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files that the build embeds. */
extern const char source_starter_c[], source_copy_c[], source_ms_c[], source_compact_c[],
    source_generational_c[], source_incremental_c[], source_conservative_c[], source_template_mk[],
    source_template_md[];

static const char help[] =
    "Usage: uscheme-lab new [--from=COLLECTOR] NAME\n"
    "Make the folder NAME, with NAME.c, a Makefile and a README. Nothing is overwritten.\n"
    "The collector allocates and grows but never reclaims, and its comments say what to write.\n\n"
    "  --from=COLLECTOR   start from the source of a built-in collector instead\n\n"
    "Example:\n"
    "  uscheme-lab new mine && make -C mine && uscheme-lab check mine/mine.so\n";

static const struct option long_options[] = {
    {"from", required_argument, NULL, 'f'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct source {
    const char *name, *text;
};

static const struct source starter = {"starter", source_starter_c};
static const struct source builtins[] = {
    {"copy", source_copy_c},
    {"ms", source_ms_c},
    {"compact", source_compact_c},
    {"generational", source_generational_c},
    {"incremental", source_incremental_c},
    {"conservative", source_conservative_c},
};

static const struct source *find_source(const char *name) {
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            return &builtins[i];
        }
    }
    lab_fail_usage("new", "--from takes a collector that 'uscheme --gc=list' names, not '%s'",
                   name);
}

/* The name stands in a Makefile, a C string and commands, so it may hold nothing special to them.
 * Bytes above ASCII are letters. */
static void require_plain(const char *name) {
    bool is_plain = name[0] != '\0' && name[0] != '-' && name[0] != '.';
    for (const char *c = name; *c != '\0'; c++) {
        is_plain = is_plain && (lab_is_plain(*c) || (unsigned char)*c > 127);
    }
    if (!is_plain) {
        lab_fail_usage("new", "'%s' cannot name a collector: use letters, digits, _ and -", name);
    }
}

/* A path, as a word of a command that stands in a Makefile's variable. Frees the path. */
static char *quote_for_make(char *path) {
    if (strchr(path, '\n') != NULL || strstr(path, "\\#") != NULL) {
        lab_fail("a Makefile cannot hold the path %s", path);
    }
    char *word = lab_shell_word(path);
    char *dollars = lab_replace(word, "$", "$$");
    char *quoted = lab_replace(dollars, "#", "\\#");
    free(dollars);
    free(word);
    free(path);
    return quoted;
}

/* Frees both the text and the filling. */
static char *fill(char *text, const char *hole, char *filling) {
    char *filled = lab_replace(text, hole, filling);
    free(text);
    free(filling);
    return filled;
}

static char *collector_text(const struct source *source, const char *name) {
    char *symbol = lab_format("gc_%s_collector =", source->name);
    char *name_field = lab_format(".name = \"%s\"", source->name);
    char *text = fill(lab_replace(source->text, symbol, "gc_loaded_collector ="), name_field,
                      lab_format(".name = \"%s\"", name));
    free(symbol);
    free(name_field);
    return text;
}

static char *makefile_text(const char *name) {
    char *text = lab_replace(source_template_mk, "{{name}}", name);
    text = fill(text, "{{lab}}", quote_for_make(lab_program_path("uscheme-lab")));
    return fill(text, "{{headers}}", quote_for_make(lab_header_folder()));
}

struct file {
    char *path, *text;
};

static void write_file(struct file file) {
    FILE *stream = fopen(file.path, "wx");
    if (stream == NULL) {
        lab_fail("cannot create %s: %s", file.path, strerror(errno));
    }
    fputs(file.text, stream);
    lab_close(stream, file.path);
    free(file.path);
    free(file.text);
}

static void print_next_steps(const char *folder, const char *name) {
    char *word = lab_shell_word(folder);
    printf("Wrote %s.c, Makefile and README.md in %s. To build and test the collector:\n"
           "  make -C %s check\n",
           name, folder, word);
    free(word);
}

static void make_folder(char *folder, const struct source *source) {
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--) {
        folder[length - 1] = '\0';
    }
    const char *slash = strrchr(folder, '/');
    const char *name = slash != NULL ? slash + 1 : folder;
    require_plain(name);
    struct file files[] = {
        {lab_format("%s/%s.c", folder, name), collector_text(source, name)},
        {lab_format("%s/Makefile", folder), makefile_text(name)},
        {lab_format("%s/README.md", folder), lab_replace(source_template_md, "{{name}}", name)},
    };
    if (mkdir(folder, 0777) != 0) {
        lab_fail("cannot create %s: %s", folder,
                 errno == EEXIST ? "it already exists, and new never overwrites" : strerror(errno));
    }
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_file(files[i]);
    }
    print_next_steps(folder, name);
}

int lab_new(int argc, char **argv) {
    const struct source *source = &starter;
    for (int option = 0; (option = getopt_long(argc, argv, ":h", long_options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(help, stdout);
            return LAB_SUCCESS;
        }
        if (option != 'f') {
            lab_fail_option(option, argv);
        }
        source = find_source(optarg);
    }
    if (argc - optind != 1) {
        lab_fail_usage(argv[0], "new takes one name");
    }
    make_folder(argv[optind], source);
    return LAB_SUCCESS;
}
