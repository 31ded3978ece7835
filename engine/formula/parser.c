#include "parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/eval.h>
#include <libavutil/mem.h>

#define EXCERPT 24
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

int parser_place(const Parser *parser, const char *at)
{
    return parser->function ? parser->call_place : (int)(at - parser->text);
}

int parser_fail(Parser *parser, int place, const char *format, ...)
{
    if (*parser->status < 0)
        return 0;
    *parser->status = AVERROR(EINVAL);
    parser->fault->place = place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->fault->reason, sizeof(parser->fault->reason), format, arguments);
    va_end(arguments);
    return 0;
}

int parser_add(Parser *parser, Node node)
{
    const int index = *parser->status < 0 ? *parser->status : tree_add(parser->formula, node);
    if (index < 0) {
        *parser->status = index;
        return 0;
    }
    const Node *added = &parser->formula->nodes[index];
    if (added->depth > FORMULA_MAX_DEPTH)
        return parser_fail(parser, node.place, "more than %d operations follow on each other", FORMULA_MAX_DEPTH);
    if (added->steps > FORMULA_MAX_STEPS || index >= FORMULA_MAX_STEPS)
        return parser_fail(parser, node.place, "it comes to more than %d steps", FORMULA_MAX_STEPS);
    if (FIRST_FREE_SLOT + av_popcount64(added->touches) + added->spares > FORMULA_MAX_SLOTS)
        return parser_fail(parser, node.place, "it has to hold more than %d values at once", FORMULA_MAX_SLOTS);
    return index;
}

static int here(const Parser *parser)
{
    return parser_place(parser, parser->next);
}

static bool is_at(const Parser *parser, char mark)
{
    return *parser->status >= 0 && *parser->next == mark;
}

static bool take(Parser *parser, char mark)
{
    const bool found = is_at(parser, mark);
    parser->next += found;
    return found;
}

static int add_operation(Parser *parser, int kind, int first, int second, int place)
{
    return parser_add(parser, (Node){kind, .arguments = {first, second}, .place = place});
}

static int add_negation(Parser *parser, int node, int place)
{
    if (!parser->function && parser->formula->nodes[node].ignores_sign)
        return node;
    return add_operation(parser, CODE_NEGATE, node, 0, place);
}

/* After the opening bracket. Returns the count. */
static int parse_list(Parser *parser, int *items, int most)
{
    int count = 0;
    if (++parser->nesting > FORMULA_MAX_NESTING)
        return parser_fail(parser, here(parser), "brackets are nested more than %d deep", FORMULA_MAX_NESTING);
    do
        items[count++] = parse_sequence(parser);
    while (count < most && take(parser, ','));
    parser->nesting--;
    return take(parser, ')') ? count : parser_fail(parser, here(parser), "expected an operator or ')'");
}

static int parse_value(Parser *parser)
{
    int items[3] = {0};
    const int place = here(parser);
    char *end;
    const double number = av_strtod(parser->next, &end);
    if (end != parser->next) {
        parser->next = end;
        return parser_add(parser, (Node){NODE_NUMBER, .number = number, .place = place});
    }
    if (parser->function && take(parser, '$'))
        return parser->arguments[*parser->next++ - '0'];
    const Word name = {parser->next, strspn(parser->next, NAME_CHARACTERS)};
    parser->next += name.length;
    if (!take(parser, '('))
        return name.length ? resolve_name(parser, name)
                           : parser_fail(parser, place, "expected a number, a name or '('");
    const int count = parse_list(parser, items, name.length ? 3 : 1);
    return name.length ? resolve_call(parser, name, items, count) : items[0];
}

/* Whether a minus comes first. That of -3dB belongs to the number. */
static bool parse_sign(Parser *parser)
{
    if (!is_at(parser, '-')) {
        take(parser, '+');
        return false;
    }
    char *end;
    (void)strtod(parser->next, &end);
    return (end == parser->next || !av_strstart(end, "dB", NULL)) && take(parser, '-');
}

