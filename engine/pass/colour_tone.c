#include "colour_tone.h"

#include <math.h>

#include "kernels/pass/colour_peak.h"
#include "video/curve_table.h"
#include "video/transfer.h"

/* The kernel multiplies by a curve's gain, which it looks up by light / ceiling, or by PQ-coded intensity. */
typedef struct Gains {
    ToneMapper mapper;
    double ceiling;
} Gains;

/* The table spans all the light that PQ can code in any primaries, and has a joint at the curve's peak. */
static double ceiling_of(const ToneCurve *curve)
{
    return curve->peak * exp2(ceil(log2(2 * PQ_PEAK_NITS / (curve->white_nits * curve->peak))));
}

static double gain_of_light(const void *context, double fraction)
{
    const Gains *gains = context;
    const double light = fmax(fraction, OCTAVE_CURVE_START) * gains->ceiling;
    return tone_mapper_apply(&gains->mapper, light) / light;
}

static double gain_of_intensity(const void *context, double intensity)
{
    const Gains *gains = context;
    const double unit = gains->mapper.curve.white_nits;
    intensity = fmax(intensity, 1e-4);
    return pq_from_nits(tone_mapper_apply(&gains->mapper, pq_to_nits(intensity) / unit) * unit) / intensity;
}

static void tabulate_gains(const ColourTable *table, double peak, CurvePiece *pieces)
{
    ToneCurve curve = table->curve;
    curve.peak = peak;
    const Gains gains = {tone_mapper(&curve), ceiling_of(&table->curve)};
    tabulate_by_octaves(table->variant == TONE_BY_INTENSITY ? gain_of_intensity : gain_of_light, &gains, pieces);
}

static void fill_curve(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_gains(table, table->curve.peak, pieces);
}

static double curves_per_stop(const ToneCurve *curve)
{
    return (PEAK_CURVES - 1) / fmax(log2(PQ_PEAK_NITS / curve->white_nits), 0.01);
}

static void fill_curves_for_all_peaks(const ColourTable *table, const void *source, void *data)
{
    (void)source;
    CurvePiece(*curves)[OCTAVE_CURVE_PIECES] = (void *)((PeakState *)data + 1);
    for (int i = 0; i < PEAK_CURVES; i++)
        tabulate_gains(table, exp2(i / curves_per_stop(&table->curve)), curves[1 + i]);
}

/* Adds the measurement, if there is one, and returns the step that applies the curve. */
static ColourStep prepare_curve(ColourSteps *steps, enum AVColorPrimaries primaries, const ToneMapping *mapping)
{
    static const enum ColourOpKind kinds[] = {[TONE_BY_MAX] = COLOUR_OP_TONE,
                                              [TONE_BY_RGB] = COLOUR_OP_TONE_EACH,
                                              [TONE_BY_LUMINANCE] = COLOUR_OP_TONE_LUMA,
                                              [TONE_BY_INTENSITY] = COLOUR_OP_TONE_INTENSITY};
    ColourTable table = {fill_curve, PEAK_CURVE_BYTES, mapping->mode, mapping->curve};
    if (mapping->measures_peak) {
        table.fill = fill_curves_for_all_peaks;
        table.size = sizeof(PeakState) + (size_t)(1 + PEAK_CURVES) * PEAK_CURVE_BYTES;
        table.curve.peak = 1;
        colour_steps_add(steps,
                         (ColourStep){COLOUR_OP_MEASURE, .values = {curves_per_stop(&table.curve)}, .table = table});
        table.fill = NULL;
    }
    ColourStep step = luma_step(kinds[mapping->mode], primaries, 1 / ceiling_of(&table.curve));
    step.table = table;
    return step;
}

static void add_desaturation(ColourSteps *steps, enum AVColorPrimaries primaries, const ToneMapping *mapping)
{
    if (mapping->desaturation > 0)
        colour_steps_add(steps, luma_step(COLOUR_OP_DESATURATE, primaries, mapping->desaturation));
}

/* Leaves the light in BT.2020. */
static int map_intensity(ColourSteps *steps, enum AVColorPrimaries from, const ToneMapping *mapping, void *log)
{
    const ColourSpace pq = {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084};
    const double unit = mapping->curve.white_nits;
    int status = colour_steps_primaries(steps, from, pq.primaries, ADAPT_BRADFORD, log);
    add_desaturation(steps, pq.primaries, mapping);
    const ColourStep curve = prepare_curve(steps, pq.primaries, mapping);
    colour_steps_map(steps, affine_of(matrix_to_lms()));
    if (status < 0 || (status = colour_steps_from_light(steps, pq, unit, 0, log)) < 0)
        return status;
    colour_steps_add(steps, curve);
    status = colour_steps_to_light(steps, pq, unit, log);
    colour_steps_map(steps, affine_of(matrix_inverse(matrix_to_lms())));
    return status;
}

int colour_steps_tone_map(ColourSteps *steps, enum AVColorPrimaries from, ColourSpace to, const ToneMapping *mapping,
                          void *log)
{
    const bool by_intensity = mapping->mode == TONE_BY_INTENSITY;
    int status = by_intensity ? map_intensity(steps, from, mapping, log) : 0;
    if (status < 0 || (status = colour_steps_primaries(steps, by_intensity ? AVCOL_PRI_BT2020 : from, to.primaries,
                                                       ADAPT_BRADFORD, log)) < 0)
        return status;
    if (!mapping->clips_gamut)
        colour_steps_add(steps, luma_step(COLOUR_OP_INTO_GAMUT, to.primaries, 0));
    if (!by_intensity) {
        add_desaturation(steps, to.primaries, mapping);
        colour_steps_add(steps, prepare_curve(steps, to.primaries, mapping));
    }
    if (!mapping->clips_gamut && (by_intensity || mapping->mode == TONE_BY_LUMINANCE))
        colour_steps_add(steps, luma_step(COLOUR_OP_BELOW_WHITE, to.primaries, 0));
    return colour_steps_from_light(steps, to, mapping->curve.white_nits, mapping->curve.black, log);
}

int colour_steps_adapt(ColourSteps *steps, ColourSpace from, ColourSpace to, void *log)
{
    if (!transfer_is_hdr(from.transfer) || transfer_is_hdr(to.transfer))
        return colour_steps_convert(steps, from, to, ADAPT_BRADFORD, log);
    const ToneMapping mapping = {
        .curve = {TONE_BT2390, NAN, DEFAULT_PEAK_NITS / REFERENCE_WHITE_NITS, REFERENCE_WHITE_NITS, 0}};
    const int status = colour_steps_to_light(steps, from, REFERENCE_WHITE_NITS, log);
    return status < 0 ? status : colour_steps_tone_map(steps, from.primaries, to, &mapping, log);
}
