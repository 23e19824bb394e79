#include "common/common.h"

#include "gc.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>

enum { HELP_COLUMN = 25, HELP_WIDTH = 100, FIRST_ROW_CODE = 256 };

/* Values */

static void expect(bool is_valid, const char *what, const char *wanted, const char *text) {
    if (!is_valid) {
        reject_usage("%s takes %s, not '%s'", what, wanted, text);
    }
}

int64_t whole_value(const char *what, const char *text, int64_t least, int64_t most) {
    int64_t number = 0;
    if (!isdigit((unsigned char)text[0]) || !parse_whole(text, least, most, &number)) {
        reject_usage("%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", what,
                     least, most, text);
    }
    return number;
}

static double number_value(const char *what, const char *text, size_t most) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end != '\0' || !(number > 0 && number <= (double)most)) {
        reject_usage("%s takes a number above 0 and up to %zu, not '%s'", what, most, text);
    }
    return number;
}

size_t cells_value(const char *what, const char *text) {
    size_t cells = 0;
    expect(gc_parse_size(text, &cells), what,
           "a positive number of cells, or of bytes with K, M or G", text);
    return cells;
}

unsigned gamma_value(const char *what, const char *text) {
    unsigned hundredths = 0;
    expect(gc_parse_gamma(text, &hundredths), what,
           "heap size / live data with at most two decimals, such as 2.5", text);
    return hundredths;
}

/* `words` is such as "all|summary|none". */
static void expect_word(const char *what, const char *words, const char *text) {
    char wanted[200] = "";
    for (const char *word = words; *word != '\0'; word += strspn(word, "|")) {
        int length = (int)strcspn(word, "|");
        if (strncmp(word, text, length) == 0 && text[length] == '\0') {
            return;
        }
        const char *joint = word[length] == '\0' ? " or " : ", ";
        size_t end = strlen(wanted);
        snprintf(wanted + end, sizeof wanted - end, "%s%.*s", end > 0 ? joint : "", length, word);
        word += length;
    }
    expect(false, what, wanted, text);
}

void for_each_item(const char *list, void (*take)(void *context, const char *item), void *context) {
    char *copy = checked(strdup(list));
    for (char *rest = copy; rest != NULL;) {
        take(context, strsep(&rest, ","));
    }
    free(copy);
}

/* `text` is NULL if the option came with no value. */
static void store(const struct option_row *row, const char *text) {
    char what[64];
    snprintf(what, sizeof what, "%.*s", (int)strcspn(row->spelling, "[="), row->spelling);
    if (strchr(row->spelling, '|') != NULL) {
        expect_word(what, strchr(row->spelling, '=') + 1, text);
    }
    if (row->flag != NULL) {
        *row->flag = true;
    }
    if (row->text != NULL) {
        *row->text = text;
    } else if (row->count != NULL) {
        *row->count = text != NULL ? (size_t)whole_value(what, text, 1, (int64_t)row->most) : 1;
    } else if (row->number != NULL) {
        *row->number = number_value(what, text, row->most);
    } else if (row->cells != NULL) {
        *row->cells = cells_value(what, text);
    } else if (row->gamma != NULL) {
        *row->gamma = gamma_value(what, text);
    } else if (row->take != NULL) {
        row->take(row->context, text);
    }
}

/* Help */

static void print_option(const struct option_row *row) {
    int column = printf("  %s", row->spelling);
    for (const char *word = row->help; *word != '\0'; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (word == row->help ? column + 2 > HELP_COLUMN : column + length >= HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", length, word);
        word += length;
    }
    putchar('\n');
}

static _Noreturn void show_help(const struct option_row *rows) {
    for (; rows->help != NULL; rows++) {
        if (rows->spelling != NULL) {
            print_option(rows);
        } else {
            puts(rows->help);
        }
    }
    exit_after_printing();
}

/* Parsing */

static struct option long_option(const char *spelling, int code) {
    const char *name = spelling + strspn(spelling, "-");
    size_t length = strcspn(name, "[=");
    int argument = name[length] == '[' ? optional_argument : required_argument;
    return (struct option){checked(strndup(name, length)),
                           name[length] != '\0' ? argument : no_argument, NULL, code};
}

char **parse_options(const struct option_row *rows, int argc, char **argv) {
    ARRAY(struct option) options = {0};
    array_push(&options, long_option("--help", 'h'));
    for (int i = 0; rows[i].help != NULL; i++) {
        if (rows[i].spelling != NULL) {
            array_push(&options, long_option(rows[i].spelling, FIRST_ROW_CODE + i));
        }
    }
    array_push(&options, (struct option){0});
    argv[0] = (char *)this_program.name; /* for getopt's own messages */
    for (int code = 0; (code = getopt_long_only(argc, argv, "h", options.items, NULL)) != -1;) {
        if (code == 'h') {
            show_help(rows);
        } else if (code < FIRST_ROW_CODE) {
            fprintf(stderr, "Try '%s --help'.\n", this_program.command);
            exit_early(EXIT_USAGE);
        }
        store(&rows[code - FIRST_ROW_CODE], optarg);
    }
    for (size_t i = 0; i < options.count; i++) {
        free((char *)options.items[i].name);
    }
    free(options.items);
    return argv + optind;
}
