/* Turns names and calls into nodes. */
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/avutil.h>

#include "parser.h"

#define SHOWN(word) (int)FFMIN((word).length, 32), (word).start

static bool is_word(Word word, const char *name)
{
    return !strncmp(name, word.start, word.length) && !name[word.length];
}

/* In a list with ", " between the names. Without a match it is -1. */
static int position_in(const char *list, Word word)
{
    for (int position = 0; list && *list; position++) {
        const size_t length = strcspn(list, ",");
        if (length == word.length && !strncmp(list, word.start, length))
            return position;
        list += length + strspn(list + length, ", ");
    }
    return -1;
}

int resolve_name(Parser *parser, Word name)
{
    static const struct {
        const char *name;
        Node node;
    } meanings[] = {{"E", {NODE_NUMBER, .number = M_E}},
                    {"PI", {NODE_NUMBER, .number = M_PI}},
                    {"PHI", {NODE_NUMBER, .number = M_PHI}},
                    {"QP2LAMBDA", {NODE_NUMBER, .number = FF_QP2LAMBDA}},
                    {"X", {NODE_SLOT, SLOT_X}},
                    {"Y", {NODE_SLOT, SLOT_Y}},
                    {"A", {CODE_READ_HERE, OWN_PLANE}},
                    {"TOP", {CODE_READ_HERE, OWN_PLANE}},
                    {"B", {CODE_READ_HERE, OWN_PLANE_OF_SECOND}},
                    {"BOTTOM", {CODE_READ_HERE, OWN_PLANE_OF_SECOND}},
                    {"W", {NODE_VARIABLE, VARIABLE_W}},
                    {"H", {NODE_VARIABLE, VARIABLE_H}},
                    {"SW", {NODE_VARIABLE, VARIABLE_SW}},
                    {"SH", {NODE_VARIABLE, VARIABLE_SH}},
                    {"N", {NODE_VARIABLE, VARIABLE_N}},
                    {"T", {NODE_VARIABLE, VARIABLE_T}},
                    {"P", {NODE_VARIABLE, VARIABLE_P}},
                    {"PLANE", {NODE_VARIABLE, VARIABLE_PLANE}},
                    {"CLOCK", {NODE_VARIABLE, VARIABLE_CLOCK}}};
    const int place = parser_place(parser, name.start);
    const int local = parser->function ? position_in(parser->function->locals, name) : -1;
    if (local >= 0 && parser->first_local + local >= MAX_REGISTERS)
        return parser_fail(parser, place, "it has to hold more than %d values at once", FORMULA_MAX_SLOTS);
    if (local >= 0)
        return parser_add(parser, (Node){NODE_LOAD, parser->first_local + local, .place = place});
    const bool is_allowed = parser->function || position_in(parser->dialect->variables, name) >= 0;
    if (is_allowed && parser->dialect->checked_functions)
        return 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(meanings); i++) {
        Node node = meanings[i].node;
        node.place = place;
        if (is_word(name, meanings[i].name) && (is_allowed || node.kind == NODE_NUMBER))
            return parser_add(parser, node);
    }
    return parser_fail(parser, place, "%.*s is not one of the variables %s", SHOWN(name), parser->dialect->variables);
}

static int count_names(const char *list)
{
    int count = list != NULL;
    while (list && (list = strchr(list + 1, ',')))
        count++;
    return count;
}

/* Its locals lie above those that its arguments use, and mean nothing outside it. */
static int expand(Parser *parser, const Function *function, const int arguments[3], int place)
{
    Parser inner = *parser;
    inner.text = inner.next = function->definition;
    inner.nesting = 0;
    inner.function = function;
    inner.arguments = arguments;
    inner.call_place = place;
    inner.first_local = parser->first_free;
    for (int i = function->traits & FIRST_COMES_FIRST ? 1 : 0; i < 3; i++) {
        while (inner.first_local < MAX_REGISTERS && parser->formula->nodes[arguments[i]].touches >> inner.first_local)
            inner.first_local++;
    }
    inner.first_free = inner.first_local + count_names(function->locals);
    const int index = parse_sequence(&inner);
    if (*parser->status < 0)
        return 0;
    Node *node = &parser->formula->nodes[index];
    for (int i = inner.first_local; i < inner.first_free; i++)
        node->writes &= ~REGISTER_BIT(i);
    node->ignores_sign = parser->dialect->as_stock && stock_loses_sign(function);
    return index;
}

/* For functions whose first argument says which register. */
static int use_register(Parser *parser, const Function *function, const int arguments[3], int place)
{
    const Node *which = &parser->formula->nodes[arguments[0]];
    Node node = {function->kind, which->index, {arguments[1]}, .place = place};
    if (which->kind == NODE_NUMBER)
        node.index = which->number > 0 ? (int)FFMIN(which->number, USER_REGISTERS - 1) : 0;
    else if (function->kind == NODE_LOAD)
        return expand(parser, find_function(LOAD_BY_VALUE, strlen(LOAD_BY_VALUE)), arguments, place);
    else if (!(function->traits & INTERNAL))
        return parser_fail(parser, place, "the register to store to must be a fixed number");
    return parser_add(parser, node);
}

/* The kind of node that reads a picture by this name, or 0. */
static int find_reader(const FormulaDialect *dialect, Word name, int *source)
{
    const bool is_sum = dialect->has_sums && name.length > 3 && !strncmp(name.start + name.length - 3, "sum", 3);
    name.length -= is_sum ? 3 : 0;
    for (*source = 0; *source <= OWN_PLANE; ++*source) {
        if (dialect->readers[*source] && is_word(name, dialect->readers[*source]))
            return is_sum ? CODE_READ_SUM : CODE_READ;
    }
    return 0;
}

int resolve_call(Parser *parser, Word name, const int arguments[3], int count)
{
    const int place = parser_place(parser, name.start);
    const Node *nodes = parser->formula->nodes;
    if (position_in(parser->dialect->checked_functions, name) >= 0)
        return 0;
    int source;
    const Function reader = {.least = 2, .most = 2, .kind = find_reader(parser->dialect, name, &source)};
    const Function *function = reader.kind ? &reader : find_function(name.start, name.length);
    if (!function || (function->traits & INTERNAL && !parser->function))
        return parser_fail(parser, place, "there is no function %.*s() here", SHOWN(name));
    if (function->refusal && parser->dialect->checked_functions)
        return 0;
    if (function->refusal)
        return parser_fail(parser, place, "%s() %s", function->name, function->refusal);
    if (count < function->least || count > function->most)
        return parser_fail(parser, place, "%.*s() takes %d argument%s%s", SHOWN(name), function->least,
                           function->least > 1 ? "s" : "", function->most > function->least ? ", or one more" : "");
    if (parser->dialect->checked_functions)
        return 0;

    const bool stores = nodes[arguments[0]].writes | nodes[arguments[1]].writes | nodes[arguments[2]].writes;
    if (stores && reader.kind && parser->dialect->as_stock)
        return parser_fail(parser, place, "FFmpeg may work out these arguments in either order, and one stores");
    if (stores && function->traits & RUNS_TWICE)
        function++;
    if (function->definition)
        return expand(parser, function, arguments, place);
    if (function->kind == NODE_LOAD || function->kind == NODE_STORE || function->kind == NODE_KEEP)
        return use_register(parser, function, arguments, place);
    if (function->kind == CODE_READ_SUM)
        parser->formula->summed |= 1U << source;
    return parser_add(parser,
                      (Node){function->kind, source, {arguments[0], arguments[1], arguments[2]}, .place = place});
}
