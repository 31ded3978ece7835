#include "sensitivity.h"

#include <math.h>
#include <stdbool.h>

#include <libavutil/common.h>
#include <libavutil/log.h>

/* Rows times distance, for 1080 rows at three heights. Any nearer, and scale 0's weights outgrow 16 bits. */
#define USUAL_ROWS_AWAY 3240

/* The blends of Barten's and Watson's curves have no formula. Netflix fitted these values for the version 1 models. */
typedef struct Blend {
    int rows_away;
    float straight[ADM_SCALES], diagonal[ADM_SCALES];
} Blend;

#define BLENDS 5
static const Blend blends[][BLENDS] = {
    {
        {1080 * 3, {0.01183F, 0.025026F, 0.04295F, 0.058621F}, {0.004302F, 0.011778F, 0.023918F, 0.035901F}},
        {720 * 5, {0.010144F, 0.022561F, 0.040309F, 0.05672F}, {0.003463F, 0.010282F, 0.021839F, 0.034641F}},
        {1080 * 5, {0.004212F, 0.014809F, 0.029642F, 0.047464F}, {0.000984F, 0.005852F, 0.0146F, 0.027574F}},
        {2160 * 3, {0.00226F, 0.01183F, 0.025026F, 0.04295F}, {0.000479F, 0.004302F, 0.011778F, 0.023918F}},
        {2160 * 5, {0.000092F, 0.004212F, 0.014809F, 0.029642F}, {0.00005F, 0.000984F, 0.005852F, 0.0146F}},
    },
    {
        {1080 * 3, {0.011249F, 0.022606F, 0.03593F, 0.045673F}, {0.004097F, 0.010921F, 0.02143F, 0.031313F}},
        {720 * 5, {0.009689F, 0.020577F, 0.034162F, 0.044523F}, {0.003302F, 0.009579F, 0.019661F, 0.030318F}},
        {1080 * 5, {0.004052F, 0.013939F, 0.026298F, 0.038833F}, {0.000927F, 0.005544F, 0.013415F, 0.024515F}},
        {2160 * 3, {0.002166F, 0.011249F, 0.022606F, 0.03593F}, {0.000447F, 0.004097F, 0.010921F, 0.02143F}},
        {2160 * 5, {0.000077F, 0.004052F, 0.013939F, 0.026298F}, {0.000045F, 0.000927F, 0.005544F, 0.013415F}},
    },
};

static const Blend *find_blend(int curve, double rows_away)
{
    for (int i = 0; i < BLENDS; i++) {
        if (blends[curve - CURVE_BLEND][i].rows_away == rows_away)
            return &blends[curve - CURVE_BLEND][i];
    }
    return NULL;
}

/* One over the step at which quantisation shows: Watson, Yang, Solomon and Villasenor, "Visibility of wavelet
 * quantization noise" (1997), formulas 7 and 9 with tables IV and V. */
static double watson_factor(double rows_away, int scale, bool diagonal)
{
    static const double amplitudes[2][ADM_SCALES] = {{0.67234, 0.41317, 0.22727, 0.11792},
                                                     {0.72709, 0.49428, 0.28688, 0.15214}};
    const double cycles_per_degree = rows_away * M_PI / 180 / (2 << scale);
    const double decades = log10(cycles_per_degree / (0.401 * (diagonal ? 0.534 : 1)));
    const double threshold = 0.495 * pow(10, 0.466 * decades * decades);
    return amplitudes[diagonal][scale] / (2 * threshold);
}

static int refuse(void *log, const char *reason)
{
    av_log(log, AV_LOG_ERROR, "%s\n", reason);
    return AVERROR(EINVAL);
}

int find_sensitivities(const Viewing *viewing, Sensitivity scales[ADM_SCALES], void *log)
{
    const double rows_away = viewing->display_rows * viewing->distance;
    if (viewing->curve == CURVE_BARTEN)
        return refuse(log, "adm_csf_mode=1 is not supported. Use 0, 2 or 3.");
    if (rows_away < USUAL_ROWS_AWAY)
        return refuse(log, "adm_norm_view_dist times adm_ref_display_height must be at least 3240.");
    const Blend *blend = NULL;
    if (viewing->curve != CURVE_WATSON && !(blend = find_blend(viewing->curve, rows_away)))
        return refuse(log,
                      "With adm_csf_mode 2 or 3, adm_norm_view_dist times adm_ref_display_height must be 3240, 3600, "
                      "5400, 6480 or 10800.");

    for (int scale = 0; scale < ADM_SCALES; scale++) {
        for (int band = 0; band < ADM_BANDS; band++) {
            const bool diagonal = band == ADM_DIAGONAL;
            const double factor = blend ? (diagonal ? blend->diagonal : blend->straight)[scale]
                                        : watson_factor(rows_away, scale, diagonal);
            scales[scale].factors[band] = factor;
            scales[scale].weights[band] = (int32_t)ldexp(factor, ADM_WEIGHT_BITS(!scale, band));
            /* libvmaf has these as constants, a little off its own formula. */
            if (!blend && !scale && rows_away == USUAL_ROWS_AWAY)
                scales[scale].weights[band] = diagonal ? 49417 : 36453;
        }
    }
    return 0;
}
