/* Options that are expressions, and the variables that they share. */
#pragma once

#include <libavutil/eval.h>

#include "plugin/filter.h"
#include "video/video.h"

#define MAX_VARIABLES 48

/* Pairs are across and down. A filter with more variables puts this at the head of a struct of its own. */
typedef struct Variables {
    double in[2], out[2], place[2];
    double a, sar, dar;
    double chroma[2], out_chroma[2]; /* pixels for each chroma sample */
    double n, t, r, pts, tb;
} Variables;

/* A filter lists the names that its twin has, and ends the list with {0}. */
typedef struct VariableName {
    const char *name;
    size_t offset;
} VariableName;

// clang-format off
#define OWN_VARIABLE(name, Type, field) {name, offsetof(Type, field)}
// clang-format on
#define VARIABLE(name, field) OWN_VARIABLE(name, Variables, field)
#define SIZE_VARIABLES(width, height, field) VARIABLE(width, field[0]), VARIABLE(height, field[1])
#define CHROMA_VARIABLES SIZE_VARIABLES("hsub", "vsub", chroma)
#define PLACE_VARIABLES SIZE_VARIABLES("x", "y", place)
#define TIME_VARIABLES VARIABLE("n", n), VARIABLE("t", t)
#define ASPECT_VARIABLES VARIABLE("sar", sar), VARIABLE("dar", dar)
#define GEOMETRY_VARIABLES                                                                                     \
    SIZE_VARIABLES("in_w", "in_h", in), SIZE_VARIABLES("iw", "ih", in), SIZE_VARIABLES("out_w", "out_h", out), \
        SIZE_VARIABLES("ow", "oh", out), VARIABLE("a", a), ASPECT_VARIABLES, CHROMA_VARIABLES

/* Those that follow from the input; the rest are NaN. */
Variables variables_for(const Video *in);

/* These two set some, and leave the rest. What is not known becomes NaN. */
void variables_set_input(Variables *variables, const Video *in);
void variables_set_time(Variables *variables, int64_t number, int64_t pts, const LinkInfo *link);

/* Rounds down to whole chroma samples along axis 0 (x) or 1 (y). */
static inline int whole_chroma(const Variables *variables, int axis, int pixels)
{
    return pixels & -(int)variables->chroma[axis];
}

/* A filter's own functions of one value. Each is given the Variables first. */
typedef struct OwnFunctions {
    const char *listed;       /* for messages, with ", " between them */
    const char *const *names; /* ends with NULL */
    double (*const *each)(void *variables, double value);
} OwnFunctions;

/* Starts zeroed. */
typedef struct Expression {
    AVExpr *parsed;
    const VariableName *names;
    uint8_t used[MAX_VARIABLES]; /* indices of the names that it has */
    int used_count;
    bool has_rand;                 /* set it before parsing to allow rand(low, high) */
    const OwnFunctions *functions; /* or this, to allow those instead */
} Expression;

/* Replaces what the expression held, which stays after a failure. The error names the option and the place. */
int expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text,
                     const VariableName *names);

/* The result may be NaN or infinite. */
double expression_value(const Expression *expression, const Variables *variables);

/* Whether it uses any of these variables, whose names have commas between them. */
bool expression_uses(const Expression *expression, const char *names);

/* Sets `place` from an expression for each axis, either of which may use the other's result. */
void expression_place(const Expression places[2], Variables *variables);

void expression_free(Expression *expression);

/* Parses, evaluates and frees. */
int expression_evaluate(const Filter *filter, const char *option, const char *text, const VariableName *names,
                        const Variables *variables, double *result);

/* A timestamp in seconds, or NaN if there is none. */
double expression_time(int64_t pts, AVRational time_base);
