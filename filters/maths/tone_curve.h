/* Curves that bring light from 0..peak into 0..1, where 1 is SDR white. */
#pragma once

#include <stdint.h>

typedef enum ToneCurveKind {
    TONE_NONE,
    TONE_LINEAR,
    TONE_GAMMA,
    TONE_CLIP,
    TONE_REINHARD,
    TONE_HABLE,
    TONE_MOBIUS,
    TONE_BT2390,
    TONE_CURVE_COUNT
} ToneCurveKind;

typedef struct ToneCurve {
    int64_t kind;     /* a ToneCurveKind, as wide as the rest so that curves compare as bytes */
    double parameter; /* NaN for the curve's default */
    double peak;      /* at least 1 */
    double white_nits;
} ToneCurve;

/* NULL if the curve takes this parameter; otherwise what it does take. */
const char *tone_parameter_problem(ToneCurveKind kind, double parameter);

double tone_curve_apply(const ToneCurve *curve, double light);
