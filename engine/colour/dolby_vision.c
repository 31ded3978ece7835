/* The method is that of ETSI GS CCM 001, without an enhancement layer. */
#include "dolby_vision.h"

#include <math.h>
#include <string.h>

#include <libavutil/crc.h>

#include "engine/pass/colour_light.h"
#include "plugin/dolby_metadata.h"
#include "video/curve_table.h"
#include "video/transfer.h"

#define PQ_CODE_SCALE 4095.0

static const AVDOVIMetadata *metadata_of(const DolbyVision *self)
{
    return (const AVDOVIMetadata *)self->metadata->data;
}

static bool is_profile_5(const AVDOVIMetadata *metadata)
{
    return av_dovi_get_header(metadata)->vdr_rpu_profile == 0;
}

static bool is_valid_curve(const AVDOVIReshapingCurve *curve)
{
    bool valid = curve->num_pivots >= 2 && curve->num_pivots <= AV_DOVI_MAX_PIECES + 1;
    for (int i = 0; valid && i < curve->num_pivots - 1; i++) {
        valid = curve->pivots[i] <= curve->pivots[i + 1] &&
                (curve->mapping_idc[i] == AV_DOVI_MAPPING_MMR ? curve->mmr_order[i] <= 3 : curve->poly_order[i] <= 2);
    }
    return valid;
}

static bool is_valid(const AVDOVIMetadata *metadata)
{
    const AVDOVIRpuDataHeader *header = av_dovi_get_header(metadata);
    const AVDOVIReshapingCurve *curves = av_dovi_get_mapping(metadata)->curves;
    const AVDOVIColorMetadata *colour = av_dovi_get_color(metadata);
    bool valid = header->bl_bit_depth == 8 || header->bl_bit_depth == 10;
    for (int i = 0; i < 9; i++)
        valid &= colour->ycc_to_rgb_matrix[i].den && colour->rgb_to_lms_matrix[i].den &&
                 colour->ycc_to_rgb_offset[i / 3].den;
    return valid && is_valid_curve(curves) && is_valid_curve(curves + 1) && is_valid_curve(curves + 2);
}

int dolby_vision_follow(DolbyVision *self, const AVFrame *frame, bool wanted, void *log)
{
    const AVFrameSideData *side_data = av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_METADATA);
    const AVDOVIMetadata *metadata = side_data ? (const void *)side_data->data : NULL;
    const int tags[] = {frame->colorspace, frame->color_trc, frame->color_range};
    /* A residual means profile 7 or 4, whose base layer is a whole picture. */
    if (metadata && is_valid(metadata) &&
        (is_profile_5(metadata) || (wanted && av_dovi_get_header(metadata)->disable_residual_flag))) {
        memcpy(self->tags, tags, sizeof(tags));
        return av_buffer_replace(&self->metadata, side_data->buf);
    }
    if (self->metadata && is_profile_5(metadata_of(self)) && !memcmp(self->tags, tags, sizeof(tags)))
        return 0;

    const bool is_ipt = frame->colorspace == MATRIX_IPT_C2 || (metadata && is_profile_5(metadata));
    dolby_vision_free(self);
    if (!is_ipt)
        return 0;
    av_log(log, AV_LOG_ERROR,
           "This is Dolby Vision profile 5 without usable metadata, so its colours are unknown. "
           "Decode with -hwaccel cuda, not with a cuvid decoder.\n");
    return AVERROR_INVALIDDATA;
}

void dolby_vision_free(DolbyVision *self)
{
    av_buffer_unref(&self->metadata);
}

static double pivot_at(const AVDOVIRpuDataHeader *header, const AVDOVIReshapingCurve *curve, int index)
{
    return (double)curve->pivots[index] / ((1 << header->bl_bit_depth) - 1);
}

static double coefficient(const AVDOVIRpuDataHeader *header, int64_t fixed_point)
{
    return ldexp((double)fixed_point, -header->coef_log2_denom);
}

