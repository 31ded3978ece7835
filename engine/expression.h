/* Options that are expressions. `names` lists the variables and ends with NULL; `values` follows its order. */
#pragma once

#include <libavutil/eval.h>

#include "plugin/filter.h"

/* Starts zeroed. */
typedef struct Expression {
    AVExpr *parsed;
} Expression;

/* Replaces what the expression held, which stays after a failure. The error names the option and the variables. */
int expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text,
                     const char *const *names);

/* The result may be NaN or infinite. */
double expression_value(const Expression *expression, const double *values);

void expression_free(Expression *expression);

/* All three at once. */
int expression_evaluate(const Filter *filter, const char *option, const char *text, const char *const *names,
                        const double *values, double *result);

/* The variable `t`: a timestamp in seconds, or NaN if there is none. */
double expression_time(int64_t pts, AVRational time_base);
