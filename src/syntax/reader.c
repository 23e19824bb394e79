#include "syntax/syntax.h"

#include <ctype.h>

/* Bytes to tokens */

enum token { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_QUOTE, TOKEN_ATOM, TOKEN_NUL };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static int peek(struct lexer *lexer) {
    struct input *input = lexer->input;
    while (!lexer->has_ended && input->next == input->end) {
        lexer->has_ended = input->refill == NULL || !input->refill(input);
    }
    return lexer->has_ended ? EOF : (unsigned char)*input->next;
}

static bool ends_line(int byte) {
    return byte == '\n' || byte == '\r';
}

static bool is_at_line_start(const struct lexer *lexer) {
    return lexer->line == 0 || ends_line(lexer->previous);
}

/* A line ends with LF, CR or both. */
static int take(struct lexer *lexer) {
    int byte = (unsigned char)*lexer->input->next++;
    bool finishes_crlf = lexer->previous == '\r' && byte == '\n';
    if (is_at_line_start(lexer) && !finishes_crlf) {
        lexer->line++;
    }
    lexer->previous = byte;
    return byte;
}

void skip_buffered_input(struct lexer *lexer) {
    while (lexer->input->next != lexer->input->end) {
        take(lexer);
    }
}

static void skip_rest_of_line(struct lexer *lexer, bool is_echoed) {
    while (peek(lexer) != EOF && !ends_line(peek(lexer))) {
        int byte = take(lexer);
        if (is_echoed) {
            putchar(byte);
        }
    }
}

static void skip_comment(struct lexer *lexer) {
    bool is_echoed = is_at_line_start(lexer);
    take(lexer);
    is_echoed = is_echoed && peek(lexer) == '#';
    if (is_echoed) {
        putchar(';');
    }
    skip_rest_of_line(lexer, is_echoed);
    if (is_echoed) {
        putchar('\n');
    }
}

