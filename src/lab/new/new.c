/* uscheme-lab new: makes a folder with a collector, a Makefile and a README in it. */
#include "lab/check/stages.h"

#include <assert.h>
#include <errno.h>
#include <sys/stat.h>

/* Files that the build embeds. */
extern const char source_template_mk[], source_template_md[], source_homework_md[],
    source_plain_starter_c[], source_copy_starter_in[], source_ms_starter_in[],
    source_compact_starter_in[], source_copy_steps_md[], source_ms_steps_md[],
    source_compact_steps_md[], source_sizing_step_md[];
#define GC_BUILTIN(name) extern const char source_##name##_c[];
#include "gc/builtins.def"
#undef GC_BUILTIN

struct request {
    const char *name, *from;
    enum homework homework;
    bool own_sizing;
};

/* A homework's starter is the part to write, and then the rest of the built-in collector. */
static const struct starter {
    const char *to_write, *start_of_rest, *steps;
    unsigned step_count;
} starters[HOMEWORK_END] = {
    [HOMEWORK_COPY] = {source_copy_starter_in, "/* Allocation", source_copy_steps_md, 3},
    [HOMEWORK_MS] = {source_ms_starter_in, "static size_t resize(", source_ms_steps_md, 5},
    [HOMEWORK_COMPACT] = {source_compact_starter_in, "/* Allocation", source_compact_steps_md, 4},
};

static const char *builtin_source(const char *name) {
    static const char *const sources[][2] = {
#define GC_BUILTIN(name) {#name, source_##name##_c},
#include "gc/builtins.def"
#undef GC_BUILTIN
    };
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        if (strcmp(sources[i][0], name) == 0) {
            return sources[i][1];
        }
    }
    reject_usage("--from takes a collector that 'uscheme --gc=list' names, not '%s'", name);
}

/* The name stands in a Makefile, a C string and commands, so it may hold nothing special to them.
 * Bytes above ASCII are letters. */
static void require_plain(const char *name) {
    bool is_plain = name[0] != '\0' && name[0] != '-' && name[0] != '.';
    for (const char *c = name; *c != '\0'; c++) {
        is_plain = is_plain && (lab_is_plain(*c) || (unsigned char)*c > 127);
    }
    if (!is_plain) {
        reject_usage("'%s' cannot name a collector: use letters, digits, _ and -", name);
    }
}

/* The lab, as a word of a command that stands in a Makefile's variable. */
static char *lab_for_make(void) {
    scoped char *path = lab_own_command();
    if (strchr(path, '\n') != NULL || strstr(path, "\\#") != NULL) {
        fatal("a Makefile cannot hold the path %s", path);
    }
    scoped char *word = lab_shell_word(path);
    scoped char *dollars = lab_replace(word, "$", "$$");
    return lab_replace(dollars, "#", "\\#");
}

/* Frees both the text and the filling. */
static char *fill(char *text, const char *hole, char *filling) {
    char *filled = lab_replace(text, hole, filling);
    free(text);
    free(filling);
    return filled;
}

/* The built-in collector's default gamma would give the answer away. */
static char *leave_sizing(char *text, enum homework homework) {
    const struct gc_collector *builtin =
        gc_find_collector(homework_name(homework), &(struct gc_error){0});
    scoped char *answer = lab_format(".default_gamma = %u,", builtin->default_gamma);
    unsigned step = starters[homework].step_count + 1;
    return fill(
        text, answer,
        lab_format(".default_gamma = %u, /* Step %u */\n    .choose_size = NULL,  /* Step %u */",
                   builtin->least_gamma + 100, step, step));
}

static char *starter_text(const struct request *request) {
    const struct starter *starter = &starters[request->homework];
    const char *rest =
        strstr(builtin_source(homework_name(request->homework)), starter->start_of_rest);
    assert(rest != NULL);
    /* The starter's size_needed relies on nothing that the student writes, so it needs no `top`. */
    char *text =
        fill(lab_format("%s%s", starter->to_write, rest), "ms->top = ", lab_format("%s", ""));
    return request->own_sizing ? leave_sizing(text, request->homework) : text;
}

