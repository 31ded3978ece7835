#include "band_weights.h"

#include <math.h>

#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>

#include "half.h"

#define FINEST_WEIGHT 0x1p-20F
#define FIXED_ONE (1 << BAND_FRACTION_BITS)
#define CELL 8 /* halves that are loaded together */

/* An output pixel's weights within a table from weights_build(), without the zeros at each end. */
typedef struct Taps {
    float *weights; /* RESAMPLE_GROUP apart */
    int first, count;
} Taps;

typedef struct Span {
    int first, last;
} Span;

static float *tap_at(const Taps *taps, int tap)
{
    return taps->weights + (ptrdiff_t)tap * RESAMPLE_GROUP;
}

static float held_by_a_half(float weight)
{
    const float unit = fmaxf(av_int2float(av_float2int(weight) & 0x7F800000) * 0x1p-10F, FINEST_WEIGHT);
    return rintf(weight / unit) * unit;
}

/* What rounding leaves over goes to the largest weights that are fine enough to take it. */
static bool round_to_halves(const Taps *taps)
{
    double missing = 1;
    for (int i = 0; i < taps->count; i++)
        missing -= *tap_at(taps, i) = held_by_a_half(*tap_at(taps, i));
    for (int exponent = -1; missing != 0 && ldexpf(1, exponent) >= FINEST_WEIGHT; exponent--) {
        const float least = ldexpf(1, exponent);
        for (int i = 0; i < taps->count; i++) {
            float *weight = tap_at(taps, i);
            const float mended = fabsf(*weight) < least ? *weight : held_by_a_half((float)(*weight + missing));
            missing -= mended - *weight;
            *weight = mended;
        }
    }
    bool fits = missing == 0;
    for (int i = 0; i < taps->count; i++)
        fits &= fabsf(*tap_at(taps, i)) < 2;
    return fits;
}

static Taps taps_of(const ResampleAxis *axis, float *weights, int pixel)
{
    const int group = pixel / RESAMPLE_GROUP;
    float *own = weights + (size_t)group * axis->span * RESAMPLE_GROUP + pixel % RESAMPLE_GROUP;
    Taps taps = {own, (int)av_clip64((axis->origin + group * axis->advance) >> 32, 0, axis->last_start), axis->span};
    while (taps.count > 1 && *taps.weights == 0)
        taps = (Taps){tap_at(&taps, 1), taps.first + 1, taps.count - 1};
    while (taps.count > 1 && *tap_at(&taps, taps.count - 1) == 0)
        taps.count--;
    return taps;
}

static bool is_down(const BandSpec *spec)
{
    return spec->outputs == BAND_DEPTH_DOWN;
}

static int depth_of(const BandSpec *spec)
{
    return is_down(spec) ? BAND_DEPTH_DOWN : BAND_DEPTH_ACROSS;
}

/* Where in a source row the kernel finds what an input pixel gives to one sample of an output pixel. */
static int position_of(const BandSpec *spec, int pixel, int place)
{
    const int sample = spec->offsets[place] + pixel * spec->in_period;
    return (sample / CELL * spec->planes + spec->second[place]) * CELL + sample % CELL;
}

static Span group_span(const BandSpec *spec, const Taps *pixels, int group)
{
    const int count = spec->pixels.out_pixels * spec->out_period;
    Span span = {INT_MAX, 0};
    for (int i = group * spec->outputs; i < FFMIN((group + 1) * spec->outputs, count); i++) {
        const Taps *taps = &pixels[i / spec->out_period];
        const int place = i % spec->out_period;
        if (spec->offsets[place] >= 0)
            span = (Span){FFMIN(span.first, position_of(spec, taps->first, place)),
                          FFMAX(span.last, position_of(spec, taps->first + taps->count - 1, place))};
    }
    return span;
}

