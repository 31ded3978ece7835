/* A parsed expression. Most functions are spelt out in a few kinds of node, which may share their arguments. */
#pragma once

#include "formula.h"

/* The first registers are those of st() and ld(). The rest hold what a function needs while it runs. */
#define USER_REGISTERS 10
#define MAX_REGISTERS 64
#define REGISTER_BIT(index) (UINT64_C(1) << (index))
#define USER_REGISTER_BITS (REGISTER_BIT(USER_REGISTERS) - 1)

/* An operation's kind is its FormulaCode. */
enum {
    NODE_NUMBER = CODE_COUNT,
    NODE_VARIABLE,
    NODE_SLOT, /* X or Y */
    NODE_LOAD,
    NODE_STORE,
    NODE_THEN,
    NODE_IF,
    NODE_LOOP, /* a condition and a body; it has no value */
    NODE_KEEP, /* runs its argument, and then puts a register back as it was; it has no value */
};

typedef struct Node {
    int kind;
    int index;        /* of a variable, slot, register or source */
    int arguments[3]; /* 0 where absent, which is the node of the number 0 */
    double number;
    int place; /* in the text */
    bool ignores_sign;

    /* These follow from the arguments. */
    uint64_t writes;  /* the registers that it may leave changed */
    uint64_t touches; /* those that it may store to at all */
    int depth, steps;
    int spares; /* slots for values that wait; -1 for a leaf, which needs no step to be an operand */
} Node;

/* Returns its index, or an AVERROR. An operation on numbers becomes a number. */
int tree_add(Formula *formula, Node node);

/* Whether an operation's second argument is worked out first, which then saves a slot. */
bool runs_backwards(const Node *first, const Node *second);

/* The ld() that may see what the sample before has stored, or NULL. */
const Node *carried_load(const Formula *formula);

/* What av_expr_eval() gives. It is not for codes that read a picture. */
double operation_value(int code, double a, double b);

/* A function is a kind of node, or else has a definition in the language itself. */
typedef struct Function {
    const char *name;
    int least, most; /* arguments */
    int kind;
    unsigned traits;
    const char *definition; /* $0 to $2 are the arguments */
    const char *locals;     /* the names of its registers, with ", " between them */
    const char *refusal;    /* why it cannot be used */
} Function;

enum FunctionTraits {
    INTERNAL = 1,          /* only for definitions */
    FIRST_COMES_FIRST = 2, /* $0 is used once, before any local is */
    MAY_LOSE_SIGN = 4,
    RUNS_TWICE = 8, /* FFmpeg works $0 out twice, which shows if an argument stores: the next entry is for that */
};

/* A name that users cannot write. */
#define LOAD_BY_VALUE "ld()"

const Function *find_function(const char *name, size_t length);

/* Whether the running FFmpeg ignores a minus in front of it. */
bool stock_loses_sign(const Function *function);
