#include "tonemap.h"

#include "colour.h"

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
    /* The lift of black is stretched back, so that white stays where it was. */
    const double min_lum = (reference_pq_signal(settings->black_nits) - black) / range;
    const double e3 = e2 + min_lum * pow(1 - e2, 4);
    const double excess = min_lum * pow(1 - max_lum, 4);
    return reference_pq_nits((e3 - excess * (e3 - min_lum) / (max_lum + excess - min_lum)) * range + black);
}

/* BT.2446, table 2. */
static double method_a(const ToneSettings *settings, double nits)
{
    const double rho_hdr = 1 + 32 * pow(settings->peak_nits / 10000, 1 / 2.4);
    const double rho_sdr = 1 + 32 * pow(settings->white_nits / 10000, 1 / 2.4);
    const double yp = log(1 + (rho_hdr - 1) * pow(nits / settings->peak_nits, 1 / 2.4)) / log(rho_hdr);
    const double yc = yp >= 0.9909 ? (yp + 1) / 2 : yp > 0.7399 ? (2.7811 - 1.151 * yp) * yp - 0.6302 : 1.077 * yp;
    return pow(expm1(yc * log(rho_sdr)) / (rho_sdr - 1), 2.4);
}

/* As Bézier curves, for peaks at which no limit on the pivot or its slope applies. */
static double spline(const ToneSettings *settings, double nits)
{
    const double peak = reference_pq_signal(settings->peak_nits);
    const double white = reference_pq_signal(settings->white_nits);
    const double x = reference_pq_signal(nits);
    const double knee_x = 0.4 * peak;
    const double knee_y = 0.24 * peak + 0.16 * white;
    const double slope = pow(knee_y / knee_x, (1 - settings->parameter) * 1.5 * (peak - white) / white);
    if (x < knee_x) {
        const double t = x / knee_x;
        return reference_pq_nits(2 * t * (1 - t) * (knee_y - slope * knee_x / 2) + t * t * knee_y);
    }
    const double t = (x - knee_x) / (peak - knee_x);
    const double handle = knee_y + slope * (peak - knee_x) / 3;
    return reference_pq_nits(pow(1 - t, 3) * knee_y + 3 * t * pow(1 - t, 2) * handle +
                             3 * t * t * (1 - t) * (handle + white) / 2 + pow(t, 3) * white);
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
    if (!strcmp(settings->curve, "bt2446a"))
        return method_a(settings, x * settings->white_nits);
    if (!strcmp(settings->curve, "spline"))
        return spline(settings, x * settings->white_nits) / settings->white_nits;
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

double reference_tone_curve(const ToneSettings *settings, double light)
{
    return fmin(curve(settings, light), 1);
}

static double luminance(const double light[3])
{
    return 0.2126390059 * light[0] + 0.7151686788 * light[1] + 0.0721923154 * light[2];
}

static void saturate_by(double light[3], double grey, double saturation)
{
    for (int i = 0; i < 3; i++)
        light[i] = grey + saturation * (light[i] - grey);
}

/* BT.2390, section 5.4.1, the first way. */
static void map_intensity(const ToneSettings *settings, double nits[3])
{
    reference_to_ictcp(nits);
    const double before = nits[0];
    nits[0] = reference_pq_signal(settings->white_nits *
                                  reference_tone_curve(settings, reference_pq_nits(before) / settings->white_nits));
    for (int i = 1; i < 3; i++)
        nits[i] *= fmin(before / nits[0], nits[0] / before);
    reference_from_ictcp(nits);
}

void reference_tonemap_nits(const ToneSettings *settings, double rgb[3])
{
    const char *mode = settings->mode ? settings->mode : "max";
    if (!strcmp(mode, "itp"))
        map_intensity(settings, rgb);
    reference_change_primaries(AVCOL_PRI_BT2020, AVCOL_PRI_BT709, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] /= settings->white_nits;

    const double grey = fmax(luminance(rgb), 0);
    const double lowest = FFMIN3(rgb[0], rgb[1], rgb[2]);
    saturate_by(rgb, grey, lowest < 0 && !settings->clips_gamut ? grey / (grey - lowest) : 1);
    if (settings->desaturation > 0 && grey > settings->desaturation)
        saturate_by(rgb, grey, settings->desaturation / grey);

    const double highest = FFMAX3(rgb[0], rgb[1], rgb[2]);
    for (int i = 0; strcmp(mode, "itp") != 0 && i < 3; i++) {
        const double guide = !strcmp(mode, "max") ? highest : !strcmp(mode, "lum") ? grey : rgb[i];
        rgb[i] *= guide > 0 ? reference_tone_curve(settings, guide) / guide : 0;
    }
    for (int i = 0; settings->clips_gamut && i < 3; i++)
        rgb[i] = av_clipd(rgb[i], 0, 1);
    const double excess = fmax(FFMAX3(rgb[0], rgb[1], rgb[2]), 1);
    for (int i = 0; i < 3; i++)
        rgb[i] /= sqrt(excess);
    const double level = fmin(luminance(rgb), 1);
    const double top = FFMAX3(rgb[0], rgb[1], rgb[2]);
    saturate_by(rgb, level, top > 1 + 1e-12 ? (1 - level) / (top - level) : 1);

    /* BT.1886, annex 1. */
    const double black = pow(settings->black_nits / settings->white_nits, 1 / 2.4);
    for (int i = 0; i < 3; i++)
        rgb[i] = fmax((pow(fmax(rgb[i], 0), 1 / 2.4) - black) / (1 - black), 0);
}

void reference_tonemap(const void *context, double rgb[3])
{
    const ToneSettings *settings = context;
    reference_to_nits((Space){AVCOL_PRI_BT2020, settings->transfer}, rgb);
    reference_tonemap_nits(settings, rgb);
}
