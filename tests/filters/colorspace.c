#include <libavutil/mastering_display_metadata.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/colour.h"
#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"
#include "tests/support/swapped.h"

EXAMPLES({"colorspace_cuvf", "space=bt2020nc:range=pc"}, {"colorspace_cuvf", "bt2020:trc=hlg"})

DRAWN_VALUES({"!colorspace.all", "bt709|bt601-6-625|bt601-6-525|bt2020"},
             {"colorspace.iall", "bt709|bt601-6-625|bt2020"}, {"colorspace.format", "yuv420p|yuv444p10|yuv422p"})

KNOWN_DIFFERENCES({"`colorspace` on sharp colour edges", "colorspace=.* on sharp"})

static AVFrame *tagged(AVFrame *frame, enum AVColorSpace matrix, Space space)
{
    frame->colorspace = frame_is_rgb(frame) ? AVCOL_SPC_RGB : matrix;
    frame->color_primaries = space.primaries;
    frame->color_trc = space.transfer;
    return frame;
}

static int tolerance_of(const AVFrame *frame)
{
    return frame_depth(frame) < 10 ? 1 : 2 << (frame_depth(frame) - 10);
}

static const Space bt709 = {AVCOL_PRI_BT709, AVCOL_TRC_BT709};

TEST(matrices_and_ranges)
{
    static const char *const changes[] = {"space=bt601", "space=bt2020nc:range=pc", "range=pc",
                                          "space=fcc:format=p010"};
    for (int i = 0; native_format(i); i++) {
        EACH(change, changes) {
            AVFrame *in = tagged(noise_frame(native_format(i), 50 + i % 2, 13 + i % 3, i), AVCOL_SPC_BT709, bt709);
            in->chroma_location = 1 + (i + change - changes) % 6;
            trying("%s on %s, sited %s", *change, native_format(i), av_chroma_location_name(in->chroma_location));
            const AVFrame *out = filtered(text("colorspace_cuvf=%s:dither=none", *change), to_gpu(in));
            CHECK_FRAMES(out, promised_pass(out, in, *change, NULL, NULL), frame_depth(out) > 10 ? 2 : 1);
            CHECK(out->color_primaries == AVCOL_PRI_BT709 && out->color_trc == AVCOL_TRC_BT709);
        }
    }
}

TEST(every_pair_of_spaces)
{
    static const Space spaces[] = {
        {AVCOL_PRI_BT709, AVCOL_TRC_BT709},        {AVCOL_PRI_SMPTE170M, AVCOL_TRC_SMPTE170M},
        {AVCOL_PRI_BT470BG, AVCOL_TRC_GAMMA28},    {AVCOL_PRI_BT470M, AVCOL_TRC_GAMMA22},
        {AVCOL_PRI_SMPTE431, AVCOL_TRC_LINEAR},    {AVCOL_PRI_SMPTE432, AVCOL_TRC_IEC61966_2_1},
        {AVCOL_PRI_BT2020, AVCOL_TRC_BT2020_10},   {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084},
        {AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67}};
    static const char *const formats[] = {"nv12", "p010"};
    int seed = 0;
    EACH(from, spaces) {
        EACH(to, spaces) {
            for (int i = 0; from != to && i < 2; i++) {
                const char *filter = text("colorspace_cuvf=space=bt709:primaries=%s:trc=%s",
                                          av_color_primaries_name(to->primaries), av_color_transfer_name(to->transfer));
                trying("%s on %s, %s, %s", filter, formats[i], av_color_primaries_name(from->primaries),
                       av_color_transfer_name(from->transfer));
                AVFrame *in = tagged(noise_frame(formats[i], 40, 22, seed++), AVCOL_SPC_BT2020_NCL, *from);
                const AVFrame *out = filtered(filter, to_gpu(in));
                CHECK(out->color_primaries == to->primaries && out->color_trc == to->transfer);
                CHECK_FRAMES(out, promised_pass(out, in, "space=bt709", reference_convert, (Space[]){*from, *to}),
                             tolerance_of(out));
            }
        }
    }
}

TEST(every_format_changes_primaries)
{
    const Space spaces[] = {bt709, {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084}};
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *in = tagged(scene_frame(native_format(i), 35, 21, i), AVCOL_SPC_BT709, bt709);
        const AVFrame *out = filtered("colorspace_cuvf=bt2020:trc=pq", to_gpu(in));
        CHECK_FRAMES(out, promised_pass(out, in, "space=bt2020", reference_convert, spaces), tolerance_of(out));
    }
}

/* BT.2408, table 1. */
TEST(sdr_white_lands_at_203_nits)
{
    AVFrame *white = flat_frame("nv12", 16, 16, 235, 128, 128);
    CHECK_FRAMES(filtered("colorspace_cuvf=bt2020:trc=pq:format=p010", white),
                 flat_frame("p010", 16, 16, 573, 512, 512), 0);
    CHECK_FRAMES(filtered("colorspace_cuvf=bt2020:trc=hlg:format=p010", white),
                 flat_frame("p010", 16, 16, 721, 512, 512), 0);
    CHECK_FRAMES(filtered("colorspace_cuvf=bt2020:trc=pq:format=p010", flat_frame("nv12", 16, 16, 16, 128, 128)),
                 flat_frame("p010", 16, 16, 64, 512, 512), 0);
}

