#pragma once

#include <libavfilter/avfilter.h>

/* For a graph whose links are configured: chooses the filters to move, swaps twins in, and logs what moved. */
int plan_moves(AVFilterGraph *graph);