/* Finds the evenly advancing window that holds every group's span. */
static void place_window(const BandSpec *spec, const Taps *pixels, BandAxis *axis)
{
    const int stride = is_down(spec) ? 1 : CELL * spec->planes;
    const double samples = spec->pixels.step * spec->outputs / spec->out_period * spec->in_period * spec->planes;
    *axis = (BandAxis){.origin = INT_MAX,
                       .advance = (int)lrint(samples / stride * FIXED_ONE),
                       .last_start = INT_MAX,
                       .stride = stride,
                       .groups = (spec->pixels.out_pixels * spec->out_period + spec->outputs - 1) / spec->outputs};
    for (int group = 0; group < axis->groups; group++) {
        const int latest = (group_span(spec, pixels, group).first / stride + 1) * FIXED_ONE - 1;
        axis->origin = FFMIN(axis->origin, latest - group * axis->advance);
    }
    for (int group = 0; group < axis->groups; group++) {
        const int steps = (group_span(spec, pixels, group).last - band_start(axis, group)) / depth_of(spec) + 1;
        axis->steps = FFMAX(axis->steps, steps);
    }
    if (is_down(spec))
        axis->last_start = spec->pixels.in_pixels - axis->steps * BAND_DEPTH_DOWN;
}

/* Among the halves of one step. A lane has two terms of one output from each eight. Across, it has those of two
 * products in a vector, and the outputs are dealt so that the sums of a lane lie side by side. */
static int place_in_step(const BandSpec *spec, int output, int term)
{
    if (is_down(spec))
        return output * BAND_DEPTH_DOWN + term;
    const int per_lane = spec->outputs / 4;
    const int product = output % per_lane / 2;
    const int lane = (output / per_lane * 2 + output % 2) * 4 + term % CELL / 2;
    return (product / 2 * 32 + lane) * CELL + product % 2 * 4 + term / CELL * 2 + term % 2;
}

static void write_weights(const BandSpec *spec, const Taps *pixels, const BandAxis *axis, uint16_t *weights)
{
    const int depth = depth_of(spec);
    const float scale = is_down(spec) ? 1 << BAND_EXPONENT : 1;
    for (int i = 0; i < spec->pixels.out_pixels * spec->out_period; i++) {
        const Taps *taps = &pixels[i / spec->out_period];
        const int place = i % spec->out_period;
        const int group = i / spec->outputs;
        for (int tap = 0; spec->offsets[place] >= 0 && tap < taps->count; tap++) {
            const int term = position_of(spec, taps->first + tap, place) - band_start(axis, group);
            const size_t step = (size_t)group * axis->steps + term / depth;
            weights[step * depth * spec->outputs + place_in_step(spec, i % spec->outputs, term % depth)] =
                nearest_half(*tap_at(taps, tap) * scale);
        }
    }
}

static int arrange(const BandSpec *spec, const Taps *pixels, BandAxis *axis, uint16_t **weights)
{
    for (int pixel = 0; pixel < spec->pixels.out_pixels; pixel++) {
        if (!round_to_halves(&pixels[pixel]))
            return 0;
    }
    place_window(spec, pixels, axis);
    if (axis->last_start < 0)
        return 0;
    const int size = axis->groups * axis->steps * depth_of(spec) * spec->outputs * (int)sizeof(**weights);
    if (!(*weights = av_mallocz(size)))
        return AVERROR(ENOMEM);
    write_weights(spec, pixels, axis, *weights);
    return size;
}

int band_weights_build(const BandSpec *spec, BandAxis *axis, uint16_t **weights)
{
    ResampleAxis exact_axis;
    float *exact = weights_build(&spec->pixels, &exact_axis);
    Taps *pixels = av_calloc(spec->pixels.out_pixels, sizeof(*pixels));
    int status = AVERROR(ENOMEM);
    *weights = NULL;
    if (exact && pixels) {
        for (int pixel = 0; pixel < spec->pixels.out_pixels; pixel++)
            pixels[pixel] = taps_of(&exact_axis, exact, pixel);
        status = arrange(spec, pixels, axis, weights);
    }
    av_free(pixels);
    av_free(exact);
    return status;
}
