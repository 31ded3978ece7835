#include "expression.h"

#include <math.h>

#include <libavutil/avstring.h>

int expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text,
                     const char *const *names)
{
    text = text ? text : "";
    /* The offset silences the parser, whose message would come on top of ours. */
    AVExpr *parsed;
    const int status = av_expr_parse(&parsed, text, names, NULL, NULL, NULL, NULL, AV_LOG_DEBUG, filter->log);
    if (status >= 0) {
        av_expr_free(expression->parsed);
        expression->parsed = parsed;
    }
    if (status >= 0 || status == AVERROR(ENOMEM))
        return FFMIN(status, 0);

    char known[512] = "";
    for (int i = 0; names && names[i]; i++)
        av_strlcatf(known, sizeof(known), "%s%s", i ? ", " : " and ", names[i]);
    return FILTER_ERROR(filter, "Bad expression %s='%s': use numbers%s.", option, text, known);
}

double expression_value(const Expression *expression, const double *values)
{
    return av_expr_eval(expression->parsed, values, NULL);
}

void expression_free(Expression *expression)
{
    av_expr_free(expression->parsed);
    expression->parsed = NULL;
}

int expression_evaluate(const Filter *filter, const char *option, const char *text, const char *const *names,
                        const double *values, double *result)
{
    Expression expression = {0};
    const int status = expression_parse(filter, &expression, option, text, names);
    *result = status < 0 ? NAN : expression_value(&expression, values);
    expression_free(&expression);
    return status;
}

double expression_time(int64_t pts, AVRational time_base)
{
    return pts == AV_NOPTS_VALUE ? NAN : (double)pts * av_q2d(time_base);
}
