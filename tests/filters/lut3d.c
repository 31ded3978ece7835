#include "tests/auto/twin_cases.h"
#include "tests/reference/colour.h"
#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"lut3d_cuvf", "file=%s/samples/luts/warm.cube"})

DRAWN_VALUES({"!lut3d.file", "%s/tests/auto/warm.cube"}, {"lut3d.interp", "trilinear|tetrahedral"}, {"lut3d.clut", ""})

/* Mixes the components, bends them, and leaves 0..1 at both ends. */
static void grade(double rgb[3])
{
    const double in[] = {rgb[0], rgb[1], rgb[2]};
    for (int i = 0; i < 3; i++)
        rgb[i] = 0.95 * sqrt(in[i]) + 0.15 * sin(5 * in[(i + 1) % 3] + 3 * in[(i + 2) % 3] + i);
}

static void check_against_reference(AVFrame *in, const ReferenceLut *lut, const char *path)
{
    trying("%d points and a cube of %d, %s, on %s", lut->curve_size, lut->cube_size, lut->interpolation,
           av_get_pix_fmt_name(in->format));
    const AVFrame *out = filtered(text("lut3d_cuvf=%s:interp=%s", path, lut->interpolation), to_gpu(in));
    CHECK_FRAMES(out, promised_pass(out, in, "", reference_lut, lut), frame_depth(out) > 12 ? 3 : 1);
}

TEST(every_shape_of_table)
{
    static const char *const interpolations[] = {"nearest", "trilinear", "tetrahedral"};
    static const ReferenceLut shapes[] = {{0, 2, 0, 1}, {0, 33, 0, 1},     {0, 6, -0.25, 1.5}, {0, 5, 0.2, 0.7},
                                          {2, 0, 0, 1}, {4096, 0, 0.1, 2}, {11, 8, -0.1, 1}};
    EACH(shape, shapes) {
        ReferenceLut lut = *shape;
        lut.grade = grade;
        const char *path = reference_lut_file(&lut);
        EACH(interpolation, interpolations) {
            lut.interpolation = *interpolation;
            check_against_reference(noise_frame("nv12", 38, 18, 1), &lut, path);
            check_against_reference(noise_frame("p010", 38, 18, 2), &lut, path);
        }
    }
}

TEST(every_format)
{
    const ReferenceLut lut = {0, 9, 0, 1, "tetrahedral", grade};
    const char *path = reference_lut_file(&lut);
    for (int i = 0; native_format(i); i++)
        check_against_reference(noise_frame(native_format(i), 35, 21, i), &lut, path);
}

static void mark_out_of_gamut(const void *context, double rgb[3])
{
    (void)context;
    const bool inside = FFMIN3(rgb[0], rgb[1], rgb[2]) >= 0 && FFMAX3(rgb[0], rgb[1], rgb[2]) <= 1;
    rgb[0] = rgb[1] = inside ? 0 : 1;
    rgb[2] = 0;
}

TEST(an_identity_table_changes_nothing_in_gamut)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p", "yuv444p16", "rgb0"};
    const char *path = reference_lut_file(&(ReferenceLut){0, 17, 0, 1});
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = noise_frame(*format, 64, 36, 1);
        const AVFrame *out = filtered(text("lut3d_cuvf=%s", path), to_gpu(in));
        const Planes source = planes_of(in);
        Planes outside = planes_like(in);
        planes_map(&source, &outside, mark_out_of_gamut, NULL);
        int checked = 0;
        for (int c = 0; c < 3; c++) {
            EACH_SAMPLE(in, c, x, y) {
                if (*value_at(&outside.at[frame_is_rgb(in) ? 0 : c], x, y) != 0)
                    continue;
                CHECK_NEAR(sample(out, c, x, y), sample(in, c, x, y), frame_depth(in) == 16);
                checked++;
            }
        }
        CHECK(checked > 500);
    }
}

/* The twin rounds down. */
TEST(the_twin_agrees)
{
    require_filter("lut3d");
    const char *path = reference_lut_file(&(ReferenceLut){0, 8, 0, 1, NULL, grade});
    static const char *const interpolations[] = {"nearest", "trilinear", "tetrahedral"};
    AVFrame *in = noise_frame("rgb0", 64, 36, 1);
    EACH(interpolation, interpolations) {
        trying("%s", *interpolation);
        CHECK_FRAMES(filtered(text("lut3d_cuvf=%s:interp=%s", path, *interpolation), in),
                     filtered(text("lut3d=%s:interp=%s", path, *interpolation), in), 1);
    }
}

TEST(a_command_changes_the_interpolation)
{
    const char *path = reference_lut_file(&(ReferenceLut){0, 3, 0, 1, NULL, grade});
    AVFrame *in = scene_frame("nv12", 32, 18, 1);
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, text("lut3d_cuvf=%s", path), &in));
    CHECK_OK(graph_command(graph, "lut3d_cuvf", "interp", "nearest"));
    CHECK_OK(run_graph(graph, &in, 0, 1, &out));
    CHECK_FRAMES(to_host(out.at[0]), filtered(text("lut3d_cuvf=%s:interp=nearest", path), in), 0);
}

TEST(the_output_can_be_retagged)
{
    const ReferenceLut lut = {0, 5, 0, 1, "tetrahedral", grade};
    AVFrame *in = tag_hdr(scene_frame("p010", 32, 18, 1), AVCOL_TRC_ARIB_STD_B67);
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_DOVI_RPU_BUFFER, 16));
    const AVFrame *out = filtered(text("lut3d_cuvf=%s:out_primaries=bt709:out_transfer=bt709:out_color_matrix=bt709:"
                                       "out_range=pc:format=nv12:dither=none",
                                       reference_lut_file(&lut)),
                                  in);
    CHECK(out->color_primaries == AVCOL_PRI_BT709 && out->color_trc == AVCOL_TRC_BT709 && !out->nb_side_data);
    CHECK(out->colorspace == AVCOL_SPC_BT709 && out->color_range == AVCOL_RANGE_JPEG && out->format == AV_PIX_FMT_NV12);
    CHECK_FRAMES(out, promised_pass(out, in, "format=nv12:m=bt709:r=pc", reference_lut, &lut), 1);
}

TEST(a_bad_file_stops_the_set_up)
{
    static const char truncated[] = "LUT_3D_SIZE 2\n0 0 0\n";
    AVFrame *in = new_frame("nv12", 16, 16);
    const char *path = temporary_file("short.cube", truncated, strlen(truncated));
    check_refused_at_set_up(text("lut3d_cuvf=%s", path), &in, "short.cube");
    CHECK_REFUSED("lut3d_cuvf=/no/such.cube", in, "such.cube");
    CHECK_REFUSED("lut3d_cuvf=interp=prism", in, "prism");
}
