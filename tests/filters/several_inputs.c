/* Filters with two inputs, or any number, through every way in which an application can build a graph. */
#include <libavfilter/buffersink.h>
#include <libavutil/opt.h>

#include "tests/support/graph.h"

/* The labels come in another order than the pads. */
#define LINKED "[c]null[d];[b][f]overlay_cuvf@top=x=4[e];[d][e][a]vstack_cuvf@all=3,hwdownload_cuvf[out]"

static const char *const labels[] = {"a", "b", "c", "f"};

static Graph *graph_with_ends(void)
{
    Graph *graph = new_graph();
    CHECK((graph->graph = avfilter_graph_alloc()));
    for (; graph->source_count < 4; graph->source_count++)
        CHECK_OK(avfilter_graph_create_filter(&graph->sources[graph->source_count], avfilter_get_by_name("buffer"),
                                              labels[graph->source_count], "video_size=8x2:pix_fmt=nv12:time_base=1/25",
                                              NULL, graph->graph));
    CHECK_OK(avfilter_graph_create_filter(graph->sinks, avfilter_get_by_name("buffersink"), "out", NULL, NULL,
                                          graph->graph));
    return graph;
}

static AVFilterInOut *list_of(AVFilterContext *const *filters, int count)
{
    if (!count)
        return NULL;
    AVFilterInOut *end = avfilter_inout_alloc();
    CHECK(end);
    *end = (AVFilterInOut){av_strdup(filters[0]->name), filters[0], 0, list_of(filters + 1, count - 1)};
    return end;
}

static void link_open_ends(Graph *graph, AVFilterInOut *inputs, AVFilterInOut *outputs)
{
    for (const AVFilterInOut *end = inputs; end; end = end->next)
        CHECK_OK(avfilter_link(avfilter_graph_get_filter(graph->graph, end->name), 0, end->filter_ctx, end->pad_idx));
    CHECK_OK(avfilter_link(outputs->filter_ctx, outputs->pad_idx, graph->sinks[0], 0));
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
}

static void check_picture(Graph *graph)
{
    AVFrame *inputs[4];
    for (int i = 0; i < 4; i++)
        inputs[i] = flat_frame("nv12", 8, 2, 100 + i, 128, 128);
    Frames out = {0};
    CHECK_OK(avfilter_graph_config(graph->graph, NULL));
    CHECK_OK(run_graph(graph, inputs, 0, 2, &out));
    CHECK(out.count == 2 && out.at[1]->height == 6);
    EACH_SAMPLE(out.at[1], 0, x, y)
        CHECK_EQUAL(sample(out.at[1], 0, x, y), y < 2 ? 102 : y >= 4 ? 100 : x < 4 ? 101 : 103);
}

TEST(every_parse_function)
{
    Graph *graph = graph_with_ends();
    CHECK_OK(avfilter_graph_parse(graph->graph, LINKED, list_of(graph->sinks, 1), list_of(graph->sources, 4), NULL));
    check_picture(graph);

    graph = graph_with_ends();
    AVFilterInOut *inputs = list_of(graph->sinks, 1);
    AVFilterInOut *outputs = list_of(graph->sources, 4);
    CHECK_OK(avfilter_graph_parse_ptr(graph->graph, LINKED, &inputs, &outputs, NULL));
    CHECK(!inputs && !outputs);
    check_picture(graph);

    graph = graph_with_ends();
    CHECK_OK(avfilter_graph_parse2(graph->graph, LINKED, &inputs, &outputs));
    link_open_ends(graph, inputs, outputs);
    check_picture(graph);
#if LIBAVFILTER_VERSION_MAJOR >= 9
    graph = graph_with_ends();
    AVFilterGraphSegment *segment;
    CHECK_OK(avfilter_graph_segment_parse(graph->graph, LINKED, 0, &segment));
    const int status = avfilter_graph_segment_apply(segment, 0, &inputs, &outputs);
    avfilter_graph_segment_free(&segment);
    CHECK_OK(status);
    link_open_ends(graph, inputs, outputs);
    check_picture(graph);
#endif
}

