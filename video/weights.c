#include "weights.h"

#include <math.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#define NEGLIGIBLE 1e-9
#define FIXED_ONE 4294967296.0

/* The input pixels that an output pixel reads, before they are folded into the picture. */
typedef struct Reach {
    int first, last;
} Reach;

static double centre_of(const WeightsSpec *spec, int pixel)
{
    return spec->start + pixel * spec->step;
}

/* An axis that stays as it is is copied, even by a kernel that would blur it. */
static bool takes_one_input(const WeightsSpec *spec)
{
    return spec->resampler.kernel == RESAMPLE_NEAREST || (spec->step == 1 && spec->start == floor(spec->start));
}

static double weight_at(const WeightsSpec *spec, int pixel, int input)
{
    const double distance = fabs(input - centre_of(spec, pixel));
    if (takes_one_input(spec))
        return 1;
    const double radius = resampler_radius(&spec->resampler, spec->step);
    if (spec->resampler.kernel == RESAMPLE_AREA)
        return fmax(fmin(radius - distance, fmin(spec->step, 1)), 0);
    return distance < radius ? resampler_shape(&spec->resampler, distance / fmax(spec->step, 1)) : 0;
}

static Reach reach_of(const WeightsSpec *spec, int pixel)
{
    const double centre = centre_of(spec, pixel);
    if (takes_one_input(spec)) {
        /* A tie goes up when shrinking, as in other scalers, and down when growing, so that pixels repeat in pairs. */
        const int nearest = (int)floor(centre + 0.5 + (spec->step > 1 ? NEGLIGIBLE : -NEGLIGIBLE));
        return (Reach){nearest, nearest};
    }
    const double radius = resampler_radius(&spec->resampler, spec->step);
    Reach reach = {(int)ceil(centre - radius), (int)floor(centre + radius)};
    while (reach.first < reach.last && fabs(weight_at(spec, pixel, reach.first)) < NEGLIGIBLE)
        reach.first++;
    while (reach.first < reach.last && fabs(weight_at(spec, pixel, reach.last)) < NEGLIGIBLE)
        reach.last--;
    return reach;
}

/* Shrinking reflects about the edge pixel, the only rule that does not turn fine stripes into a bright or dark border.
 * Growing repeats it, or the picture would visibly turn back on itself. So does sinc, which reaches too far. */
static int fold(const WeightsSpec *spec, int input)
{
    const int last = spec->in_pixels - 1;
    if (spec->step <= 1 || !resampler_has_shape(&spec->resampler) || spec->resampler.kernel == RESAMPLE_SINC || !last)
        return av_clip(input, 0, last);
    const int phase = abs(input) % (2 * last);
    return phase <= last ? phase : 2 * last - phase;
}

static Reach group_reach(const WeightsSpec *spec, int group)
{
    const int pixels = RESAMPLE_GROUP / spec->out_period;
    Reach all = {INT_MAX, INT_MIN};
    for (int pixel = group * pixels; pixel < FFMIN((group + 1) * pixels, spec->out_pixels); pixel++) {
        const Reach reach = reach_of(spec, pixel);
        all = (Reach){FFMIN(all.first, reach.first), FFMAX(all.last, reach.last)};
    }
    return all;
}

static int64_t unclamped_start(const ResampleAxis *axis, int group)
{
    return (axis->origin + group * axis->advance) >> 32;
}

/* Finds the evenly advancing window that holds every group's reach. */
static void place_window(const WeightsSpec *spec, ResampleAxis *axis)
{
    const int pixels = RESAMPLE_GROUP / spec->out_period;
    *axis = (ResampleAxis){.origin = INT64_MAX,
                           .advance = llrint(spec->step * pixels * FIXED_ONE),
                           .stride = spec->in_period,
                           .groups = (spec->out_pixels + pixels - 1) / pixels};
    for (int group = 0; group < axis->groups; group++) {
        const int64_t latest = (group_reach(spec, group).first + INT64_C(1)) * (int64_t)FIXED_ONE - 1;
        axis->origin = FFMIN(axis->origin, latest - group * axis->advance);
    }
    int64_t width = 1;
    for (int group = 0; group < axis->groups; group++) {
        const int64_t needed = group_reach(spec, group).last + 1 - unclamped_start(axis, group);
        width = FFMAX(width, needed);
    }
    width = FFMIN(width, spec->in_pixels);
    axis->last_start = spec->in_pixels - (int)width;
    axis->span = (int)width * spec->in_period;
}

