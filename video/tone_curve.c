#include "tone_curve.h"

#include <math.h>
#include <stddef.h>

#include "transfer.h"

static double linear(const ToneCurve *curve, double stretch, double light)
{
    return stretch * light / curve->peak;
}

static double clip(const ToneCurve *curve, double stretch, double light)
{
    (void)curve;
    return stretch * light;
}

static double gamma_curve(const ToneCurve *curve, double gamma, double light)
{
    const double straight_below = 0.05;
    return pow(fmax(light, straight_below) / curve->peak, 1 / gamma) * fmin(light / straight_below, 1);
}

/* `contrast` is what SDR white would become before the curve is stretched to end at 1. */
static double reinhard(const ToneCurve *curve, double contrast, double light)
{
    const double half_way = 1 / contrast - 1;
    return light * (curve->peak + half_way) / (curve->peak * (light + half_way));
}

/* John Hable's filmic operator, with his published constants multiplied out. */
static double filmic(double x)
{
    return x * (0.14 * x + 1.0 / 60) / (0.15 * x * x + 0.5 * x + 0.06);
}

static double hable(const ToneCurve *curve, double unused, double light)
{
    (void)unused;
    return filmic(light) / filmic(curve->peak);
}

/* The Möbius transform that leaves the knee with a slope of 1 and ends at 1. */
static double mobius(const ToneCurve *curve, double knee, double light)
{
    const double above = light - knee;
    return above <= 0 ? light : knee + above / (1 + above * (1 / (1 - knee) - 1 / (curve->peak - knee)));
}

/* The EETF of Report ITU-R BT.2390, with the source's black at 0. The Report's own knee has an offset of 0.5. */
static double bt2390(const ToneCurve *curve, const ToneLevels *pq, double knee_offset, double light)
{
    const double span = pq->peak - pq->zero;
    const double white = (pq->white - pq->zero) / span;
    const double black = (pq->black - pq->zero) / span;
    const double knee = fmax(white - knee_offset * (1 - white), 0);
    double signal = (pq_from_nits(light * curve->white_nits) - pq->zero) / span;
    if (signal > knee && white < 1) {
        const double t = (signal - knee) / (1 - knee);
        signal = knee + t * (1 - t) * (1 - t) * (1 - knee) + t * t * (3 - 2 * t) * (white - knee);
    } else if (black == 0) {
        return light;
    }
    /* The Report's lift would push white past the display's; the last line takes that back. */
    const double lifted = signal + black * pow(1 - signal, 4);
    const double lifted_white = white + black * pow(1 - white, 4);
    signal = black + (lifted - black) * (white - black) / (lifted_white - black);
    return pq_to_nits(signal * span + pq->zero) / curve->white_nits;
}

/* Method A of Report ITU-R BT.2446, for any pair of peaks, and then BT.1886's display. */
static double bt2446a(const ToneCurve *curve, const ToneLevels *pq, double unused, double light)
{
    (void)pq, (void)unused;
    const double rho_hdr = 1 + 32 * pow(curve->peak * curve->white_nits / PQ_PEAK_NITS, 1 / 2.4);
    const double rho_sdr = 1 + 32 * pow(curve->white_nits / PQ_PEAK_NITS, 1 / 2.4);
    const double perceived = log1p((rho_hdr - 1) * pow(light / curve->peak, 1 / 2.4)) / log(rho_hdr);
    const double compressed = perceived <= 0.7399  ? 1.0770 * perceived
                              : perceived < 0.9909 ? -1.1510 * perceived * perceived + 2.7811 * perceived - 0.6302
                                                   : 0.5 * perceived + 0.5;
    const double signal = (pow(rho_sdr, compressed) - 1) / (rho_sdr - 1);
    const double lift = pow(curve->black, 1 / 2.4);
    return pow(lift + (1 - lift) * signal, 2.4);
}

/* In PQ: a parabola from black to a pivot in the mid-tones, and a cubic from there that runs out straight at the peak.
 * The pivot's slope lies between that of the chord from black, at a contrast of 0, and 1. */
