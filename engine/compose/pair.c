#include "pair.h"

#include <libavutil/common.h>

#include "conform.h"

static bool is_aligned(const Image *image)
{
    bool aligned = true;
    for (int plane = 0; plane < 4 && image_plane(image, plane); plane++) {
        const SampleGrid *grid = &image_plane(image, plane)->grid;
        aligned &= grid->pitch > 0 && grid_is_aligned(grid);
    }
    return aligned;
}

int conformed_image(Converter *converter, GpuFilter *gpu, const AVFrame *frame, const Video *video, Image *image)
{
    Pass pass;
    *image = image_of_frame(frame);
    const int status = pass_conforming(&pass, frame, video, gpu);
    if (status < 0 ||
        (pass_keeps_places(&pass, frame->width, frame->height) && same_samples(&pass.in, video) && is_aligned(image)))
        return status;
    return convert_frame(converter, &gpu->stream, &pass, frame, image);
}

PicturePair pair_of(const Image *first, const Image *second, const Image *target)
{
    const Layout *layout = &target->layout;
    PicturePair pair = {.bytes = layout->bytes, .shift = layout->shift, .highest = (1U << layout->depth) - 1};
    for (int i = 0; i < 4 && image_plane(target, i); i++) {
        const Component *leading = image_plane(target, i);
        pair.planes[pair.plane_count++] = (PlanePair){
            .sources = {image_plane(first, i)->grid, second ? image_plane(second, i)->grid : (SampleGrid){0}},
            .target = leading->grid,
            .row_bytes = leading->x.count * leading->grid.step,
            .rows = leading->y.count,
            .pixel_shift = av_log2(leading->grid.step / layout->bytes),
            .shift_x = leading->x.spacing / 2,
            .shift_y = leading->y.spacing / 2};
    }
    return pair;
}

int lane_component(const Image *image, int plane, int lane)
{
    const SampleGrid *leading = &image_plane(image, plane)->grid;
    const DeviceAddress address = leading->address + lane * image->layout.bytes % leading->step;
    int component = 0;
    while (component < ALPHA && image->components[component].grid.address != address)
        component++;
    return component;
}

int pair_row_bytes(const PicturePair *pair)
{
    return FFMAX(pair->planes[0].row_bytes, pair->planes[1].row_bytes);
}

GpuGrid pair_grid(const PicturePair *pair)
{
    return (GpuGrid){blocks_for(pair_row_bytes(pair), PAIR_THREADS_X * VECTOR_ALIGNMENT),
                     blocks_for(pair->planes[0].rows, PAIR_THREADS_Y * PAIR_ROWS), PAIR_THREADS_X, PAIR_THREADS_Y,
                     pair->plane_count};
}
