/* Running a stock graph with its twins swapped in. */
#pragma once

#include <stdlib.h>

#include "graph.h"

/* As filtered_frames(), under --auto. The log is cleared first, and then says what moved. */
static inline Frames *frames_under_auto(const char *description, AVFrame *const *inputs, int stride, int count)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    clear_log();
    Frames *frames = filtered_frames(description, inputs, stride, count);
    setenv("CUVF_AUTO", "0", 1);
    return frames;
}

/* The same, where all must move. */
static inline Frames *frames_from_twins(const char *description, AVFrame *const *inputs, int stride, int count)
{
    Frames *frames = frames_under_auto(description, inputs, stride, count);
    CHECK(logged("moved to the GPU: ") && !logged("GPU: nothing") &&
          (!logged("Left on the CPU: ") || logged("CPU: nothing")));
    return frames;
}