static double spline(const ToneCurve *curve, const ToneLevels *pq, double contrast, double light)
{
    const double pivot_place = 0.4;
    const double adaptation = 0.4; /* how far the pivot moves towards the same place in the output's range */
    const double range = pq->white - pq->black;
    const double pivot = pq->zero + pivot_place * (pq->peak - pq->zero);
    const double moved = pivot + adaptation * (pq->black + pivot_place * range - pivot);
    const double level = fmin(fmax(moved, pq->black + 0.1 * range), pq->black + 0.8 * range);
    const double below = (level - pq->black) / (pivot - pq->zero);
    const double above = (pq->white - level) / (pq->peak - pivot);
    const double squeeze = fmin(fmax(1.5 * (pq->peak / pq->white - 1), 0.2), 1.2);
    /* Any steeper, and the curve would turn back. */
    const double slope = fmin(pow(below, (1 - contrast) * squeeze), fmin(2 * below, 3 * above));

    const double x = pq_from_nits(light * curve->white_nits) - pivot;
    const double t = x / (x < 0 ? pq->zero - pivot : pq->peak - pivot);
    const double bend = x < 0 ? (below - slope) * t : (above - slope) * t * (3 - t) / 2;
    return pq_to_nits(level + x * (slope + bend)) / curve->white_nits;
}

/* A curve has one of the two functions. The first kind knows nothing of black. */
static const struct {
    double (*simple)(const ToneCurve *curve, double parameter, double light);
    double (*perceptual)(const ToneCurve *curve, const ToneLevels *pq, double parameter, double light);
    double fallback, lowest, highest;
    const char *takes;
} curves[TONE_CURVE_COUNT] = {
    [TONE_NONE] = {clip, NULL, 1, 1, 0, "no param"},
    [TONE_LINEAR] = {linear, NULL, 1, 0.001, 1000, "a param from 0.001 to 1000"},
    [TONE_GAMMA] = {gamma_curve, NULL, 1.8, 0.1, 10, "a param from 0.1 to 10"},
    [TONE_CLIP] = {clip, NULL, 1, 0.001, 1000, "a param from 0.001 to 1000"},
    [TONE_REINHARD] = {reinhard, NULL, 0.5, 0.001, 0.999, "a param from 0.001 to 0.999"},
    [TONE_HABLE] = {hable, NULL, 0, 1, 0, "no param"},
    [TONE_MOBIUS] = {mobius, NULL, 0.3, 0, 0.999, "a param from 0 to 0.999"},
    [TONE_BT2390] = {NULL, bt2390, 0.5, 0.5, 2, "a param from 0.5 to 2"},
    [TONE_BT2446A] = {NULL, bt2446a, 0, 1, 0, "no param"},
    [TONE_SPLINE] = {NULL, spline, 0.5, 0, 1.5, "a param from 0 to 1.5"},
};

const char *tone_parameter_problem(ToneCurveKind kind, double parameter)
{
    return parameter < curves[kind].lowest || parameter > curves[kind].highest ? curves[kind].takes : NULL;
}

ToneMapper tone_mapper(const ToneCurve *curve)
{
    const double white = curve->white_nits;
    return (ToneMapper){
        *curve,
        {pq_from_nits(0), pq_from_nits(curve->black * white), pq_from_nits(white), pq_from_nits(curve->peak * white)}};
}

double tone_mapper_apply(const ToneMapper *mapper, double light)
{
    const ToneCurve *curve = &mapper->curve;
    const double parameter = isnan(curve->parameter) ? curves[curve->kind].fallback : curve->parameter;
    light = fmin(light, curve->peak);
    if (curves[curve->kind].perceptual)
        return fmin(curves[curve->kind].perceptual(curve, &mapper->pq, parameter, light), 1);
    return curve->black + (1 - curve->black) * fmin(curves[curve->kind].simple(curve, parameter, light), 1);
}

double tone_curve_unclipped(const ToneCurve *curve, double light)
{
    const double parameter = isnan(curve->parameter) ? curves[curve->kind].fallback : curve->parameter;
    const double mapped = curves[curve->kind].simple(curve, parameter, light);
    return curve->kind == TONE_CLIP ? fmin(mapped, 1) : mapped;
}