/* As in FFmpeg, -a^b^c is -((a^b)^c). */
static int parse_power(Parser *parser)
{
    const int place = here(parser);
    const bool is_negative = parse_sign(parser);
    int node = parse_value(parser);
    while (take(parser, '^')) {
        const bool inverts = parse_sign(parser);
        const int exponent = parse_value(parser);
        node = add_operation(parser, CODE_POW, node, inverts ? add_negation(parser, exponent, place) : exponent, place);
    }
    return is_negative ? add_negation(parser, node, place) : node;
}

static int parse_product(Parser *parser)
{
    int node = parse_power(parser);
    while (is_at(parser, '*') || is_at(parser, '/')) {
        const int place = here(parser);
        const int code = *parser->next++ == '*' ? CODE_MULTIPLY : CODE_DIVIDE;
        node = add_operation(parser, code, node, parse_power(parser), place);
    }
    return node;
}

/* A minus is the sign of the term that follows. */
static int parse_sum(Parser *parser)
{
    int node = parse_product(parser);
    while (is_at(parser, '+') || is_at(parser, '-')) {
        const int place = here(parser);
        const int term = parse_product(parser);
        const Node *added = &parser->formula->nodes[term];
        node = added->kind == CODE_NEGATE ? add_operation(parser, CODE_SUBTRACT, node, added->arguments[0], place)
                                          : add_operation(parser, CODE_ADD, node, term, place);
    }
    return node;
}

int parse_sequence(Parser *parser)
{
    int node = parse_sum(parser);
    while (is_at(parser, ';')) {
        const int place = parser_place(parser, parser->next++);
        node = add_operation(parser, NODE_THEN, node, parse_sum(parser), place);
    }
    return node;
}

static void parse_all(Parser *parser)
{
    Formula *formula = parser->formula;
    parser_add(parser, (Node){NODE_NUMBER});
    if (*parser->status < 0)
        return;
    formula->root = parse_sequence(parser);
    if (*parser->next)
        parser_fail(parser, here(parser), "expected an operator or the end");
    const Node *carried = *parser->status < 0 ? NULL : carried_load(formula);
    if (carried)
        parser_fail(parser, carried->place, "ld(%d) may see what the sample before stored, so it cannot run on the GPU",
                    carried->index);
    formula->most_steps = formula->nodes[formula->root].steps + 2;
}

/* FFmpeg ignores spaces everywhere, even within a name. */
static int place_with_spaces(const char *text, int place)
{
    const char *at = text;
    while (av_isspace(*at) || (*at && place--))
        at++;
    return (int)(at - text);
}

const char *fault_place(const FormulaFault *fault, const char *text, char place[FAULT_PLACE_SIZE])
{
    const char *rest = text + fault->place;
    snprintf(place, FAULT_PLACE_SIZE, "at character %d ('%.*s')", fault->place + 1,
             (int)FFMIN(strcspn(rest, "\r\n"), EXCERPT), rest);
    return *rest ? place : "at the end";
}

int formula_parse(Formula *formula, const char *text, const FormulaDialect *dialect, FormulaFault *fault)
{
    int status = 0;
    Parser parser = {formula, dialect, fault, &status, .first_free = USER_REGISTERS};
    *formula = (Formula){0};
    const size_t length = strnlen(text, FORMULA_MAX_LENGTH + 1);
    if (length > FORMULA_MAX_LENGTH) {
        parser_fail(&parser, FORMULA_MAX_LENGTH, "it is longer than %d characters", FORMULA_MAX_LENGTH);
        return status;
    }
    char *packed = av_mallocz(length + 1);
    if (!packed)
        return AVERROR(ENOMEM);
    for (size_t from = 0, to = 0; from < length; from++) {
        if (!av_isspace(text[from]))
            packed[to++] = text[from];
    }
    parser.text = parser.next = packed;
    parse_all(&parser);
    av_free(packed);
    if (status == AVERROR(EINVAL))
        fault->place = place_with_spaces(text, fault->place);
    if (status < 0)
        formula_free(formula);
    return status;
}
