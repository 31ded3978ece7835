/* The colour kernels for aligned 4:2:0, against the reference and against the general kernel. */
#include <libavutil/macros.h>
#include <libavutil/pixdesc.h>

#include "tests/reference/promised.h"
#include "tests/reference/tonemap.h"
#include "tests/support/graph.h"

static const char *const formats[] = {"nv12", "yuv420p", "p010", "yuv420p10"};

/* Older FFmpeg's CUDA frames cannot hold yuv420p10. */
static const char *on_gpu(const char *format)
{
    return is_native(format) ? format : "p010";
}

static AVFrame *filtered_by(const char *kernel, const char *filters, AVFrame *in)
{
    AVFrame *out = filtered(filters, in);
    if (is_emulated() && !emulator_count(kernel))
        FAIL("%s did not end with %s", filters, kernel);
    return out;
}

/* Two more columns repeat the last, which leaves a width that only the general kernel takes. */
static AVFrame *widened(const AVFrame *in)
{
    AVFrame *wide = new_frame(av_get_pix_fmt_name(in->format), in->width + 2, in->height);
    CHECK_OK(av_frame_copy_props(wide, in));
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(wide, c, x, y)
            set_sample(wide, c, x, y, sample(in, c, FFMIN(x, component_width(in, c) - 1), y));
    }
    return wide;
}

/* Dither is on, and a wrong threshold would change a sample in three. */
static void check_like_general(const char *kernel, const char *filters, AVFrame *in)
{
    trying("%s on %dx%d %s", filters, in->width, in->height, av_get_pix_fmt_name(in->format));
    const AVFrame *out = filtered_by(kernel, filters, in);
    AVFrame *general = filtered(filters, widened(in));
    CHECK(!is_emulated() || !emulator_count(kernel));
    general->width = out->width;
    CHECK_FRAMES(out, general, 1);
    int different = 0;
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(out, c, x, y)
            different += sample(out, c, x, y) != sample(general, c, x, y);
    }
    CHECK(different <= 1 + out->width * out->height / 50);
}

TEST(each_list_of_operations_matches_the_general_kernel)
{
    const char *cube = text("lut3d_cuvf=%s", source_path("samples/luts/warm.cube"));
    EACH(format, formats) {
        AVFrame *sdr = tag_sdr(noise_frame(*format, 36, 22, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
        check_like_general("colour_strips_convert", "colorspace_cuvf=bt2020:iall=bt709", sdr);
        check_like_general("colour_strips_cube", cube, sdr);
        check_like_general("colour_strips_cube", cube, tag_sdr(copy_frame(sdr), AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG));
        AVFrame *hdr = tag_hdr(sdr, AVCOL_TRC_SMPTE2084);
        check_like_general("colour_strips_intensity", "tonemap_cuvf=tonemap_mode=itp", hdr);
        check_like_general("colour_strips_tone", "tonemap_cuvf=gamut=clip", hdr);
        check_like_general("colour_strips_tone", "tonemap_cuvf", tag_hdr(copy_frame(hdr), AVCOL_TRC_ARIB_STD_B67));
        EACH(to, formats)
            check_like_general("colour_strips_tone", text("tonemap_cuvf=format=%s", on_gpu(*to)), hdr);
    }
}

/* The emulator's GPU is small enough for the first of these to have tall strips, and an H100 for the last. */
TEST(tall_and_short_strips_meet)
{
    static const int sizes[][2] = {{260, 198}, {260, 290}, {132, 842}, {8188, 1002}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(sizes) - is_emulated(); i++) {
        AVFrame *in = tag_hdr(noise_frame("p010", sizes[i][0], sizes[i][1], 5), AVCOL_TRC_SMPTE2084);
        check_like_general("colour_strips_tone", "tonemap_cuvf", in);
    }
}

TEST(any_size_siting_and_fields)
{
    static const int sizes[][2] = {{4, 2}, {4, 70}, {128, 4}, {132, 36}, {260, 6}};
    static const enum AVChromaLocation sitings[] = {AVCHROMA_LOC_LEFT, AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_BOTTOMLEFT};
    EACH(size, sizes) {
        AVFrame *in = tag_hdr(noise_frame("p010", (*size)[0], (*size)[1], 2), AVCOL_TRC_SMPTE2084);
        EACH(siting, sitings) {
            in->chroma_location = *siting;
            check_like_general("colour_strips_tone", "tonemap_cuvf", in);
        }
        in->chroma_location = AVCHROMA_LOC_LEFT;
        mark_interlaced(in);
        if (in->height % 4 == 0)
            check_like_general("colour_strips_tone", "tonemap_cuvf", in);
    }
}

static void check_against_reference(const char *kernel, AVFrame *in, const char *size, const char *format,
                                    const char *mode)
{
    const ToneSettings settings = {in->color_trc, "bt2390", 0.5, 1000, 203, 0, mode};
    const char *filters =
        text("scale_cuvf=s=%s,tonemap_cuvf=format=%s:tonemap_mode=%s:dither=none", size, format, mode);
    trying("%s", filters);
    const AVFrame *out = filtered_by(kernel, filters, in);
    const char *promised = text(SDR_OUTPUT ":format=%s:size=%s", format, size);
    const AVFrame *expected = promised_pass(out, in, promised, reference_tonemap, &settings);
    CHECK_FRAMES(out, expected, 2);
    CHECK(difference(out, expected).share_within_one >= 0.99);
}

TEST(tone_mapping_matches_the_reference)
{
    AVFrame *in = tag_hdr(noise_frame("p010", 96, 50, 3), AVCOL_TRC_SMPTE2084);
    EACH(format, formats) {
        check_against_reference("colour_strips_tone", in, "96x50", on_gpu(*format), "max");
        check_against_reference("colour_strips_intensity", in, "96x50", on_gpu(*format), "itp");
    }
}

/* A warp writes 116 columns, and a block 16 rows. */
TEST(halving_in_the_same_launch_matches_the_reference)
{
    static const int sizes[][2] = {{32, 32}, {112, 34}, {116, 36}, {120, 38}, {236, 50}};
    static const enum AVChromaLocation sitings[] = {AVCHROMA_LOC_LEFT, AVCHROMA_LOC_TOPLEFT};
    EACH(size, sizes) {
        const char *half = text("%dx%d", (*size)[0], (*size)[1]);
        AVFrame *in = tag_hdr(noise_frame("p010", 2 * (*size)[0], 2 * (*size)[1], 4), AVCOL_TRC_SMPTE2084);
        in->chroma_location = sitings[(size - sizes) % 2];
        check_against_reference("colour_halved_tone", in, half, on_gpu(formats[(size - sizes) % 4]), "max");
        check_against_reference("colour_halved", tag_hdr(in, AVCOL_TRC_ARIB_STD_B67), half, "nv12", "lum");
    }
}

TEST(halving_in_the_same_launch_keeps_flat_pictures_and_paints_bars)
{
    AVFrame *in = tag_hdr(flat_frame("p010", 256, 72, 940, 512, 512), AVCOL_TRC_SMPTE2084);
    const AVFrame *out =
        filtered_by("colour_halved_tone", "scale_cuvf=128:36,tonemap_cuvf,pad_cuvf=160:44:16:4", to_gpu(in));
    EACH_SAMPLE(out, 0, x, y) {
        CHECK_EQUAL(sample(out, 0, x, y), x >= 16 && x < 144 && y >= 4 && y < 40 ? 235 : 16);
        CHECK(sample(out, 1, x / 2, y / 2) == 128 && sample(out, 2, x / 2, y / 2) == 128);
    }
}
