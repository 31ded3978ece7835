/* The functions of FFmpeg that cuvf stands in for. The loader exports them, and the static library's --wrap flags are
 * read from these lists. */
#pragma once

#define GRAPH_CALLS(X)              \
    X(avfilter_get_by_name)         \
    X(av_filter_iterate)            \
    X(avfilter_graph_parse)         \
    X(avfilter_graph_parse2)        \
    X(avfilter_graph_parse_ptr)     \
    X(avfilter_graph_config)        \
    X(avfilter_graph_create_filter) \
    X(avfilter_graph_free)

/* From FFmpeg 6.0. */
#define SEGMENT_CALLS(X) \
    X(avfilter_graph_segment_parse) X(avfilter_graph_segment_create_filters) X(avfilter_graph_segment_apply)

/* The rest matter only when the ffmpeg tool itself calls them. */
#define FORMAT_CALLS(X) X(avformat_open_input)
#define UTIL_CALLS(X) X(av_hwdevice_ctx_create)
#define CODEC_CALLS(X) X(avcodec_open2) X(avcodec_receive_frame)

/* From FFmpeg 8.1. */
#define CODEC_FLAGS_CALLS(X) X(avcodec_receive_frame_flags)
