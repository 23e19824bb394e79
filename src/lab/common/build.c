#include "lab/common/lab.h"

#include <dirent.h>
#include <unistd.h>

enum { CPU_SECONDS = 30, SECONDS = 90, NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

extern const char source_frame_sh[];

/* As in make, $CC may be several words. */
static const char command[] =
    "exec ${CC:-cc} " BUILD_FLAGS " -fPIC -pthread -iquote \"$1\" -iquote \"$2\" -I\"$1\" "
    "-o \"$3\" -x c \"$4\" ${5:+-Dgc_loaded_collector=gc_wrapped_collector "
    "\"$5\"} " LAB_COLLECTOR_LDFLAGS " -lm";

static const char *const our_names[] = {"collector.h", "gc.h", "support", NULL};

static bool is_in_folder(const char *folder, const char *name) {
    scoped char *path = lab_format("%s/%s", folder, name);
    return access(path, F_OK) == 0;
}

static void link_into(const char *folder, const char *home, const char *name) {
    scoped char *file = lab_format("%s/%s", home, name);
    scoped char *target = realpath(file, NULL);
    scoped char *link = lab_format("%s/%s", folder, name);
    if (target != NULL) {
        int ignored = symlink(target, link); /* an earlier link of that name stays */
        (void)ignored;
    }
}

/* A compiler looks beside the source first, and might find an old copy of our headers there. Then
 * the source is compiled from `folder`, among links to our headers and to its other neighbours. */
static bool mirror_if_copied(const char *home, const char *headers, const char *folder) {
    bool has_copies = is_in_folder(home, "collector.h") || is_in_folder(home, "gc.h");
    DIR *listing = has_copies ? opendir(home) : NULL;
    if (listing == NULL) {
        return false;
    }
    for (const char *const *name = our_names; *name != NULL; name++) {
        link_into(folder, headers, *name);
    }
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;) {
        if (strcmp(entry->d_name, BUILD_LIBRARY) != 0) {
            link_into(folder, home, entry->d_name);
        }
    }
    closedir(listing);
    return true;
}

static char *messages_of(const struct process_result *result) {
    enum { MOST_BYTES = 8000 };
    return lab_format("%.*s%s%s", MOST_BYTES, result->errors.bytes,
                      result->errors.size > MOST_BYTES ? "\n...\n" : "",
                      result->ending == PROCESS_EXITED ? "" : "The compiler did not finish.\n");
}

/* Why no compiler should be given the source, or NULL. C begins with ASCII, which has a zero beside
 * it in UTF-16; or with a byte order mark. */
static char *refuse(const char *source, bool has_frame) {
    enum { LONGEST_TEXT = 1 << 20 };
    FILE *file = fopen(source, "rb");
    if (file == NULL) {
        return NULL;
    }
    scoped char *text = allocate(LONGEST_TEXT + 1);
    size_t size = fread(text, 1, LONGEST_TEXT, file);
    fclose(file);
    bool is_utf16 =
        size >= 2 && ((text[0] == '\0') != (text[1] == '\0') || memcmp(text, "\xff\xfe", 2) == 0 ||
                      memcmp(text, "\xfe\xff", 2) == 0);
    bool is_ours = strstr(text, "gc_loaded_collector") != NULL;
    bool is_books = !is_ours && (strstr(text, "allocloc") || strstr(text, "\"all.h\""));
    if (is_utf16) {
        return lab_format("%s is in UTF-16, which a C compiler cannot read; save it as UTF-8\n",
                          source);
    }
    if (is_books && !has_frame) {
        return lab_format("%s is written for the book's interface, not for collector.h: grade it "
                          "with --frame=DIR, the folder that was handed out\n"
                          "Or run make there, and then: uscheme-lab check --interpreter=PROGRAM "
                          "--homework=copy|ms\n",
                          source);
    }
    return NULL;
}

struct build build_collector(const char *source, const char *folder) {
    char *refusal = refuse(source, false);
    return refusal != NULL ? (struct build){NULL, refusal, true}
                           : build_wrapped(source, NULL, folder);
}

struct build build_in_frame(const char *frame, const char *kind, const char *source,
                            const char *folder) {
    char *refusal = refuse(source, true);
    if (refusal != NULL) {
        return (struct build){NULL, refusal, true};
    }
    const char *words[] = {"/bin/sh", "-c", source_frame_sh, "sh", frame, kind, source, NULL};
    struct process_result result =
        process_run(&(struct process_request){words, .folder = folder, .timeout = 4 * SECONDS,
                                              .cpu_seconds = CPU_SECONDS, .output_limit = 1 << 24});
    int status = result.ending == PROCESS_EXITED ? result.code : 1;
    struct build build = {status == 0 ? lab_format("%s", result.output.bytes) : NULL,
                          messages_of(&result), .is_refused = status > 1};
    process_free(&result);
    return build;
}

struct build build_wrapped(const char *source, const char *wrapper, const char *folder) {
    scoped char *library = lab_format("%s/%s", folder, BUILD_LIBRARY);
    const char *slash = strrchr(source, '/');
    const char *name = slash != NULL ? slash + 1 : source;
    scoped char *home =
        slash != NULL ? lab_format("%.*s", (int)(name - source), source) : lab_format(".");
    scoped char *headers = lab_header_folder();
    scoped char *operand = mirror_if_copied(home, headers, folder)
                               ? lab_format("%s/%s", folder, name)
                               : lab_format("%s%s", strchr("-@", source[0]) ? "./" : "", source);
    const char *words[] = {"/bin/sh", "-c",    command, "sh",    headers,
                           home,      library, operand, wrapper, NULL};
    struct process_result result = process_run(&(struct process_request){
        .argv = words, .timeout = SECONDS, .cpu_seconds = CPU_SECONDS, .output_limit = 1 << 24});
    bool has_exited = result.ending == PROCESS_EXITED;
    if (result.ending == PROCESS_NOT_STARTED ||
        (has_exited && (result.code == NOT_EXECUTABLE || result.code == NOT_FOUND))) {
        fatal("cannot run the C compiler; install cc, or name another in CC");
    }
    struct build build = {has_exited && result.code == 0 ? lab_format("%s", library) : NULL,
                          .messages = messages_of(&result)};
    process_free(&result);
    return build;
}

void build_free(struct build *build) {
    free(build->library);
    free(build->messages);
    *build = (struct build){0};
}
