/* The stock tonemap. It works on linear light in floating point, so it moves only within the twin of a zscale. */
#include <float.h>
#include <math.h>

#include <libavutil/csp.h>

#include "engine/convert/light_curves.h"
#include "tonemap.h"
#include "video/curve_table.h"
#include "video/transfer.h"

/* It counts the metadata's peak in these, whatever zscale's npl. */
#define NITS_PER_UNIT 100

/* The table spans all the light that PQ can code in any primaries. */
static double ceiling_of(const ToneCurve *curve)
{
    return exp2(ceil(log2(2 * PQ_PEAK_NITS / fmin(curve->white_nits, PQ_PEAK_NITS))));
}

/* The step clips at 1, so its result is scaled to leave the room that the next one has. */
static double gain_of_light(const void *curve, double fraction)
{
    const double light = fmax(fraction, OCTAVE_CURVE_START) * ceiling_of(curve);
    return tone_curve_unclipped(curve, light) / light / TOP_LIGHT;
}

static void fill_gains(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    tabulate_by_octaves(gain_of_light, &table->curve, pieces);
}

static double stated_peak(const LightLevels *levels, enum AVColorTransferCharacteristic transfer)
{
    const double stated = levels->content > 0 ? levels->content : levels->mastering;
    return (stated > 0 ? stated : transfer == AVCOL_TRC_SMPTE2084 ? PQ_PEAK_NITS : HLG_PEAK_NITS) / NITS_PER_UNIT;
}

void colour_steps_as_tonemap(ColourSteps *steps, ToneCurve curve, double desaturation, const Video *tags,
                             const LightLevels *levels)
{
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(tags->matrix);
    if (desaturation > 0 && luma)
        colour_steps_add(steps,
                         (ColourStep){COLOUR_OP_DESATURATE, .values = {av_q2d(luma->cr), av_q2d(luma->cg),
                                                                       av_q2d(luma->cb), fmin(desaturation, FLT_MAX)}});
    if (curve.peak == 0)
        curve.peak = stated_peak(levels, tags->transfer);
    /* Below white, this curve would have a pole. */
    if (curve.kind == TONE_MOBIUS)
        curve.peak = fmax(curve.peak, 1);
    const ColourTable table = {fill_gains, OCTAVE_CURVE_PIECES * sizeof(CurvePiece), .curve = curve};
    colour_steps_add(steps, (ColourStep){COLOUR_OP_TONE, .values = {[3] = 1 / ceiling_of(&curve)}, .table = table});
    colour_steps_map(steps, affine_scaling(TOP_LIGHT, 0));
}

static int adapt(Swap *swap)
{
    return swap_refuse(swap, "it moves only with a zscale before it");
}

const Twin recipe_twin = {"tonemap", &tonemap_filter.type, .adapt = adapt};