/* `row` has room for the window's pixels. */
static void write_pixel(const WeightsSpec *spec, const ResampleAxis *axis, int pixel, double *row, float *weights)
{
    const int group = pixel * spec->out_period / RESAMPLE_GROUP;
    const int start = (int)av_clip64(unclamped_start(axis, group), 0, axis->last_start);
    const Reach reach = reach_of(spec, pixel);
    double total = 0;
    for (int input = reach.first; input <= reach.last; input++) {
        const double weight = weight_at(spec, pixel, input);
        row[fold(spec, input) - start] += weight;
        total += weight;
    }
    for (int tap = 0; tap < axis->span; tap++) {
        float *outputs =
            weights + ((size_t)group * axis->span + tap) * RESAMPLE_GROUP + pixel * spec->out_period % RESAMPLE_GROUP;
        for (int i = 0; i < spec->out_period; i++)
            outputs[i] = (float)(row[tap / spec->in_period] / total * spec->mix[i][tap % spec->in_period]);
    }
    for (int i = 0; i < axis->span / spec->in_period; i++)
        row[i] = 0;
}

float *weights_build(const WeightsSpec *spec, ResampleAxis *axis)
{
    place_window(spec, axis);
    float *weights = av_mallocz(weights_size(axis));
    double *row = av_calloc(axis->span / spec->in_period, sizeof(*row));
    for (int pixel = 0; weights && row && pixel < spec->out_pixels; pixel++)
        write_pixel(spec, axis, pixel, row, weights);
    if (!row)
        av_freep(&weights);
    av_free(row);
    return weights;
}

static bool keeps_samples_apart(const WeightsSpec *spec)
{
    const double(*mix)[4] = spec->mix;
    return spec->in_period == spec->out_period &&
           (spec->in_period == 1 || (spec->in_period == 2 && mix[0][0] == mix[1][1] && !mix[0][1] && !mix[1][0]));
}

int weights_for_halving(const WeightsSpec *spec, HalveWeights *weights)
{
    if (spec->step != 2 || spec->start < 0 || spec->start > 1 || spec->in_pixels != 2 * spec->out_pixels ||
        spec->in_pixels < HALVE_MIN_SIDE || !resampler_has_shape(&spec->resampler) || !keeps_samples_apart(spec))
        return 0;
    const double taps = 2 * resampler_radius(&spec->resampler, spec->step);
    if (taps > HALVE_MAX_TAPS)
        return 0;
    const int first = 1 - HALVE_MAX_TAPS / 2;
    double total = 0;
    for (int tap = 0; tap < HALVE_MAX_TAPS; tap++)
        total += weight_at(spec, 0, first + tap);
    for (int tap = 0; tap < HALVE_MAX_TAPS; tap++)
        weights->at[tap] = (float)(weight_at(spec, 0, first + tap) / total * spec->mix[0][0]);
    return taps <= HALVE_FEW_TAPS ? HALVE_FEW_TAPS : HALVE_MAX_TAPS;
}

bool weights_for_doubling(const WeightsSpec *spec, int taps, DoublingWeights *weights)
{
    if (spec->step != 0.5 || spec->out_pixels != 2 * spec->in_pixels)
        return false;
    *weights = (DoublingWeights){0};
    for (int pixel = 0; pixel < 2; pixel++) {
        const int first = pixel - taps / 2;
        const Reach reach = reach_of(spec, pixel);
        if (reach.first < first || reach.last >= first + taps)
            return false;
        double total = 0;
        for (int input = reach.first; input <= reach.last; input++)
            total += weight_at(spec, pixel, input);
        for (int input = reach.first; input <= reach.last; input++)
            weights->at[pixel][input - first] = (float)(weight_at(spec, pixel, input) / total * spec->mix[0][0]);
    }
    return true;
}
