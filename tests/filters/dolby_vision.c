#include "plugin/dolby_metadata.h"
#include "tests/reference/dolby.h"
#include "tests/reference/dolby_sample.h"
#include "tests/reference/promised.h"
#include "tests/reference/tonemap.h"
#include "tests/support/graph.h"

/* The reference pass reads the codes as this, and the function takes them back. */
static void map_dolby_pixel(const void *metadata, double pixel[3])
{
    static const ToneSettings settings = {AVCOL_TRC_SMPTE2084, "bt2390", 0.5, 1000.6, 203};
    rgb_to_ycbcr(AVCOL_SPC_BT2020_NCL, pixel);
    for (int i = 1; i < 3; i++)
        pixel[i] += 512.0 / 1023;
    reference_dolby_nits(metadata, pixel);
    reference_tonemap_nits(&settings, pixel);
}

static AVDOVIMetadata *metadata_of(const AVFrame *frame)
{
    return (AVDOVIMetadata *)av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_METADATA)->data;
}

static void check_against_reference(const AVFrame *out, const AVFrame *in, const AVDOVIMetadata *metadata)
{
    AVFrame *codes = tag_sdr(copy_frame(in), AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_JPEG);
    const AVFrame *expected = promised_pass(out, codes, SDR_OUTPUT, map_dolby_pixel, metadata);
    CHECK_FRAMES(out, expected, 1);
}

static AVFrame *profile_5(const char *format, int scene)
{
    AVFrame *frame = noise_frame(format, 46, 26, scene);
    CHECK(attach_dolby_sample(frame, scene));
    return frame;
}

/* With the matrices of BT.2020 in limited range. */
static AVFrame *profile_8(enum AVColorTransferCharacteristic transfer)
{
    static const int to_rgb[] = {9574, 0, 13802, 9574, -1540, -5348, 9574, 17610, 0};
    static const int to_lms[] = {7222, 8771, 390, 2654, 12430, 1300, 0, 422, 15962};
    AVFrame *frame = tag_hdr(profile_5("p010", 1), transfer);
    AVDOVIColorMetadata *colour = av_dovi_get_color(metadata_of(frame));
    av_dovi_get_header(metadata_of(frame))->vdr_rpu_profile = 1;
    av_dovi_get_header(metadata_of(frame))->bl_video_full_range_flag = 0;
    for (int i = 0; i < 9; i++) {
        colour->ycc_to_rgb_matrix[i] = (AVRational){to_rgb[i], 8192};
        colour->rgb_to_lms_matrix[i] = (AVRational){to_lms[i], 16384};
    }
    colour->ycc_to_rgb_offset[0] = (AVRational){1, 16};
    return frame;
}

static AVFrame *without_metadata(const AVFrame *frame)
{
    AVFrame *bare = copy_frame(frame);
    av_frame_remove_side_data(bare, AV_FRAME_DATA_DOVI_METADATA);
    return bare;
}

TEST(curves_change_with_each_frame_and_nothing_waits)
{
    enum { FRAMES = 6 };
    AVFrame *in[FRAMES];
    AVFrame *sent[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        sent[i] = to_gpu(in[i] = profile_5("p010", i < 4 ? i : 3));
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "tonemap_cuvf=dither=none", sent));
    for (int i = 0; i < FRAMES; i++) {
        const long uploads = is_emulated() ? emulator_count("cuMemcpyHtoDAsync_v2") : 0;
        const long waits = is_emulated() ? emulator_count("cuStreamSynchronize") + emulator_count("cuEventQuery") : 0;
        sent[i]->pts = i;
        CHECK_OK(graph_send(graph, 0, sent[i]));
        CHECK_OK(graph_collect(graph, 0, &out));
        if (i && is_emulated()) {
            CHECK_EQUAL(emulator_count("cuMemcpyHtoDAsync_v2") - uploads, i < 4);
            CHECK_EQUAL(emulator_count("cuStreamSynchronize") + emulator_count("cuEventQuery"), waits);
        }
    }
    for (int i = 0; i < FRAMES; i++) {
        check_against_reference(to_host(out.at[i]), in[i], metadata_of(in[i]));
        CHECK_EQUAL(out.at[i]->nb_side_data, 0);
    }
}

