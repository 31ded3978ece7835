#pragma once

#include <libavfilter/avfilter.h>

/* Between negotiation and the configuring of links: swaps twins in, carries CUDA frames from each to the next, and
 * logs what moved. */
int plan_moves(AVFilterGraph *graph);