/* The polynomial pieces. What it gives inside an MMR piece is never used. */
static void tabulate_polynomials(const AVDOVIRpuDataHeader *header, const AVDOVIReshapingCurve *curve, CurvePiece *out)
{
    const int last = curve->num_pivots - 1;
    const double low = pivot_at(header, curve, 0);
    const double high = pivot_at(header, curve, last);
    int i = 0;
    for (int piece = 0; piece < last; piece++) {
        double c[3] = {0};
        for (int k = 0; curve->mapping_idc[piece] != AV_DOVI_MAPPING_MMR && k <= curve->poly_order[piece]; k++)
            c[k] = coefficient(header, curve->poly_coef[piece][k]);
        const double end = piece + 1 < last ? pivot_at(header, curve, piece + 1) * RESHAPE_INTERVALS - 0.5 : INFINITY;
        for (; i <= RESHAPE_INTERVALS && i < end; i++) {
            const double x = (double)i / RESHAPE_INTERVALS;
            const double next = (double)(i + 1) / RESHAPE_INTERVALS;
            out[i] = curve_piece_through(x, av_clipd(c[0] + x * (c[1] + x * c[2]), low, high), next,
                                         av_clipd(c[0] + next * (c[1] + next * c[2]), low, high));
        }
    }
}

static MmrPiece mmr_piece(const AVDOVIRpuDataHeader *header, const AVDOVIReshapingCurve *curve, int piece,
                          int component)
{
    const int last = curve->num_pivots - 1;
    const double slack = 1e-6; /* for a code that is a pivot */
    MmrPiece mmr = {.from = piece ? (float)(pivot_at(header, curve, piece) - slack) : -1,
                    .to = piece + 1 < last ? (float)(pivot_at(header, curve, piece + 1) - slack) : 2,
                    .low = (float)fmin(pivot_at(header, curve, 0), 1),
                    .high = (float)fmin(pivot_at(header, curve, last), 1),
                    .constant = (float)coefficient(header, curve->mmr_constant[piece]),
                    .component = component};
    for (int i = 0; i < 7 * curve->mmr_order[piece]; i++)
        mmr.weights[i % 7][i / 7] = (float)coefficient(header, curve->mmr_coef[piece][i / 7][i % 7]);
    return mmr;
}

/* Returns how many there are. `pieces` may be NULL. */
static int list_mmr_pieces(const AVDOVIMetadata *metadata, MmrPiece *pieces)
{
    int count = 0;
    for (int component = 0; component < 3; component++) {
        const AVDOVIReshapingCurve *curve = &av_dovi_get_mapping(metadata)->curves[component];
        for (int i = 0; i < curve->num_pivots - 1; i++) {
            if (curve->mapping_idc[i] == AV_DOVI_MAPPING_MMR && pieces)
                pieces[count] = mmr_piece(av_dovi_get_header(metadata), curve, i, component);
            count += curve->mapping_idc[i] == AV_DOVI_MAPPING_MMR;
        }
    }
    return count;
}

static int curve_count(const AVDOVIMetadata *metadata)
{
    for (int component = 1; component < 3; component++) {
        const AVDOVIReshapingCurve *curve = &av_dovi_get_mapping(metadata)->curves[component];
        for (int i = 0; i < curve->num_pivots - 1; i++) {
            if (curve->mapping_idc[i] != AV_DOVI_MAPPING_MMR)
                return 3;
        }
    }
    return 1;
}

static bool clips_chroma_to_unit(const AVDOVIMetadata *metadata)
{
    bool to_unit = true;
    for (int component = 1; component < 3; component++) {
        const AVDOVIReshapingCurve *curve = &av_dovi_get_mapping(metadata)->curves[component];
        to_unit &= !curve->pivots[0] && pivot_at(av_dovi_get_header(metadata), curve, curve->num_pivots - 1) >= 1;
    }
    return to_unit;
}

typedef CurvePiece ReshapeCurve[RESHAPE_INTERVALS + 1];

static void fill_table(const ColourTable *recipe, const void *metadata, void *data)
{
    (void)recipe;
    ReshapeCurve *curves = (void *)((MmrPiece *)data + list_mmr_pieces(metadata, data));
    for (int i = 0; i < curve_count(metadata); i++)
        tabulate_polynomials(av_dovi_get_header(metadata), &av_dovi_get_mapping(metadata)->curves[i], curves[i]);
}

/* Every frame brings its own copy of the curves, which mostly stay the same for a scene. */
static int64_t fingerprint(const AVDOVIMetadata *metadata)
{
    const AVDOVIRpuDataHeader *header = av_dovi_get_header(metadata);
    const AVDOVIDataMapping *mapping = av_dovi_get_mapping(metadata);
    const uint32_t sum =
        av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), 0, (const uint8_t *)mapping->curves, sizeof(mapping->curves));
    return (int64_t)sum << 16 | header->bl_bit_depth << 8 | header->coef_log2_denom;
}

