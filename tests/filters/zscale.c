#include "tests/reference/colour.h"
#include "tests/reference/promised.h"
#include "tests/reference/tonemap.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"zscale_cuvf", "ceil(iw*0.6):ceil(ih*0.7):pin=709:p=2020:r=pc"})

static AVFrame *tagged(AVFrame *frame)
{
    frame->color_primaries = AVCOL_PRI_BT709;
    frame->color_trc = AVCOL_TRC_BT709;
    return frame;
}

TEST(every_filter)
{
    static const char *const cases[][2] = {{"nearest", "f=point"},
                                           {"bilinear", "d=none"},
                                           {"bicubic", "f=bicubic"},
                                           {"spline16", "f=spline16"},
                                           {"spline36", "f=spline36"},
                                           {"spline64", "f=spline64"},
                                           {"lanczos", "f=lanczos"},
                                           {"mitchell", "f=bicubic:param_a=1/3:param_b=1/3"},
                                           {"lanczos5", "f=lanczos:param_a=5.9"}};
    AVFrame *in = noise_frame("nv12", 41, 27, 1);
    EACH(c, cases) {
        trying("%s", (*c)[1]);
        const AVFrame *out = filtered(text("zscale_cuvf=26:45:%s", (*c)[1]), in);
        CHECK_FRAMES(out, reference_pass(in, promised_target(out, in, "size=26x45"), (*c)[0], false, NULL, NULL), 1);
    }
}

TEST(matrix_range_and_siting)
{
    AVFrame *in = tag_sdr(scene_frame("yuv420p", 37, 23, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    const AVFrame *out = filtered("zscale_cuvf=f=bicubic:m=170m:r=full:c=topleft:format=nv12", in);
    CHECK_FRAMES(out, promised_pass(out, in, "m=smpte170m:r=pc:out_chroma_loc=topleft:format=nv12", NULL, NULL), 1);

    /* What the options say of the input is converted to what its tags say. */
    out = filtered("zscale_cuvf=f=bicubic:min=470bg:rin=pc:cin=center", in);
    const AVFrame *target = promised_target(out, in, "");
    tag_sdr(in, AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG)->chroma_location = AVCHROMA_LOC_CENTER;
    CHECK_FRAMES(out, reference_pass(in, target, "bicubic", false, NULL, NULL), 1);
}

TEST(transfers_and_primaries)
{
    static const Space spaces[] = {{AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084},
                                   {AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67},
                                   {AVCOL_PRI_BT2020, AVCOL_TRC_IEC61966_2_1},
                                   {AVCOL_PRI_BT709, AVCOL_TRC_GAMMA28}};
    AVFrame *in = tagged(scene_frame("rgb0", 37, 23, 1));
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, 8));
    EACH(to, spaces) {
        const char *there = text("zscale_cuvf=p=%d:t=%d:npl=203:agamma=0", to->primaries, to->transfer);
        trying("%s", there);
        const AVFrame *out = filtered(there, in);
        CHECK_FRAMES(
            out,
            promised_pass(out, in, "", reference_convert, (const Space[]){{AVCOL_PRI_BT709, AVCOL_TRC_BT709}, *to}), 1);
        CHECK(out->color_primaries == to->primaries && out->color_trc == to->transfer && !out->nb_side_data);
        CHECK_FRAMES(
            filtered(text("%s:format=yuv444p16,zscale_cuvf=p=709:t=709:npl=203:agamma=0:format=rgb0", there), in), in,
            1);
    }
}

static void check_colour(const AVFrame *frame, double luma, double blue, double red)
{
    CHECK_NEAR(sample(frame, 0, 1, 1) / 65535.0, luma, 3e-4);
    CHECK_NEAR((sample(frame, 1, 1, 1) - 32768) / 65535.0, blue, 3e-4);
    CHECK_NEAR((sample(frame, 2, 1, 1) - 32768) / 65535.0, red, 3e-4);
}

static AVFrame *converted(const char *options, AVFrame *in)
{
    trying("%s", options);
    return filtered(text("zscale_cuvf=%s:r=pc:format=yuv444p16", options), in);
}

