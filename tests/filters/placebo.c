/* tonemap_cuvf against the libplacebo filter, with matching settings. Any Vulkan device will do, a software one too.
 * CUVF_TEST_REPORT=1 prints the differences. */
#include <libavutil/hwcontext.h>
#include <libavutil/mastering_display_metadata.h>

#include "tests/reference/colour.h"
#include "tests/reference/dolby_sample.h"
#include "tests/support/graph.h"

#define LARGEST_MEDIAN 3

static void release_device(void *device)
{
    av_buffer_unref(&(AVBufferRef *){device});
}

static AVBufferRef *vulkan_device(void)
{
    require_filter("libplacebo");
    if (LIBAVFILTER_VERSION_MAJOR < 11)
        skip("the libplacebo filter is compared from FFmpeg 8 on");
    AVBufferRef *device = NULL;
    if (av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_VULKAN, NULL, NULL, 0) < 0)
        skip("there is no Vulkan device");
    at_test_end(release_device, device);
    return device;
}

static AVFilterContext *add_filter(Graph *graph, AVFilterContext *after, const char *name, const char *options)
{
    AVFilterContext *filter = avfilter_graph_alloc_filter(graph->graph, avfilter_get_by_name(name), name);
    CHECK(filter && (filter->hw_device_ctx = av_buffer_ref(graph->device)));
    CHECK_OK(avfilter_init_str(filter, options));
    if (after)
        CHECK_OK(avfilter_link(after, 0, filter, 0));
    return filter;
}

/* It needs its device before it starts, which a graph from text cannot give. */
static AVFrame *through_placebo(AVBufferRef *device, const char *options, AVFrame *in)
{
    Graph *graph = new_graph();
    Frames out = {0};
    *graph = (Graph){avfilter_graph_alloc(), .source_count = 1, .sink_count = 1, .device = device};
    graph->sources[0] = add_filter(graph, NULL, "buffer",
                                   text("video_size=%dx%d:pix_fmt=%d:time_base=1/25:colorspace=%d:range=%d", in->width,
                                        in->height, in->format, in->colorspace, in->color_range));
    AVFilterContext *placebo =
        add_filter(graph, graph->sources[0], "libplacebo",
                   text("format=yuv444p16:range=tv:dithering=none:peak_detect=0:contrast_recovery=0:"
                        "gamut_mode=clip:%s",
                        options));
    graph->sinks[0] = add_filter(graph, placebo, "buffersink", NULL);
    CHECK_OK(avfilter_graph_config(graph->graph, NULL));
    CHECK_OK(run_graph(graph, &in, 0, 1, &out));
    graph_close(graph);
    return out.at[0];
}

static void compare(AVBufferRef *device, const char *name, AVFrame *in, const char *ours, const char *theirs)
{
    trying("%s, %s", name, ours);
    const AVFrame *expected = through_placebo(device, theirs, in);
    const AVFrame *out = filtered(text("tonemap_cuvf=%s:format=yuv444p16", ours), in);
    const double median = colour_difference(out, expected, 0.5);
    if (getenv("CUVF_TEST_REPORT"))
        printf("%s, %s: median %.2f, 99th percentile %.2f\n", name, ours, median,
               colour_difference(out, expected, 0.99));
    CHECK_AT_MOST(median, LARGEST_MEDIAN);
}

/* libplacebo's SDR display has a contrast of 1000, and its BT.2390 a knee offset of 1. */
static void compare_curves(AVBufferRef *device, const char *name, AVFrame *in)
{
    static const char *const curves[][2] = {{"bt2390:1", "bt.2390"}, {"bt2446a", "bt.2446a"}, {"spline", "spline"}};
    EACH(curve, curves)
        compare(device, name, in, text("%s:tonemap_mode=itp:gamut=clip:black_nits=0.203:peak_nits=1000", (*curve)[0]),
                text("tonemapping=%s:colorspace=bt709:color_primaries=bt709:color_trc=bt709:"
                     "extra_opts=tone_map_metadata=hdr10",
                     (*curve)[1]));
}

static const char to_pq[] = "tonemapping=clip:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084";

/* Small, and with its side data. Full chroma keeps the two ways of upsampling out of it. */
static AVFrame *early_frame(const char *path)
{
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(
        graph_open(graph, text("movie=%s,trim=end_frame=6,scale=192:108:flags=neighbor,format=yuv444p10", path), NULL));
    CHECK_OK(graph_collect(graph, 0, &out));
    graph_close(graph);
    CHECK(out.count > 0);
    return out.at[out.count - 1];
}

TEST(footage)
{
    AVBufferRef *device = vulkan_device();
    int clips = 0;
    for (int i = 0; footage(i); i++) {
        const size_t mark = resource_mark();
        AVFrame *in = early_frame(footage(i));
        if (in->color_trc == AVCOL_TRC_SMPTE2084 || in->color_trc == AVCOL_TRC_ARIB_STD_B67) {
            av_frame_remove_side_data(in, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
            *av_mastering_display_metadata_create_side_data(in) = (AVMasteringDisplayMetadata){
                .min_luminance = {1, 10000}, .max_luminance = {1000, 1}, .has_luminance = 1};
            const char *name = strrchr(footage(i), '/') + 1;
            compare_curves(device, name, in);
            /* libplacebo shows HLG on a display of PQ's own 10000 nits. */
            if (in->color_trc == AVCOL_TRC_SMPTE2084 || av_frame_get_side_data(in, AV_FRAME_DATA_DOVI_METADATA))
                compare(device, name, in, "t=pq:target_nits=10000", to_pq);
            clips++;
        }
        release_since(mark);
    }
    CHECK(clips >= 2);
}

TEST(dolby_vision_profile_5)
{
    AVBufferRef *device = vulkan_device();
    AVFrame *in = scene_frame("yuv444p10", 192, 108, 1);
    CHECK(attach_dolby_sample(in, 0));
    compare(device, "profile 5", in, "t=pq:target_nits=10000", to_pq);
    compare_curves(device, "profile 5", in);
}
