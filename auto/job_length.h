/* What is known of a job's length before it runs. Starting CUDA takes longer than filtering a few frames. Nothing is
 * short under CUVF_AUTO_ALWAYS, or in a program other than the ffmpeg tool. */
#pragma once

#include <stdbool.h>

#include <libavfilter/avfilter.h>

bool auto_moves_always(void);

/* Whether every output that takes video stops after a few frames. */
bool outputs_are_short(void);

/* Whether every video stream of an input has only a few. */
bool input_is_short(int index);

bool graph_is_short(const AVFilterGraph *graph);
