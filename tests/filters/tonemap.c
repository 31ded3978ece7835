#include <libavutil/mastering_display_metadata.h>

#include "tests/reference/promised.h"
#include "tests/reference/tonemap.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"tonemap_cuvf"}, {"tonemap_cuvf", "t=srgb:format=p010", .changes_flat_pictures = true})

static const enum AVColorTransferCharacteristic transfers[] = {AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67};

static const struct {
    const char *options, *curve;
    double parameter;
} curves[] = {
    {"tonemap=bt2390", "bt2390", 0.5}, {"bt2390:1", "bt2390", 1},     {"hable", "hable", 0},
    {"mobius", "mobius", 0.3},         {"mobius:0.7", "mobius", 0.7}, {"reinhard", "reinhard", 0.5},
    {"reinhard:0.3", "reinhard", 0.3}, {"clip", "clip", 1},           {"clip:0.5", "clip", 0.5},
    {"linear", "linear", 1},           {"linear:2", "linear", 2},     {"gamma", "gamma", 1.8},
    {"gamma:2.5", "gamma", 2.5},       {"none", "clip", 1},           {"bt2446a", "bt2446a", 0},
    {"spline", "spline", 0.5},         {"spline:1.2", "spline", 1.2},
};

static void check_against_reference(AVFrame *in, const char *options, ToneSettings settings)
{
    trying("%s on %dx%d %s, %s", options, in->width, in->height, av_get_pix_fmt_name(in->format),
           av_color_transfer_name(in->color_trc));
    const AVFrame *out = filtered(text("tonemap_cuvf=%s:dither=none", options), to_gpu(in));
    settings.transfer = in->color_trc;
    const AVFrame *expected = promised_pass(out, in, text(SDR_OUTPUT ":%s", options), reference_tonemap, &settings);
    CHECK_FRAMES(out, expected, frame_depth(out) > 10 ? 2 << (frame_depth(out) - 10) : 2);
    CHECK(frame_depth(out) > 10 || difference(out, expected).share_within_one >= 0.99);
}

static const ToneSettings defaults = {.curve = "bt2390", .parameter = 0.5, .peak_nits = 1000, .white_nits = 203};

TEST(every_curve_on_every_colour)
{
    EACH(transfer, transfers) {
        AVFrame *in = tag_hdr(noise_frame("p010", 94, 50, 1), *transfer);
        EACH(c, curves)
            check_against_reference(in, c->options, (ToneSettings){0, c->curve, c->parameter, 1000, 203});
        check_against_reference(in, "peak_nits=4000:white_nits=100", (ToneSettings){0, "bt2390", 0.5, 4000, 100});
        check_against_reference(in, "hable:peak=6:desat=1.5", (ToneSettings){0, "hable", 0, 600, 203, 1.5});
    }
}

TEST(every_mode_and_a_lifted_black)
{
    static const char *const modes[] = {"max", "rgb", "lum", "itp"};
    EACH(transfer, transfers) {
        AVFrame *in = tag_hdr(noise_frame("p010", 46, 26, 2), *transfer);
        EACH(mode, modes) {
            check_against_reference(in, text("tonemap_mode=%s:gamut=clip", *mode),
                                    (ToneSettings){0, "bt2390", 0.5, 1000, 203, 0, *mode, 0, true});
            check_against_reference(in, text("hable:tonemap_mode=%s", *mode),
                                    (ToneSettings){0, "hable", 0, 1000, 203, 0, *mode});
            check_against_reference(in, text("tonemap_mode=%s:black_nits=0.2", *mode),
                                    (ToneSettings){0, "bt2390", 0.5, 1000, 203, 0, *mode, 0.2});
        }
    }
}

TEST(curves_rise_from_black_to_white_at_any_peak)
{
    static const char *const perceptual[] = {"bt2390:2", "bt2446a", "spline:0", "spline:1.5"};
    static const char *const ranges[] = {"peak=1", "peak=100:white_nits=10", "peak=40:black_nits=1",
                                         "peak=3:t=srgb:black_nits=0.1"};
    AVFrame *in = tag_hdr(flat_frame("p010", 440, 2, 0, 512, 512), AVCOL_TRC_SMPTE2084);
    EACH_SAMPLE(in, 0, x, y)
        set_sample(in, 0, x, y, 64 + 2 * x);
    EACH(curve, perceptual) {
        EACH(range, ranges) {
            trying("%s:%s", *curve, *range);
            const AVFrame *out = filtered(text("tonemap_cuvf=%s:%s:dither=none", *curve, *range), in);
            CHECK(sample(out, 0, 0, 0) == 16 && sample(out, 0, 439, 0) == 235);
            EACH_SAMPLE(out, 0, x, y)
                CHECK(!x || sample(out, 0, x, y) >= sample(out, 0, x - 1, y));
        }
    }
}

