#include "warp_filter.h"

Warp warp_filter_start(const WarpFilter *self, WarpShape usual)
{
    const bool as_stock = self->gpu.filter.as_stock;
    return (Warp){.by_plane = as_stock,
                  .shape = self->shape < 0 ? usual : (WarpShape)self->shape,
                  .antialiasing = self->antialiases && !as_stock ? ANTIALIAS_CLEAR_SHRINKING : ANTIALIAS_NEVER};
}

typedef bool SideDataTest(enum AVFrameSideDataType type);

static SideDataTest *stale_test(const WarpFilter *self)
{
    return self->is_stale ? self->is_stale : side_data_depends_on_size;
}

int warp_filter_configure(WarpFilter *self, const Video *video, const LinkInfo *input, LinkInfo *output)
{
    filter_drop_link_side_data(&self->gpu.filter, stale_test(self));
    return type_of(&self->gpu)->needs & OUTPUT_LIKE_INPUT ? 0 : output_configure(&self->gpu, video, input, output);
}

int warp_filter_new_output(Turn *turn, const Video *video, AVFrame **output)
{
    const int status = turn_new_output(turn, turn->inputs[0], video, output);
    if (status >= 0)
        drop_stale_side_data(turn->gpu, *output, stale_test((const WarpFilter *)turn->gpu));
    return status;
}

int warp_filter_run(WarpFilter *self, Turn *turn, const Warp *warp, const Video *video)
{
    AVFrame *output;
    const int status = warp_filter_new_output(turn, video, &output);
    if (status < 0)
        return status;
    const Image in = image_of_frame(turn->inputs[0]);
    const Image out = image_of_frame(output);
    return warp_run(&self->stage, &self->gpu.stream, warp, &in, &out);
}

void warp_filter_uninit(Filter *filter)
{
    WarpFilter *self = (WarpFilter *)filter;
    warp_stage_free(&self->stage, &self->gpu.stream);
}
