/* What the two halves of the parser share: parser.c has the grammar, and names.c what names mean. */
#pragma once

#include "tree.h"

typedef struct Word {
    const char *start;
    size_t length;
} Word;

/* For the user's text, or for a function's definition. Functions return the index of a node, or 0 after a failure. */
typedef struct Parser {
    Formula *formula;
    const FormulaDialect *dialect;
    FormulaFault *fault;
    int *status;
    const char *text, *next; /* it has no spaces */
    int nesting;

    const Function *function; /* whose definition this is, or NULL */
    const int *arguments;
    int call_place;
    int first_local, first_free; /* registers */
} Parser;

/* In the user's text. */
int parser_place(const Parser *parser, const char *at);

/* The first failure counts. */
__attribute__((format(printf, 3, 4))) int parser_fail(Parser *parser, int place, const char *format, ...);

int parser_add(Parser *parser, Node node);
int parse_sequence(Parser *parser);

int resolve_name(Parser *parser, Word name);
int resolve_call(Parser *parser, Word name, const int arguments[3], int count);