TEST(greys_follow_the_curves)
{
    AVFrame *in = tagged(flat_frame("rgb0", 4, 4, 153, 153, 153));
    const double light = pow(0.6, 2.4);
    check_colour(converted("t=linear", in), light, 0, 0);
    check_colour(converted("t=log100", in), 1 + log10(light) / 2, 0, 0);
    check_colour(converted("t=log316", in), 1 + log10(light) / 2.5, 0, 0);
    check_colour(converted("tin=log100:t=linear", in), pow(100, 0.6 - 1), 0, 0);
    check_colour(converted("t=smpte2084", in), reference_pq_signal(100 * light), 0, 0);
    check_colour(converted("tin=smpte2084:t=linear:npl=400", in), reference_pq_nits(0.6) / 400, 0, 0);
}

/* BT.2020, table 4. */
static double camera(double light)
{
    return light < 0.0181 ? 4.5 * light : 1.0993 * pow(light, 0.45) - 0.0993;
}

TEST(matrices_that_mix_light)
{
    static const int colours[][3] = {{200, 90, 40}, {30, 120, 230}};
    EACH(colour, colours) {
        AVFrame *in = flat_frame("rgb0", 4, 4, (*colour)[0], (*colour)[1], (*colour)[2]);
        in->color_primaries = AVCOL_PRI_BT2020;
        in->color_trc = AVCOL_TRC_LINEAR;
        double rgb[3];
        double nits[3];
        for (int i = 0; i < 3; i++)
            nits[i] = 100 * (rgb[i] = (*colour)[i] / 255.0);
        const double luma = camera(0.2627 * rgb[0] + 0.678 * rgb[1] + 0.0593 * rgb[2]);
        const double blue = camera(rgb[2]) - luma;
        const double red = camera(rgb[0]) - luma;
        AVFrame *out = converted("t=2020_10:m=2020_cl", in);
        check_colour(out, luma, blue / (blue < 0 ? 1.9404 : 1.5820), red / (red < 0 ? 1.7182 : 0.9938));
        CHECK_FRAMES(filtered("zscale_cuvf=t=linear:format=rgb0", out), in, 0);

        reference_to_ictcp(nits);
        out = converted("t=smpte2084:m=ictcp", in);
        check_colour(out, nits[0], nits[1], nits[2]);
        CHECK_FRAMES(filtered("zscale_cuvf=t=linear:format=rgb0", out), in, 0);

        rgb_to_ycbcr(AVCOL_SPC_BT2020_NCL, rgb);
        check_colour(converted("m=chroma-derived-nc", in), rgb[0], rgb[1], rgb[2]);
    }
}

TEST(depth_is_dithered_only_if_asked)
{
    AVFrame *in = flat_frame("p010", 16, 16, 513, 512, 512);
    CHECK_EQUAL(component_mean(filtered("zscale_cuvf=format=nv12", in), 0), 128);
    CHECK_EQUAL(component_mean(filtered("zscale_cuvf=format=nv12:d=error_diffusion", in), 0), 128.25);
}

TEST(commands_change_the_size)
{
    AVFrame *in = flat_frame("nv12", 64, 48, 90, 100, 110);
    Graph *graph = opened_graph("zscale_cuvf=32:-2", &in);
    CHECK_OK(graph_command(graph, "zscale_cuvf", "w", "iw/4"));
    CHECK_FRAMES(next_output(graph, in), flat_frame("nv12", 16, 12, 90, 100, 110), 0);
}

TEST(bad_options_are_named)
{
    static const char *const cases[][2] = {{"n:10", "Bad expression w='n'"},
                                           {"s=0x0", "Bad size"},
                                           {"npl=0", "npl=0 is out of range"},
                                           {"m=gbr", "needs an RGB format"},
                                           {"min=3", "matrix numbered 3"},
                                           {"p=15", "no primaries numbered 15"},
                                           {"f=lanczos:param_a=99", "from 1 to 25 lobes"},
                                           {"tonemap=hable", "tonemap"}};
    AVFrame *in = scene_frame("nv12", 16, 16, 1);
    EACH(c, cases)
        CHECK_REFUSED(text("zscale_cuvf=%s", (*c)[0]), in, (*c)[1]);
}
