/* The file has the format that Bash writes: a line of # and the time starts each entry, so an entry
 * may have many lines. Later releases must read it. */
#include "toplevel/toplevel.h"

#include <readline/history.h>

enum { MOST_ENTRIES = 1000 };

static const struct output_kind history_kind = {"USCHEME_HISTORY", "#[0-9]+\r?\n"};

static char history_path[PATH_MAX]; /* empty if there is no file */

static void give_up_file(const char *reason) {
    print_warning("cannot keep history in %s: %s", history_path, reason);
    history_path[0] = '\0';
}

static void check_history(int error) {
    if (error != 0) {
        give_up_file(strerror(error));
    }
}

static bool looks_like_stamp(const char *line) {
    size_t digits = line[0] == '#' ? strspn(line + 1, "0123456789") : 0;
    return digits > 0 && (line[1 + digits] == '\n' || line[1 + digits] == '\0');
}

struct entry {
    char stamp[32];   /* empty in a file with no stamps, where each line is an entry */
    ARRAY(char) text; /* its lines, each with a newline */
};

static void add_line(struct entry *entry, const char *line) {
    for (; *line != '\0'; line++) {
        array_push(&entry->text, *line);
    }
    if (entry->text.count > 0) {
        array_push(&entry->text, '\n');
    }
}

static void finish_entry(struct entry *entry) {
    if (entry->text.count > 0) {
        array_last(&entry->text) = '\0';
        add_history(entry->text.items);
        if (entry->stamp[0] != '\0') {
            add_history_time(entry->stamp);
        }
    }
    entry->text.count = 0;
}

/* Readline's own reader takes any line that starts with # and a digit for a stamp. Here a stamp is
 * nothing but those, and the line after one is always text. */
static void read_entries(FILE *file) {
    struct entry entry = {0};
    char *line = NULL;
    size_t size = 0;
    bool follows_stamp = false;
    while (getline(&line, &size, file) >= 0) {
        line[strcspn(line, "\r\n")] = '\0';
        bool is_stamp = !follows_stamp && looks_like_stamp(line);
        if (is_stamp || entry.stamp[0] == '\0') {
            finish_entry(&entry);
        }
        if (is_stamp) {
            snprintf(entry.stamp, sizeof entry.stamp, "%s", line);
        } else {
            add_line(&entry, line);
        }
        follows_stamp = is_stamp;
    }
    check_history(ferror(file) ? errno : 0);
    finish_entry(&entry);
    free(entry.text.items);
    free(line);
}

void load_history(char *const *programs) {
    clear_history(); /* the command line may name the terminal twice */
    history_comment_char = '#';
    history_write_timestamps = true;
    if (getenv("USCHEME_HISTORY") != NULL) {
        snprintf(history_path, sizeof history_path, "%s", getenv("USCHEME_HISTORY"));
    } else if (getenv("HOME") != NULL) {
        snprintf(history_path, sizeof history_path, "%s/.uscheme_history", getenv("HOME"));
    }
    FILE *file = fopen(history_path, "r");
    if (file != NULL) {
        read_entries(file);
        fclose(file);
    } else if (errno != ENOENT) {
        check_history(errno);
    }
    if (output_refusal(history_kind, history_path, programs) != NULL) {
        give_up_file("it is a program, or holds something else");
    }
    /* Rewriting is rare, since it could lose what another session appends just then. */
    bool is_overfull = history_length > 2 * MOST_ENTRIES;
    stifle_history(MOST_ENTRIES);
    if (is_overfull && history_path[0] != '\0') {
        check_history(write_history(history_path));
    }
}

/* A later line that looks like a stamp gets a blank before it, which means nothing to a form. */
static char *disguise_stamps(const char *entry) {
    char *text = allocate(2 * strlen(entry) + 1);
    for (char *end = text; *entry != '\0'; entry++) {
        *end++ = *entry;
        if (*entry == '\n' && looks_like_stamp(entry + 1)) {
            *end++ = ' ';
        }
    }
    return text;
}

void remember_entry(const char *entry) {
    char *text = disguise_stamps(entry);
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (last == NULL || strcmp(last->line, text) != 0) {
        add_history(text);
        if (history_path[0] != '\0') {
            int error = append_history(1, history_path);
            check_history(error == ENOENT ? write_history(history_path) : error);
        }
    }
    free(text);
}
