/* Running one graph with and without fusion. */
#pragma once

#include "graph.h"

Graph *open_fused(const char *description, AVFrame *input, bool fused);

/* The outputs for `count` copies of the input. */
Frames *run_fused(const char *description, AVFrame *input, int count, bool fused);

/* Counts, sizes, formats, timestamps, tags and kinds of side data. */
void check_same_properties(const Frames *actual, const Frames *expected);
