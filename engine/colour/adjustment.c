#include "adjustment.h"

#include <math.h>

Codes codes_to_adjust(const Video *video)
{
    Video yuv = *video;
    if (video_matrix(video) == AVCOL_SPC_RGB) {
        yuv.format = AV_PIX_FMT_YUV444P16;
        video_choose_colours(&yuv, &(Video){.format = AV_PIX_FMT_RGB24, .primaries = video->primaries},
                             AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_MPEG);
    }
    Layout layout;
    layout_of(yuv.format, &layout);
    const double unit = (double)(1 << (layout.depth - 8)) / ((1 << layout.depth) - 1);
    return (Codes){yuv, video_is_full_range(&yuv) ? 1 : 255 * unit, 128 * unit};
}

void adjust_codes(ColourSteps *steps, const Codes *codes, Affine map, const ColourStep *curve)
{
    if (!curve && affine_same(map, affine_scaling(1, 0)))
        return;
    colour_steps_to_codes(steps, &codes->video);
    colour_steps_map(steps, map);
    colour_steps_clip(steps);
    if (curve)
        colour_steps_add(steps, *curve);
    colour_steps_from_codes(steps, &codes->video);
}

double limited_value(const Expression *expression, const Variables *variables, double low, double neutral, double high)
{
    const double value = expression_value(expression, variables);
    return isnan(value) ? neutral : av_clipd(value, low, high);
}
