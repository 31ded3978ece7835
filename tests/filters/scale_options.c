#include <libavfilter/buffersink.h>

#include "tests/reference/promised.h"
#include "tests/support/graph.h"

TEST(sizes_and_aspect_ratios_match_the_twin)
{
    static const char *const options[] = {
        "64:36",
        "64x36",
        "s=qcif",
        "h=ih/3",
        "-1:30",
        "51:-2",
        "-4:-4",
        "0:20",
        "oh*2:20",
        "40:ow/dar",
        "iw*sar:ih",
        "trunc(iw/hsub/3)*hsub:ih/vsub",
        "w=60:h=60:force_original_aspect_ratio=decrease",
        "w=60:h=60:force_original_aspect_ratio=increase",
#if LIBAVFILTER_VERSION_MAJOR >= 9 /* 5.1 rounds these another way */
        "w=61:h=61:force_original_aspect_ratio=decrease:force_divisible_by=8",
        "w=61:h=61:force_original_aspect_ratio=increase:force_divisible_by=8",
#endif
#if LIBAVFILTER_VERSION_MAJOR >= 11
        "-2:40:reset_sar=1",
        "w=60:h=60:force_original_aspect_ratio=decrease:reset_sar=1",
#endif
    };
    AVFrame *in = scene_frame("yuv420p", 120, 70, 1);
    in->sample_aspect_ratio = (AVRational){4, 3};
    EACH(option, options) {
        trying("%s", *option);
        Graph *graph = new_graph();
        Frames ours = {0};
        CHECK_OK(graph_open(graph, text("scale_cuvf=%s", *option), &in));
        CHECK_OK(run_graph(graph, &in, 0, 1, &ours));
        const AVFrame *twin = filtered(text("scale=%s", *option), in);
        CHECK_EQUAL(ours.at[0]->width, twin->width);
        CHECK_EQUAL(ours.at[0]->height, twin->height);
        CHECK_EQUAL(av_buffersink_get_w(graph->sinks[0]), twin->width);
        CHECK(!av_cmp_q(ours.at[0]->sample_aspect_ratio, twin->sample_aspect_ratio));
        CHECK(!av_cmp_q(av_buffersink_get_sample_aspect_ratio(graph->sinks[0]), twin->sample_aspect_ratio));
    }
}

TEST(reset_sar_makes_square_pixels)
{
    AVFrame *in = scene_frame("nv12", 72, 48, 1);
    in->sample_aspect_ratio = (AVRational){32, 27};
    const AVFrame *out = filtered("scale_cuvf=-2:36:reset_sar=1", in);
    CHECK_EQUAL(out->width, 64);
    CHECK_EQUAL(av_q2d(out->sample_aspect_ratio), 1);
}

TEST(flags_choose_the_kernel)
{
    static const char *const pairs[][2] = {
        {"neighbor", "nearest"},          {"fast_bilinear", "bilinear"},
        {"accurate_rnd", "bicubic"},      {"lanczos+accurate_rnd+full_chroma_int", "lanczos"},
        {"+bitexact+spline", "spline36"}, {"area", "area"}};
    AVFrame *in = noise_frame("nv12", 40, 30, 1);
    EACH(pair, pairs) {
        trying("%s", (*pair)[0]);
        CHECK_FRAMES(filtered(text("scale_cuvf=26:44:%s", (*pair)[0]), in),
                     filtered(text("scale_cuvf=26:44:interp_algo=%s", (*pair)[1]), in), 0);
    }
}

TEST(a_resize_alone_keeps_the_matrix)
{
    AVFrame *high = flat_frame("nv12", 32, 720, 80, 90, 200);
    const AVFrame *low = filtered("scale_cuvf=32:480", high);
    CHECK_FRAMES(low, flat_frame("nv12", 32, 480, 80, 90, 200), 0);
    CHECK_EQUAL(low->colorspace, AVCOL_SPC_BT709);
    CHECK_EQUAL(filtered("scale_cuvf=32:720", flat_frame("nv12", 32, 480, 80, 90, 200))->colorspace,
                AVCOL_SPC_SMPTE170M);
    CHECK_EQUAL(filtered("scale_cuvf=32:600", high)->colorspace, AVCOL_SPC_UNSPECIFIED);
}

TEST(input_overrides_replace_the_tags)
{
    AVFrame *in = tag_sdr(flat_frame("nv12", 8, 8, 89, 97, 193), AVCOL_SPC_BT470BG, AVCOL_RANGE_MPEG);
    CHECK_FRAMES(filtered("scale_cuvf=in_range=pc:in_color_matrix=bt709:format=rgb0", in),
                 flat_frame("rgb0", 8, 8, 192, 64, 32), 1);
    const AVFrame *limited = filtered("scale_cuvf=in_range=full", flat_frame("nv12", 8, 8, 255, 128, 128));
    CHECK_FRAMES(limited, flat_frame("nv12", 8, 8, 235, 128, 128), 0);
    CHECK_EQUAL(limited->color_range, AVCOL_RANGE_MPEG);
}

