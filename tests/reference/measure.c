#include "measure.h"

#include "tests/support/pictures.h"

static double mean_error(const AVFrame *a, const AVFrame *b, int component, double power)
{
    double sum = 0;
    EACH_SAMPLE(a, component, x, y)
        sum += pow(abs(sample(a, component, x, y) - sample(b, component, x, y)), power);
    return sum / component_width(a, component) / component_height(a, component);
}

double reference_squared_error(const AVFrame *a, const AVFrame *b, int component)
{
    return mean_error(a, b, component, 2);
}

double reference_absolute_error(const AVFrame *a, const AVFrame *b, int component)
{
    return mean_error(a, b, component, 1);
}

/* The formula of Wang et al. (2004) on a flat 8x8 window. As in FFmpeg, the first constant is 1/64 of theirs. */
static double window_ssim(const AVFrame *a, const AVFrame *b, int component, int left, int top)
{
    enum { SIDE = 8, COUNT = SIDE * SIDE };
    double x[COUNT];
    double y[COUNT];
    double mean_x = 0;
    double mean_y = 0;
    for (int i = 0; i < COUNT; i++) {
        x[i] = sample(a, component, left + i % SIDE, top + i / SIDE);
        y[i] = sample(b, component, left + i % SIDE, top + i / SIDE);
        mean_x += x[i] / COUNT;
        mean_y += y[i] / COUNT;
    }
    double variances = 0;
    double covariance = 0;
    for (int i = 0; i < COUNT; i++) {
        variances += (pow(x[i] - mean_x, 2) + pow(y[i] - mean_y, 2)) / (COUNT - 1);
        covariance += (x[i] - mean_x) * (y[i] - mean_y) / (COUNT - 1);
    }
    const double peak = (1 << frame_depth(a)) - 1;
    const double c1 = pow(0.01 * peak, 2) / COUNT;
    const double c2 = pow(0.03 * peak, 2);
    return (2 * mean_x * mean_y + c1) * (2 * covariance + c2) /
           ((mean_x * mean_x + mean_y * mean_y + c1) * (variances + c2));
}

double reference_ssim(const AVFrame *a, const AVFrame *b, int component)
{
    double sum = 0;
    int windows = 0;
    for (int top = 0; top + 8 <= component_height(a, component); top += 4) {
        for (int left = 0; left + 8 <= component_width(a, component); left += 4, windows++)
            sum += window_ssim(a, b, component, left, top);
    }
    return sum / windows;
}
