/* Where the running FFmpeg's filters differ from 9.0's, for twins that have to do as they would. */
#pragma once

#include <stdbool.h>

#include <libavfilter/version_major.h>

/* Before FFmpeg 6.0, decimate keeps its input's time base, and fieldmatch a match that is still combed. */
#define STOCK_HAS_OLD_INVERSE_TELECINE (LIBAVFILTER_VERSION_MAJOR < 9)

typedef struct BwdifEdges {
    bool counts_bytes; /* in deep video it keeps twice as far from the top and bottom */
    bool in_time;      /* it uses the other frames at the edges of the first and last field too */
} BwdifEdges;

/* Point releases changed this, so it is found by a trial. */
BwdifEdges stock_bwdif_edges(void);
