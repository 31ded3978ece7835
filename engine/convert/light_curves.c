#include "light_curves.h"

#include <math.h>

#include "video/curve_table.h"
#include "video/transfer.h"

/* The highest signal that is decoded. PQ ends at 1. */
#define TOP_SIGNAL 1.5
#define COARSE_INTERVALS 1024
/* Where a change of primaries cancels a component, the next curve's steep start shows the least error. */
#define FINE_INTERVALS 16384

#define CAMERA_GAIN 1.09929682680944
#define CAMERA_KNEE 0.018053968510807
#define CINEMA_GAMMA 2.6
#define CINEMA_PEAK (52.37 / 48)

/* The powers of ten that a logarithmic transfer spans, or 0. */
static double decades_of(enum AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_LOG ? 2 : transfer == AVCOL_TRC_LOG_SQRT ? 2.5 : 0;
}

bool light_curve_is_known(enum AVColorTransferCharacteristic transfer)
{
    return transfer_is_known(transfer) || decades_of(transfer) > 0 || transfer == AVCOL_TRC_SMPTE428;
}

static bool is_power(LightCurve curve)
{
    return !transfer_is_hdr(curve.transfer) && decades_of(curve.transfer) == 0;
}

static PowerCurve power_of(LightCurve curve)
{
    if (curve.transfer == TRANSFER_OF_CAMERAS)
        return (PowerCurve){1 / 0.45, CAMERA_GAIN - 1, CAMERA_KNEE, 4.5};
    return curve.transfer == AVCOL_TRC_SMPTE428 ? (PowerCurve){CINEMA_GAMMA} : sdr_curve(curve.transfer);
}

/* The light of a power curve's signal of 1. */
static double white_of(LightCurve curve)
{
    return curve.transfer == AVCOL_TRC_SMPTE428 ? CINEMA_PEAK : 1;
}

static double system_gamma(LightCurve curve)
{
    return curve.transfer == AVCOL_TRC_ARIB_STD_B67 && curve.gamma_per_channel ? HLG_SYSTEM_GAMMA : 1;
}

static double light_of(LightCurve curve, double signal)
{
    if (transfer_is_hdr(curve.transfer))
        return pow(transfer_to_light(curve.transfer, signal), system_gamma(curve));
    if (!is_power(curve))
        return pow(10, decades_of(curve.transfer) * (signal - 1));
    const PowerCurve power = power_of(curve);
    if (signal < power.knee * power.slope)
        return signal / power.slope;
    return white_of(curve) * pow((signal + power.offset) / (1 + power.offset), power.gamma);
}

double light_curve_signal(LightCurve curve, double light)
{
    if (transfer_is_hdr(curve.transfer))
        return hdr_from_light(curve.transfer, pow(light, 1 / system_gamma(curve)));
    if (!is_power(curve))
        return light > 0 ? fmax(1 + log10(light) / decades_of(curve.transfer), 0) : 0;
    const PowerCurve power = power_of(curve);
    if (light < power.knee)
        return light * power.slope;
    return (1 + power.offset) * pow(light / white_of(curve), 1 / power.gamma) - power.offset;
}

static double top_signal(LightCurve curve)
{
    return curve.transfer == AVCOL_TRC_SMPTE2084 ? 1 : TOP_SIGNAL;
}

/* A table's octaves have to reach down to black, so it has less room than a power. */
static double top_light(LightCurve curve)
{
    return curve.transfer == AVCOL_TRC_SMPTE2084 ? 1 : is_power(curve) ? TOP_LIGHT : 8;
}

static ColourTable table_of(void (*fill)(const ColourTable *, const void *, void *), int pieces, LightCurve curve)
{
    return (ColourTable){fill, pieces * sizeof(CurvePiece),
                         .variant = 2 * (int64_t)curve.transfer + curve.gamma_per_channel};
}

static LightCurve curve_of(const ColourTable *table)
{
    return (LightCurve){(enum AVColorTransferCharacteristic)(table->variant / 2), table->variant % 2};
}

/* Tables take and give fractions of the tops. */
static double decoded(const void *table, double fraction)
{
    const LightCurve curve = curve_of(table);
    return light_of(curve, fraction * top_signal(curve)) / light_of(curve, top_signal(curve));
}

static double encoded(const void *table, double fraction)
{
    const LightCurve curve = curve_of(table);
    return light_curve_signal(curve, fraction * top_light(curve)) / light_curve_signal(curve, top_light(curve));
}

static void fill_decoder(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_evenly(decoded, table, (int)(table->size / sizeof(CurvePiece)) - 1, pieces);
}

static void fill_encoder(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_by_octaves(encoded, table, pieces);
}

/* The kernel's curves take and give 0 to 1. */
static void add_within(ColourSteps *steps, double top_in, ColourStep step, double top_out)
{
    colour_steps_map(steps, affine_scaling(1 / top_in, 0));
    colour_steps_clip(steps);
    colour_steps_add(steps, step);
    colour_steps_map(steps, affine_scaling(top_out, 0));
}

void light_curve_decode(ColourSteps *steps, LightCurve curve, bool is_coarse)
{
    if (curve.transfer == AVCOL_TRC_LINEAR)
        return;
    const int intervals = is_coarse ? COARSE_INTERVALS : FINE_INTERVALS;
    ColourStep step = {COLOUR_OP_CURVE, .values = {intervals}, .table = table_of(fill_decoder, intervals + 1, curve)};
    if (is_power(curve) && power_of(curve).offset == 0)
        step = (ColourStep){COLOUR_OP_POWER, .values = {power_of(curve).gamma}};
    add_within(steps, top_signal(curve), step, light_of(curve, top_signal(curve)));
}

void light_curve_encode(ColourSteps *steps, LightCurve curve)
{
    if (curve.transfer == AVCOL_TRC_LINEAR)
        return;
    const double top = light_curve_signal(curve, top_light(curve));
    ColourStep step = {COLOUR_OP_OCTAVE_CURVE, .table = table_of(fill_encoder, OCTAVE_CURVE_PIECES, curve)};
    if (is_power(curve)) {
        const PowerCurve power = power_of(curve);
        step = (ColourStep){power.offset > 0 ? COLOUR_OP_POWER_TOE : COLOUR_OP_POWER,
                            .values = {1 / power.gamma, 1 + power.offset / top, -power.offset / top,
                                       power.knee / TOP_LIGHT, power.slope * TOP_LIGHT / top}};
    }
    add_within(steps, top_light(curve), step, top);
}
