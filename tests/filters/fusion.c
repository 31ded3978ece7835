/* Which chains fuse, and that nothing but speed and rounding shows it. */
#include "tests/support/fusion.h"

#include <libavutil/mastering_display_metadata.h>

#define FRAMES 5

static AVFrame *hdr_input(void)
{
    return to_gpu(tag_hdr(scene_frame("p010", 96, 64, 1), AVCOL_TRC_SMPTE2084));
}

static AVFrame *sdr_input(const char *format)
{
    return to_gpu(tag_sdr(scene_frame(format, 64, 40, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG));
}

static long calls_for_one_frame(const char *call, const char *filters, AVFrame *input, bool fused)
{
    Graph *graph = open_fused(filters, input, fused);
    Frames out = {0};
    const long before = emulator_count(call);
    CHECK_OK(run_graph(graph, &input, 0, 1, &out));
    return emulator_count(call) - before;
}

static void check_close(const Frames *fused, const Frames *apart, int tolerance)
{
    check_same_properties(fused, apart);
    for (int i = 0; i < fused->count; i++)
        CHECK_FRAMES(to_host(fused->at[i]), to_host(apart->at[i]), tolerance);
}

static void check_like_unfused(const char *filters, AVFrame *input, int tolerance)
{
    trying("%s", filters);
    const size_t mark = resource_mark();
    check_close(run_fused(filters, input, FRAMES, true), run_fused(filters, input, FRAMES, false), tolerance);
    release_since(mark);
}

TEST(the_long_chain_takes_one_launch_and_one_frame)
{
    const char *filters =
        text("crop_cuvf=80:64,scale_cuvf=40:32,tonemap_cuvf,lut3d_cuvf=%s,eq_cuvf=1.1,pad_cuvf=48:32:4",
             source_path("samples/luts/warm.cube"));
    CHECK_EQUAL(calls_for_one_frame("cuLaunchKernel", filters, hdr_input(), true), 1);
    CHECK_EQUAL(calls_for_one_frame("cuLaunchKernel", filters, hdr_input(), false), 6);
    /* Each table is allocated and uploaded once; any other allocation is a frame. */
    const long tables = calls_for_one_frame("cuMemcpyHtoDAsync_v2", filters, hdr_input(), true);
    CHECK_EQUAL(calls_for_one_frame("cuMemAlloc_v2", filters, hdr_input(), true) - tables, 1);
}

TEST(chains_take_the_launches_that_the_manual_gives)
{
    static const struct {
        const char *filters;
        int launches;
    } cases[] = {{"crop_cuvf=50:30,transpose_cuvf=1,hflip_cuvf,crop_cuvf=20:40,pad_cuvf=64:64:6:2", 1},
                 {"vflip_cuvf,crop_cuvf=50:30,scale_cuvf=30:20", 1},
                 {"scale_cuvf=48:30,crop_cuvf=30:30", 1},
                 {"crop_cuvf=50:30,transpose_cuvf=1,scale_cuvf=20:30,pad_cuvf=32:32", 2},
                 {"eq_cuvf=1.1,hue_cuvf=20,fade_cuvf=in:0:2,pad_cuvf=80:40", 1},
                 {"crop_cuvf=50:30,hwdownload_cuvf=format=yuv420p", 1},
                 {"scale_cuvf=32:20,hwdownload_cuvf=format=yuv420p10", 1},
                 {"eq_cuvf=1.1,pad_cuvf=96:40:16", 1},
                 {"eq_cuvf=1.1,pad_cuvf=96:40:4", 2},
                 {"scale_cuvf=48:30,scale_cuvf=32:20", 2},
                 {"eq_cuvf=1.1,scale_cuvf=32:20", 2},
                 {"eq_cuvf=1.1,crop_cuvf=32:20", 2},
                 {"pad_cuvf=80:40,eq_cuvf=1.1", 2},
                 {"hflip_cuvf,null,vflip_cuvf", 2},
                 {"hflip_cuvf,vflip_cuvf=priority=-1", 2}};
    EACH(item, cases) {
        trying("%s", item->filters);
        CHECK_EQUAL(calls_for_one_frame("cuLaunchKernel", item->filters, sdr_input("nv12"), true), item->launches);
    }
}

TEST(moves_are_exact_in_any_order)
{
    static const char *const moves[] = {"crop_cuvf=iw-3:ih-5:1:3:exact=1", "crop_cuvf=iw-6:ih-4:4:0", "hflip_cuvf",
                                        "vflip_cuvf", "transpose_cuvf=clock"};
    AVFrame *input = to_gpu(noise_frame("nv12", 45, 36, 1));
    for (int i = 0; i < 5 * 5 * 5; i++) {
        const char *filters =
            text("%s,%s,%s,pad_cuvf=60:52:%d:2", moves[i % 5], moves[i / 5 % 5], moves[i / 25], i % 14);
        trying("%s", filters);
        const size_t mark = resource_mark();
        check_close(run_fused(filters, input, 1, true), run_fused(filters, input, 1, false), 0);
        release_since(mark);
    }
}

TEST(what_one_filter_clips_stays_clipped)
{
    AVFrame *noise = to_gpu(tag_sdr(noise_frame("yuv444p", 32, 16, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG));
    check_like_unfused("eq_cuvf=4,eq_cuvf=0.25", noise, 1);
    check_like_unfused("scale_cuvf=out_range=pc,scale_cuvf=out_range=tv", noise, 1);
    check_like_unfused("scale_cuvf=format=rgb0,scale_cuvf=format=yuv444p,eq_cuvf=0.5", noise, 1);
    check_like_unfused("scale_cuvf=out_range=pc,scale_cuvf=70:40:lanczos,scale_cuvf=out_range=tv", noise, 1);
    check_like_unfused("scale_cuvf=70:40:lanczos:out_range=pc,eq_cuvf=0.5", noise, 1);
    check_like_unfused("scale_cuvf=format=yuv420p,scale_cuvf=format=yuva420p",
                       to_gpu(noise_frame("yuva420p", 32, 16, 1)), 0);
}

TEST(overridden_tags_count_where_they_stand)
{
    check_like_unfused("crop_cuvf=32:20,scale_cuvf=in_range=pc", sdr_input("nv12"), 0);
    check_like_unfused("eq_cuvf=0.8,scale_cuvf=in_range=pc", sdr_input("yuv444p"), 1);
    check_like_unfused("hue_cuvf=20,scale_cuvf=in_color_matrix=bt601", sdr_input("yuv444p"), 1);
    check_like_unfused("crop_cuvf=8:100,hwdownload_cuvf=format=rgb24", to_gpu(scene_frame("nv12", 8, 600, 1)), 0);
}

TEST(timelines_and_expressions_follow_each_frame)
{
    check_like_unfused("crop_cuvf=40:20:n*4:t*100,hflip_cuvf=enable='mod(n,2)',scale_cuvf=24:16,"
                       "eq_cuvf=0.8:enable='between(n,1,2)',hue_cuvf=h=30*n,fade_cuvf=out:1:3,pad_cuvf=32:32",
                       sdr_input("yuv444p"), 2);
    check_like_unfused("scale_cuvf=48:30,crop_cuvf=20:20:n*4", sdr_input("nv12"), 0);
}

TEST(measured_peaks_carry_on_when_the_plan_changes)
{
    AVFrame *inputs[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        inputs[i] = to_gpu(tag_hdr(flat_frame("p010", 32, 16, 700 - 12 * i, 512, 512), AVCOL_TRC_SMPTE2084));
    Frames out[2] = {0};
    for (int fused = 0; fused < 2; fused++) {
        const char *filters =
            "tonemap_cuvf=reinhard:peak_detect=1:dither=none,pad_cuvf=48:16,hflip_cuvf=enable='eq(n,3)',"
            "hwdownload_cuvf";
        CHECK_OK(run_graph(open_fused(filters, inputs[0], fused), inputs, 1, FRAMES, &out[fused]));
    }
    check_close(&out[1], &out[0], 0);
}

TEST(a_moving_crop_makes_no_new_weights)
{
    AVFrame *input = sdr_input("nv12");
    Graph *graph = open_fused("scale_cuvf=48:30,crop_cuvf=20:20:n*2", input, true);
    Frames out = {0};
    long uploads = 0;
    for (int n = 0; n < 6; n++) {
        uploads = n == 2 ? emulator_count("cuMemcpyHtoDAsync_v2") : uploads;
        CHECK_OK(graph_send(graph, 0, input));
        CHECK_OK(graph_collect(graph, 0, &out));
    }
    CHECK(uploads > 0 && emulator_count("cuMemcpyHtoDAsync_v2") == uploads);
}

TEST(interlaced_frames_are_treated_alike)
{
    AVFrame *input = to_gpu(noise_frame("nv12", 32, 24, 1));
    mark_interlaced(input);
    check_like_unfused("vflip_cuvf,crop_cuvf=24:20:2:2,scale_cuvf=16:12:interl=1,hue_cuvf=s=0.5", input, 1);
    check_like_unfused("transpose_cuvf,scale_cuvf=16:12:interl=1,crop_cuvf=8:8:2:2", input, 0);
    check_like_unfused("scale_cuvf=16:12,hwdownload_cuvf=format=yuv420p", input, 0);
}

/* Several frames go in at once, so that some wait between two filters when a command comes. */
static Frames *run_with_commands(const char *filters, AVFrame *input, bool fused)
{
    Graph *graph = open_fused(filters, input, fused);
    Frames *out = scratch(sizeof(*out));
    static const char *const commands[][3] = {{"crop_cuvf", "x", "2"},
                                              {"lut3d_cuvf", "interp", "trilinear"},
                                              {"eq_cuvf", "contrast", "0.5"},
                                              {"crop_cuvf", "w", "24"},
                                              {"scale_cuvf", "h", "10"}};
    for (size_t i = 0; i < 3 * FF_ARRAY_ELEMS(commands); i++) {
        input->pts = (int64_t)i;
        CHECK_OK(graph_send(graph, 0, input));
        const char *const *command = commands[i / 3];
        if (i % 3 == 0)
            CHECK_OK(avfilter_graph_queue_command(graph->graph, command[0], command[1], command[2], 0,
                                                  ((double)i + 0.5) / 25));
        if (i % 3 == 2)
            CHECK_OK(graph_collect(graph, 0, out));
    }
    CHECK_EQUAL(out->count, 3 * FF_ARRAY_ELEMS(commands));
    return out;
}

TEST(commands_reach_the_right_frames)
{
    const char *filters = text("crop_cuvf=40:20,scale_cuvf=iw:16,lut3d_cuvf=%s,eq_cuvf=0.9,hflip_cuvf",
                               source_path("samples/luts/warm.cube"));
    const Frames *fused = run_with_commands(filters, sdr_input("yuv444p"), true);
    check_close(fused, run_with_commands(filters, sdr_input("yuv444p"), false), 2);
    CHECK_FRAMES(to_host(fused->at[5]), to_host(fused->at[6]), 0);
    CHECK(difference(to_host(fused->at[6]), to_host(fused->at[7])).largest > 20);
    CHECK(fused->at[fused->count - 1]->width == 24 && fused->at[fused->count - 1]->height == 10);
}

TEST(branches_and_stock_filters_get_finished_frames)
{
    AVFrame *input = sdr_input("nv12");
    Frames out[2][3] = {0};
    for (int fused = 0; fused < 2; fused++) {
        Graph *graph = open_fused("crop_cuvf=40:20,hflip_cuvf,split=3[a][b][c];[a]vflip_cuvf,pad_cuvf=48:24;"
                                  "[b]hwdownload,format=nv12;[c]scale_cuvf=20:10,setpts=PTS+1,hflip_cuvf",
                                  input, fused);
        CHECK_OK(graph_send(graph, 0, input));
        for (int i = 0; i < 3; i++)
            CHECK_OK(graph_collect(graph, i, &out[fused][i]));
    }
    for (int i = 0; i < 3; i++) {
        CHECK_EQUAL(out[1][i].count, 1);
        check_close(&out[1][i], &out[0][i], 0);
    }
}

TEST(side_data_is_dropped_as_without_fusion)
{
    AVFrame *input = hdr_input();
    CHECK(av_content_light_metadata_create_side_data(input));
    CHECK(av_frame_new_side_data(input, AV_FRAME_DATA_REGIONS_OF_INTEREST, sizeof(AVRegionOfInterest)));
    CHECK(av_frame_new_side_data(input, AV_FRAME_DATA_A53_CC, 3));
    const AVFrame *out = run_fused("hflip_cuvf,hflip_cuvf,tonemap_cuvf,eq_cuvf=1.1", input, 1, true)->at[0];
    CHECK(out->nb_side_data == 1 && out->side_data[0]->type == AV_FRAME_DATA_A53_CC);
}

TEST(a_run_ends_where_the_gpu_changes)
{
    emulator_configure("devices=2");
    check_like_unfused("hflip_cuvf,hwupload_cuvf=device=1,vflip_cuvf", sdr_input("nv12"), 0);
}

TEST(a_failed_allocation_loses_nothing)
{
    const char *filters =
        text("crop_cuvf=40:20,lut3d_cuvf=%s,hflip_cuvf,hwdownload_cuvf", source_path("samples/luts/warm.cube"));
    AVFrame *input = sdr_input("nv12");
    for (int n = 0, failed = true; failed; n++) {
        const size_t mark = resource_mark();
        Graph *graph = open_fused(filters, input, true);
        Frames out = {0};
        fail_allocation(n);
        const int status = run_graph(graph, &input, 0, 1, &out);
        failed = allocation_failed();
        fail_allocation(-1);
        CHECK(status < 0 ? failed : out.count == 1);
        release_since(mark);
        CHECK_EQUAL(av_buffer_get_ref_count(input->buf[0]), 1);
    }
}
