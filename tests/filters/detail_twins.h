/* For the tests that hold a detail filter's twin against the stock filter. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "tests/support/graph.h"

/* What --auto makes of software frames. `graph` is one stock filter, which has to move. */
static inline Frames *twin_outputs(const char *graph, AVFrame *const *inputs, int count)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    clear_log();
    Frames *outputs = filtered_frames(graph, inputs, 1, count);
    set_variable("CUVF_AUTO", "0");
    CHECK(logged(text("moved to the GPU: %.*s", (int)strcspn(graph, "="), graph)));
    return outputs;
}

/* A piece from the middle of each clip of real footage, or else of one bundled clip; NULL past the last. */
static inline AVFrame *footage_piece(int index, const char *format)
{
    if (!footage(index) || (index && !getenv("CUVF_TEST_FOOTAGE")))
        return NULL;
    return filtered(is_emulated() ? "crop='min(iw,100)':'min(ih,52)'" : "crop='min(iw,640)':'min(ih,360)'",
                    clip_frame(footage(index), format, 0));
}
