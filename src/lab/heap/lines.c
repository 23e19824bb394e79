/* Jansson holds a whole value in memory, and one line may have millions of references. So this
 * reads a token at a time. */
#include "lab/heap/heap.h"

#include <ctype.h>

struct scanner {
    struct input input;
    uint64_t line;
    int next;       /* the first byte after the token */
    char token[40]; /* a newline at the end of a line, and empty at the end of the file */
};

static bool is_punctuation(int byte) {
    return byte == '[' || byte == ']' || byte == '{' || byte == '}' || byte == ',' || byte == ':' ||
           byte == '\n';
}

static bool is_blank(int byte) {
    return byte == ' ' || byte == '\t';
}

static void advance(struct scanner *scanner) {
    int byte = scanner->next;
    size_t length = 0;
    scanner->line += scanner->token[0] == '\n';
    while (is_blank(byte)) {
        byte = input_byte(scanner->input);
    }
    for (bool goes_on = byte != EOF; goes_on && length + 1 < sizeof scanner->token;) {
        scanner->token[length++] = (char)(isprint(byte) || byte == '\n' ? byte : '?');
        goes_on = !is_punctuation(byte);
        byte = input_byte(scanner->input);
        goes_on = goes_on && byte != EOF && !is_blank(byte) && !is_punctuation(byte);
    }
    scanner->token[length] = '\0';
    scanner->next = byte;
}

static bool is_at_line_end(const struct scanner *scanner) {
    return scanner->token[0] == '\n' || scanner->token[0] == '\0';
}

static _Noreturn void fail_expecting(const struct scanner *scanner, const char *wanted) {
    const char *quote = is_at_line_end(scanner) ? "" : "'";
    fatal("%s: line %" PRIu64 ": expected %s, not %s%s%s", scanner->input.name, scanner->line,
          wanted, quote, is_at_line_end(scanner) ? "the end of the line" : scanner->token, quote);
}

static bool take(struct scanner *scanner, const char *token) {
    if (strcmp(scanner->token, token) != 0) {
        return false;
    }
    advance(scanner);
    return true;
}

static void require(struct scanner *scanner, const char *token, const char *wanted) {
    if (!take(scanner, token)) {
        fail_expecting(scanner, wanted);
    }
}

/* JSON has no leading zeros, which other notations use for octal. */
static int64_t read_integer(struct scanner *scanner, int64_t least, const char *wanted) {
    const char *digits = scanner->token + (scanner->token[0] == '-');
    int64_t number = 0;
    if (!parse_whole(scanner->token, least, INT64_MAX, &number) ||
        (digits[0] < '1' && digits[1] != '\0')) {
        fail_expecting(scanner, wanted);
    }
    advance(scanner);
    return number;
}

/* Null and negative numbers name no object. */
static void read_references(struct scanner *scanner, const struct heap_sink *sink) {
    require(scanner, "[", "a list of references");
    if (take(scanner, "]")) {
        return;
    }
    do {
        const char *wanted = "a reference, which is null or an integer up to 2^63 - 1";
        int64_t address = take(scanner, "null") ? -1 : read_integer(scanner, INT64_MIN, wanted);
        if (address >= 0) {
            sink->add_reference(sink->context, (uint64_t)address);
        }
    } while (take(scanner, ","));
    require(scanner, "]", "',' or ']'");
}

static void read_roots(struct scanner *scanner, const struct heap_sink *sink) {
    const char *wanted = "JSON Lines, which start with {\"roots\": [...]} on a line of its own";
    require(scanner, "{", wanted);
    require(scanner, "\"roots\"", wanted);
    require(scanner, ":", wanted);
    read_references(scanner, sink);
    require(scanner, "}", wanted);
}

static void read_object(struct scanner *scanner, const struct heap_sink *sink) {
    const char *wanted = "[address, [reference, ...]]";
    require(scanner, "[", wanted);
    int64_t address =
        read_integer(scanner, 0, "an address, which is an integer from 0 to 2^63 - 1");
    sink->add_object(sink->context, (uint64_t)address, scanner->line);
    require(scanner, ",", wanted);
    read_references(scanner, sink);
    require(scanner, "]", wanted);
}

/* False at the end of the file. */
static bool skip_empty_lines(struct scanner *scanner) {
    while (take(scanner, "\n")) {
    }
    return scanner->token[0] != '\0';
}

static bool go_to_next_line(struct scanner *scanner) {
    if (!is_at_line_end(scanner)) {
        fail_expecting(scanner, "the end of the line");
    }
    return skip_empty_lines(scanner);
}

void lines_read(struct input input, const struct heap_sink *sink) {
    struct scanner scanner = {.input = input, .line = 1, .next = ' '};
    advance(&scanner);
    skip_empty_lines(&scanner);
    read_roots(&scanner, sink);
    while (go_to_next_line(&scanner)) {
        read_object(&scanner, sink);
    }
}

bool lines_are_in(const char *text) {
    char after_roots = '\0';
    return sscanf(text, " { \"roots\" %*[^]]] %c", &after_roots) == 1 && after_roots == '}';
}

void lines_fail_repeat(const char *name, uint64_t address, uint64_t line, uint64_t first) {
    fatal("%s: line %" PRIu64 ": the address %" PRIu64 " is repeated from line %" PRIu64, name,
          line, address, first);
}