static char *collector_text(const struct request *request) {
    const char *origin = request->from;
    char *text = NULL;
    if (request->homework != NO_HOMEWORK) {
        origin = homework_name(request->homework);
        text = starter_text(request);
    } else {
        text = lab_format("%s", origin != NULL ? builtin_source(origin) : source_plain_starter_c);
        origin = origin != NULL ? origin : "starter";
    }
    scoped char *symbol = lab_format("gc_%s_collector =", origin);
    scoped char *name_field = lab_format(".name = \"%s\"", origin);
    text = fill(text, symbol, lab_format("gc_loaded_collector ="));
    return fill(text, name_field, lab_format(".name = \"%s\"", request->name));
}

static char *steps_text(const struct request *request) {
    const struct starter *starter = &starters[request->homework];
    char *text =
        lab_replace(starter->steps, "{{last}}", request->own_sizing ? " but `design`" : "");
    lab_append(&text, "%s", request->own_sizing ? source_sizing_step_md : "");
    return fill(text, "{{number}}", lab_format("%u", starter->step_count + 1));
}

static char *fill_template(const char *template, const struct request *request) {
    bool is_homework = request->homework != NO_HOMEWORK;
    const char *kind = homework_name(request->homework);
    char *text = lab_replace(template, "{{homework}}", is_homework ? source_homework_md : "");
    if (is_homework) {
        text = fill(text, "{{steps}}", steps_text(request));
    }
    text = fill(text, "{{options}}",
                lab_format("%s%s%s%s", is_homework ? "--homework=" : "", kind,
                           is_homework ? " " : "", request->own_sizing ? "--own-sizing " : ""));
    text = fill(text, "{{kind}}", lab_format("%s", kind));
    text = fill(text, "{{name}}", lab_format("%s", request->name));
    text = fill(text, "{{flags}}", lab_format(BUILD_FLAGS));
    return fill(text, "{{lab}}", lab_for_make());
}

/* Frees the text. */
static void write_file(const char *folder, const char *name, const char *suffix, char *text) {
    scoped char *path = lab_format("%s/%s%s", folder, name, suffix);
    FILE *file = text_create(path, "wx");
    fputs(text, file);
    close_written(file, path);
    free(text);
}

/* Whatever can be refused is refused before the folder is made. */
static void make_folder(char *folder, struct request request) {
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--) {
        folder[length - 1] = '\0';
    }
    const char *slash = strrchr(folder, '/');
    request.name = slash != NULL ? slash + 1 : folder;
    require_plain(request.name);
    char *collector = collector_text(&request);
    char *makefile = fill_template(source_template_mk, &request);
    if (mkdir(folder, 0777) != 0) {
        fatal("cannot create %s: %s", folder,
              errno == EEXIST ? "it already exists, and new never overwrites" : strerror(errno));
    }
    write_file(folder, request.name, ".c", collector);
    write_file(folder, "Makefile", "", makefile);
    write_file(folder, "README", ".md", fill_template(source_template_md, &request));
    scoped char *word = lab_shell_word(folder);
    printf("Wrote %s.c, Makefile and README.md in %s. To build and test the collector:\n"
           "  make -C %s check\n",
           request.name, folder, word);
}

int lab_new(int argc, char **argv) {
    const char *kind = NULL;
    struct request request = {0};
    const struct option_row rows[] = {
        {.help = "Usage: uscheme-lab new [--homework=KIND [--own-sizing] | --from=COLLECTOR] NAME\n"
                 "Make the folder NAME, with NAME.c, a Makefile and a README. Nothing is "
                 "overwritten.\n"
                 "The collector allocates and grows but never reclaims, and its comments say what "
                 "to write.\n"},
        {"--homework=copy|ms|compact", "give it the shape of that assignment", .text = &kind},
        {"--own-sizing", "with --homework: leave choose_size and the default gamma to write too",
         .flag = &request.own_sizing},
        {"--from=COLLECTOR", "start from the source of a built-in collector instead",
         .text = &request.from},
        {.help = "\nExample:\n  uscheme-lab new mine --homework=copy && make -C mine check"},
        {0},
    };
    char **names = parse_options(rows, argc, argv);
    if (request.from != NULL && kind != NULL) {
        reject_usage("--from and --homework cannot be used together");
    }
    if (request.own_sizing && kind == NULL) {
        reject_usage("--own-sizing needs --homework");
    }
    if (names[0] == NULL || names[1] != NULL) {
        reject_usage("new takes one name");
    }
    request.homework = kind != NULL ? homework_named(kind) : NO_HOMEWORK;
    make_folder(names[0], request);
    return LAB_SUCCESS;
}
