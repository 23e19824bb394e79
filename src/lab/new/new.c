/* uscheme-lab new: makes a folder with a collector, a Makefile and a README in it. */
#include "lab/check/stages.h"
#include "lab/common/build.h"
#include "lab/common/lab.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Files that the build embeds. */
extern const char source_template_mk[], source_template_md[], source_homework_md[],
    source_plain_starter_c[], source_copy_starter_c[], source_ms_starter_c[],
    source_compact_starter_c[], source_copy_steps_md[], source_ms_steps_md[],
    source_compact_steps_md[];
#define GC_BUILTIN(name) extern const char source_##name##_c[];
#include "gc/builtins.def"
#undef GC_BUILTIN

struct source {
    const char *name, *text; /* the name is the one in the text's descriptor */
    const char *steps;       /* for the README; only a homework has them */
};

static const struct source starters[HOMEWORK_END] = {
    [NO_HOMEWORK] = {"starter", source_plain_starter_c, NULL},
    [HOMEWORK_COPY] = {"starter", source_copy_starter_c, source_copy_steps_md},
    [HOMEWORK_MS] = {"starter", source_ms_starter_c, source_ms_steps_md},
    [HOMEWORK_COMPACT] = {"starter", source_compact_starter_c, source_compact_steps_md},
};

static const struct source builtins[] = {
#define GC_BUILTIN(name) {#name, source_##name##_c, NULL},
#include "gc/builtins.def"
#undef GC_BUILTIN
};

static const struct source *find_builtin(const char *name) {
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

/* The bare name if PATH leads to this lab, so that the folder holds nothing of this machine. */
static char *lab_command(void) {
    const char *name = lab_program_name("uscheme-lab");
    char *path = lab_program_path("uscheme-lab");
    char *found = lab_find_command(name);
    char *command = lab_format("%s", found != NULL && strcmp(found, path) == 0 ? name : path);
    free(found);
    free(path);
    return command;
}

static char *makefile_text(const char *name, enum homework homework) {
    char *text = lab_replace(source_template_mk, "{{name}}", name);
    text = fill(text, "{{flags}}", lab_format(BUILD_FLAGS));
    text = fill(text, "{{option}}",
                homework == NO_HOMEWORK ? lab_format("%s", "")
                                        : lab_format("--homework=%s ", homework_name(homework)));
    return fill(text, "{{lab}}", quote_for_make(lab_command()));
}

static char *readme_text(const char *name, enum homework homework) {
    char *section = lab_format("%s", homework != NO_HOMEWORK ? source_homework_md : "");
    if (homework != NO_HOMEWORK) {
        section = fill(section, "{{steps}}", lab_format("%s", starters[homework].steps));
        section = fill(section, "{{kind}}", lab_format("%s", homework_name(homework)));
    }
    char *text = fill(lab_format("%s", source_template_md), "{{homework}}", section);
    return fill(text, "{{name}}", lab_format("%s", name));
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

static void make_folder(char *folder, const struct source *source, enum homework homework) {
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--) {
        folder[length - 1] = '\0';
    }
    const char *slash = strrchr(folder, '/');
    const char *name = slash != NULL ? slash + 1 : folder;
    require_plain(name);
    struct file files[] = {
        {lab_format("%s/%s.c", folder, name), collector_text(source, name)},
        {lab_format("%s/Makefile", folder), makefile_text(name, homework)},
        {lab_format("%s/README.md", folder), readme_text(name, homework)},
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
    const char *kind = NULL;
    const char *from = NULL;
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab new [--homework=KIND | --from=COLLECTOR] NAME\n"
                 "Make the folder NAME, with NAME.c, a Makefile and a README. Nothing is "
                 "overwritten.\n"
                 "The collector allocates and grows but never reclaims, and its comments say what "
                 "to write.\n"},
        {"--homework=copy|ms|compact", "give it the shape of that assignment", .text = &kind},
        {"--from=COLLECTOR", "start from the source of a built-in collector instead",
         .text = &from},
        {.help = "\nExample:\n  uscheme-lab new mine --homework=copy && make -C mine check"},
        {0},
    };
    char **names = parse_options(rows, argc, argv);
    if (from != NULL && kind != NULL) {
        reject_usage("--from and --homework cannot be used together");
    }
    if (names[0] == NULL || names[1] != NULL) {
        reject_usage("new takes one name");
    }
    enum homework homework = kind != NULL ? homework_named(kind) : NO_HOMEWORK;
    make_folder(names[0], from != NULL ? find_builtin(from) : &starters[homework], homework);
    return LAB_SUCCESS;
}
