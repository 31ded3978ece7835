/* Which stock filters have a twin, and which of those the user keeps on the CPU. */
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