static int skip_blanks(struct lexer *lexer) {
    for (;;) {
        int byte = peek(lexer);
        if (byte == ';') {
            skip_comment(lexer);
        } else if (isspace(byte)) {
            take(lexer);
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

static bool continues_atom(const struct lexer *lexer, int byte) {
    if (byte == '\'') {
        return !lexer->quote_ends_name;
    }
    return token_starting_with(byte) == TOKEN_ATOM && byte != ';' && !isspace(byte);
}

static void take_into_text(struct lexer *lexer) {
    array_reserve(&lexer->text, lexer->text.count + 2);
    lexer->text.items[lexer->text.count++] = (char)take(lexer);
    lexer->text.items[lexer->text.count] = '\0';
}

static bool is_byte_order_mark(const struct lexer *lexer) {
    return lexer->text.count == strlen(byte_order_mark) &&
           strcmp(lexer->text.items, byte_order_mark) == 0;
}

static bool starts_script(const struct lexer *lexer) {
    return lexer->line == 1 && lexer->starts_line && strcmp(lexer->text.items, "#!") == 0;
}

/* A byte order mark is dropped before any token, since files get joined together. A first line that
 * starts with #! is dropped too. */
static enum token next_token(struct lexer *lexer) {
    for (;;) {
        enum token token = token_starting_with(skip_blanks(lexer));
        int previous = lexer->previous;
        uint32_t line = lexer->line;
        lexer->starts_line = is_at_line_start(lexer);
        lexer->text.count = 0;
        if (token == TOKEN_END) {
            return token;
        }
        do {
            take_into_text(lexer);
        } while (token == TOKEN_ATOM && !is_byte_order_mark(lexer) && !starts_script(lexer) &&
                 continues_atom(lexer, peek(lexer)));
        if (starts_script(lexer)) {
            skip_rest_of_line(lexer, false);
        } else if (is_byte_order_mark(lexer)) {
            lexer->previous = previous;
            lexer->line = line;
        } else {
            return token;
        }
    }
}

/* Looks at the start of the input. Returns what it is instead of source text, or NULL. */
static const char *foreign_format(struct lexer *lexer) {
    if (peek(lexer) == EOF) {
        return NULL;
    }
    const char *bytes = lexer->input->next;
    size_t length = (size_t)(lexer->input->end - bytes);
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

struct reader start_reading(struct runtime *runtime, struct input *input) {
    struct lexer lexer = {.input = input, .quote_ends_name = runtime->is_classic};
    return (struct reader){.runtime = runtime, .lexer = lexer};
}

void stop_reading(struct reader *reader) {
    free(reader->lexer.text.items);
    free(reader->openings.items);
    free(reader->parts.items);
}

static _Noreturn void fail_on_line(struct reader *reader, uint32_t line, const char *message,
                                   const char *subject) {
    struct place place = {reader->lexer.input->name, line};
    fail_at(&reader->runtime->failure, place, FAILURE_SYNTAX, "%s%s", message, subject);
}

/* Skips the rest of the form, in which any closing bracket closes one level, and then fails.
 * `opened` counts the current token: 1 if it opens a level, -1 if it closes one. */
static _Noreturn void abandon_form(struct reader *reader, int opened, const char *message,
                                   const char *subject) {
    struct brief kept_subject = brief_text(subject);
    uint32_t line = reader->lexer.line;
    long levels = opened;
    for (size_t i = 0; i < reader->openings.count; i++) {
        levels += reader->openings.items[i].mark != '\'';
    }
    enum token token = reader->lexer.text.items[0] == '\'' ? TOKEN_QUOTE : TOKEN_ATOM;
    while (token != TOKEN_END && (levels > 0 || token == TOKEN_QUOTE)) {
        token = next_token(&reader->lexer);
        levels += (token == TOKEN_OPEN) - (token == TOKEN_CLOSE);
    }
    fail_on_line(reader, line, message, kept_subject.text);
}

static _Noreturn void abandon_input(struct reader *reader, uint32_t line, const char *format) {
    reader->lexer.has_ended = true;
    set_hint(&reader->runtime->failure, "a program is plain text; save it as UTF-8");
    fail_on_line(reader, line, "cannot read ", format);
}

static _Noreturn void reject_nul(struct reader *reader) {
    if (reader->has_seen_nul) {
        abandon_input(reader, reader->lexer.line, "binary data (more NUL bytes)");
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
    array_push(&reader->parts,
               (struct sexp){reader->lexer.input->name, reader->lexer.line, ATOM, {atom}});
}

static void open_level(struct reader *reader) {
    char mark = reader->lexer.text.items[0];
    if (mark == '{') {
        abandon_form(reader, 1, "curly brackets are not supported", "");
    }
    if (reader->openings.count == most_nesting()) {
        char limit[32];
        snprintf(limit, sizeof limit, "%zu levels", most_nesting());
        abandon_form(reader, mark != '\'', "nested too deeply; the limit is ", limit);
    }
    if (reader->openings.count > 0 && reader->lexer.starts_line && reader->suspect_line == 0) {
        reader->suspect_line = reader->lexer.line;
    }
    array_push(&reader->openings, (struct opening){mark, reader->lexer.line, reader->parts.count});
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
    array_push(&reader->parts, (struct sexp){reader->lexer.input->name, opening.line,
                                             (int32_t)count, .items = items});
}

static void close_level(struct reader *reader) {
    const char *bracket = reader->lexer.text.items;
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
    const char *text = reader->lexer.text.items;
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
    return make_symbol(intern(&reader->runtime->symbols, text, reader->lexer.text.count));
}

static void finish_quotes(struct reader *reader) {
    while (reader->openings.count > 0 && array_last(&reader->openings).mark == '\'') {
        finish_level(reader);
    }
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
    finish_quotes(reader);
}

static void check_format(struct reader *reader) {
    reader->has_started = true;
    const char *format = foreign_format(&reader->lexer);
    if (format != NULL) {
        abandon_input(reader, 1, format);
    }
}

static enum token first_token(struct reader *reader) {
    enum token token = next_token(&reader->lexer);
    while (token == TOKEN_CLOSE && reader->strays == MOST_STRAYS) {
        token = next_token(&reader->lexer);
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
    reader->lexer.input->is_inside_form = false;
    if (!reader->has_started) {
        check_format(reader);
    }
    enum token first = first_token(reader);
    if (first == TOKEN_END) {
        return false;
    }
    reader->lexer.input->is_inside_form = true;
    accept_token(reader, first);
    while (reader->openings.count > 0) {
        accept_token(reader, next_token(&reader->lexer));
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
