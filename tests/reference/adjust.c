#include "adjust.h"

typedef struct Job {
    const Adjustment *adjustments;
    int count;
    enum AVColorSpace matrix;
    double black, middle, luma_span, chroma_span, highest;
} Job;

static void adjust_codes(const Adjustment *adjustment, double middle, double highest, double codes[3])
{
    const double length = hypot(codes[1] - middle, codes[2] - middle) * adjustment->saturation;
    const double angle = atan2(codes[2] - middle, codes[1] - middle) + adjustment->degrees * M_PI / 180;
    codes[0] = (codes[0] - 127.5) * adjustment->contrast + 127.5 + 255 * adjustment->brightness;
    codes[1] = middle + length * cos(angle);
    codes[2] = middle + length * sin(angle);
    for (int i = 0; i < 3; i++) {
        const double x = av_clipd(codes[i], 0, highest) / 255;
        codes[i] = fmin(255 * (x + adjustment->gamma_weight * (pow(x, 1 / adjustment->gammas[i]) - x)), highest);
    }
}

static void adjust_pixel(const void *context, double pixel[3])
{
    const Job *job = context;
    rgb_to_ycbcr(job->matrix, pixel);
    double codes[3];
    for (int i = 0; i < 3; i++)
        codes[i] = i ? job->middle + job->chroma_span * pixel[i] : job->black + job->luma_span * pixel[0];
    for (int i = 0; i < job->count; i++)
        adjust_codes(&job->adjustments[i], job->middle, job->highest, codes);
    for (int i = 0; i < 3; i++)
        pixel[i] = i ? (codes[i] - job->middle) / job->chroma_span : (codes[0] - job->black) / job->luma_span;
    ycbcr_to_rgb(job->matrix, pixel);
}

AVFrame *reference_adjust(const AVFrame *in, const Adjustment *adjustments, int count)
{
    const Planes planes = planes_like(in);
    const bool is_rgb = planes.matrix == AVCOL_SPC_RGB;
    const double highest = 256 - ldexp(1, 8 - (is_rgb ? 16 : frame_depth(in)));
    const Job limited = {adjustments, count, is_rgb ? AVCOL_SPC_SMPTE170M : planes.matrix, 16, 128, 219, 224, highest};
    const Job full = {adjustments, count, planes.matrix, 0, 128 * 255 / highest, 255, 255, 255};
    return reference_pass(in, in, "bicubic", false, adjust_pixel, planes.full_range && !is_rgb ? &full : &limited);
}

static void dim_pixel(const void *kept, double rgb[3])
{
    for (int i = 0; i < 3; i++)
        rgb[i] *= *(const double *)kept;
}

AVFrame *reference_fade(const AVFrame *in, double kept)
{
    return reference_pass(in, in, "bicubic", false, dim_pixel, &kept);
}