/* Profile 8.1 has curves that change nothing. */
static bool reshapes(const AVDOVIMetadata *metadata)
{
    const AVDOVIRpuDataHeader *header = av_dovi_get_header(metadata);
    for (int i = 0; i < 3; i++) {
        const AVDOVIReshapingCurve *curve = &av_dovi_get_mapping(metadata)->curves[i];
        if (curve->num_pivots != 2 || curve->pivots[0] || pivot_at(header, curve, 1) != 1 ||
            curve->mapping_idc[0] == AV_DOVI_MAPPING_MMR || curve->poly_order[0] != 1 || curve->poly_coef[0][0] ||
            coefficient(header, curve->poly_coef[0][1]) != 1)
            return true;
    }
    return false;
}

static Affine map_of(const AVRational entries[9])
{
    Affine map = {0};
    for (int i = 0; i < 9; i++)
        map.at[i / 3][i % 3] = av_q2d(entries[i]);
    return map;
}

/* Dolby's LMS is that of BT.2100 without its 4% of crosstalk. */
static Affine lms_to_bt2020(void)
{
    const Matrix crosstalk = {{{0.92, 0.04, 0.04}, {0.04, 0.92, 0.04}, {0.04, 0.04, 0.92}}};
    return affine_of(matrix_product(matrix_inverse(matrix_to_lms()), crosstalk));
}

int dolby_vision_to_light(const DolbyVision *self, Pass *pass, double unit_nits, void *log)
{
    const AVDOVIMetadata *metadata = metadata_of(self);
    const AVDOVIRpuDataHeader *header = av_dovi_get_header(metadata);
    const AVDOVIColorMetadata *colour = av_dovi_get_color(metadata);
    ColourSteps *steps = &pass->steps;

    /* The codes as they were decoded, whatever the filters before have made of them. Profile 5's have no matrix. */
    Video coded = {.format = header->bl_bit_depth == 8 ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV444P10,
                   .matrix = AVCOL_SPC_BT2020_NCL,
                   .range = header->bl_video_full_range_flag ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG};
    if (is_profile_5(metadata) || pass->in.matrix == AVCOL_SPC_UNSPECIFIED)
        pass->in.matrix = coded.matrix;
    if (is_profile_5(metadata) || pass->in.range == AVCOL_RANGE_UNSPECIFIED)
        pass->in.range = coded.range;
    if (!is_profile_5(metadata) && pass->in.matrix == AVCOL_SPC_BT709 && !transfer_is_hdr(pass->in.transfer))
        coded.matrix = AVCOL_SPC_BT709;
    colour_steps_to_codes(steps, &coded);
    if (reshapes(metadata)) {
        colour_steps_clip(steps);
        const int pieces = list_mmr_pieces(metadata, NULL);
        const int curves = curve_count(metadata);
        const ColourTable table = {fill_table, pieces * sizeof(MmrPiece) + curves * sizeof(ReshapeCurve),
                                   fingerprint(metadata)};
        colour_steps_add(steps,
                         (ColourStep){COLOUR_OP_RESHAPE, pieces, .values = {curves, clips_chroma_to_unit(metadata)},
                                      .table = table, .source = self->metadata});
    }

    /* Offsets are fractions of 2 ^ depth, and codes of one less. */
    Affine centre = affine_scaling(1, 0);
    for (int i = 0; i < 3; i++)
        centre.at[i][3] = -av_q2d(colour->ycc_to_rgb_offset[i]) / (1 - ldexp(1, -header->bl_bit_depth));
    colour_steps_map(steps, affine_then(centre, map_of(colour->ycc_to_rgb_matrix)));
    const int status =
        colour_steps_to_light(steps, (ColourSpace){AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084}, unit_nits, log);
    colour_steps_map(steps, affine_then(map_of(colour->rgb_to_lms_matrix), lms_to_bt2020()));
    return status;
}

double dolby_vision_peak_nits(const DolbyVision *self)
{
    const int scene = dolby_scene_max_pq(metadata_of(self));
    const int code = scene ? scene : av_dovi_get_color(metadata_of(self))->source_max_pq;
    return pq_to_nits(fmin(code / PQ_CODE_SCALE, 1));
}
