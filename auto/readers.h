/* What looks at the frames that a filter sends. A measurement need not wait for results that nothing looks at. */
#pragma once

#include <libavfilter/avfilter.h>

#include "plugin/filter.h"

/* Of a filter in the stock graph. In doubt, all is read. */
Unread unread_after(const AVFilterContext *context);
