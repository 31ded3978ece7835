/* Short runs of moving pictures, for the filters that look at several frames, and how to hold those against a twin. */
#pragma once

#include "graph.h"

/* A pan over one scene, and from frame `cut` on over another. */
Frames *new_film(const char *format, int width, int height, int count, int cut);

/* An interlaced frame whose field that comes first is from `first`, and the other from `second`. */
AVFrame *woven_frame(const AVFrame *first, const AVFrame *second, bool top_first);

/* Each field shows a frame of its own. */
Frames *interlaced_from(const Frames *film, bool top_first);

/* With 2:3 pulldown. An edit takes out the frame at `edit`, which breaks the cadence; -1 for none. */
Frames *telecined_from(const Frames *film, bool top_first, int edit);

/* Copies on the GPU, with the same samples in `format`. NULL keeps theirs. */
Frames *frames_on_gpu(const Frames *frames, const char *format);

/* All that a graph with one input makes of them, on the host. */
Frames *all_outputs(const char *description, const Frames *inputs);

/* Sends frames with the timestamps that they have, and then the end. */
Frames *outputs_at_own_times(const char *description, const Frames *inputs);

/* `chain` names stock filters. With "_cuvf" after each name it gives the same samples, times, field flags, metadata
 * and log. `margin` rows at the top and bottom of each plane are left out. */
void check_like_twins(const char *chain, const Frames *inputs, const char *format, int margin);
