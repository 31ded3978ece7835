#pragma once

#include "twins.h"

/* If `*tonemap`, a negotiated stock tonemap, stands between a zscale to linear light and one back, replaces all of
 * them by one tonemap_cuvf with their look. Otherwise it gives a reason and changes nothing. */
int replace_recipe(AVFilterContext **tonemap, Reason *reason);
