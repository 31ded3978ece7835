#include "recoding.h"

#include <math.h>

#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>

#include "engine/pass/colour_light.h"
#include "light_curves.h"
#include "video/curve_table.h"
#include "video/transfer.h"

/* The steps of constant luminance take differences from -2 to 2 for 0 to 1. */
#define DIFFERENCE_SPAN 4

Colours colours_of(const Video *video)
{
    Colours colours = {video_matrix(video), video->transfer, video->primaries};
    const bool is_hdr = transfer_is_hdr(video->transfer);
    if (is_hdr && video->matrix == AVCOL_SPC_UNSPECIFIED && colours.matrix != AVCOL_SPC_RGB)
        colours.matrix = AVCOL_SPC_BT2020_NCL;
    const bool is_wide = is_hdr || colours.matrix == AVCOL_SPC_BT2020_NCL || colours.matrix == AVCOL_SPC_BT2020_CL;
    if (colours.primaries == AVCOL_PRI_UNSPECIFIED)
        colours.primaries = is_wide ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    return colours;
}

static bool has_constant_luminance(enum AVColorSpace matrix)
{
    return matrix == AVCOL_SPC_BT2020_CL || matrix == AVCOL_SPC_CHROMA_DERIVED_CL;
}

/* Whether it mixes R, G and B before they are coded. */
static bool mixes_light(enum AVColorSpace matrix)
{
    return has_constant_luminance(matrix) || matrix == AVCOL_SPC_ICTCP;
}

static bool same_light(Colours a, Colours b)
{
    return (a.transfer == b.transfer || (transfer_is_bt1886(a.transfer) && transfer_is_bt1886(b.transfer))) &&
           (a.primaries == AVCOL_PRI_SMPTE240M ? AVCOL_PRI_SMPTE170M : a.primaries) ==
               (b.primaries == AVCOL_PRI_SMPTE240M ? AVCOL_PRI_SMPTE170M : b.primaries);
}

/* Whether the way leads through linear light. */
static bool needs_light(const Recoding *recoding)
{
    const enum AVColorSpace from = recoding->from.matrix;
    const enum AVColorSpace to = recoding->to.matrix;
    return !same_light(recoding->from, recoding->to) || (from != to && (mixes_light(from) || mixes_light(to)));
}

static int check(Colours colours, void *log)
{
    const bool knows_transfer = light_curve_is_known(colours.transfer);
    if (knows_transfer && av_csp_primaries_desc_from_id(colours.primaries))
        return 0;
    const char *name =
        knows_transfer ? av_color_primaries_name(colours.primaries) : av_color_transfer_name(colours.transfer);
    av_log(log, AV_LOG_ERROR, "Cannot convert the %s '%s'. If the tag is wrong, correct it with setparams.\n",
           knows_transfer ? "primaries" : "transfer", name ? name : "invalid");
    return AVERROR(EINVAL);
}

/* From linear RGB to XYZ under D65. SMPTE 428's are X, Y and Z themselves, where libavutil has the CIE's R, G and B. */
static Matrix to_xyz(enum AVColorPrimaries primaries)
{
    Matrix matrix;
    matrix_to_xyz(primaries, &matrix);
    if (primaries != AVCOL_PRI_SMPTE428)
        return matrix;
    Matrix of_bt709;
    matrix_to_xyz(AVCOL_PRI_BT709, &of_bt709);
    const Matrix unadapted = matrix_product(of_bt709, matrix_between_primaries(primaries, AVCOL_PRI_BT709, ADAPT_NONE));
    return matrix_product(matrix, matrix_inverse(unadapted));
}

/* From R, G and B to R, luminance and B. */
static Matrix with_luminance(Colours colours)
{
    Matrix matrix = matrix_identity();
    const Matrix xyz = to_xyz(colours.matrix == AVCOL_SPC_BT2020_CL ? AVCOL_PRI_BT2020 : colours.primaries);
    for (int i = 0; i < 3; i++)
        matrix.at[1][i] = xyz.at[1][i];
    return matrix;
}

/* What is done to light before it is coded. */
static Matrix light_mix(Colours colours)
{
    if (has_constant_luminance(colours.matrix))
        return with_luminance(colours);
    return colours.matrix == AVCOL_SPC_ICTCP ? matrix_to_lms() : matrix_identity();
}

/* From the coded components to luma and two differences. */
static Matrix signal_mix(Colours colours)
{
    static const Matrix differences = {{{0, 1, 0}, {0, -1, 1}, {1, -1, 0}}};
    static const Matrix hlg_ictcp = {{{2048, 2048, 0}, {3625, -7465, 3840}, {9500, -9212, -288}}};
    if (has_constant_luminance(colours.matrix))
        return differences;
    if (colours.matrix == AVCOL_SPC_ICTCP)
        return colours.transfer == AVCOL_TRC_ARIB_STD_B67 ? matrix_scaled(hlg_ictcp, 1.0 / 4096) : matrix_to_ictcp();
    const Matrix luma = with_luminance(colours);
    const double scales[] = {1, 0.5 / (1 - luma.at[1][2]), 0.5 / (1 - luma.at[1][0])};
    return matrix_product(matrix_diagonal(scales), matrix_product(differences, luma));
}

static LightCurve curve_of(const Recoding *recoding, Colours colours)
{
    const bool by_camera = has_constant_luminance(colours.matrix) && transfer_is_bt1886(colours.transfer);
    return (LightCurve){by_camera ? TRANSFER_OF_CAMERAS : colours.transfer, recoding->gamma_per_channel};
}

/* Constant luminance gives each difference a scale of its own on either side of 0. The variant is three bytes: the
 * primaries, the transfer, and whether it is for coding. */
