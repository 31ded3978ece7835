#include "luma.h"

#include <libavutil/common.h>

#define ROW_ALIGNMENT 128

LumaPair luma_of(const PicturePair *pair)
{
    const Layout *layout = &pair->reference.layout;
    return (LumaPair){pair->reference.components[0].grid, pair->distorted.components[0].grid, layout->depth,
                      layout->shift};
}

int luma_size(const Feature *feature, const PicturePair *pair, int least, int *width, int *height)
{
    *width = pair->reference.components[0].x.count;
    *height = pair->reference.components[0].y.count;
    if (*width >= least && *height >= least)
        return 0;
    return FEATURE_ERROR(feature,
                         "The feature %s needs pictures of at least %dx%d, and these are %dx%d. Scale both up.",
                         feature->type->name, least, least, *width, *height);
}

SampleGrid plan_grid(size_t *size, int width, int height, int step)
{
    const SampleGrid grid = {*size, FFALIGN(width * step, ROW_ALIGNMENT), step};
    *size += (size_t)grid.pitch * height;
    return grid;
}