TEST(every_format_in_and_out)
{
    for (int i = 0; native_format(i); i++) {
        check_against_reference(tag_hdr(scene_frame(native_format(i), 35, 21, i), AVCOL_TRC_SMPTE2084), "format=nv12",
                                defaults);
        check_against_reference(tag_hdr(scene_frame("p010", 35, 21, i), AVCOL_TRC_ARIB_STD_B67),
                                text("format=%s:m=bt601:r=pc", native_format(i)), defaults);
    }
}

TEST(footage_matches_the_reference)
{
    int clips = 0;
    for (int i = 0; footage(i); i++) {
        const size_t mark = resource_mark();
        AVFrame *in = clip_frame(footage(i), "p010le", 0);
        if (in->color_trc != AVCOL_TRC_UNSPECIFIED) {
            check_against_reference(in, "format=nv12", defaults);
            clips++;
        }
        release_since(mark);
    }
    CHECK(clips >= 2);
}

TEST(grey_ramps_rise_and_stay_neutral)
{
    static const char *const outputs[] = {"nv12:dither=none", "p010:dither=none", "nv12", "p010"};
    EACH(transfer, transfers) {
        AVFrame *in = tag_hdr(flat_frame("p010", 1024, 8, 0, 512, 512), *transfer);
        EACH_SAMPLE(in, 0, x, y)
            set_sample(in, 0, x, y, x);
        EACH(c, curves) {
            EACH(output, outputs) {
                trying("%s to %s, %s", c->options, *output, av_color_transfer_name(*transfer));
                const AVFrame *out = filtered(text("tonemap_cuvf=%s:format=%s", c->options, *output), to_gpu(in));
                const int unit = 1 << (frame_depth(out) - 8);
                /* The dither repeats every eight columns. */
                const int period = strstr(*output, "none") ? 1 : 8;
                EACH_SAMPLE(out, 0, x, y) {
                    CHECK(x > 64 || sample(out, 0, x, y) == 16 * unit);
                    CHECK(x < period || sample(out, 0, x, y) >= sample(out, 0, x - period, y));
                    CHECK(sample(out, 0, x, y) <= 235 * unit);
                    CHECK(sample(out, 1, x / 2, y / 2) == 128 * unit && sample(out, 2, x / 2, y / 2) == 128 * unit);
                }
            }
        }
    }
}

static AVFrame *pq_grey(double nits)
{
    return tag_hdr(flat_frame("p010", 16, 16, (int)lrint(64 + 876 * reference_pq_signal(nits)), 512, 512),
                   AVCOL_TRC_SMPTE2084);
}

TEST(known_levels)
{
    const AVFrame *dim = filtered("tonemap_cuvf=peak_nits=1000", pq_grey(20));
    EACH_SAMPLE(dim, 0, x, y)
        CHECK_NEAR(sample(dim, 0, x, y), 99.5, 0.5);
    CHECK_FRAMES(filtered("tonemap_cuvf=peak_nits=1000", pq_grey(1000)), flat_frame("nv12", 16, 16, 235, 128, 128), 0);
    /* BT.2408: 75% HLG is reference white. */
    AVFrame *hlg_white = tag_hdr(flat_frame("p010", 16, 16, 721, 512, 512), AVCOL_TRC_ARIB_STD_B67);
    CHECK_NEAR(component_mean(filtered("tonemap_cuvf=clip:0.5", hlg_white), 0), 16 + 219 * pow(0.5, 1 / 2.4), 0.2);
}

TEST(output_transfers)
{
    const double light = reference_pq_nits((sample(pq_grey(40), 0, 0, 0) - 64) / 876.0) / 203;
    const struct {
        const char *name;
        enum AVColorTransferCharacteristic tag;
        double signal;
    } cases[] = {{"bt709", AVCOL_TRC_BT709, pow(light, 1 / 2.4)},
                 {"gamma22", AVCOL_TRC_GAMMA22, pow(light, 1 / 2.2)},
                 {"linear", AVCOL_TRC_LINEAR, light},
                 {"srgb", AVCOL_TRC_IEC61966_2_1, 1.055 * pow(light, 1 / 2.4) - 0.055}};
    EACH(c, cases) {
        const AVFrame *out = filtered(text("tonemap_cuvf=t=%s", c->name), pq_grey(40));
        CHECK_NEAR(component_mean(out, 0), 16 + 219 * c->signal, 0.05);
        CHECK_EQUAL(out->color_trc, c->tag);
    }
}

