#include "syntax/syntax.h"

#include <ctype.h>

/* Bytes to tokens */

enum token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_QUOTE, TOKEN_ATOM, TOKEN_NUL };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static int peek(struct reader *reader) {
    struct input *input = reader->input;
    while (!reader->has_ended && input->next == input->end) {
        reader->has_ended = input->refill == NULL || !input->refill(input);
    }
    return reader->has_ended ? EOF : (unsigned char)*input->next;
}

static bool ends_line(int byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_at_line_start(const struct reader *reader) {
    return reader->line == 0 || ends_line(reader->previous);
}

/* A line ends with LF, CR or both. */
static int take(struct reader *reader) {
    int byte = (unsigned char)*reader->input->next++;
    bool finishes_crlf = reader->previous == '\r' && byte == '\n';
    if (is_at_line_start(reader) && !finishes_crlf) {
        reader->line++;
    }
    reader->previous = byte;
    return byte;
}

void skip_buffered_input(struct reader *reader) {
    while (reader->input->next != reader->input->end) {
        take(reader);
    }
}

static void skip_rest_of_line(struct reader *reader, bool is_echoed) {
    while (peek(reader) != EOF && !ends_line(peek(reader))) {
        int byte = take(reader);
        if (is_echoed) {
            putchar(byte);
        }
    }
}

static void skip_comment(struct reader *reader) {
    bool is_echoed = is_at_line_start(reader);
    take(reader);
    is_echoed = is_echoed && peek(reader) == '#';
    if (is_echoed) {
        putchar(';');
    }
    skip_rest_of_line(reader, is_echoed);
    if (is_echoed) {
        putchar('\n');
    }
}

static int skip_blanks(struct reader *reader) {
    for (;;) {
        int byte = peek(reader);
        if (byte == ';') {
            skip_comment(reader);
        } else if (isspace(byte)) {
            take(reader);
        } else {
            return byte;
        }
    }
}

static enum token token_starting_with(int byte) {
    switch (byte) {
    case EOF:
        return TOKEN_END;
    case '(':
    case '[':
    case '{':
        return TOKEN_OPEN;
    case ')':
    case ']':
    case '}':
        return TOKEN_CLOSE;
    case '\'':
        return TOKEN_QUOTE;
    case '\0':
        return TOKEN_NUL;
    default:
        return TOKEN_ATOM;
    }
}

static bool continues_atom(const struct reader *reader, int byte) {
    if (byte == '\'') {
        return !reader->runtime->is_classic;
    }
    return token_starting_with(byte) == TOKEN_ATOM && byte != ';' && !isspace(byte);
}

static void take_into_text(struct reader *reader) {
    array_reserve(&reader->text, reader->text.count + 2);
    reader->text.items[reader->text.count++] = (char)take(reader);
    reader->text.items[reader->text.count] = '\0';
}

static bool is_byte_order_mark(const struct reader *reader) {
    return reader->text.count == strlen(byte_order_mark) &&
           strcmp(reader->text.items, byte_order_mark) == 0;
}

static bool starts_script(const struct reader *reader) {
    return reader->line == 1 && reader->starts_line && strcmp(reader->text.items, "#!") == 0;
}

/* A byte order mark is dropped before any token, since files get joined together. A first line that
 * starts with #! is dropped too. */
static enum token next_token(struct reader *reader) {
    for (;;) {
        enum token token = token_starting_with(skip_blanks(reader));
        int previous = reader->previous;
        uint32_t line = reader->line;
        reader->starts_line = is_at_line_start(reader);
        reader->text.count = 0;
        if (token == TOKEN_END) {
            return token;
        }
        do {
            take_into_text(reader);
        } while (token == TOKEN_ATOM && !is_byte_order_mark(reader) && !starts_script(reader) &&
                 continues_atom(reader, peek(reader)));
        if (starts_script(reader)) {
            skip_rest_of_line(reader, false);
        } else if (is_byte_order_mark(reader)) {
            reader->previous = previous;
            reader->line = line;
        } else {
            return token;
        }
    }
}

/* Looks at the start of the input. Returns what it is instead of source text, or NULL. */
static const char *foreign_format(struct reader *reader) {
    if (peek(reader) == EOF) {
        return NULL;
    }
    const char *bytes = reader->input->next;
    size_t length = (size_t)(reader->input->end - bytes);
    size_t controls = 0;
    size_t nuls[2] = {0, 0};
    for (size_t i = 0; i < length; i++) {
        int byte = (unsigned char)bytes[i];
        controls += byte < ' ' && !isspace(byte) && byte != '\033';
        nuls[i % 2] += byte == '\0';
    }
    bool has_mark =
        length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
    /* ASCII in UTF-16 has a NUL in every other byte; random bytes are one tenth controls. */
    bool alternates =
        (nuls[0] == 0 || nuls[1] == 0) && controls > 1 && nuls[0] + nuls[1] > length / 3;
    if (has_mark || alternates) {
        return "UTF-16 text";
    }
    return controls > 2 && controls > length / 32 ? "binary data" : NULL;
}

/* Tokens to S-expressions */

/* Of a run of closing brackets that close nothing, only so many get a message. */
enum { MOST_STRAYS = 20 };

struct opening {
    char mark;
    uint32_t line;
    size_t first_item;
};

void stop_reading(struct reader *reader) {
    free(reader->text.items);
    free(reader->openings.items);
    free(reader->parts.items);
}

static _Noreturn void fail_on_line(struct reader *reader, uint32_t line, const char *message,
                                   const char *subject) {
    struct place place = {reader->input->name, line};
    fail_at(&reader->runtime->failure, place, FAILURE_SYNTAX, "%s%s", message, subject);
}

/* Skips the rest of the form, in which any closing bracket closes one level, and then fails.
 * `opened` counts the current token: 1 if it opens a level, -1 if it closes one. */
static _Noreturn void abandon_form(struct reader *reader, int opened, const char *message,
                                   const char *subject) {
    struct brief kept_subject = brief_text(subject);
    uint32_t line = reader->line;
    long levels = opened;
    for (size_t i = 0; i < reader->openings.count; i++) {
        levels += reader->openings.items[i].mark != '\'';
    }
    enum token token = reader->text.items[0] == '\'' ? TOKEN_QUOTE : TOKEN_ATOM;
    while (token != TOKEN_END && (levels > 0 || token == TOKEN_QUOTE)) {
        token = next_token(reader);
        levels += (token == TOKEN_OPEN) - (token == TOKEN_CLOSE);
    }
    fail_on_line(reader, line, message, kept_subject.text);
}

static _Noreturn void abandon_input(struct reader *reader, uint32_t line, const char *format) {
    reader->has_ended = true;
    set_hint(&reader->runtime->failure, "a program is plain text; save it as UTF-8");
    fail_on_line(reader, line, "cannot read ", format);
}

static _Noreturn void reject_nul(struct reader *reader) {
    if (reader->has_seen_nul) {
        abandon_input(reader, reader->line, "binary data (more NUL bytes)");
    }
    reader->has_seen_nul = true;
    abandon_form(reader, 0, "unexpected NUL byte", "");
}

static _Noreturn void reject_end(struct reader *reader) {
    const struct opening *outermost = reader->openings.items;
    const struct opening *innermost = &array_last(&reader->openings);
    while (outermost < innermost && outermost->mark == '\'') {
        outermost++;
    }
    if (outermost->mark == '\'') {
        fail_on_line(reader, outermost->line, "premature end of file after quote mark", "");
    }
    if (reader->suspect_line != 0 && shows_places()) {
        set_hint(&reader->runtime->failure, "the list is still open where line %u starts",
                 reader->suspect_line);
    }
    fail_on_line(reader, outermost->line,
                 "premature end of file reading list (missing right parenthesis)", "");
}

static void push_atom(struct reader *reader, value atom) {
    array_push(&reader->parts, (struct sexp){reader->input->name, reader->line, ATOM, {atom}});
}

static void open_level(struct reader *reader) {
    char mark = reader->text.items[0];
    if (mark == '{') {
        abandon_form(reader, 1, "curly brackets are not supported", "");
    }
    if (reader->openings.count == most_nesting()) {
        char limit[32];
        snprintf(limit, sizeof limit, "%zu levels", most_nesting());
        abandon_form(reader, mark != '\'', "nested too deeply; the limit is ", limit);
    }
    if (reader->openings.count > 0 && reader->starts_line && reader->suspect_line == 0) {
        reader->suspect_line = reader->line;
    }
    array_push(&reader->openings, (struct opening){mark, reader->line, reader->parts.count});
    if (mark == '\'') {
        reader->quote_depth++;
        push_atom(reader, make_symbol(symbol_named(&reader->runtime->symbols, "quote")));
    }
}

/* Replaces the items of the innermost level with one list. */
static void finish_level(struct reader *reader) {
    struct opening opening = reader->openings.items[--reader->openings.count];
    size_t count = reader->parts.count - opening.first_item;
    reader->quote_depth -= opening.mark == '\'';
    struct arena *arena = reader->quote_depth > 0 ? &reader->form->quoted : &reader->form->arena;
    struct sexp *items = arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = reader->parts.items[opening.first_item + i];
    }
    reader->parts.count = opening.first_item;
    array_push(&reader->parts,
               (struct sexp){reader->input->name, opening.line, (int32_t)count, .items = items});
}

