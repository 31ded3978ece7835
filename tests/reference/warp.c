#include "warp.h"

#include <string.h>

#define TIE 0.01 /* closer than this to a decision, either outcome is right */
#define LEAST_SURE_SHARE 0.7

typedef struct Reading {
    const WarpModel *model;
    const AVFrame *frame;
    int component;
    int count[2];
    double block[2], first[2];
} Reading;

bool map_by_matrix(const void *context, const double out[2], double in[2])
{
    const double *m = context;
    const double divisor = m[6] * out[0] + m[7] * out[1] + m[8];
    in[0] = (m[0] * out[0] + m[1] * out[1] + m[2]) / divisor;
    in[1] = (m[3] * out[0] + m[4] * out[1] + m[5]) / divisor;
    return true;
}

static double mitchell_netravali(double b, double c, double x)
{
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * pow(x, 3) + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    return ((-b - 6 * c) * pow(x, 3) + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6;
}

static double weigh(const char *kernel, double x)
{
    x = fabs(x);
    if (x >= 2 || !strcmp(kernel, "bilinear"))
        return fmax(1 - x, 0);
    if (!strcmp(kernel, "lanczos"))
        return x < 1e-12 ? 1 : 2 * sin(M_PI * x) * sin(M_PI * x / 2) / pow(M_PI * x, 2);
    if (!strcmp(kernel, "cubic"))
        return x < 1 ? (x + 1) * (x - 1) * (x - 2) / 2 : (1 - x) * (x - 2) * (x - 3) / 6;
    if (!strcmp(kernel, "spline16"))
        return x < 1 ? ((x - 1.8) * x - 0.2) * x + 1 : ((0.8 - (x - 1) / 3) * (x - 1) - 7.0 / 15) * (x - 1);
    if (!strcmp(kernel, "gaussian"))
        return exp(-2.5 * x * x);
    if (!strcmp(kernel, "mitchell"))
        return mitchell_netravali(1.0 / 3, 1.0 / 3, x);
    CHECK(!strcmp(kernel, "bicubic") || !strcmp(kernel, "sharp"));
    return mitchell_netravali(0, !strcmp(kernel, "sharp") ? 0.6 : 0.5, x);
}

static int tap(const Reading *reading, int x, int y)
{
    const int width = reading->count[0];
    const int height = reading->count[1];
    const int beyond = reading->model->beyond;
    if (beyond == BEYOND_IS_THE_GLOBE)
        x = (x + width + (y < 0 || y >= height ? width / 2 : 0)) % width;
    if (beyond == BEYOND_MIRRORS || beyond == BEYOND_IS_THE_GLOBE) {
        x = x < 0 ? -1 - x : FFMIN(x, 2 * width - 1 - x);
        y = y < 0 ? -1 - y : FFMIN(y, 2 * height - 1 - y);
    }
    return sample(reading->frame, reading->component, av_clip(x, 0, width - 1), av_clip(y, 0, height - 1));
}

/* Input samples for each output sample, along an axis of the input. */
static double scale_at(const Reading *reading, const double point[2], int axis)
{
    const double step = 1e-4;
    double slopes[2];
    for (int along = 0; along < 2; along++) {
        double ends[2][2];
        for (int side = 0; side < 2; side++) {
            double moved[] = {point[0], point[1]};
            moved[along] += (side - 0.5) * step * reading->block[along];
            reading->model->map(reading->model->context, moved, ends[side]);
        }
        slopes[along] = (ends[1][axis] - ends[0][axis]) / step / reading->block[axis];
    }
    return hypot(slopes[0], slopes[1]);
}

static double interpolate(const Reading *reading, const double point[2], const double at[2])
{
    const WarpModel *model = reading->model;
    const int radius = strcmp(model->kernel, "bilinear") != 0 ? 2 : 1;
    double widths[2];
    bool is_at_seam = false;
    for (int axis = 0; axis < 2; axis++) {
        const double scale = model->widening == NEVER_WIDENED ? 1 : scale_at(reading, point, axis);
        const double room =
            model->beyond == BEYOND_IS_THE_GLOBE ? fmin(at[axis] + 1, reading->count[axis] - at[axis]) : 1e9;
        widths[axis] =
            fmin(model->widening == ALWAYS_WIDENED || scale > 2 ? scale : 1 + (scale - 4.0 / 3) * 1.5, room / radius);
        is_at_seam |= room < radius;
    }
    for (int axis = 0; axis < 2; axis++)
        widths[axis] = is_at_seam ? 1 : av_clipd(widths[axis], 1, 32);
    double sum = 0;
    double total = 0;
    for (int y = (int)ceil(at[1] - radius * widths[1]); y < at[1] + radius * widths[1]; y++) {
        const double down = weigh(model->kernel, (y - at[1]) / widths[1]);
        for (int x = (int)ceil(at[0] - radius * widths[0]); x < at[0] + radius * widths[0]; x++) {
            const double weight = down * weigh(model->kernel, (x - at[0]) / widths[0]);
            sum += weight * tap(reading, x, y);
            total += weight;
        }
    }
    return av_clipd(sum / total, 0, (1 << frame_depth(reading->frame)) - 1);
}

/* NaN if it is not sure. */
static double expected_at(const Reading *reading, const double point[2])
{
    const WarpModel *model = reading->model;
    const bool is_nearest = !strcmp(model->kernel, "nearest");
    const int extent[] = {reading->frame->width, reading->frame->height};
    double source[2];
    double at[2];
    double share = 1;
    bool is_sure = model->map(model->context, point, source);
    for (int axis = 0; axis < 2; axis++) {
        at[axis] = (source[axis] - reading->first[axis]) / reading->block[axis];
        const double depth = fmin(source[axis], extent[axis] - source[axis]);
        if (model->beyond == BEYOND_IS_FILL)
            share *= is_nearest ? depth > 0 : av_clipd(depth + 0.5, 0, 1);
        is_sure &= !is_nearest || (fabs(depth) > TIE && fabs(at[axis] - floor(at[axis]) - 0.5) > TIE);
    }
    const double fill = model->fill[reading->component];
    if (!is_sure || share == 0)
        return is_sure ? fill : NAN;
    /* Colours do not fade into a fill that cannot be seen. */
    if (component_count(reading->frame) == 4 && reading->component < 3 && !model->fill[3]) {
        if (share < TIE)
            return NAN;
        share = 1;
    }
    const double value =
        is_nearest ? tap(reading, (int)lround(at[0]), (int)lround(at[1])) : interpolate(reading, point, at);
    return share * value + (1 - share) * fill;
}

void check_warp(const AVFrame *actual, const AVFrame *in, const WarpModel *model)
{
    const Planes sites = planes_like(in);
    for (int c = 0; c < component_count(in); c++) {
        const Plane *plane = &sites.at[c];
        const Reading reading = {model,
                                 in,
                                 c,
                                 {plane->width, plane->height},
                                 {plane->block_x, plane->block_y},
                                 {plane->first_x, plane->first_y}};
        int sure = 0;
        EACH_SAMPLE(actual, c, x, y) {
            const double expected = expected_at(
                &reading, (const double[]){plane->first_x + x * plane->block_x, plane->first_y + y * plane->block_y});
            sure += !isnan(expected);
            if (fabs(sample(actual, c, x, y) - expected) > 1)
                FAIL("component %d at %d,%d is %d, not %.2f", c, x, y, sample(actual, c, x, y), expected);
        }
        CHECK(sure >= LEAST_SURE_SHARE * component_width(actual, c) * component_height(actual, c));
    }
}