/* In linear light, a hue is the ratio of the middle component between the other two. */
TEST(highlights_keep_their_hue)
{
    for (int nits = 10; nits <= 10000; nits *= 10) {
        const double bt2020[] = {1, 0.3, 0.01};
        int codes[3];
        for (int i = 0; i < 3; i++)
            codes[i] = (int)lrint(65535 * reference_pq_signal(nits * bt2020[i]));
        const AVFrame *out =
            filtered("tonemap_cuvf=format=yuv444p16,hwdownload_cuvf=format=gbrp16",
                     tag_hdr(flat_frame("gbrp16", 4, 4, codes[0], codes[1], codes[2]), AVCOL_TRC_SMPTE2084));
        double light[3];
        for (int i = 0; i < 3; i++)
            light[i] = pow(sample(out, i, 0, 0) / 65535.0, 2.4);
        /* The colour is (1.4835, 0.2152, -0.0371) in BT.709. */
        CHECK_NEAR((light[1] - light[2]) / (light[0] - light[2]), (0.2152 + 0.0371) / (1.4835 + 0.0371), 0.001);
    }
}

static AVFrame *with_metadata(AVFrame *frame, int content_nits, int mastering_nits)
{
    av_content_light_metadata_create_side_data(frame)->MaxCLL = content_nits;
    AVMasteringDisplayMetadata *mastering = av_mastering_display_metadata_create_side_data(frame);
    mastering->has_luminance = mastering_nits > 0;
    mastering->max_luminance = (AVRational){mastering_nits, 1};
    return frame;
}

TEST(the_peak_comes_from_metadata)
{
    static const int cases[][3] = {{600, 4000, 600}, {0, 4000, 4000}, {0, 0, 1000}, {65535, 0, 10000}};
    EACH(c, cases)
        CHECK_FRAMES(filtered("tonemap_cuvf", with_metadata(pq_grey(300), (*c)[0], (*c)[1])),
                     filtered(text("tonemap_cuvf=peak_nits=%d", (*c)[2]), pq_grey(300)), 0);

    AVFrame *frames[] = {with_metadata(pq_grey(300), 4000, 0), pq_grey(300), with_metadata(pq_grey(300), 400, 0)};
    const Frames *out = filtered_frames("tonemap_cuvf", frames, 1, 3);
    CHECK_FRAMES(to_host(out->at[1]), to_host(out->at[0]), 0);
    CHECK(component_mean(to_host(out->at[2]), 0) > component_mean(to_host(out->at[0]), 0) + 5);
}

TEST(output_is_tagged_as_sdr)
{
    AVFrame *in = with_metadata(pq_grey(100), 1000, 1000);
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_DOVI_RPU_BUFFER, 16));
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_A53_CC, 6));
    const AVFrame *out = filtered("tonemap_cuvf", in);
    CHECK_EQUAL(out->format, AV_PIX_FMT_NV12);
    CHECK(out->color_trc == AVCOL_TRC_BT709 && out->color_primaries == AVCOL_PRI_BT709);
    CHECK(out->colorspace == AVCOL_SPC_BT709 && out->color_range == AVCOL_RANGE_MPEG);
    CHECK(out->nb_side_data == 1 && out->side_data[0]->type == AV_FRAME_DATA_A53_CC);
}

TEST(sdr_input_keeps_its_look)
{
    AVFrame *plain = tag_sdr(noise_frame("yuv420p", 40, 30, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    CHECK_FRAMES(filtered("tonemap_cuvf", to_gpu(plain)), plain, 0);

    AVFrame *old = tag_sdr(scene_frame("nv12", 40, 30, 2), AVCOL_SPC_SMPTE170M, AVCOL_RANGE_JPEG);
    const AVFrame *out = filtered("tonemap_cuvf", to_gpu(old));
    CHECK_FRAMES(out, promised_pass(out, old, SDR_OUTPUT, NULL, NULL), 1);

    /* BT.2087 gives BT.709's red as (0.6274, 0.0691, 0.0164) in BT.2020. */
    AVFrame *wide =
        flat_frame("gbrp16", 4, 4, (int)(65535 * pow(0.6274 * 0.8 + 0.1, 1 / 2.4)),
                   (int)(65535 * pow(0.0691 * 0.8 + 0.1, 1 / 2.4)), (int)(65535 * pow(0.0164 * 0.8 + 0.1, 1 / 2.4)));
    wide->color_primaries = AVCOL_PRI_BT2020;
    CHECK_FRAMES(filtered("tonemap_cuvf=format=rgb0:dither=none", wide), flat_frame("rgb0", 4, 4, 244, 98, 98), 1);
}

TEST(bad_options_are_named)
{
    AVFrame *in = pq_grey(100);
    CHECK_REFUSED("tonemap_cuvf=mobius:1.5", in, "param from 0 to 0.999");
    CHECK_REFUSED("tonemap_cuvf=hable:1", in, "takes no param");
    CHECK_REFUSED("tonemap_cuvf=peak=10:peak_nits=1000", in, "either peak");
    CHECK_REFUSED("tonemap_cuvf=white_nits=0", in, "white_nits");
    CHECK_REFUSED("tonemap_cuvf=p=3", in, "primaries");
}