TEST(the_kernel_for_aligned_video_reshapes_alike)
{
    AVFrame *in = noise_frame("p010", 48, 26, 1);
    CHECK(attach_dolby_sample(in, 1));
    check_against_reference(filtered("tonemap_cuvf=dither=none", in), in, metadata_of(in));
    CHECK(!is_emulated() || emulator_count("colour_strips_dolby"));
    av_dovi_get_mapping(metadata_of(in))->curves[2].pivots[1] = 600;
    check_against_reference(filtered("tonemap_cuvf=dither=none", in), in, metadata_of(in));
    CHECK(!is_emulated() || emulator_count("colour_420_every_op"));
    av_dovi_get_mapping(metadata_of(in))->curves[1] = av_dovi_get_mapping(metadata_of(in))->curves[0];
    check_against_reference(filtered("tonemap_cuvf=dither=none", in), in, metadata_of(in));
    CHECK(!is_emulated() || emulator_count("colour_420_every_op"));
}

TEST(pieces_of_both_kinds_in_any_component)
{
    AVFrame *in = profile_5("p010", 2);
    AVDOVIReshapingCurve *curves = av_dovi_get_mapping(metadata_of(in))->curves;
    for (int i = 0; i < 2; i++) {
        curves[i].num_pivots = 4;
        memcpy(curves[i].pivots, (uint16_t[]){100, 300, 600, 900}, 4 * sizeof(uint16_t));
        for (int piece = 0; piece < 3; piece++) {
            curves[i].mapping_idc[piece] = (piece + i) % 2 ? AV_DOVI_MAPPING_MMR : AV_DOVI_MAPPING_POLYNOMIAL;
            curves[i].mmr_order[piece] = 1 + piece;
            curves[i].mmr_constant[piece] = curves[2].mmr_constant[0];
            curves[i].poly_order[piece] = 2;
            memmove(curves[i].mmr_coef[piece], curves[2].mmr_coef[0], sizeof(curves[2].mmr_coef[0]));
            memmove(curves[i].poly_coef[piece], curves[0].poly_coef[piece], sizeof(curves[0].poly_coef[0]));
        }
    }
    /* These pieces do not meet, so no site may lie just below a pivot, where a table straddles it. */
    EACH_SAMPLE(in, 0, x, y)
        set_sample(in, 0, x, y, sample(in, 0, x & ~1, y & ~1));
    for (int c = 1; c < 3; c++) {
        EACH_SAMPLE(in, c, x, y)
            set_sample(in, c, x, y, sample(in, c, x, y) & ~7);
    }
    set_sample(in, 1, 0, 0, 300);
    check_against_reference(filtered("tonemap_cuvf=dither=none", in), in, metadata_of(in));
}

TEST(profile_8_is_reshaped_unless_turned_off)
{
    AVFrame *in = profile_8(AVCOL_TRC_ARIB_STD_B67);
    check_against_reference(filtered("tonemap_cuvf=dither=none", in), in, metadata_of(in));
    CHECK_FRAMES(filtered("tonemap_cuvf=apply_dovi=0", in), filtered("tonemap_cuvf", without_metadata(in)), 0);
}

TEST(profile_8_1_looks_like_its_base_layer)
{
    AVFrame *in = profile_8(AVCOL_TRC_SMPTE2084);
    for (int i = 0; i < 3; i++)
        av_dovi_get_mapping(metadata_of(in))->curves[i] = (AVDOVIReshapingCurve){
            .num_pivots = 2, .pivots = {0, 1023}, .poly_order = {1}, .poly_coef = {{0, 1 << 23}}};
    const AVFrame *out = filtered("tonemap_cuvf=dither=none", in);
    check_against_reference(out, in, metadata_of(in));
    CHECK(difference(out, filtered("tonemap_cuvf=dither=none", without_metadata(in))).share_within_one > 0.95);
}

