/* Terms and bytecode as text, on standard output. */
#include "compile/passes.h"

static const char *name_of(const struct function *function) {
    if (function->name != NULL) {
        return function->name->name;
    }
    return function->is_top_level ? "(top level)" : "(lambda)";
}

/* A bound for if_less_k may lie just above an integer, and then looks like a pair. */
static struct brief spell_value(const struct compilation *c, value v) {
    if (is_function(v)) {
        return brief_text(name_of(function_of(v)));
    }
    struct brief text = {0};
    if (is_pair(v)) {
        snprintf(text.text, sizeof text.text, "%lld", integer_of(v) + 1LL);
        return text;
    }
    return brief_value(c->runtime, v);
}

/* Returns how many characters it printed. */
static int print_k(const struct compilation *c, enum role role, union operand k, struct site site) {
    switch (role) {
    case ROLE_VALUE:
        return printf(" %s", spell_value(c, k.value).text);
    case ROLE_NUMBER:
        return printf(" %lld", (long long)k.number);
    case ROLE_SLOT:
        return printf(" %s",
                      site.node->kind == NODE_QUOTED ? "(quoted)" : site.node->global->name->name);
    case ROLE_FUNCTION:
        return printf(" %s", name_of(k.function));
    case ROLE_CODE:
        return printf(" @%td", k.code - c->spec->code);
    default:
        return 0;
    }
}

/* A closure is its function and then its captures, in brackets. What is not known is _. */
static void print_facts(const struct compilation *c, const struct fact *row, size_t length) {
    for (const struct fact *fact = row; fact < row + length; fact += fact->length) {
        printf(" %s", fact->word == no_fact.word ? "_" : spell_value(c, fact->word).text);
        if (fact->length > 1) {
            printf(" [");
            print_facts(c, fact + 1, fact->length - 1);
            printf(" ]");
        }
    }
}

/* Terms */

/* A local is its register, after the name that used it last. */
static void print_local(const struct local *local) {
    if (local->aliases != NULL) {
        printf("%s:", local->aliases->variable->name->name);
    }
    printf("r%d", local->reg);
}

static void print_operator(const struct compilation *c, const struct term *term) {
    static const char *const words[] = {[TERM_SET_LOCAL] = "set ",
                                        [TERM_BIND] = "bind ",
                                        [TERM_CLOSURE] = "closure ",
                                        [TERM_INTRINSIC] = "intrinsic ",
                                        [TERM_NOT] = "not",
                                        [TERM_CALL] = "call",
                                        [TERM_KNOWN_CALL] = "call_known ",
                                        [TERM_QUESTION] = "question",
                                        [TERM_IF] = "if",
                                        [TERM_BEGIN] = "begin",
                                        [TERM_WHILE] = "while",
                                        [TERM_BREAK] = "break",
                                        [TERM_CONTINUE] = "continue",
                                        [TERM_RETURN] = "return",
                                        [TERM_CATCH] = "catch"};
    enum term_kind kind = term->kind;
    printf("(%s", words[kind] != NULL ? words[kind] : "");
    if (kind == TERM_INSTRUCTION) {
        printf("%s", formats[term->opcode].name);
        print_k(c, formats[term->opcode].k, term->k, term->site);
    } else if (kind == TERM_SET_LOCAL || kind == TERM_BIND) {
        print_local(term->local);
    } else if (kind == TERM_CLOSURE || kind == TERM_INTRINSIC) {
        printf("%s", name_of(term->function));
    } else if (kind == TERM_PRIMITIVE) {
        printf("%s", primitives[term->primitive].name);
    } else if (kind == TERM_KNOWN_CALL) {
        printf("%s", name_of(term->callee->function));
    }
}

/* The children of a tall term get a line each. Indentation stops growing, to keep the text linear.
 */
static void print_term(const struct compilation *c, const struct term *term, int indent) {
    enum { TALLEST_ON_ONE_LINE = 3, MOST_INDENT = 60 };
    if (term->kind == TERM_CONSTANT) {
        printf("%s%s", is_symbol(term->constant) ? "'" : "", spell_value(c, term->constant).text);
    } else if (term->kind == TERM_LOCAL) {
        print_local(term->local);
    } else {
        bool is_tall = term->height > TALLEST_ON_ONE_LINE || term->kind == TERM_BEGIN;
        indent += indent < MOST_INDENT ? 2 : 0;
        print_operator(c, term);
        for (int i = 0; i < term->count; i++) {
            printf(is_tall ? "\n%*s" : "%*s", is_tall ? indent : 1, "");
            print_term(c, term->children[i], indent);
        }
        putchar(')');
    }
}

void print_heading(const struct compilation *c, const struct term *body) {
    const struct specialisation *spec = c->spec;
    printf("%s, arity %d, captures %d", name_of(spec->function), spec->function->arity,
           spec->function->capture_count);
    if (spec->facts != NULL) {
        printf(", given");
        print_facts(c, spec->facts, spec->fact_length);
    }
    if (spec->user_call != NULL) {
        printf(", for line %u", spec->user_call->line);
    }
    if (body != NULL) {
        printf("\n  ");
        print_term(c, body, 2);
    }
    putchar('\n');
}

/* Bytecode */

static int print_small_operand(enum role role, int operand, int index) {
    if (role == ROLE_TARGET) {
        return printf(" @%d", index + operand / (int)sizeof(struct instruction));
    }
    return role == ROLE_UNUSED ? 0 : printf(role == ROLE_NUMBER ? " %d" : " r%d", operand);
}

void print_code(const struct compilation *c) {
    enum { COMMENT_COLUMN = 44 };
    for (int i = 0; i < c->spec->code_length; i++) {
        const struct instruction *instruction = &c->spec->code[i];
        const struct debug_info *info = instruction->info;
        const struct format *format = &formats[info->opcode];
        int column = printf("%5d  %-14s", i, format->name);
        column += print_small_operand(format->a, instruction->a, i);
        column += print_small_operand(format->b, instruction->b, i);
        column += print_small_operand(format->c, instruction->c, i);
        column += print_small_operand(format->d, instruction->d, i);
        if (info->callee != NULL) {
            column += printf(" %s", name_of(info->callee->function));
        } else if (info->opcode == OP_primitive) {
            column += printf(" %s", primitives[info->primitive].name);
        } else {
            column += print_k(c, format->k, instruction->k, info->site);
        }
        if (format->traits & (ALLOCATES | CALLS)) {
            printf("%*s ; live:", column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 0, "");
            for (int reg = 0; reg < info->height; reg++) {
                if (is_live(info, reg)) {
                    printf(" r%d", reg);
                }
            }
        }
        putchar('\n');
    }
}
