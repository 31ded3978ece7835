/* For the tests of kernel_cuvf. */
#pragma once

#include "graph.h"

/* The filter's text for NAME.cu from samples/kernels or tests/filters/kernels, with `options` after it. */
const char *sample_kernel(const char *name, const char *options);
const char *test_kernel(const char *name, const char *options);

/* The metadata lavfi.kernel.NAME, which must be there. */
const char *result_text(const AVFrame *frame, const char *name);
double result(const AVFrame *frame, const char *name);

/* Sends the same frames `count` times, and closes the graph. The outputs stay on the GPU. */
Frames *run_repeatedly(const char *description, AVFrame *const *inputs, int count);
