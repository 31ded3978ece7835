/* Support vector regression with a Gaussian kernel, read from LIBSVM's text format. */
#pragma once

#define REGRESSION_MAX_VECTORS 16384

typedef struct Regression {
    int dimensions, count;
    double gamma, offset;
    double *vectors; /* each is a weight and then its coordinates; free it with av_free() */
} Regression;

/* Returns 0 or an AVERROR. With AVERROR_INVALIDDATA, `*problem` says what is wrong. */
int regression_parse(Regression *regression, const char *text, int dimensions, const char **problem);

double regression_predict(const Regression *regression, const double *point);
