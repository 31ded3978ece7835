#include "expression.h"

#include <math.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>
#include <libavutil/random_seed.h>

#include "engine/formula/formula.h"

Variables variables_for(const Video *in)
{
    Variables variables = {.out = {NAN, NAN}, .place = {NAN, NAN}, .out_chroma = {NAN, NAN}};
    variables.n = variables.t = variables.r = variables.pts = variables.tb = NAN;
    variables_set_input(&variables, in);
    return variables;
}

void variables_set_input(Variables *variables, const Video *in)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(in->format);
    variables->in[0] = in->width;
    variables->in[1] = in->height;
    variables->a = (double)in->width / in->height;
    variables->sar = in->aspect.num ? av_q2d(in->aspect) : 1;
    variables->dar = variables->a * variables->sar;
    variables->chroma[0] = 1 << format->log2_chroma_w;
    variables->chroma[1] = 1 << format->log2_chroma_h;
}

void variables_set_time(Variables *variables, int64_t number, int64_t pts, const LinkInfo *link)
{
    variables->n = (double)number;
    variables->pts = expression_time(pts, (AVRational){1, 1});
    variables->tb = av_q2d(link->time_base);
    variables->t = variables->pts * variables->tb;
    variables->r = link->frame_rate.num && link->frame_rate.den ? av_q2d(link->frame_rate) : NAN;
}

static double random_between(void *unused, double low, double high)
{
    (void)unused;
    return low + (high - low) * av_get_random_seed() / UINT32_MAX;
}

/* Says what is wrong with a text that av_expr_parse() has refused. The variables end with NULL, and the filter's own
 * functions have ", " between them. */
static int refuse(const Filter *filter, const char *option, const char *text, const char *const *variables,
                  const char *functions)
{
    char known[512] = "";
    for (int i = 0; variables[i]; i++)
        av_strlcatf(known, sizeof(known), "%s%s", i ? ", " : "", variables[i]);
    Formula parsed;
    FormulaFault fault;
    const FormulaDialect dialect = {*known ? known : "PI, E, PHI", .checked_functions = functions};
    const int status = formula_parse(&parsed, text, &dialect, &fault);
    formula_free(&parsed);
    if (status != AVERROR(EINVAL))
        return FILTER_ERROR(filter, "Bad expression %s='%s': FFmpeg cannot read it.", option, text);
    char place[FAULT_PLACE_SIZE];
    return FILTER_ERROR(filter, "Bad expression %s='%s', %s: %s.", option, text, fault_place(&fault, text, place),
                        fault.reason);
}

int expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text,
                     const VariableName *names)
{
    static const char *const function_names[] = {"rand", NULL};
    static double (*const functions[])(void *, double, double) = {random_between, NULL};
    const char *words[MAX_VARIABLES + 1] = {0};
    for (int i = 0; names[i].name; i++)
        words[i] = names[i].name;
    text = text ? text : "";
    /* The offset silences the parser, whose message would come on top of ours. */
    AVExpr *parsed;
    const OwnFunctions *own = expression->functions ? expression->functions : &(OwnFunctions){""};
    const int status =
        av_expr_parse(&parsed, text, words, own->names, own->each, expression->has_rand ? function_names : NULL,
                      functions, AV_LOG_DEBUG, filter->log);
    if (status >= 0) {
        av_expr_free(expression->parsed);
        expression->parsed = parsed;
        expression->names = names;
        unsigned uses[MAX_VARIABLES] = {0};
        av_expr_count_vars(parsed, uses, MAX_VARIABLES);
        expression->used_count = 0;
        for (int i = 0; names[i].name; i++) {
            if (uses[i])
                expression->used[expression->used_count++] = (uint8_t)i;
        }
    }
    if (status >= 0 || status == AVERROR(ENOMEM))
        return FFMIN(status, 0);
    return refuse(filter, option, text, words, expression->has_rand ? "rand" : own->listed);
}

double expression_value(const Expression *expression, const Variables *variables)
{
    double values[MAX_VARIABLES];
    for (const uint8_t *i = expression->used; i < expression->used + expression->used_count; i++)
        values[*i] = *(const double *)((const char *)variables + expression->names[*i].offset);
    return av_expr_eval(expression->parsed, values, (void *)variables);
}

bool expression_uses(const Expression *expression, const char *names)
{
    bool found = false;
    for (int i = 0; i < expression->used_count; i++)
        found |= av_match_list(expression->names[expression->used[i]].name, names, ',');
    return found;
}

void expression_place(const Expression places[2], Variables *variables)
{
    for (int i = 0; i < 3; i++)
        variables->place[i % 2] = expression_value(&places[i % 2], variables);
}

void expression_free(Expression *expression)
{
    av_expr_free(expression->parsed);
    expression->parsed = NULL;
}

int expression_evaluate(const Filter *filter, const char *option, const char *text, const VariableName *names,
                        const Variables *variables, double *result)
{
    Expression expression = {0};
    const int status = expression_parse(filter, &expression, option, text, names);
    *result = status < 0 ? NAN : expression_value(&expression, variables);
    expression_free(&expression);
    return status;
}

double expression_time(int64_t pts, AVRational time_base)
{
    return pts == AV_NOPTS_VALUE ? NAN : (double)pts * av_q2d(time_base);
}
