/* For the tests of the grading filters. */
#pragma once

#include "graph.h"
#include "tests/reference/planes.h"

/* A small picture of real footage. */
AVFrame *footage_picture(const char *format);

/* What a stock graph makes of the frames under --auto, which has to move all of it. */
Frames *twin_outputs(const char *description, AVFrame *input, int count);

/* The twins are within `tolerance` of the stock filters on that picture. */
void check_twin(const char *description, const char *format, int tolerance);

/* The same for the ratio of signal to noise. */
void check_twin_decibels(const char *description, const char *format, double least);

/* On each format, the graph does what `change` does to R'G'B' that has been clipped to 0..1. */
void check_grade(const char *description, PixelFunction *change, const void *context);

/* The output for one frame after a command to the graph's first filter. */
AVFrame *after_command(Graph *graph, const char *command, const char *value, const AVFrame *input);
