/* Reading and writing scripts. */
#include "lab/check/script.h"

#include "lab/common/lab.h"
#include "verify/finding.h"

#include <inttypes.h>

enum { GREATEST_NUMBER = 1000000000, DEFAULT_CEILING = 1 << 20 };

const char *const script_root_names[ROOT_COUNT] = {"xs",     "ys",     "zs",     "ws",
                                                   "quote1", "quote2", "temp1",  "temp2",
                                                   "local1", "local2", "local3", "local4"};

static const struct form {
    const char *spelling;
    size_t objects; /* that the step makes; for each of its count, unless that is a size */
} forms[ACTION_COUNT] = {
    [USE_GROWTH_UNIT] = {"growth-unit N", 0},
    [USE_MAX_HEAP] = {"max-heap F", 0},
    [USE_FIXED_HEAP] = {"heap F", 0},
    [USE_GAMMA] = {"gamma least + F", 0},
    [USE_SHRINKING] = {"shrink", 0},
    [USE_STRESS] = {"stress N", 0},
    [USE_NO_VERIFIER] = {"unverified", 0},
    [MAKE_PAIR] = {"R = pair V V", 1},
    [MAKE_OBJECT] = {"R = object N V", 1},
    [MAKE_CDR_CHAIN] = {"R = cdr-chain N", 1},
    [MAKE_CAR_CHAIN] = {"R = car-chain N", 1},
    [MAKE_OBJECT_CHAIN] = {"R = object-chain N", 1},
    [MAKE_ZIGZAG] = {"R = zigzag N", 2},
    [MAKE_FAN] = {"R = fan N", 2},
    [MAKE_FRAMES] = {"frames N", 1},
    [MAKE_GARBAGE] = {"garbage N", 1},
    [CHURN] = {"churn N", 1},
    [ASSIGN] = {"R = V", 0},
    [LOAD] = {"R = word I of R", 0},
    [STORE] = {"word I of R = V", 0},
    [DISGUISE] = {"R = address of R", 0},
    [POINT] = {"point at R + F", 0},
    [PAUSE] = {"pause", 0},
    [COLLECT] = {"collect", 0},
    [COLLECT_HOLDING] = {"collect holding R", 0},
};

/* Reading */

struct word {
    char text[24];
};

/* The next word of the text, or an empty one. One that is too long to mean anything is "?". */
static struct word next_word(const char **text) {
    struct word word = {""};
    *text += strspn(*text, " \t\r");
    size_t length = strcspn(*text, " \t\r");
    bool fits = length < sizeof word.text;
    memcpy(word.text, fits ? *text : "?", fits ? length : 1);
    *text += length;
    return word;
}

static bool is_placeholder(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool read_operand(enum role role, struct word word, struct operand *operand) {
    *operand = (struct operand){.role = role};
    for (int i = 0; i < ROOT_COUNT; i++) {
        if (strcmp(word.text, script_root_names[i]) == 0) {
            *operand = (struct operand){role, .is_root = true, .number = i};
            return role == ROLE_ROOT || role == ROLE_VALUE;
        }
    }
    if (role == ROLE_VALUE) {
        return strcmp(word.text, "nil") == 0 ||
               parse_whole(word.text, -GREATEST_NUMBER, GREATEST_NUMBER, &operand->number);
    }
    return role != ROLE_ROOT &&
           parse_whole(word.text, role == ROLE_COUNT ? 1 : 0, GREATEST_NUMBER, &operand->number);
}

static bool read_as(enum action action, const char *text, struct step *step) {
    *step = (struct step){.action = action};
    struct operand *operand = step->operands;
    for (const char *spelling = forms[action].spelling; *spelling != '\0';) {
        struct word wanted = next_word(&spelling);
        struct word word = next_word(&text);
        bool fits = is_placeholder(wanted.text[0]) ? read_operand(wanted.text[0], word, operand++)
                                                   : strcmp(word.text, wanted.text) == 0;
        if (!fits) {
            return false;
        }
    }
    return next_word(&text).text[0] == '\0';
}

static struct step read_step(const char *text) {
    struct step step;
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        if (read_as(action, text, &step)) {
            return step;
        }
    }
    reject_usage("'%.100s' is not a step of a script", text + strspn(text, " \t\r"));
}

void script_add(struct script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = lab_vformat(format, arguments);
    va_end(arguments);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, ";\n")) != NULL;) {
        if (line[strspn(line, " \t\r")] != '\0') {
            array_push(script, read_step(line));
        }
    }
    free(text);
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
    return step->action >= MAKE_CDR_CHAIN && step->action <= MAKE_GARBAGE ? count_of(step) : 1;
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
