/* Makes the filter that does a stock filter's job, and tries it. */
#pragma once

#include "plugin/descriptor.h"
#include "plugin/twin.h"

/* Reads the options of the swap's stock filter, and has the twin adapt them. */
int twin_adapt(const Twin *twin, Swap *swap);

/* Adds a filter with the swap's settings to the graph, not linked to any other. Unless it is a supplied one, it is also
 * configured on `device`. A refusal gives the swap a reason, and is no error. */
int twin_create(const Twin *twin, Swap *swap, AVFilterGraph *graph, const char *name, AVBufferRef *device,
                AVFilterContext **created);

/* Configures it again, for the frames that will really come. `pool`, borrowed, is that of its output, or NULL. */
int twin_configure(AVFilterContext *twin, const LinkInfo *inputs, AVBufferRef **pool);
