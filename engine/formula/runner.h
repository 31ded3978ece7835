/* Runs expressions over a picture. */
#pragma once

#include "engine/gpu_filter.h"
#include "engine/pass/image.h"
#include "formula.h"

/* Starts zeroed. */
typedef struct FormulaRunner {
    GpuBuffer programs, sums;
    FormulaStep *steps, *sent; /* the second is what `programs` has */
    unsigned steps_size, sent_size;
    int sent_count;
} FormulaRunner;

typedef enum Sampling {
    SAMPLE_NEAREST,
    SAMPLE_BILINEAR,
    SAMPLE_BILINEAR_SHORT, /* it never gets to the last row and column */
} Sampling;

/* Planes are numbered as in the twins: Y, U, V or G, B, R, and then alpha. All pictures have one format and size. */
typedef struct FormulaWork {
    const Formula *formulas[4]; /* a plane without one is left as it is */
    const Image *sources[2];    /* the second may be NULL */
    const Image *target;
    double n, t, p;
    Sampling sampling;
    /* As in xfade: X, Y, W and H count pixels in every plane, and a plane that is absent reads as the last one. */
    bool as_if_full_size;
} FormulaWork;

/* Replaces the formula, which stays after a failure. Without text it becomes empty. The error names the place. */
int formula_set(const Filter *filter, Formula *formula, const char *option, const char *text, FormulaDialect dialect);

/* Queues the work. */
int formula_run(FormulaRunner *runner, GpuStream *stream, const FormulaWork *work);

/* Call it before the stream is closed. */
void formula_runner_free(FormulaRunner *runner, GpuStream *stream);
