/* Reading and writing scripts. */
#include "lab/check/trial.h"

enum { DEFAULT_CEILING = 1 << 20 };

const char *const script_root_names[ROOT_COUNT] = {"xs",     "ys",     "zs",     "ws",
                                                   "quote1", "quote2", "temp1",  "temp2",
                                                   "local1", "local2", "local3", "local4"};

static const struct form {
    const char *spelling;
    size_t objects;
    bool has_parts;
} forms[] = {
#define STEP(action, ...) {__VA_ARGS__},
#include "lab/check/steps.def"
#undef STEP
};

/* Reading */

static const char blanks[] = " \t\r";

static bool is_placeholder(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool read_operand(enum role role, const char *word, struct operand *operand) {
    *operand = (struct operand){.role = role};
    for (int i = 0; i < ROOT_COUNT; i++) {
        if (word[0] == script_root_names[i][0] && strcmp(word, script_root_names[i]) == 0) {
            *operand = (struct operand){role, .is_root = true, .number = i};
            return role == ROLE_ROOT || role == ROLE_VALUE;
        }
    }
    if (role == ROLE_VALUE) {
        return strcmp(word, "nil") == 0 ||
               parse_whole(word, -GREATEST_NUMBER, GREATEST_NUMBER, &operand->number);
    }
    return role != ROLE_ROOT &&
           parse_whole(word, role == ROLE_COUNT ? 1 : 0, GREATEST_NUMBER, &operand->number);
}

/* NULL ends the words. */
static bool read_as(enum action action, char *const *words, struct step *step) {
    *step = (struct step){.action = action};
    struct operand *operand = step->operands;
    const char *wanted = forms[action].spelling;
    for (; *wanted != '\0' && *words != NULL; words++) {
        size_t length = is_placeholder(*wanted) ? 1 : strcspn(wanted, " ");
        bool fits = is_placeholder(*wanted)
                        ? read_operand(*wanted, *words, operand++)
                        : strncmp(*words, wanted, length) == 0 && (*words)[length] == '\0';
        if (!fits) {
            return false;
        }
        wanted += length + (wanted[length] == ' ');
    }
    return *wanted == '\0' && *words == NULL;
}

static struct step read_step(const char *text) {
    enum { TOO_MANY_WORDS = 7 };
    scoped char *copy = checked(strdup(text));
    char *words[TOO_MANY_WORDS + 1] = {strtok(copy, blanks)};
    for (size_t i = 1; i < TOO_MANY_WORDS; i++) {
        words[i] = strtok(NULL, blanks);
    }
    struct step step;
    for (enum action action = 0; !read_as(action, words, &step);) {
        if (++action == ACTION_COUNT) {
            reject_usage("'%.100s' is not a step of a script", text + strspn(text, blanks));
        }
    }
    return step;
}

void script_add(struct script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scoped char *text = lab_vformat(format, arguments);
    va_end(arguments);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, ";\n")) != NULL;) {
        if (line[strspn(line, blanks)] != '\0') {
            array_push(script, read_step(line));
        }
    }
}

/* Writing */

static struct gc_phrase operand_text(struct operand operand) {
    if (operand.is_root) {
        return gc_phrase("%s", script_root_names[operand.number]);
    }
    bool is_nil = operand.role == ROLE_VALUE && operand.number == 0;
    return is_nil ? gc_phrase("nil") : gc_phrase("%" PRId64, operand.number);
}

char *script_text(const struct script *script) {
    char *text = lab_format("%s", "");
    for (size_t i = 0; i < script->count; i++) {
        const struct operand *operand = script->items[i].operands;
        lab_append(&text, "%s", i > 0 ? "; " : "");
        for (const char *c = forms[script->items[i].action].spelling; *c != '\0'; c++) {
            lab_append(&text, "%s",
                       (is_placeholder(*c) ? operand_text(*operand++) : gc_phrase("%c", *c)).text);
        }
    }
    return text;
}

/* Measuring */

/* The N of a step that has one. */
static size_t count_of(const struct step *step) {
    return (size_t)step->operands[step->operands[0].role == ROLE_COUNT ? 0 : 1].number;
}

size_t step_parts(const struct step *step) {
    return forms[step->action].has_parts ? count_of(step) : 1;
}

size_t step_objects(const struct step *step) {
    size_t times = step->action == CHURN ? count_of(step) : step_parts(step);
    return forms[step->action].objects * times + (step->action == MAKE_FAN);
}

size_t script_objects(const struct script *script) {
    size_t objects = 0;
    for (size_t i = 0; i < script->count; i++) {
        objects += step_objects(&script->items[i]);
    }
    return objects;
}

size_t script_option(const struct script *script, enum action option, size_t otherwise) {
    for (size_t i = script->count; i > 0; i--) {
        if (script->items[i - 1].action == option) {
            int64_t number = script->items[i - 1].operands[0].number;
            return number > 0 ? (size_t)number : 1;
        }
    }
    return otherwise;
}

size_t script_ceiling(const struct script *script) {
    return script_option(script, USE_FIXED_HEAP,
                         script_option(script, USE_MAX_HEAP, DEFAULT_CEILING));
}
