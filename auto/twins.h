/* Makes the filter that does a stock filter's job, and tries it. */
#pragma once

#include "plugin/descriptor.h"
#include "plugin/twin.h"

/* The twin that claims a stock filter's name, or NULL. Supplied filters are not among these. */
const Twin *twin_for(const AVFilterContext *stock);

/* Whether it is a stock filter whose twin COMPARES, or one that was supplied for it. */
bool compares_as_stock(const AVFilterContext *context);

/* Whether CUVF_AUTO_SKIP names it. */
bool twin_is_skipped(const Twin *twin);

/* Warns, once, of each name there that no twin has. */
void check_skipped_names(void);

/* Whether a graph's text has the name of a filter with a twin that has all these traits. */
bool mentions_twin(const char *text, unsigned traits);

/* Reads the options of the swap's stock filter, and has the twin adapt them. */
int twin_adapt(const Twin *twin, Swap *swap);

/* Adds a filter with the swap's settings to the graph, not linked to any other. Unless it is a supplied one, it is also
 * configured on `device`. A refusal gives the swap a reason, and is no error. */
int twin_create(const Twin *twin, Swap *swap, AVFilterGraph *graph, const char *name, AVBufferRef *device,
                AVFilterContext **created);

/* Configures it again, for the frames that will really come. `pool`, borrowed, is that of its output, or NULL. */
int twin_configure(AVFilterContext *twin, const LinkInfo *inputs, AVBufferRef **pool);
