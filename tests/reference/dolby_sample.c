#include "dolby_sample.h"

#include <math.h>
#include <string.h>

#include <libavutil/mem.h>

#define FRACTION_BITS 23

static int64_t fixed(double value)
{
    return llrint(ldexp(value, FRACTION_BITS));
}

/* The pieces meet, as real ones do. */
static void set_luma(AVDOVIReshapingCurve *curve, int scene)
{
    *curve = (AVDOVIReshapingCurve){.num_pivots = 4, .pivots = {0, 256, 700, 1023}};
    double level = 0;
    for (int i = 0; i < 3; i++) {
        const double from = curve->pivots[i] / 1023.0;
        const double width = curve->pivots[i + 1] / 1023.0 - from;
        const double slope = 0.9 - 0.15 * i - 0.02 * (scene % 8);
        const double bend = 0.2 * (i - 1);
        curve->poly_order[i] = i == 1 ? 1 : 2;
        curve->poly_coef[i][0] = fixed(level - slope * from + bend * from * from);
        curve->poly_coef[i][1] = fixed(slope - 2 * bend * from);
        curve->poly_coef[i][2] = fixed(bend);
        level += slope * width + bend * width * width;
    }
}

static void set_chroma(AVDOVIReshapingCurve *curve, int component, int scene)
{
    *curve = (AVDOVIReshapingCurve){
        .num_pivots = 2, .pivots = {0, 1023}, .mapping_idc = {AV_DOVI_MAPPING_MMR}, .mmr_order = {3}};
    for (int i = 0; i < 21; i++)
        curve->mmr_coef[0][i / 7][i % 7] = fixed(0.006 * sin(3.0 * i + component + scene) + (i == component ? 0.4 : 0));
    curve->mmr_constant[0] = fixed(0.3);
}

AVDOVIMetadata *attach_dolby_sample(AVFrame *frame, int scene)
{
    size_t size;
    AVDOVIMetadata *blank = av_dovi_metadata_alloc(&size);
    AVFrameSideData *side_data = blank ? av_frame_new_side_data(frame, AV_FRAME_DATA_DOVI_METADATA, size) : NULL;
    AVDOVIMetadata *metadata = side_data ? memcpy(side_data->data, blank, size) : NULL;
    av_free(blank);
    if (!metadata)
        return NULL;

    AVDOVIRpuDataHeader *header = av_dovi_get_header(metadata);
    header->coef_log2_denom = FRACTION_BITS;
    header->bl_bit_depth = header->el_bit_depth = 10;
    header->vdr_bit_depth = 12;
    header->bl_video_full_range_flag = header->disable_residual_flag = 1;

    AVDOVIDataMapping *mapping = av_dovi_get_mapping(metadata);
    mapping->nlq_method_idc = AV_DOVI_NLQ_NONE;
    set_luma(&mapping->curves[0], scene);
    for (int i = 1; i < 3; i++)
        set_chroma(&mapping->curves[i], i, scene);

    static const int from_ipt[] = {8192, 799, 1681, 8192, -933, 1091, 8192, 267, -5545};
    AVDOVIColorMetadata *colour = av_dovi_get_color(metadata);
    for (int i = 0; i < 9; i++) {
        colour->ycc_to_rgb_matrix[i] = (AVRational){from_ipt[i], 8192};
        colour->ycc_to_rgb_offset[i / 3] = (AVRational){i >= 3, 2};
        colour->rgb_to_lms_matrix[i] = (AVRational){i % 4 ? -349 : 17081, 16384};
    }
    colour->source_max_pq = DOLBY_SAMPLE_PEAK_CODE;

    frame->colorspace = AVCOL_SPC_UNSPECIFIED;
    frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
    frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    frame->color_range = AVCOL_RANGE_JPEG;
    return metadata;
}
