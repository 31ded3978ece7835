#include "tonemap.h"

double reference_pq_signal(double nits)
{
    const double y = pow(nits / 10000, 0.1593017578125);
    return pow((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

double reference_pq_nits(double signal)
{
    const double e = pow(signal, 1 / 78.84375);
    return 10000 * pow(fmax(e - 0.8359375, 0) / (18.8515625 - 18.6875 * e), 1 / 0.1593017578125);
}

/* BT.2100, tables 4 and 5. */
static void to_nits(enum AVColorTransferCharacteristic transfer, double rgb[3])
{
    for (int i = 0; i < 3; i++) {
        const double e = av_clipd(rgb[i], 0, 1);
        if (transfer == AVCOL_TRC_SMPTE2084)
            rgb[i] = reference_pq_nits(e);
        else
            rgb[i] = e <= 0.5 ? e * e / 3 : (exp((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    }
    const double scene_luminance = 0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2];
    for (int i = 0; transfer == AVCOL_TRC_ARIB_STD_B67 && i < 3; i++)
        rgb[i] *= 1000 * pow(scene_luminance, 0.2);
}

/* BT.2390, section 5.4.1. */
static double eetf(const ToneSettings *settings, double nits)
{
    const double black = reference_pq_signal(0);
    const double range = reference_pq_signal(settings->peak_nits) - black;
    const double e1 = (reference_pq_signal(nits) - black) / range;
    const double max_lum = (reference_pq_signal(settings->white_nits) - black) / range;
    const double ks = (1 + settings->parameter) * max_lum - settings->parameter;
    const double t = (e1 - ks) / (1 - ks);
    const double e2 = e1 < ks ? e1
                              : (2 * pow(t, 3) - 3 * t * t + 1) * ks + (pow(t, 3) - 2 * t * t + t) * (1 - ks) +
                                    (-2 * pow(t, 3) + 3 * t * t) * max_lum;
    return reference_pq_nits(e2 * range + black);
}

static double uncharted(double x)
{
    const double shoulder = 0.15, linear = 0.50, angle = 0.10, toe = 0.20, numerator = 0.02, denominator = 0.30;
    return (x * (shoulder * x + angle * linear) + toe * numerator) / (x * (shoulder * x + linear) + toe * denominator) -
           numerator / denominator;
}

static double curve(const ToneSettings *settings, double x)
{
    const double peak = settings->peak_nits / settings->white_nits;
    const double p = settings->parameter;
    x = fmin(x, peak);
    if (!strcmp(settings->curve, "bt2390"))
        return eetf(settings, x * settings->white_nits) / settings->white_nits;
    if (!strcmp(settings->curve, "hable"))
        return uncharted(x) / uncharted(peak);
    if (!strcmp(settings->curve, "reinhard"))
        return (x / (x + (1 - p) / p)) / (peak / (peak + (1 - p) / p));
    if (!strcmp(settings->curve, "gamma"))
        return x > 0.05 ? pow(x / peak, 1 / p) : x / 0.05 * pow(0.05 / peak, 1 / p);
    if (!strcmp(settings->curve, "linear"))
        return x * p / peak;
    if (!strcmp(settings->curve, "clip"))
        return x * p;
    /* A Möbius transform keeps cross-ratios; two of the four points meet at the knee. */
    CHECK(!strcmp(settings->curve, "mobius"));
    return x <= p ? x : p + 1 / (1 / (x - p) - 1 / (peak - p) + 1 / (1 - p));
}

void reference_tonemap(const void *context, double rgb[3])
{
    static const double to_bt709[3][3] = {{1.6604910021, -0.5876411388, -0.0728498633},
                                          {-0.1245504745, 1.1328998971, -0.0083494226},
                                          {-0.0181507634, -0.1005788980, 1.1187296614}};
    const ToneSettings *settings = context;
    to_nits(settings->transfer, rgb);
    double light[3];
    for (int i = 0; i < 3; i++)
        light[i] = (to_bt709[i][0] * rgb[0] + to_bt709[i][1] * rgb[1] + to_bt709[i][2] * rgb[2]) / settings->white_nits;

    const double grey = 0.2126390059 * light[0] + 0.7151686788 * light[1] + 0.0721923154 * light[2];
    const double lowest = FFMIN3(light[0], light[1], light[2]);
    double saturation = lowest < 0 ? grey / (grey - lowest) : 1;
    if (settings->desaturation > 0 && grey > settings->desaturation)
        saturation *= settings->desaturation / grey;
    for (int i = 0; i < 3; i++)
        light[i] = grey + saturation * (light[i] - grey);

    const double highest = FFMAX3(light[0], light[1], light[2]);
    const double gain = highest > 0 ? fmin(curve(settings, highest), 1) / highest : 0;
    for (int i = 0; i < 3; i++)
        rgb[i] = pow(fmax(light[i] * gain, 0), 1 / 2.4);
}