static void close_level(struct reader *reader) {
    const char *bracket = reader->text.items;
    if (reader->openings.count == 0) {
        abandon_form(reader, -1, "unexpected right bracket ", bracket);
    }
    struct opening opening = array_last(&reader->openings);
    if (opening.mark == '\'') {
        abandon_form(reader, -1, "quote ' followed by right bracket ", bracket);
    }
    if (bracket[0] != (opening.mark == '(' ? ')' : ']')) {
        char mismatch[32];
        snprintf(mismatch, sizeof mismatch, "%c does not match %c", bracket[0], opening.mark);
        if (shows_places()) {
            set_hint(&reader->runtime->failure, "the %c is on line %u", opening.mark, opening.line);
        }
        abandon_form(reader, -1, mismatch, "");
    }
    finish_level(reader);
}

static value parse_atom(struct reader *reader) {
    const char *text = reader->text.items;
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    if (*end == '\0') {
        if (number < INT32_MIN || number > INT32_MAX) {
            abandon_form(reader, 0, "arithmetic overflow in integer literal ", text);
        }
        return make_integer((int32_t)number);
    }
    if (strcmp(text, "#t") == 0 || strcmp(text, "#f") == 0) {
        return make_boolean(text[1] == 't');
    }
    return make_symbol(intern(&reader->runtime->symbols, text, reader->text.count));
}

