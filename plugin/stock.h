/* libavfilter's own versions of the functions that cuvf exports in their place. */
#pragma once

#include <stdbool.h>

#include <libavcodec/avcodec.h>

#include "layout.h"

#define INTERPOSED __attribute__((visibility("default")))

#if HAS_SEGMENTS
#define STOCK_SEGMENT_CALLS(X) \
    X(avfilter_graph_segment_parse) X(avfilter_graph_segment_create_filters) X(avfilter_graph_segment_apply)
#else
#define STOCK_SEGMENT_CALLS(X)
#endif

#ifdef AV_CODEC_RECEIVE_FRAME_FLAG_SYNCHRONOUS
#define RECEIVE_FLAGS_CALL(X) X(avcodec_receive_frame_flags)
#else
#define RECEIVE_FLAGS_CALL(X)
#endif

#define STOCK_CALLS(X)              \
    X(avfilter_get_by_name)         \
    X(av_filter_iterate)            \
    X(avfilter_graph_parse)         \
    X(avfilter_graph_parse2)        \
    X(avfilter_graph_parse_ptr)     \
    X(avfilter_graph_config)        \
    X(avfilter_graph_create_filter) \
    X(avfilter_graph_free)          \
    STOCK_SEGMENT_CALLS(X)

/* All that is interposed. tools/meson.build reads the static library's --wrap flags from these lists. */
#define INTERPOSED_CALLS(X) \
    STOCK_CALLS(X)          \
    RECEIVE_FLAGS_CALL(X) X(avformat_open_input) X(av_hwdevice_ctx_create) X(avcodec_open2) X(avcodec_receive_frame)

#define STOCK_FIELD(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct Stock {
    STOCK_CALLS(STOCK_FIELD)
} Stock;

const Stock *stock(void);

/* FFmpeg's own version of an interposed function, however cuvf was linked; NULL if there is none. */
void *stock_function(const char *name);

/* The same from the linker's --wrap. Only the static library has it. */
__attribute__((visibility("hidden"))) void *wrapped_function(const char *name);

/* NULL, or why the running libavfilter is not the one that this build is for. It is logged when the library loads. */
const char *stock_mismatch(void);

/* Whether `context` is an instance of the stock filter `name`. */
bool is_stock_filter(const AVFilterContext *context, const char *name);
