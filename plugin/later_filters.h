/* The filters downstream of one that is being swapped, for a twin that does their work too. */
#pragma once

#include "twin.h"

typedef struct LaterFilter {
    const char *name; /* NULL if the chain has ended, forked or met a filter that cannot be replaced */
    StockSettings settings;
    enum AVPixelFormat format; /* of its output; AV_PIX_FMT_NONE before negotiation */
} LaterFilter;

/* Reads the one so many places on, which may be a placeholder like the swap's own. The caller clears the settings. */
int later_filter_read(const Swap *swap, int distance, LaterFilter *later);

/* Whether a stock filter of this name is anywhere downstream of that one. */
bool later_filter_feeds(const Swap *swap, int distance, const char *name);