TEST(input_overrides_replace_the_tags)
{
    AVFrame *right =
        tagged(scene_frame("nv12", 40, 22, 1), AVCOL_SPC_BT470BG, (Space){AVCOL_PRI_BT470BG, AVCOL_TRC_GAMMA28});
    AVFrame *wrong = tagged(copy_frame(right), AVCOL_SPC_BT709, bt709);
    right->color_range = AVCOL_RANGE_JPEG;
    wrong->color_range = AVCOL_RANGE_MPEG;
    const AVFrame *expected = filtered("colorspace_cuvf=bt709:range=tv", right);
    CHECK_FRAMES(filtered("colorspace_cuvf=bt709:range=tv:iall=bt470bg:irange=pc", wrong), expected, 0);
    CHECK_FRAMES(
        filtered("colorspace_cuvf=bt709:range=tv:iall=bt2020:ispace=bt470bg:iprimaries=bt470bg:itrc=gamma28:irange=pc",
                 wrong),
        expected, 0);
    CHECK_FRAMES(filtered("colorspace_cuvf=bt709:iall=bt470bg:irange=pc", wrong), expected, 0);

    const AVFrame *retagged = filtered("colorspace_cuvf=iall=bt2020", wrong);
    CHECK_FRAMES(retagged, wrong, 0);
    CHECK(retagged->colorspace == AVCOL_SPC_BT2020_NCL && retagged->color_primaries == AVCOL_PRI_BT2020);
}

/* Its bt709 is the camera's curve, so the comparison is on one that both take for the same. */
TEST(the_twin_agrees)
{
    require_filter("colorspace");
    static const char *const cases[] = {"bt601-6-625:fast=1", "bt2020:trc=srgb", "bt709:trc=srgb:range=pc",
                                        "bt470m:trc=srgb", "bt470m:trc=srgb:wpadapt=vonkries"};
    AVFrame *in =
        tagged(scene_frame("yuv444p", 64, 36, 1), AVCOL_SPC_BT709, (Space){AVCOL_PRI_BT709, AVCOL_TRC_IEC61966_2_1});
    in->color_range = AVCOL_RANGE_MPEG;
    EACH(options, cases) {
        trying("%s", *options);
        const AVFrame *ours = filtered(text("colorspace_cuvf=%s", *options), in);
        const AVFrame *twins = filtered(text("colorspace=%s", *options), in);
        CHECK_FRAMES(ours, twins, 1);
        CHECK(ours->colorspace == twins->colorspace && ours->color_range == twins->color_range);
        CHECK(ours->color_primaries == twins->color_primaries && ours->color_trc == twins->color_trc);
    }
}

TEST(under_auto_colours_outside_the_gamut_are_kept_as_stock_keeps_them)
{
    require_filter("colorspace");
    /* Green, red and blue, then a white and a black that overshoot. */
    static const int colours[][3] = {{145, 54, 34}, {81, 90, 240}, {41, 240, 110}, {245, 128, 128}, {8, 128, 128}};
    static const char *const changes[] = {"bt709:iall=bt601-6-625", "bt2020:iall=bt709", "bt709:iall=bt2020"};
    EACH(change, changes) {
        EACH(codes, colours) {
            trying("%s on %d, %d, %d", *change, (*codes)[0], (*codes)[1], (*codes)[2]);
            AVFrame *in = flat_frame("yuv444p", 16, 4, (*codes)[0], (*codes)[1], (*codes)[2]);
            in->color_range = AVCOL_RANGE_MPEG;
            const char *filter = text("colorspace=%s", *change);
            CHECK_FRAMES(frames_from_twins(filter, &in, 1, 1)->at[0], filtered(filter, in), 1);
        }
    }
}

TEST(white_points)
{
    AVFrame *grey = tagged(flat_frame("yuv444p", 4, 4, 180, 128, 128), AVCOL_SPC_BT709, bt709);
    CHECK_FRAMES(filtered("colorspace_cuvf=primaries=smpte431", grey), grey, 0);
    /* D65 is bluer than the cinema's white. */
    CHECK(sample(filtered("colorspace_cuvf=primaries=smpte431:wpadapt=identity", grey), 1, 0, 0) > 131);
}

TEST(hdr_metadata_stays_only_while_true)
{
    AVFrame *in = tag_hdr(scene_frame("p010", 16, 16, 1), AVCOL_TRC_SMPTE2084);
    CHECK(av_content_light_metadata_create_side_data(in));
    CHECK_EQUAL(filtered("colorspace_cuvf=range=pc", in)->nb_side_data, 1);
    CHECK_EQUAL(filtered("colorspace_cuvf=trc=hlg", in)->nb_side_data, 0);
}

TEST(what_cannot_be_converted_is_named)
{
    AVFrame *in = tagged(scene_frame("nv12", 16, 16, 1), AVCOL_SPC_BT709, (Space){AVCOL_PRI_BT709, AVCOL_TRC_LOG});
    CHECK_REFUSED("colorspace_cuvf=bt709", in, "transfer 'log100'");
    CHECK_REFUSED("colorspace_cuvf=space=gbr", in, "RGB format");
    CHECK_REFUSED("colorspace_cuvf=primaries=15", in, "no primaries");
    CHECK_REFUSED("colorspace_cuvf=dither=fsb", in, "fsb");
    CHECK_REFUSED("colorspace_cuvf=bt709", tagged(in, AVCOL_SPC_BT2020_CL, bt709), "bt2020c");
}