static void fill_difference_scales(const ColourTable *table, const void *source, void *data)
{
    (void)source;
    const Matrix luma = with_luminance((Colours){.primaries = (enum AVColorPrimaries)(table->variant >> 16)});
    const LightCurve curve = {(enum AVColorTransferCharacteristic)(table->variant >> 8 & 0xFF)};
    CurvePiece *piece = data;
    for (int component = 0; component < 3; component++) {
        const double weight = luma.at[1][component == 1 ? 2 : 0];
        for (int side = 0; side < 3; side++) {
            const double reach = side ? 1 - light_curve_signal(curve, weight) : light_curve_signal(curve, 1 - weight);
            const double slope = !component ? 1 : table->variant & 1 ? 0.5 / reach : 2 * reach;
            *piece++ = curve_piece_through(0.5, 0.5, 1.5, 0.5 + slope);
        }
    }
}

static void scale_differences(ColourSteps *steps, const Recoding *recoding, Colours colours, bool encodes)
{
    const int64_t primaries = colours.matrix == AVCOL_SPC_BT2020_CL ? AVCOL_PRI_BT2020 : colours.primaries;
    const ColourTable table = {fill_difference_scales, 9 * sizeof(CurvePiece),
                               .variant = primaries << 16 | curve_of(recoding, colours).transfer << 8 | encodes};
    const Affine into_table = affine_scaling(1.0 / DIFFERENCE_SPAN, 0.5);
    colour_steps_map(steps, into_table);
    colour_steps_clip(steps);
    colour_steps_add(steps, (ColourStep){COLOUR_OP_CURVE, 3 * sizeof(CurvePiece), .values = {2}, .table = table});
    colour_steps_map(steps, affine_inverse(into_table));
}

/* The pass converts the plain matrices. It takes these for BT.2020's, which the steps undo. */
static bool converts_matrix(const Recoding *recoding, enum AVColorSpace matrix)
{
    return (mixes_light(matrix) || matrix == AVCOL_SPC_CHROMA_DERIVED_NCL) &&
           (recoding->from.matrix != recoding->to.matrix || needs_light(recoding));
}

static double peak_of(const Recoding *recoding, enum AVColorTransferCharacteristic transfer)
{
    if (!transfer_is_hdr(transfer))
        return 1;
    return (transfer == AVCOL_TRC_SMPTE2084 ? PQ_PEAK_NITS : HLG_PEAK_NITS) / recoding->white_nits;
}

static bool has_gamma_on_luminance(const Recoding *recoding, Colours colours)
{
    return colours.transfer == AVCOL_TRC_ARIB_STD_B67 && !recoding->gamma_per_channel;
}

int colour_steps_decode(ColourSteps *steps, const Recoding *recoding, void *log)
{
    const Colours from = recoding->from;
    const bool is_special = converts_matrix(recoding, from.matrix);
    if (!is_special && !needs_light(recoding))
        return 0;
    int status = check(from, log);
    if (status < 0 || (status = check(recoding->to, log)) < 0)
        return status;
    if (is_special) {
        steps->first_codes = from.matrix;
        colour_steps_map(steps, matrix_or_bt2020(from.matrix));
        if (has_constant_luminance(from.matrix))
            scale_differences(steps, recoding, from, false);
        colour_steps_map(steps, affine_of(matrix_inverse(signal_mix(from))));
    }
    if (!needs_light(recoding))
        return 0;
    light_curve_decode(steps, curve_of(recoding, from), recoding->is_coarse);
    if (has_gamma_on_luminance(recoding, from))
        colour_steps_add(steps, luma_step(COLOUR_OP_LUMA_GAIN, from.primaries, HLG_SYSTEM_GAMMA - 1));
    if (mixes_light(from.matrix))
        colour_steps_map(steps, affine_of(matrix_inverse(light_mix(from))));
    colour_steps_map(steps, affine_scaling(peak_of(recoding, from.transfer), 0));
    if (from.primaries != recoding->to.primaries)
        colour_steps_map(
            steps, affine_of(matrix_product(matrix_inverse(to_xyz(recoding->to.primaries)), to_xyz(from.primaries))));
    return 0;
}

int colour_steps_encode(ColourSteps *steps, const Recoding *recoding, void *log)
{
    const Colours to = recoding->to;
    const bool is_special = converts_matrix(recoding, to.matrix);
    const int status = is_special ? check(to, log) : 0;
    if (status >= 0 && needs_light(recoding)) {
        colour_steps_map(steps, affine_scaling(1 / peak_of(recoding, to.transfer), 0));
        if (mixes_light(to.matrix))
            colour_steps_map(steps, affine_of(light_mix(to)));
        if (has_gamma_on_luminance(recoding, to))
            colour_steps_add(steps, luma_step(COLOUR_OP_LUMA_GAIN, to.primaries, 1 / HLG_SYSTEM_GAMMA - 1));
        if (recoding->top_light > 0 && !mixes_light(to.matrix) &&
            (transfer_is_bt1886(to.transfer) || to.transfer == AVCOL_TRC_IEC61966_2_1)) {
            colour_steps_map(steps, affine_scaling(1 / recoding->top_light, 0));
            colour_steps_clip(steps);
            colour_steps_map(steps, affine_scaling(recoding->top_light, 0));
        }
        light_curve_encode(steps, curve_of(recoding, to));
    }
    if (status < 0 || !is_special)
        return status;
    colour_steps_map(steps, affine_of(signal_mix(to)));
    if (has_constant_luminance(to.matrix))
        scale_differences(steps, recoding, to, true);
    colour_steps_map(steps, affine_inverse(matrix_or_bt2020(to.matrix)));
    steps->last_codes = to.matrix;
    return 0;
}
