/* Finding a collector: a built-in one by name, or a shared object by path. */
#include "heap.h"

#include <dlfcn.h>
#include <limits.h>

/* The build makes builtins.def from the list of collectors in gc/local.mk. */
#define GC_BUILTIN(name) extern const struct gc_collector gc_##name##_collector;
#include "gc/builtins.def"
#undef GC_BUILTIN

static const struct gc_collector *const builtins[] = {
#define GC_BUILTIN(name) &gc_##name##_collector,
#include "gc/builtins.def"
};

enum { BUILTIN_COUNT = sizeof builtins / sizeof builtins[0] };

const struct gc_collector *gc_builtin_collector(size_t index) {
    return index < BUILTIN_COUNT ? builtins[index] : NULL;
}

const char *gc_collector_name(const struct gc_collector *collector) {
    return collector->name;
}

const char *gc_collector_summary(const struct gc_collector *collector) {
    return collector->summary;
}

bool gc_refuse(struct gc_error *error, bool is_usage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->is_usage = is_usage;
    return false;
}

/* The first required field that the descriptor leaves out, or NULL. */
static const char *missing_field(const struct gc_collector *collector) {
    const struct {
        const char *name;
        bool is_present;
    } fields[] = {
        {"name", collector->name != NULL},
        {"summary", collector->summary != NULL},
        {"create", collector->create != NULL},
        {"destroy", collector->destroy != NULL},
        {"take_run", collector->take_run != NULL},
        {"return_run", collector->return_run != NULL},
        {"collect", collector->collect != NULL},
        {"size_needed", collector->size_needed != NULL},
        {"resize", collector->resize != NULL},
        {"visit_regions", collector->visit_regions != NULL},
    };
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (!fields[i].is_present) {
            return fields[i].name;
        }
    }
    return NULL;
}

static bool check_descriptor(const struct gc_collector *collector, const char *path,
                             struct gc_error *error) {
    if (collector == NULL) {
        return gc_refuse(error, true,
                         "%s is not a collector: it does not define the symbol gc_loaded_collector",
                         path);
    }
    if (collector->abi_version != GC_ABI_VERSION) {
        return gc_refuse(error, true,
                         "%s was built for ABI version %u, but this is version %d; rebuild it "
                         "with .abi_version = GC_ABI_VERSION",
                         path, collector->abi_version, GC_ABI_VERSION);
    }
    const char *missing = missing_field(collector);
    if (missing != NULL) {
        return gc_refuse(error, true, "%s: gc_loaded_collector must set .%s", path, missing);
    }
    if (collector->least_gamma < 100 || collector->default_gamma <= collector->least_gamma) {
        return gc_refuse(error, true,
                         "%s: .least_gamma must be at least 100, and .default_gamma above it; "
                         "both are in hundredths",
                         path);
    }
    return true;
}

/* A collector that loads stays loaded, since any number of heaps may use it. */
static const struct gc_collector *load(const char *path, struct gc_error *error) {
    /* Given no slash, dlopen would search the system's folders and not this one. */
    char local[PATH_MAX + 1];
    (void)snprintf(local, sizeof local, "./%s", path);
    void *library = dlopen(strchr(path, '/') != NULL ? path : local, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        const char *reason = dlerror();
        gc_refuse(error, true, "cannot load the collector: %s%s", reason != NULL ? reason : path,
                  strstr(path, ".so") == NULL ? "; give the .so file that make builds" : "");
        return NULL;
    }
    const struct gc_collector *collector = dlsym(library, "gc_loaded_collector");
    if (!check_descriptor(collector, path, error)) {
        dlclose(library);
        return NULL;
    }
    return collector;
}

const struct gc_collector *gc_find_collector(const char *name, struct gc_error *error) {
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        if (strcmp(name, builtins[i]->name) == 0) {
            return builtins[i];
        }
    }
    if (strpbrk(name, "/.") != NULL) {
        return load(name, error);
    }
    char names[256] = "";
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        size_t length = strlen(names);
        (void)snprintf(names + length, sizeof names - length, "%s, ", builtins[i]->name);
    }
    gc_refuse(error, true, "unknown collector '%.200s'; choose %sor the path of a .so file", name,
              names);
    return NULL;
}
