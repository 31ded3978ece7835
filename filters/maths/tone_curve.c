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

/* The EETF of Report ITU-R BT.2390, with both blacks at 0. The Report's own knee has an offset of 0.5. */
static double bt2390(const ToneCurve *curve, double knee_offset, double light)
{
    const double black = pq_from_nits(0);
    const double span = pq_from_nits(curve->peak * curve->white_nits) - black;
    const double signal = (pq_from_nits(light * curve->white_nits) - black) / span;
    const double white = (pq_from_nits(curve->white_nits) - black) / span;
    const double knee = fmax(white - knee_offset * (1 - white), 0);
    if (signal <= knee || white >= 1)
        return light;
    const double t = (signal - knee) / (1 - knee);
    const double rolled = knee + t * (1 - t) * (1 - t) * (1 - knee) + t * t * (3 - 2 * t) * (white - knee);
    return pq_to_nits(rolled * span + black) / curve->white_nits;
}

static const struct {
    double (*apply)(const ToneCurve *curve, double parameter, double light);
    double fallback, lowest, highest;
    const char *takes;
} curves[TONE_CURVE_COUNT] = {
    [TONE_NONE] = {clip, 1, 1, 0, "no param"},
    [TONE_LINEAR] = {linear, 1, 0.001, 1000, "a param from 0.001 to 1000"},
    [TONE_GAMMA] = {gamma_curve, 1.8, 0.1, 10, "a param from 0.1 to 10"},
    [TONE_CLIP] = {clip, 1, 0.001, 1000, "a param from 0.001 to 1000"},
    [TONE_REINHARD] = {reinhard, 0.5, 0.001, 0.999, "a param from 0.001 to 0.999"},
    [TONE_HABLE] = {hable, 0, 1, 0, "no param"},
    [TONE_MOBIUS] = {mobius, 0.3, 0, 0.999, "a param from 0 to 0.999"},
    [TONE_BT2390] = {bt2390, 0.5, 0.5, 2, "a param from 0.5 to 2"},
};

const char *tone_parameter_problem(ToneCurveKind kind, double parameter)
{
    return parameter < curves[kind].lowest || parameter > curves[kind].highest ? curves[kind].takes : NULL;
}

double tone_curve_apply(const ToneCurve *curve, double light)
{
    const double parameter = isnan(curve->parameter) ? curves[curve->kind].fallback : curve->parameter;
    return fmin(curves[curve->kind].apply(curve, parameter, fmin(light, curve->peak)), 1);
}