static AVFilterContext *add_filter(Graph *graph, const char *name, const char *option, int value)
{
    AVFilterContext *filter = avfilter_graph_alloc_filter(graph->graph, avfilter_get_by_name(name), name);
    CHECK(filter);
    CHECK_OK(av_opt_set(filter, option, text("%d", value), AV_OPT_SEARCH_CHILDREN));
    CHECK_OK(avfilter_init_str(filter, NULL));
    return filter;
}

TEST(they_can_be_created_and_linked_by_hand)
{
    Graph *graph = graph_with_ends();
    AVFilterContext *overlay = add_filter(graph, "overlay_cuvf", "x", 4);
    AVFilterContext *stack = add_filter(graph, "vstack_cuvf", "inputs", 3);
    AVFilterContext *download = add_filter(graph, "hwdownload_cuvf", "async_depth", 1);
    CHECK(stack->nb_inputs == 3 && !strcmp(avfilter_pad_get_name(stack->input_pads, 2), "input2"));
    CHECK(!strcmp(avfilter_pad_get_name(overlay->input_pads, 1), "overlay"));
    CHECK_OK(avfilter_link(graph->sources[1], 0, overlay, 0));
    CHECK_OK(avfilter_link(graph->sources[3], 0, overlay, 1));
    CHECK_OK(avfilter_link(graph->sources[2], 0, stack, 0));
    CHECK_OK(avfilter_link(overlay, 0, stack, 1));
    CHECK_OK(avfilter_link(graph->sources[0], 0, stack, 2));
    CHECK_OK(avfilter_link(stack, 0, download, 0));
    CHECK_OK(avfilter_link(download, 0, graph->sinks[0], 0));
    check_picture(graph);
}

TEST(a_wrong_number_of_inputs_is_an_error)
{
    static const char *const descriptions[] = {"[a][b][c][f]vstack_cuvf=3[out]", "[a][b][c][f]vstack_cuvf=5[out]",
                                               "[a][b][c]overlay_cuvf[d];[d][f]overlay_cuvf[out]"};
    EACH(description, descriptions) {
        trying("%s", *description);
        clear_log();
        Graph *graph = graph_with_ends();
        AVFilterInOut *inputs = list_of(graph->sinks, 1);
        AVFilterInOut *outputs = list_of(graph->sources, 4);
        const int status = avfilter_graph_parse_ptr(graph->graph, *description, &inputs, &outputs, NULL);
        avfilter_inout_free(&inputs);
        avfilter_inout_free(&outputs);
        CHECK((status < 0 || avfilter_graph_config(graph->graph, NULL) < 0) && logged_lines(AV_LOG_ERROR));
    }
}

TEST(a_backlog_is_worked_off_only_as_frames_are_wanted)
{
    AVFrame *frame = to_gpu(new_frame("nv12", 8, 2));
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "hstack_cuvf", (AVFrame *[]){frame, frame}));
    for (frame->pts = 0; frame->pts < 50; frame->pts++)
        CHECK_OK(graph_send(graph, 0, frame));
    frame->pts = 0;
    CHECK_OK(graph_send(graph, 1, frame));
    CHECK_OK(graph_send(graph, 1, NULL));
    CHECK_OK(av_buffersink_get_frame(graph->sinks[0], keep_frame(av_frame_alloc())));
    CHECK(av_buffer_get_ref_count(frame->buf[0]) >= 50);
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK_EQUAL(out.count, 49);
    CHECK_EQUAL(av_buffer_get_ref_count(frame->buf[0]), 2);
}

TEST(captions_are_not_repeated_with_their_frame)
{
    static const char *const filters[] = {"hstack_cuvf", "overlay_cuvf"};
    AVFrame *inputs[] = {new_frame("nv12", 8, 2), new_frame("nv12", 8, 2)};
    CHECK(av_frame_new_side_data(inputs[0], AV_FRAME_DATA_A53_CC, 3));
    EACH(filter, filters) {
        Graph *graph = new_graph();
        Frames out = {0};
        CHECK_OK(graph_open(graph, text("trim=end_frame=2[a];[a]%s", *filter), inputs));
        CHECK_OK(run_graph(graph, inputs, 0, 4, &out));
        CHECK_EQUAL(out.count, 4);
        for (int n = 0; n < 4; n++)
            CHECK_EQUAL(!!av_frame_get_side_data(out.at[n], AV_FRAME_DATA_A53_CC), n < 2);
    }
}
