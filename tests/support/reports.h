/* What a measuring filter says about a run of frames, as text that can be held against its twin's. */
#pragma once

#include "graph.h"

/* Each output frame's timestamp and metadata, and then the log, to the graph's end. Input i gets
 * inputs[n * stride + i], as in run_graph(). `outputs` may be NULL. */
const char *report_of(const char *description, AVFrame *const *inputs, int stride, int count, Frames *outputs);

/* The texts are the same, but that numbers may differ by `tolerance`. */
void check_reports_at(const char *file, int line, const char *actual, const char *expected, double tolerance);
#define CHECK_REPORTS(actual, expected, tolerance) check_reports_at(__FILE__, __LINE__, actual, expected, tolerance)

/* The number after the first `label` in a report. */
double reported(const char *report, const char *label);
