/* Curves that bring light from 0..peak into black..1, where 1 is the output's white or peak. */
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
    TONE_BT2446A,
    TONE_SPLINE,
    TONE_CURVE_COUNT
} ToneCurveKind;

typedef struct ToneCurve {
    int64_t kind;     /* a ToneCurveKind, as wide as the rest so that curves compare as bytes */
    double parameter; /* NaN for the curve's default */
    double peak;      /* at least 1 */
    double white_nits;
    double black; /* what no light becomes */
} ToneCurve;

/* NULL if the curve takes this parameter; otherwise what it does take. */
const char *tone_parameter_problem(ToneCurveKind kind, double parameter);

typedef struct ToneLevels {
    double zero, black, white, peak;
} ToneLevels;

/* A curve, and what is the same for all its points. */
typedef struct ToneMapper {
    ToneCurve curve;
    ToneLevels pq;
} ToneMapper;

ToneMapper tone_mapper(const ToneCurve *curve);
double tone_mapper_apply(const ToneMapper *mapper, double light);

/* One of the curves up to TONE_MOBIUS as the stock tonemap has it: past the peak it goes on rising. */
double tone_curve_unclipped(const ToneCurve *curve, double light);
