/* What every filter promises, checked on each one's examples. */
#include <libavfilter/buffersink.h>
#include <libavutil/hwcontext.h>

#include "plugin/filter.h"
#include "tests/support/call_counts.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

#define FRAMES 3

typedef AVFrame *Placement(const AVFrame *frame);

static int side(const Example *example, int wanted)
{
    return FFMIN(wanted, example->largest_side ? example->largest_side : 16384);
}

static AVFrame *same_frame(const AVFrame *frame)
{
    return (AVFrame *)frame;
}

static Frames *run_on(const Example *example, AVFrame *const *inputs)
{
    Graph *graph = new_graph();
    Frames *out = scratch(sizeof(*out));
    CHECK_OK(graph_open(graph, example_graph(example), inputs));
    CHECK_OK(run_graph(graph, inputs, 0, FRAMES, out));
    CHECK(example->changes_frame_count ? out->count > 0 : out->count == FRAMES);
    graph_close(graph);
    return out;
}

static Frames *run_on_scene(const Example *example, const char *format, int width, int height, Placement *place)
{
    width = side(example, width);
    height = side(example, height);
    trying("%s on %dx%d %s", example_graph(example), width, height, format);
    AVFrame *inputs[GRAPH_MAX_INPUTS];
    for (int i = 0; i < example_inputs(example); i++)
        inputs[i] = place(scene_frame(format, width, height, i));
    return run_on(example, inputs);
}

static void check_same(const Frames *actual, const Frames *expected)
{
    CHECK_EQUAL(actual->count, expected->count);
    for (int i = 0; i < actual->count; i++)
        CHECK_FRAMES(to_host(actual->at[i]), to_host(expected->at[i]), 0);
}

TEST(every_filter_has_an_example)
{
    if (getenv("CUVF_TEST_FILTER"))
        skip("only some filters were asked for");
    for (int i = 0; builtin_filters[i]; i++) {
        bool found = false;
        EACH_EXAMPLE(example)
            found |= !strcmp(example->filter, builtin_filters[i]->name);
        trying("%s", builtin_filters[i]->name);
        CHECK(found);
    }
}

/* Padding is poisoned, or at least different, so reading past the picture or leaving a sample unwritten shows. */
TEST(every_format_gives_the_same_at_any_alignment)
{
    static const int sizes[][2] = {{1, 1}, {2, 3}, {67, 35}};
    EACH_EXAMPLE(example) {
        for (int i = 0; native_format(i); i++) {
            const size_t mark = resource_mark();
            EACH(size, sizes)
                check_same(run_on_scene(example, native_format(i), (*size)[0], (*size)[1], to_gpu_unaligned),
                           run_on_scene(example, native_format(i), (*size)[0], (*size)[1], to_gpu));
            release_since(mark);
        }
    }
}

TEST(flat_pictures_stay_flat)
{
    static const char *const formats[] = {"nv12", "yuv420p", "yuv444p"};
    EACH_EXAMPLE(example) {
        EACH(format, formats) {
            if (example->changes_flat_pictures)
                break;
            trying("%s on %s", example_graph(example), *format);
            AVFrame *inputs[GRAPH_MAX_INPUTS];
            for (int i = 0; i < example_inputs(example); i++)
                inputs[i] = to_gpu(flat_frame(*format, side(example, 290), side(example, 38), 126, 128, 128));
            const AVFrame *out = to_host(run_on(example, inputs)->at[0]);
            CHECK_FRAMES(out,
                         flat_frame(av_get_pix_fmt_name(out->format), out->width, out->height, sample(out, 0, 0, 0),
                                    sample(out, 1, 0, 0), sample(out, 2, 0, 0)),
                         0);
        }
    }
}

TEST(the_largest_sides_work_and_larger_are_refused)
{
    if (is_padding_filled())
        skip("its pictures are too tall for initcheck");
    EACH_EXAMPLE(example) {
        const size_t mark = resource_mark();
        to_host(run_on_scene(example, "nv12", 16384, 2, to_gpu)->at[0]);
        to_host(run_on_scene(example, "p010", 2, 16384, to_gpu)->at[0]);
        CHECK_REFUSED(example_graph(example), new_frame("nv12", 16386, side(example, 2)), "16384");
        release_since(mark);
    }
}

