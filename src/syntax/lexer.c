#include "syntax/reader.h"

#include <ctype.h>
#include <string.h>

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
enum token next_token(struct lexer *lexer) {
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

const char *foreign_format(struct lexer *lexer) {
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
