/* Writes a random program, and what the reference evaluator prints for it. Each form is also in
 * an echoed comment, so a difference in the output shows the form that caused it. */
#include "generator.h"
#include "grammar.h"
#include "reference.h"

#include <stdlib.h>
#include <string.h>

/* An output must be too short for the interpreter to cut a message in it. */
enum { TRIES = 120, LONGEST_FORM = 4000, LONGEST_OUTPUT = 400 };

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

/* Once the buffer is full, the stream reports an error. */
static FILE *open_buffer(char *buffer, size_t size) {
    FILE *stream = fmemopen(buffer, size, "w");
    setvbuf(stream, NULL, _IONBF, 0);
    return stream;
}

static bool close_buffer(FILE *stream) {
    bool is_whole = fputc('\0', stream) != EOF && !ferror(stream);
    fclose(stream);
    return is_whole;
}

static void run_text(const char *text, FILE *echoes) {
    for (struct datum *form = parse(&text); form != NULL; form = parse(&text)) {
        if (run_form(form, echoes) != SUCCEEDED) {
            abort();
        }
    }
}

static void load_predefined(const char *path) {
    FILE *file = open_file(path, "r");
    FILE *nowhere = open_file("/dev/null", "w");
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', file) < 0) {
        abort();
    }
    run_text(text, nowhere);
    free(text);
    fclose(nowhere);
    fclose(file);
}

/* Drops a form that runs for long or prints much, and half of those that fail. */
static void try_a_form(FILE *program, FILE *expected) {
    char form[LONGEST_FORM];
    char output[LONGEST_OUTPUT];
    FILE *stream = open_buffer(form, sizeof form);
    generate_form(stream);
    if (!close_buffer(stream)) {
        return;
    }
    stream = open_buffer(output, sizeof output);
    enum outcome outcome = run_form(parse(&(const char *){form}), stream);
    if (!close_buffer(stream) || outcome == GAVE_UP || (outcome == FAILED && one_in(2))) {
        undo_form();
        return;
    }
    if (outcome == SUCCEEDED) {
        keep_form();
    }
    fprintf(program, ";# %s\n%s\n", form, form);
    fprintf(expected, ";# %s\n%s", form, output);
    line_being_parsed += 2;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: random-program PREDEFINED.scm SEED PROGRAM EXPECTED\n", stderr);
        return 2;
    }
    define_primitives();
    load_predefined(argv[1]);
    start_generating(strtoul(argv[2], NULL, 10));
    FILE *program = open_file(argv[3], "w");
    FILE *expected = open_file(argv[4], "w");
    fprintf(program, "%s\n", record_form);
    run_text(record_meaning, expected);
    line_being_parsed = 3; /* after the record, and the first comment */
    for (int i = 0; i < TRIES; i++) {
        try_a_form(program, expected);
    }
    return fclose(program) != 0 || fclose(expected) != 0;
}