TEST(software_frames_are_uploaded)
{
    EACH_EXAMPLE(example) {
        check_same(run_on_scene(example, "nv12", 45, 27, same_frame), run_on_scene(example, "nv12", 45, 27, to_gpu));
        const AVFrame *out = run_on_scene(example, "yuv420p10", 45, 27, same_frame)->at[0];
        CHECK(out->format == AV_PIX_FMT_CUDA || example->downloads || !strcmp(example->filter, "hwdownload_cuvf"));
    }
}

TEST(inputs_from_other_contexts_give_the_same)
{
    AVBufferRef *other = new_device(0, 0);
    EACH_EXAMPLE(example) {
        const Frames *expected = run_on_scene(example, "p010", 45, 27, to_gpu);
        AVFrame *declared[GRAPH_MAX_INPUTS];
        AVFrame *sent[GRAPH_MAX_INPUTS];
        for (int i = 0; i < example_inputs(example); i++) {
            const AVFrame *frame = scene_frame("p010", side(example, 45), side(example, 27), i);
            sent[i] = to_device(i % 2 ? test_device() : other, frame);
            declared[i] = example_inputs(example) > 1 ? sent[i] : to_gpu(frame);
        }
        Graph *graph = new_graph();
        Frames out = {0};
        CHECK_OK(graph_open(graph, example_graph(example), declared));
        CHECK_OK(run_graph(graph, sent, 0, FRAMES, &out));
        check_same(&out, expected);
    }
}

TEST(crop_fields_are_applied_and_cleared)
{
    EACH_EXAMPLE(example) {
        const int width = side(example, 44);
        const int height = side(example, 26);
        const char *crop = text("crop=%d:%d:6:4", width, height);
        const char *labels = "";
        const char *crops = "";
        AVFrame *cut[GRAPH_MAX_INPUTS];
        AVFrame *whole[GRAPH_MAX_INPUTS];
        for (int i = 0; i < example_inputs(example); i++) {
            AVFrame *frame = scene_frame("nv12", width + 20, height + 10, i);
            cut[i] = to_gpu(filtered(crop, frame));
            whole[i] = to_gpu(frame);
            crops = text("%s%s[c%d];", crops, crop, i);
            labels = text("%s[c%d]", labels, i);
        }
        trying("%s", example_graph(example));
        Graph *graph = new_graph();
        Frames out = {0};
        CHECK_OK(graph_open(graph, text("%s%s%s", crops, labels, example_graph(example)), whole));
        CHECK_OK(run_graph(graph, whole, 0, FRAMES, &out));
        check_same(&out, run_on(example, cut));
        CHECK(!(out.at[0]->crop_left | out.at[0]->crop_right | out.at[0]->crop_top | out.at[0]->crop_bottom));
    }
}

TEST(regions_of_interest_are_dropped_with_the_crop_fields)
{
    EACH_EXAMPLE(example) {
        trying("%s", example_graph(example));
        AVFrame *inputs[GRAPH_MAX_INPUTS];
        for (int i = 0; i < example_inputs(example); i++) {
            inputs[i] = to_gpu(scene_frame("nv12", side(example, 44) + 6, side(example, 26), i));
            inputs[i]->crop_left = 6;
            CHECK(av_frame_new_side_data(inputs[i], AV_FRAME_DATA_REGIONS_OF_INTEREST, sizeof(AVRegionOfInterest)));
        }
        const Frames *out = run_on(example, inputs);
        for (int n = 0; n < out->count; n++)
            CHECK(!av_frame_get_side_data(out->at[n], AV_FRAME_DATA_REGIONS_OF_INTEREST));
    }
}

/* NVENC is given one address and one pitch, and finds the other planes from the pool's height. */
static void check_encoder_layout(const AVFrame *frame)
{
    const AVHWFramesContext *pool = (const AVHWFramesContext *)frame->hw_frames_ctx->data;
    const ptrdiff_t plane = (ptrdiff_t)frame->linesize[0] * pool->height;
    CHECK(frame->linesize[0] % 4 == 0 && pool->width >= frame->width && pool->height >= frame->height);
    /* It takes no plane of alpha. */
    if (av_pix_fmt_count_planes(pool->sw_format) == 4)
        return;
    if (pool->sw_format == AV_PIX_FMT_YUV420P) {
        CHECK(frame->data[2] == frame->data[0] + plane && frame->data[1] == frame->data[2] + plane / 4);
        CHECK(frame->linesize[1] * 2 == frame->linesize[0] && pool->height % 2 == 0);
        return;
    }
    for (int i = 1; i < av_pix_fmt_count_planes(pool->sw_format); i++)
        CHECK(frame->data[i] == frame->data[0] + i * plane && frame->linesize[i] == frame->linesize[0]);
}