TEST(chroma_siting_can_be_overridden_and_moved)
{
    AVFrame *in = noise_frame("yuv420p", 32, 16, 1);
    const AVFrame *out = filtered("scale_cuvf=in_chroma_loc=center:out_chroma_loc=topleft", in);
    CHECK_EQUAL(out->chroma_location, AVCHROMA_LOC_TOPLEFT);
    in->chroma_location = AVCHROMA_LOC_CENTER;
    CHECK_FRAMES(out, promised_pass(out, in, "out_chroma_loc=topleft", NULL, NULL), 1);
}

TEST(stock_crop_before_it_sets_the_size)
{
    AVFrame *in = noise_frame("nv12", 64, 48, 1);
    AVFrame *on_gpu = to_gpu(in);
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, "crop=20:10:6:8,null,scale_cuvf=iw*2:-1", &on_gpu));
    CHECK_EQUAL(av_buffersink_get_w(graph->sinks[0]), 40);
    CHECK_EQUAL(av_buffersink_get_h(graph->sinks[0]), 20);
    CHECK_FRAMES(filtered("crop=20:10:6:8,scale_cuvf", on_gpu), filtered("crop=20:10:6:8", in), 0);
    CHECK_FRAMES(filtered("crop=20:10:6:8,hwdownload_cuvf", on_gpu), filtered("crop=20:10:6:8", in), 0);
}

TEST(commands_change_the_size_and_bad_ones_are_undone)
{
    AVFrame *in = to_gpu(flat_frame("nv12", 64, 48, 90, 100, 110));
    Graph *graph = opened_graph("scale_cuvf@resizer=32:24", &in);
    static const char *const commands[][2] = {{"w", "iw/4"}, {"h", "nonsense"}, {"height", "99999"}, {"height", "-1"}};
    for (int i = 0; i < 4; i++) {
        CHECK_EQUAL(graph_command(graph, "scale_cuvf@resizer", commands[i][0], commands[i][1]) >= 0, i % 3 == 0);
        CHECK_FRAMES(next_output(graph, in), flat_frame("nv12", 16, i < 3 ? 24 : 12, 90, 100, 110), 0);
    }
    CHECK_EQUAL(graph_command(graph, "scale_cuvf@resizer", "format", "p010"), AVERROR(ENOSYS));
}

TEST(side_data_goes_only_when_untrue)
{
    AVFrame *in = scene_frame("p010", 32, 32, 1);
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_PANSCAN, 64));
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, 8));
    const AVFrame *resized = filtered("scale_cuvf=16:16", in);
    CHECK(!av_frame_get_side_data(resized, AV_FRAME_DATA_PANSCAN));
    CHECK(av_frame_get_side_data(resized, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL));
    CHECK(av_frame_get_side_data(filtered("scale_cuvf=format=nv12", in), AV_FRAME_DATA_PANSCAN));
}

TEST(bad_options_are_named)
{
    static const char *const cases[][2] = {
        {"iw+:10", "Bad expression w='iw+'"},
        {"10:t", "h='t' changes from frame to frame: add eval=frame"},
        {"main_w:10", "Bad expression w='main_w'"},
        {"oh:ow", "no size"},
        {"iw/1000:10", "no size"},
        {"1/0:10", "no size"},
        {"s=0x0", "Bad size"},
        {"0x0", "Bad size"},
        {"16385:10", "16385x10 is out of range"},
        {"1:-2", "1x0 is out of range"},
        {"w=10:s=vga", "either size"},
        {"flags=print_info", "'print_info' is not supported"},
        {"flags=lanczos:param0=26", "from 1 to 25 lobes"},
        {"param1=1e9", "B and C from"},
        {"flags=gauss:param0=-1", "from 0 to 100"},
        {"in_primaries=15", "no primaries numbered 15"},
        {"flags=area+lanczos", "More than one kernel"},
        {"format=pal8", "pal8 is not supported"},
        {"format=rgb24", "cannot hold rgb24"},
    };
    AVFrame *in = scene_frame("nv12", 64, 48, 1);
    EACH(c, cases)
        CHECK_REFUSED(text("scale_cuvf=%s", (*c)[0]), in, (*c)[1]);
    in->colorspace = AVCOL_SPC_ICTCP;
    CHECK_REFUSED("scale_cuvf=format=rgb0", in, "colour space 'ictcp'");
    CHECK_EQUAL(filtered("scale_cuvf=32:24", in)->colorspace, AVCOL_SPC_ICTCP);
}
