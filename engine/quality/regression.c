#include "regression.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

#define BLANKS " \t\r"

static bool at_line_end(const char **text)
{
    *text += strspn(*text, BLANKS);
    return !**text || **text == '\n';
}

static bool take_word(const char **text, const char *word)
{
    const size_t length = strlen(word);
    if (at_line_end(text) || strncmp(*text, word, length) != 0 || !strchr(BLANKS "\n", (*text)[length]))
        return false;
    *text += length;
    return true;
}

/* NAN if the line has no finite number next. */
static double take_number(const char **text)
{
    if (at_line_end(text))
        return NAN;
    char *end;
    const double value = strtod(*text, &end);
    const bool is_number = end != *text && isfinite(value);
    *text = end;
    return is_number ? value : NAN;
}

static void next_line(const char **text)
{
    *text += strcspn(*text, "\n");
    *text += strspn(*text, BLANKS "\n");
}

static const char *parse_header(Regression *regression, const char **text)
{
    bool is_regression = false;
    bool is_gaussian = false;
    double count = NAN;
    regression->gamma = regression->offset = NAN;
    for (; **text && !take_word(text, "SV"); next_line(text)) {
        if (take_word(text, "svm_type"))
            is_regression = take_word(text, "nu_svr") || take_word(text, "epsilon_svr");
        else if (take_word(text, "kernel_type"))
            is_gaussian = take_word(text, "rbf");
        else if (take_word(text, "gamma"))
            regression->gamma = take_number(text);
        else if (take_word(text, "rho"))
            regression->offset = -take_number(text);
        else if (take_word(text, "total_sv"))
            count = take_number(text);
    }
    next_line(text);
    if (!is_regression || !is_gaussian)
        return "it is not a regression with an rbf kernel";
    if (!(regression->gamma >= 0) || isnan(regression->offset))
        return "gamma or rho is missing";
    if (!(count >= 1 && count <= REGRESSION_MAX_VECTORS) || count != floor(count))
        return "total_sv must be from 1 to " AV_STRINGIFY(REGRESSION_MAX_VECTORS);
    regression->count = (int)count;
    return NULL;
}

/* "WEIGHT INDEX:VALUE ...", where coordinates that are left out are 0. */
static bool parse_vector(double *vector, int dimensions, const char **text)
{
    if (isnan(vector[0] = take_number(text)))
        return false;
    while (!at_line_end(text)) {
        char *end;
        const long index = strtol(*text, &end, 10);
        if (index < 1 || index > dimensions || *end != ':')
            return false;
        *text = end + 1;
        if (isnan(vector[index] = take_number(text)))
            return false;
    }
    next_line(text);
    return true;
}

int regression_parse(Regression *regression, const char *text, int dimensions, const char **problem)
{
    *regression = (Regression){dimensions};
    if ((*problem = parse_header(regression, &text)))
        return AVERROR_INVALIDDATA;
    const size_t stride = dimensions + 1;
    if (!(regression->vectors = av_calloc(regression->count, stride * sizeof(double))))
        return AVERROR(ENOMEM);
    for (int i = 0; i < regression->count && !*problem; i++) {
        if (!parse_vector(regression->vectors + i * stride, dimensions, &text))
            *problem = "a support vector is damaged or missing";
    }
    if (!*problem && *text)
        *problem = "it has more support vectors than total_sv says";
    return *problem ? AVERROR_INVALIDDATA : 0;
}

double regression_predict(const Regression *regression, const double *point)
{
    double sum = 0;
    const double *vector = regression->vectors;
    for (int i = 0; i < regression->count; i++) {
        const double weight = *vector++;
        double distance = 0;
        for (int axis = 0; axis < regression->dimensions; axis++, vector++)
            distance += (point[axis] - *vector) * (point[axis] - *vector);
        sum += weight * exp(-regression->gamma * distance);
    }
    return sum + regression->offset;
}