TEST(frames_agree_with_their_link_and_suit_the_encoder)
{
    static const char *const formats[] = {"nv12", "yuv420p", "p010", "yuv444p"};
    EACH_EXAMPLE(example) {
        EACH(format, formats) {
            trying("%s on %s", example_graph(example), *format);
            AVFrame *inputs[GRAPH_MAX_INPUTS];
            for (int i = 0; i < example_inputs(example); i++)
                inputs[i] = to_gpu(tag_sdr(scene_frame(*format, side(example, 45), side(example, 27), i),
                                           AVCOL_SPC_BT709, AVCOL_RANGE_MPEG));
            Graph *graph = new_graph();
            Frames out = {0};
            CHECK_OK(graph_open(graph, example_graph(example), inputs));
            CHECK_OK(run_graph(graph, inputs, 0, FRAMES, &out));
            AVFilterContext *sink = graph->sinks[0];
            for (int n = 0; n < out.count; n++) {
                const AVFrame *frame = out.at[n];
                CHECK(example->changes_frame_count ||
                      !av_compare_ts(frame->pts, av_buffersink_get_time_base(sink), n, (AVRational){1, 25}));
                CHECK(frame->width == av_buffersink_get_w(sink) && frame->height == av_buffersink_get_h(sink));
                CHECK(!av_cmp_q(frame->sample_aspect_ratio, av_buffersink_get_sample_aspect_ratio(sink)));
#if LIBAVFILTER_VERSION_MAJOR >= 10
                CHECK(frame->colorspace == av_buffersink_get_colorspace(sink));
                CHECK(frame->color_range == av_buffersink_get_color_range(sink));
#endif
                if (frame->hw_frames_ctx) {
                    CHECK(frame->hw_frames_ctx->data == av_buffersink_get_hw_frames_ctx(sink)->data);
                    check_encoder_layout(frame);
                }
            }
        }
    }
}

TEST(running_holds_little_changes_no_input_and_never_waits_or_allocates)
{
    enum { WARM_UP = 24, TOTAL = 32 };
    EACH_EXAMPLE(example) {
        trying("%s", example_graph(example));
        AVFrame *original = scene_frame("nv12", side(example, 45), side(example, 27), 1);
        AVFrame *inputs[GRAPH_MAX_INPUTS];
        for (int i = 0; i < GRAPH_MAX_INPUTS; i++)
            inputs[i] = i ? inputs[0] : to_gpu(original);
        Graph *graph = new_graph();
        CHECK_OK(graph_open(graph, example_graph(example), inputs));
        CallCounts before = call_counts();
        for (int n = 0; n < TOTAL; n++) {
            before = n == WARM_UP ? call_counts() : before;
            const size_t mark = resource_mark();
            Frames out = {0};
            inputs[0]->pts = n;
            for (int i = 0; i < graph->source_count; i++)
                CHECK_OK(graph_send(graph, i, inputs[0]));
            CHECK_OK(graph_collect(graph, 0, &out));
            release_since(mark);
            CHECK_AT_MOST(av_buffer_get_ref_count(inputs[0]->buf[0]) - 1, example->held_frames * graph->source_count);
        }
        CHECK_EQUAL(call_counts().set_ups, before.set_ups);
        CHECK(example->waits_for_gpu || call_counts().waits == before.waits);
        CHECK_FRAMES(to_host(inputs[0]), original, 0);
    }
}

TEST(unknown_options_are_refused_by_name)
{
    EACH_EXAMPLE(example)
        CHECK_REFUSED(text("%s%cno_such_option=1", example_graph(example),
                           example->arguments || example->make_arguments ? ':' : '='),
                      new_frame("nv12", 64, 64), "no_such_option");
}
