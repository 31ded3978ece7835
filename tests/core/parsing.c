/* Every way in which an application can name a filter. */
#include <libavfilter/buffersink.h>
#include <libavutil/mastering_display_metadata.h>

#include "cuvf.h"
#include "plugin/layout.h"
#include "tests/support/graph.h"

#define SOURCE "buffer=video_size=64x32:pix_fmt=nv12:time_base=1/25"
#define CHAIN SOURCE ",scale_cuvf@small=w=20:h=10,null,hwdownload_cuvf,buffersink@end"

static AVFilterGraph *empty_graph(void)
{
    Graph *graph = new_graph();
    CHECK((graph->graph = avfilter_graph_alloc()));
    return graph->graph;
}

static void check_chain(AVFilterGraph *graph)
{
    CHECK_EQUAL(graph->nb_filters, 5);
    CHECK(avfilter_graph_get_filter(graph, "scale_cuvf@small"));
    CHECK(avfilter_graph_get_filter(graph, "Parsed_null_2"));
    CHECK(avfilter_graph_get_filter(graph, "Parsed_hwdownload_cuvf_3"));
    CHECK_OK(avfilter_graph_config(graph, NULL));
    CHECK_EQUAL(av_buffersink_get_w(avfilter_graph_get_filter(graph, "buffersink@end")), 20);
}

TEST(the_self_check_passes)
{
    CHECK(!cuvf_problem());
}

TEST(filters_are_listed_after_the_stock_ones)
{
    void *cursor = NULL;
    int ours = 0;
    int stock = 0;
    for (const AVFilter *filter; (filter = av_filter_iterate(&cursor));) {
        const bool is_ours = strstr(filter->name, "_cuvf");
        CHECK(is_ours || !ours);
        CHECK(avfilter_get_by_name(filter->name) == filter);
        ours += is_ours;
        stock += !is_ours;
    }
    CHECK(stock > 100 && ours >= 4);
    CHECK(!avfilter_get_by_name("nothing_cuvf"));
}

TEST(every_parse_function)
{
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    AVFilterGraph *graph = empty_graph();
    CHECK_OK(avfilter_graph_parse(graph, CHAIN, NULL, NULL, NULL));
    check_chain(graph);
    CHECK_OK(avfilter_graph_parse2(graph = empty_graph(), CHAIN, &inputs, &outputs));
    check_chain(graph);
    CHECK_OK(avfilter_graph_parse_ptr(graph = empty_graph(), CHAIN, &inputs, &outputs, NULL));
    check_chain(graph);
#if LIBAVFILTER_VERSION_MAJOR >= 9
    AVFilterGraphSegment *segment;
    CHECK_OK(avfilter_graph_segment_parse(graph = empty_graph(), CHAIN, 0, &segment));
    const int status = avfilter_graph_segment_apply(segment, 0, &inputs, &outputs);
    avfilter_graph_segment_free(&segment);
    CHECK_OK(status);
    check_chain(graph);
#endif
    CHECK(!inputs && !outputs);
}

TEST(a_filter_can_be_created_and_linked_by_hand)
{
    AVFilterGraph *graph = empty_graph();
    AVFilterContext *chain[3];
    const char *const filters[][2] = {{"buffer", strchr(SOURCE, '=') + 1}, {"scale_cuvf", "16:-2"}, {"buffersink"}};
    for (int i = 0; i < 3; i++) {
        CHECK_OK(avfilter_graph_create_filter(&chain[i], avfilter_get_by_name(filters[i][0]), filters[i][0],
                                              filters[i][1], NULL, graph));
        CHECK_OK(i ? avfilter_link(chain[i - 1], 0, chain[i], 0) : 0);
    }
    CHECK_OK(avfilter_graph_config(graph, NULL));
    CHECK_EQUAL(av_buffersink_get_h(chain[2]), 8);
    CHECK(av_buffersink_get_hw_frames_ctx(chain[2]));
}

TEST(quoting_labels_and_spaces_follow_the_stock_parser)
{
    static const char *const graphs[] = {
        "scale_cuvf='min(iw,20)':10",
        "scale_cuvf=min(iw\\,20):h=10",
        " [in] scale_cuvf=20:10 [out] ",
        "sws_flags=bicubic;scale_cuvf=20:10",
        "[b]scale_cuvf=20:10;null[b]",
        "split[scale_cuvf][b];[b]nullsink;\n[scale_cuvf]scale_cuvf=20:10",
        "metadata=add:'a,scale_cuvf=1;':b,scale_cuvf=20:10",
        "'scale_cuvf'=20:10",
    };
    EACH(graph, graphs) {
        trying("%s", *graph);
        const AVFrame *out = filtered(*graph, scene_frame("nv12", 64, 32, 1));
        CHECK(out->width == 20 && out->height == 10);
    }
}

TEST(a_failed_parse_leaves_an_empty_graph)
{
    static const char *const graphs[] = {"scale_cuvf=20:10,nothing", "null,scale_cuvf=w=(", "scale_cuvf[unclosed",
                                         "[a][b]scale_cuvf"};
    EACH(description, graphs) {
        trying("%s", *description);
        clear_log();
        AVFilterInOut *inputs = NULL;
        AVFilterInOut *outputs = NULL;
        AVFilterGraph *graph = empty_graph();
        CHECK(avfilter_graph_parse2(graph, *description, &inputs, &outputs) < 0);
        CHECK(!graph->nb_filters && !inputs && !outputs && logged_lines(AV_LOG_ERROR));
    }
}

TEST(hdr_side_data_leaves_the_link)
{
#if HAS_LINK_SIDE_DATA
    AVFrame *in = tag_hdr(scene_frame("p010", 16, 8, 1), AVCOL_TRC_SMPTE2084);
    CHECK(av_content_light_metadata_create_side_data(in));
    for (int tonemaps = 0; tonemaps < 2; tonemaps++) {
        Graph *graph = new_graph();
        int count;
        CHECK_OK(graph_open(graph, tonemaps ? "tonemap_cuvf" : "scale_cuvf=8:4", &in));
        av_buffersink_get_side_data(graph->sinks[0], &count);
        CHECK_EQUAL(count, !tonemaps);
    }
#else
    skip("links carry side data from FFmpeg 8.0 on");
#endif
}