TEST(profile_7_uses_its_base_layer)
{
    AVFrame *in = profile_8(AVCOL_TRC_SMPTE2084);
    av_dovi_get_header(metadata_of(in))->disable_residual_flag = 0;
    CHECK_FRAMES(filtered("tonemap_cuvf", in), filtered("tonemap_cuvf", without_metadata(in)), 0);
}

TEST(profile_5_is_never_shown_as_it_is)
{
    const struct {
        int matrix, range;
    } tags[] = {{AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED},
                {AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG},
                {av_color_space_name(MATRIX_IPT_C2) ? MATRIX_IPT_C2 : AVCOL_SPC_ICTCP, AVCOL_RANGE_JPEG}};
    static const char *const chains[] = {"tonemap_cuvf=apply_dovi=0:dither=none",
                                         "scale_cuvf=iw:ih,tonemap_cuvf=dither=none"};
    EACH(tag, tags) {
        EACH(chain, chains) {
            trying("%s, tagged as %d and %d", *chain, tag->matrix, tag->range);
            AVFrame *in = tag_sdr(profile_5("p010", 1), tag->matrix, tag->range);
            AVFrame *frames[] = {in, without_metadata(in)};
            const Frames *out = filtered_frames(*chain, frames, 1, 2);
            for (int i = 0; i < 2; i++)
                check_against_reference(to_host(out->at[i]), in, metadata_of(in));
        }
    }
}

TEST(profile_5_can_be_scaled_first)
{
    AVFrame *in = scene_frame("p010", 92, 52, 1);
    CHECK(attach_dolby_sample(in, 0));
    const AVFrame *small = filtered("scale_cuvf=46:26", in);
    const AVFrame *out = filtered("scale_cuvf=46:26,tonemap_cuvf=dither=none", in);
    AVFrame *codes = tag_sdr(copy_frame(small), AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_JPEG);
    CHECK_FRAMES(out, promised_pass(out, codes, SDR_OUTPUT, map_dolby_pixel, metadata_of(in)), 2);
}

TEST(unusable_metadata_is_refused_or_left_out)
{
    AVFrame *in = profile_5("p010", 0);
    av_dovi_get_mapping(metadata_of(in))->curves[1].num_pivots = 200;
    CHECK_REFUSED("tonemap_cuvf", in, "profile 5 without usable metadata");
    if (av_color_space_name(MATRIX_IPT_C2))
        CHECK_REFUSED("tonemap_cuvf", tag_sdr(without_metadata(in), MATRIX_IPT_C2, AVCOL_RANGE_JPEG), "cuvid");

    in = profile_8(AVCOL_TRC_SMPTE2084);
    av_dovi_get_mapping(metadata_of(in))->curves[1].mmr_order[0] = 4;
    CHECK_FRAMES(filtered("tonemap_cuvf", in), filtered("tonemap_cuvf", without_metadata(in)), 0);
}

TEST(the_peak_comes_from_the_metadata)
{
    AVFrame *in = profile_5("p010", 0);
    av_dovi_get_color(metadata_of(in))->source_max_pq = 3696;
    CHECK_FRAMES(filtered("tonemap_cuvf", in),
                 filtered(text("tonemap_cuvf=peak_nits=%f", reference_pq_nits(3696 / 4095.0)), in), 1);
#ifdef AV_DOVI_MAX_EXT_BLOCKS
    if (avutil_version() < AV_VERSION_INT(59, 12, 100))
        return;
    metadata_of(in)->num_ext_blocks = 1;
    *av_dovi_get_ext(metadata_of(in), 0) = (AVDOVIDmData){.level = 1, .l1.max_pq = 2800};
    CHECK_FRAMES(filtered("tonemap_cuvf", in),
                 filtered(text("tonemap_cuvf=peak_nits=%f", reference_pq_nits(2800 / 4095.0)), in), 1);
#endif
}
