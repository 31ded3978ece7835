#include "lines.h"

#include <libavutil/common.h>

#include "kernels/draw/lines.h"

DECLARE_GPU_KERNEL(lines);

/* A stock coat leaves whole 255ths, so this only makes up for float error. */
#define STOCK_ROUNDING (1.0F / 512)

static LinesAxis axis_for(const Lines *lines, int64_t start, int64_t length, int size)
{
    const int64_t gap_start = start + lines->thickness;
    if (lines->is_grid) {
        const int period = (int)av_clip64(length, 1, LINES_MAX_PERIOD);
        return (LinesAxis){.end = size,
                           .phase = (int)((period - gap_start % period) % period),
                           .period = period,
                           .gap = (int)av_clip64((int64_t)period - lines->thickness, 0, period)};
    }
    const int first = (int)av_clip64(gap_start, 0, size);
    return (LinesAxis){.start = (int)av_clip64(start, 0, size),
                       .end = (int)av_clip64(start + length, 0, size),
                       .phase = LINES_MAX_PERIOD - first,
                       .period = LINES_MAX_PERIOD,
                       .gap = (int)av_clip64(start + length - lines->thickness, first, size) - first};
}

static bool set_axes(LinesParams *params, const Lines *lines, int width, int height)
{
    params->x = axis_for(lines, lines->cell.x, lines->cell.width, width);
    params->y = axis_for(lines, lines->cell.y, lines->cell.height, height);
    return lines->thickness > 0 && params->x.start < params->x.end && params->y.start < params->y.end;
}

bool lines_show(const Lines *lines, int width, int height)
{
    LinesParams params;
    return set_axes(&params, lines, width, height);
}

/* False if the brush leaves the plane alone. */
static bool set_colours(LinesJob *job, const Image *image, int plane, const Brush *brush)
{
    const Layout *layout = &image->layout;
    bool paints = false;
    for (int c = 0; c < 4; c++) {
        const SampleGrid *grid = &image->components[c].grid;
        const bool is_inverted = c == 0 || (c != ALPHA && image->matrix == AVCOL_SPC_RGB);
        if (!image_has(image, c) || image->components[c].plane != plane ||
            (brush->inverts ? !is_inverted : c == ALPHA && !brush->replaces))
            continue;
        const double opacity = brush->replaces ? 1 : brush->opacity;
        for (int lane = (int)(grid->address - job->address) / layout->bytes; lane < 4; lane += 1 << job->pixel_shift) {
            job->slopes[lane] = (float)(brush->inverts ? -2 : -opacity);
            job->biases[lane] =
                (float)(brush->inverts ? (1 << layout->depth) - 1 : opacity * (brush->samples[c] >> layout->shift));
        }
        paints = true;
    }
    return paints;
}

int lines_paint(GpuStream *stream, const Image *image, const Lines *lines, const Brush *brush)
{
    const Layout *layout = &image->layout;
    const int width = image->components[0].x.count;
    const int height = image->components[0].y.count;
    LinesParams params = {.bytes = layout->bytes,
                          .shift = layout->shift,
                          .mask = image_mask(image),
                          .rounding = brush->as_stock ? STOCK_ROUNDING : 0.5F};
    if (!set_axes(&params, lines, width, height))
        return 0;
    params.x.doubled = width % 2 && !brush->as_stock ? width - 1 : -1;
    params.y.doubled = height % 2 && !brush->as_stock ? height - 1 : -1;

    GpuGrid grid = {.threads_x = LINES_THREADS_X, .threads_y = LINES_THREADS_Y};
    for (int plane = 0; plane < 4 && image_plane(image, plane); plane++) {
        const Component *first = image_plane(image, plane);
        const int pixels = first->x.spacing * first->y.spacing;
        LinesJob job = {.address = first->grid.address,
                        .pitch = first->grid.pitch,
                        .first_vector = params.x.start / first->x.spacing * first->grid.step / VECTOR_ALIGNMENT,
                        .top = params.y.start / first->y.spacing,
                        .pixel_shift = av_log2(first->grid.step / layout->bytes),
                        .shift_x = av_log2(first->x.spacing),
                        .shift_y = av_log2(first->y.spacing),
                        .coats = brush->as_stock ? pixels : 1,
                        .pixel_share = brush->as_stock ? 1 : 1 / (float)pixels};
        if (!set_colours(&job, image, plane, brush))
            continue;
        const int end = blocks_for(blocks_for(params.x.end, first->x.spacing) * first->grid.step, VECTOR_ALIGNMENT);
        const int rows = blocks_for(params.y.end, first->y.spacing) - job.top;
        grid.blocks_x = FFMAX(grid.blocks_x, blocks_for(end - job.first_vector, LINES_THREADS_X));
        grid.blocks_y = FFMAX(grid.blocks_y, blocks_for(rows, LINES_THREADS_Y * LINES_ROWS));
        params.jobs[grid.blocks_z++] = job;
    }
    return gpu_launch(stream, &GPU_KERNEL(lines), grid, &params);
}
