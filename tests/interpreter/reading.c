/* The reader alone: what it makes of bytes, however they arrive. */
#include "suites.h"
#include "syntax/syntax.h"

#include <string.h>

/* Each form is shown with its line, and each error as ! with its line. */
static const struct {
    const char *text, *forms;
} examples[] = {
    {"", ""},
    {"a(b[c])12", "1:a 1:(b (c)) 1:12 "},
    {"'a ''(b) a'b", "1:(quote a) 1:(quote (quote (b))) 1:a'b "},
    {"+5 -0 - 1+ #t #T", "1:5 1:0 1:- 1:1+ 1:#t 1:#T "},
    {"2147483647 2147483648 -2147483648\n-2147483649", "1:2147483647 1! 1:-2147483648 2! "},
    {"a\r\nb\rc\n\n\r\nd", "1:a 2:b 3:c 6:d "},
    {"a;b)\nc;", "1:a 2:c "},
    {"\uFEFFa \uFEFF(b)\n\uFEFF\nc", "1:a 1:(b) 3:c "},
    {"\uFEFC \xEF\xBB", "1:\uFEFC 1:\xEF\xBB "},
    {"#!a (b\r\nc\n#!d", "2:c 3:#!d "},
    {"\uFEFF#! a\nb", "2:b "},
    {" #!a", "1:#!a "},
    {"(a\n(b]\nc} d", "2! 3:d "},
    {"{a (b)} ) c", "1! 1! 1:c "},
    {"(a ') b '", "1! 1:b 1! "},
    {"a\n(b\n(c)", "1:a 2! "},
};

struct reading {
    struct input input;
    const char *last; /* the end of the text */
    struct reader reader;
    struct form form;
    bool has_ended;
};

static bool give_one_byte(struct input *input) {
    bool has_more = input->end < ((struct reading *)input)->last;
    input->end += has_more;
    return has_more;
}

static void read_next(void *argument) {
    struct reading *reading = argument;
    reading->has_ended = !read_form(&reading->reader, &reading->form);
}

static struct brief read_all(const char *text, size_t first_bytes) {
    struct runtime *runtime = &session.runtime;
    struct reading reading = {.input = {"text", text, text + first_bytes, .refill = give_one_byte},
                              .last = text + strlen(text)};
    struct brief forms = {0};
    reading.reader = (struct reader){.runtime = runtime, .input = &reading.input};
    while (!reading.has_ended) {
        char shown[2 * BRIEF_LENGTH] = "";
        reading.form = (struct form){0};
        if (!attempt(&runtime->failure, read_next, &reading)) {
            snprintf(shown, sizeof shown, "%u! ", runtime->failure.place.line);
        } else if (!reading.has_ended) {
            const struct sexp *source = reading.form.source;
            snprintf(shown, sizeof shown, "%u:%s ", source->line, brief_sexp(source).text);
        }
        brief_append(&forms, shown);
        finish_form(&session.machine, &reading.form);
    }
    stop_reading(&reading.reader);
    return forms;
}

START_TEST(reads_the_same_whole_or_byte_by_byte) {
    const char *text = examples[_i].text;
    struct brief whole = read_all(text, strlen(text));
    struct brief in_pieces = read_all(text, 0);
    ck_assert_str_eq(whole.text, examples[_i].forms);
    ck_assert_str_eq(in_pieces.text, examples[_i].forms);
}

START_TEST(cuts_long_text_between_characters) {
    struct brief brief = brief_text("a");
    for (int i = 0; i < BRIEF_LENGTH; i++) {
        brief_append(&brief, "λ");
    }
    ck_assert(brief.is_cut);
    ck_assert_str_eq(brief.text + strlen(brief.text) - strlen("λ..."), "λ...");
}

void add_reader_tests(TCase *group) {
    tcase_add_loop_test(group, reads_the_same_whole_or_byte_by_byte, 0,
                        sizeof examples / sizeof *examples);
    tcase_add_test(group, cuts_long_text_between_characters);
}
