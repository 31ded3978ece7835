#include "shading.h"

#include <math.h>

double plane_between(const Plane *plane, double x, double y)
{
    x = (x + 0.5 - plane->first_x) / plane->block_x;
    y = (y + 0.5 - plane->first_y) / plane->block_y;
    const int left = (int)floor(x);
    const int top = (int)floor(y);
    const double upper = *value_at(plane, left, top) * (left + 1 - x) + *value_at(plane, left + 1, top) * (x - left);
    const double lower =
        *value_at(plane, left, top + 1) * (left + 1 - x) + *value_at(plane, left + 1, top + 1) * (x - left);
    return upper * (top + 1 - y) + lower * (y - top);
}

static void clip(double rgb[3])
{
    for (int i = 0; i < 3; i++)
        rgb[i] = av_clipd(rgb[i], 0, 1);
}

static double chroma_for(const Plane *in, const Plane *out, int x, int y)
{
    const bool same_sites = in->block_x == out->block_x && (in->block_y == 1 || in->block_y == out->block_y);
    return same_sites ? *value_at(in, x / in->block_x, y / in->block_y) : plane_between(in, x, y);
}

AVFrame *reference_shading(const AVFrame *in, const AVFrame *like, PixelFunction *change, const void *context)
{
    const Planes source = planes_of(in);
    Planes result = planes_like(like);
    Planes whole = planes_like(new_frame("yuv444p", in->width, in->height));
    EACH_SAMPLE(in, 0, x, y) {
        double pixel[] = {*value_at(&source.at[0], x, y), chroma_for(&source.at[1], &result.at[1], x, y),
                          chroma_for(&source.at[2], &result.at[2], x, y)};
        ycbcr_to_rgb(source.matrix, pixel);
        clip(pixel);
        change(context, pixel);
        clip(pixel);
        rgb_to_ycbcr(result.matrix, pixel);
        for (int i = 0; i < 3; i++)
            *value_at(&whole.at[i], x, y) = pixel[i];
        *value_at(&result.at[3], x, y) = *value_at(&source.at[3], x, y);
    }
    for (int i = 0; i < 3; i++) {
        const Plane *plane = &result.at[i];
        for (int k = 0; k < plane->width * plane->height; k++) {
            const int column = k % plane->width;
            const int row = k / plane->width;
            plane->values[k] = plane_between(&whole.at[i], plane->first_x - 0.5 + column * plane->block_x,
                                             plane->first_y - 0.5 + row * plane->block_y);
        }
    }
    return planes_store(&result, copy_frame(like));
}
