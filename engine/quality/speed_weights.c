#include "speed_weights.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#define MAX_BLUR_TAPS 37

struct Prescaler {
    const char *name;
    int reach; /* to each side */
    double (*weight_at)(double distance);
};

static double tent(double distance)
{
    return 1 - fabs(distance);
}

/* Keys's cubic, with a slope of -0.75 at 1. */
static double cubic(double distance)
{
    const double x = fabs(distance);
    return x < 1 ? 1 - x * x * (2.25 - 1.25 * x) : -0.75 * (x - 1) * (x - 2) * (x - 2);
}

static double lanczos(double distance)
{
    const double angle = M_PI * distance;
    return distance ? 4 * sin(angle) * sin(angle / 4) / (angle * angle) : 1;
}

const Prescaler *prescaler_named(const char *name)
{
    static const Prescaler prescalers[] = {
        {"nearest"}, {"bilinear", 1, tent}, {"bicubic", 2, cubic}, {"lanczos4", 4, lanczos}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(prescalers); i++) {
        if (!strcmp(prescalers[i].name, name))
            return &prescalers[i];
    }
    return NULL;
}

static int mirrored(int index, int count)
{
    return index < 0 ? -index : index < count ? index : 2 * (count - 1) - index;
}

/* The product is a float, as in libvmaf, which decides the sizes that land on a whole number. */
static int radius_for(int taps, double kernel_scale)
{
    return FFMAX((int)ceilf((float)taps * (float)kernel_scale) / 2, 1);
}

/* `spread` is the standard deviation as a share of the width. */
static void gaussian(float *centre, int radius, double spread)
{
    const double deviation = spread * (2 * radius + 1);
    double sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += centre[i] = exp(-0.5 * i * i / (deviation * deviation));
    for (int i = -radius; i <= radius; i++)
        centre[i] /= sum;
}

void speed_set_local_mean(SpeedMomentsParams *params, double kernel_scale)
{
    params->mean_radius = radius_for(2, kernel_scale);
    gaussian(params->mean_weights + SPEED_MAX_MEAN_TAPS / 2, params->mean_radius, 0.2);
}

/* Adds `share` of a sample of the scaled plane to `weights`, which has one for each sample of the picture's. */
static void add_scaled_sample(const SpeedAxis *axis, int index, double share, double *weights)
{
    const Prescaler *prescaler = axis->prescaler;
    const float spacing = (float)axis->count / axis->scaled_count;
    if (!prescaler->reach) {
        weights[FFMIN((int)(index * spacing), axis->count - 1)] += share;
        return;
    }
    const float position = (index + 0.5) * spacing - 0.5;
    if (position < 0 && prescaler->weight_at == tent) {
        /* libvmaf measures from the mirrored sample here. */
        weights[0] += share * (position - 1);
        weights[1] += share * (2 - position);
        return;
    }
    const int first = (int)floorf(position) + 1 - prescaler->reach;
    const int end = first + 2 * prescaler->reach;
    double sum = 0;
    for (int i = first; i < end; i++)
        sum += prescaler->weight_at((double)i - position);
    for (int i = first; i < end; i++)
        weights[mirrored(i, axis->count)] += share * prescaler->weight_at((double)i - position) / sum;
}

typedef union TableWord {
    int32_t first;
    float weight;
} TableWord;

/* Leaves `spread` as it found it, all zeros. */
static void fill_row(const SpeedAxis *axis, int output, int taps, double *spread, TableWord *row)
{
    const int radius = radius_for(9, axis->kernel_scale);
    float blur[MAX_BLUR_TAPS] = {0};
    gaussian(blur + radius, radius, 0.4);
    for (int i = -radius; i <= radius; i++)
        add_scaled_sample(axis, mirrored(output * SPEED_SPACING + i, axis->scaled_count), blur[radius + i], spread);

    int first = 0;
    while (first < axis->count - taps && !spread[first])
        first++;
    row->first = first;
    for (int i = 0; i < taps; i++) {
        row[1 + i].weight = spread[first + i];
        spread[first + i] = 0;
    }
}

/* No output reads more. */
static int taps_of(const SpeedAxis *axis)
{
    const int span = 2 * radius_for(9, axis->kernel_scale);
    if (axis->scaled_count == axis->count)
        return span + 1;
    return FFMIN(span * axis->count / axis->scaled_count + 3 + 2 * axis->prescaler->reach, axis->count);
}

int speed_write_weights(GpuStream *stream, const SpeedAxis *axis, GpuBuffer *buffer, SpeedWeights *weights)
{
    SpeedAxis used = *axis;
    if (axis->scaled_count == axis->count)
        used.prescaler = prescaler_named("nearest");
    const int outputs = axis->scaled_count / SPEED_SPACING;
    const int taps = taps_of(axis);
    const size_t size = sizeof(TableWord) * outputs * (taps + 1);
    TableWord *table = av_malloc(size);
    double *spread = av_calloc(axis->count, sizeof(*spread));
    int status = AVERROR(ENOMEM);
    if (table && spread) {
        for (int i = 0; i < outputs; i++)
            fill_row(&used, i, taps, spread, table + i * (taps + 1));
        status = gpu_buffer_write(stream, buffer, table, size);
    }
    av_free(table);
    av_free(spread);
    *weights = (SpeedWeights){buffer->address, taps};
    return status;
}
