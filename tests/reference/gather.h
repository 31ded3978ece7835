/* Choosing and mixing frames, in double precision. */
#pragma once

#include <libavutil/frame.h>

/* The frame whose histogram of 8-bit levels is nearest to the mean of all. */
int reference_most_typical(AVFrame *const *frames, int count);

/* The absolute errors of a component's 8x8 blocks in 8-bit levels, from the largest down. Returns how many there are.
 */
int reference_block_errors(const AVFrame *a, const AVFrame *b, int component, const int **errors);

AVFrame *reference_weighted_sum(AVFrame *const *frames, const double *weights, int count);
