#include "colour_light.h"

#include <math.h>

#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>

#include "video/curve_table.h"
#include "video/transfer.h"

static int refuse(void *log, const char *what, const char *name)
{
    av_log(log, AV_LOG_ERROR, "Cannot convert the %s '%s'. If the tag is wrong, correct it with setparams.\n", what,
           name ? name : "invalid");
    return AVERROR(EINVAL);
}

static int check_primaries(enum AVColorPrimaries primaries, void *log)
{
    return av_csp_primaries_desc_from_id(primaries) ? 0 : refuse(log, "primaries", av_color_primaries_name(primaries));
}

static int check_space(ColourSpace space, void *log)
{
    if (!transfer_is_known(space.transfer))
        return refuse(log, "transfer", av_color_transfer_name(space.transfer));
    return check_primaries(space.primaries, log);
}

ColourStep luma_step(enum ColourOpKind kind, enum AVColorPrimaries primaries, double value)
{
    Matrix xyz = matrix_identity();
    matrix_to_xyz(primaries, &xyz);
    return (ColourStep){kind, .values = {xyz.at[1][0], xyz.at[1][1], xyz.at[1][2], value}};
}

static double light_of_signal(const void *table, double signal)
{
    return transfer_to_light((enum AVColorTransferCharacteristic)((const ColourTable *)table)->variant, signal);
}

static void fill_decoder(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_evenly(light_of_signal, table, (int)(table->size / sizeof(CurvePiece)) - 1, pieces);
}

static double signal_of_light(const void *table, double light)
{
    return hdr_from_light((enum AVColorTransferCharacteristic)((const ColourTable *)table)->variant, light);
}

static void fill_encoder(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_by_octaves(signal_of_light, table, pieces);
}

static double peak_of(enum AVColorTransferCharacteristic transfer, double unit_nits)
{
    if (!transfer_is_hdr(transfer))
        return 1;
    return (transfer == AVCOL_TRC_SMPTE2084 ? PQ_PEAK_NITS : HLG_PEAK_NITS) / unit_nits;
}

static void add_decoder(ColourSteps *steps, ColourSpace space, double unit_nits, int intervals)
{
    const ColourTable table = {fill_decoder, (intervals + 1) * sizeof(CurvePiece), .variant = space.transfer};
    colour_steps_clip(steps);
    colour_steps_add(steps, (ColourStep){COLOUR_OP_CURVE, .values = {intervals}, .table = table});
    if (space.transfer == AVCOL_TRC_ARIB_STD_B67 && space.gamma_per_channel)
        colour_steps_add(steps, (ColourStep){COLOUR_OP_POWER, .values = {HLG_SYSTEM_GAMMA, 1}});
    else if (space.transfer == AVCOL_TRC_ARIB_STD_B67)
        colour_steps_add(steps, luma_step(COLOUR_OP_LUMA_GAIN, space.primaries, HLG_SYSTEM_GAMMA - 1));
    colour_steps_map(steps, affine_scaling(peak_of(space.transfer, unit_nits), 0));
}

int colour_steps_to_light(ColourSteps *steps, ColourSpace space, double unit_nits, void *log)
{
    const int status = check_space(space, log);
    if (status >= 0)
        add_decoder(steps, space, unit_nits, COARSE_INTERVALS);
    return status;
}

static void add_sdr_encoder(ColourSteps *steps, enum AVColorTransferCharacteristic transfer, double black)
{
    PowerCurve curve = sdr_curve(transfer);
    if (transfer_is_bt1886(transfer))
        curve.offset = 1 / (1 - pow(black, 1 / curve.gamma)) - 1;
    else
        colour_steps_map(steps, affine_scaling(1 / (1 - black), black / (black - 1)));
    colour_steps_clip(steps);
    if (curve.gamma != 1)
        colour_steps_add(
            steps, (ColourStep){curve.offset > 0 ? COLOUR_OP_POWER_TOE : COLOUR_OP_POWER,
                                .values = {1 / curve.gamma, 1 + curve.offset, -curve.offset, curve.knee, curve.slope}});
}

int colour_steps_from_light(ColourSteps *steps, ColourSpace space, double unit_nits, double black, void *log)
{
    const int status = check_space(space, log);
    if (status < 0)
        return status;
    if (!transfer_is_hdr(space.transfer)) {
        add_sdr_encoder(steps, space.transfer, black);
        return 0;
    }
    colour_steps_map(steps, affine_scaling(1 / peak_of(space.transfer, unit_nits), 0));
    colour_steps_clip(steps);
    if (space.transfer == AVCOL_TRC_ARIB_STD_B67)
        colour_steps_add(steps, luma_step(COLOUR_OP_LUMA_GAIN, space.primaries, 1 / HLG_SYSTEM_GAMMA - 1));
    const ColourTable table = {fill_encoder, OCTAVE_CURVE_PIECES * sizeof(CurvePiece), .variant = space.transfer};
    colour_steps_add(steps, (ColourStep){COLOUR_OP_OCTAVE_CURVE, .table = table});
    return 0;
}

int colour_steps_primaries(ColourSteps *steps, enum AVColorPrimaries from, enum AVColorPrimaries to,
                           Adaptation adaptation, void *log)
{
    int status = check_primaries(from, log);
    if (status >= 0 && (status = check_primaries(to, log)) >= 0 && from != to)
        colour_steps_map(steps, affine_of(matrix_between_primaries(from, to, adaptation)));
    return status;
}

static bool same_primaries(enum AVColorPrimaries a, enum AVColorPrimaries b)
{
    return (a == AVCOL_PRI_SMPTE240M ? AVCOL_PRI_SMPTE170M : a) == (b == AVCOL_PRI_SMPTE240M ? AVCOL_PRI_SMPTE170M : b);
}

int colour_steps_convert(ColourSteps *steps, ColourSpace from, ColourSpace to, Adaptation adaptation, void *log)
{
    if (same_primaries(from.primaries, to.primaries) &&
        (from.transfer == to.transfer || (transfer_is_bt1886(from.transfer) && transfer_is_bt1886(to.transfer))))
        return 0;
    int status = check_space(from, log);
    if (status < 0)
        return status;
    add_decoder(steps, from, REFERENCE_WHITE_NITS,
                transfer_is_hdr(from.transfer) ? FINE_HDR_INTERVALS : FINE_SDR_INTERVALS);
    status = colour_steps_primaries(steps, from.primaries, to.primaries, adaptation, log);
    return status < 0 ? status : colour_steps_from_light(steps, to, REFERENCE_WHITE_NITS, 0, log);
}