static void accept_token(struct reader *reader, enum token token) {
    switch (token) {
    case TOKEN_END:
        reject_end(reader);
    case TOKEN_NUL:
        reject_nul(reader);
    case TOKEN_OPEN:
    case TOKEN_QUOTE:
        open_level(reader);
        return;
    case TOKEN_CLOSE:
        close_level(reader);
        break;
    case TOKEN_ATOM:
        push_atom(reader, parse_atom(reader));
        break;
    }
    while (reader->openings.count > 0 && array_last(&reader->openings).mark == '\'') {
        finish_level(reader);
    }
}

static enum token first_token(struct reader *reader) {
    enum token token = next_token(reader);
    while (token == TOKEN_CLOSE && reader->strays == MOST_STRAYS) {
        token = next_token(reader);
    }
    reader->strays = token == TOKEN_CLOSE ? reader->strays + 1 : 0;
    return token;
}

bool read_form(struct reader *reader, struct form *form) {
    reader->form = form;
    form->source = NULL;
    reader->openings.count = 0;
    reader->quote_depth = 0;
    reader->parts.count = 0;
    reader->suspect_line = 0;
    reader->input->is_inside_form = false;
    if (!reader->has_started) {
        reader->has_started = true;
        const char *format = foreign_format(reader);
        if (format != NULL) {
            abandon_input(reader, 1, format);
        }
    }
    enum token first = first_token(reader);
    if (first == TOKEN_END) {
        return false;
    }
    reader->input->is_inside_form = true;
    accept_token(reader, first);
    while (reader->openings.count > 0) {
        accept_token(reader, next_token(reader));
    }
    assert(reader->parts.count == 1 && reader->quote_depth == 0);
    struct sexp *source = arena_allocate(&form->arena, sizeof *source);
    *source = reader->parts.items[0];
    form->source = source;
    /* After a long list this is large, and the form may run for long. */
    free(reader->parts.items);
    reader->parts.items = NULL;
    reader->parts.capacity = 0;
    return true;
}
