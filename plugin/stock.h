/* libavfilter's own versions of the functions that cuvf exports in their place. */
#pragma once

#include <stdbool.h>

#include <libavcodec/avcodec.h>

#include "interposed.h"
#include "layout.h"
#include "linkage.h"

#define INTERPOSED __attribute__((visibility("default")))

#if HAS_SEGMENTS
#define STOCK_CALLS(X) GRAPH_CALLS(X) SEGMENT_CALLS(X)
#else
#define STOCK_CALLS(X) GRAPH_CALLS(X)
#endif

/* All that this build interposes. */
#ifdef AV_CODEC_RECEIVE_FRAME_FLAG_SYNCHRONOUS
#define INTERPOSED_CALLS(X) STOCK_CALLS(X) FORMAT_CALLS(X) UTIL_CALLS(X) CODEC_CALLS(X) CODEC_FLAGS_CALLS(X)
#else
#define INTERPOSED_CALLS(X) STOCK_CALLS(X) FORMAT_CALLS(X) UTIL_CALLS(X) CODEC_CALLS(X)
#endif

#define STOCK_FIELD(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct Stock {
    STOCK_CALLS(STOCK_FIELD)
} Stock;

const Stock *stock(void);

/* NULL, or why the running libavfilter is not the one that this build is for. It is logged once. */
const char *stock_mismatch(void);

/* Whether `context` is an instance of the stock filter `name`. */
bool is_stock_filter(const AVFilterContext *context, const char *name);
