#include "weighted_error.h"

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "kernels/measure/xpsnr.h"

#define UHD_AREA (3840.0 * 2160)
#define UHD_BLOCK_SIDE 128
#define LARGEST_UNHALVED_AREA (2048 * 1152)
#define LARGEST_SMOOTHED_AREA (640 * 480)
#define TEMPORAL_GAIN 2
/* In a halved picture, FFmpeg gives no spatial activity to a last column of blocks that is no wider than this. */
#define NARROW_COLUMN 14
#define CACHE_LINE 128

DECLARE_GPU_KERNEL(xpsnr_8);
DECLARE_GPU_KERNEL(xpsnr_16);
DECLARE_GPU_KERNEL(xpsnr_halved_8);
DECLARE_GPU_KERNEL(xpsnr_halved_16);

typedef struct Blocks {
    int side, cell_side;
    int columns, rows;
    bool weighted; /* a tiny picture gets plain PSNR */
} Blocks;

/* One side of a block. */
typedef struct Span {
    int samples;
    int in_cells, in_inner_cells; /* samples in whole cells, and in those of them that have a neighbour on both sides */
    bool is_sliver;               /* all of it is within a cell of the picture's edge */
} Span;

static Blocks blocks_of(const Video *video)
{
    const int area = video->width * video->height;
    const int fitting_side = 4 * (int)lround(UHD_BLOCK_SIDE / 4.0 * sqrt(area / UHD_AREA));
    const int side = fitting_side ? fitting_side : UHD_BLOCK_SIDE;
    return (Blocks){side, area > LARGEST_UNHALVED_AREA ? 2 : 1, blocks_for(video->width, side),
                    blocks_for(video->height, side), fitting_side > 0};
}

static const GpuKernel *kernel_for(const Blocks *blocks, const Layout *layout)
{
    if (blocks->cell_side == 2)
        return layout->bytes == 1 ? &GPU_KERNEL(xpsnr_halved_8) : &GPU_KERNEL(xpsnr_halved_16);
    return layout->bytes == 1 ? &GPU_KERNEL(xpsnr_8) : &GPU_KERNEL(xpsnr_16);
}

static bool has_v_first(const Layout *layout)
{
    return layout->components[1].offset > layout->components[2].offset;
}

static void list_planes(XpsnrParams *params, const Image images[2], int block_side)
{
    const Layout *layout = &images[0].layout;
    params->plane_count = !layout->has_chroma ? 1 : layout->components[1].step > layout->bytes ? 2 : 3;
    for (int i = 0; i < params->plane_count; i++) {
        const int index = component_for_plane(&images[0], i);
        const Component *first = &images[0].components[index];
        const Component *second = &images[1].components[index];
        const int offset = layout->components[index].offset;
        params->planes[i] =
            (XpsnrPlane){.addresses = {first->grid.address - offset, second->grid.address - offset},
                         .pitches = {first->grid.pitch, second->grid.pitch},
                         .row_bytes = first->x.count * first->grid.step,
                         .rows = first->y.count,
                         .block_bytes = (block_side >> (i ? layout->chroma_shift_x : 0)) * first->grid.step,
                         .block_rows = block_side >> (i ? layout->chroma_shift_y : 0)};
    }
}

/* The first picture of a size and format follows black ones. */
static int advance_history(WeightedError *self, GpuStream *stream, const Video *video, int cell_side,
                           XpsnrParams *params)
{
    if (video->format != self->video.format || video->width != self->video.width || video->height != self->video.height)
        self->count = 0;
    self->video = *video;
    params->cells_pitch = FFALIGN(params->planes[0].row_bytes, CACHE_LINE);
    const size_t size = (size_t)params->cells_pitch * blocks_for(video->height, cell_side);
    const int slots = 2 + self->second_order;
    const int status = gpu_buffer_reserve(stream, &self->history, slots * size);
    if (status < 0)
        return status;
    for (int i = 0; i < 2; i++) {
        const int64_t earlier = self->count - 1 - (self->second_order ? i : 0);
        params->earlier_cells[i] = earlier < 0 ? 0 : self->history.address + earlier % slots * size;
    }
    params->cells = self->history.address + self->count++ % slots * size;
    return 0;
}

static int reserve_weights(WeightedError *self, int count)
{
    if (count <= self->weight_count)
        return 0;
    av_free(self->weights);
    self->weights = av_malloc_array(count, sizeof(*self->weights));
    self->weight_count = self->weights ? count : 0;
    return self->weights ? 0 : AVERROR(ENOMEM);
}

int weighted_error_run(WeightedError *self, GpuStream *stream, const Video *video, const Image images[2],
                       Readback *readback)
{
    const Layout *layout = &images[0].layout;
    const Blocks blocks = blocks_of(video);
    const int count = blocks.columns * blocks.rows;
    XpsnrParams params = {.shift = layout->shift, .highest_code = (1U << layout->depth) - 1};
    list_planes(&params, images, blocks.side);
    int status = reserve_weights(self, count);
    if (status < 0 || (status = advance_history(self, stream, video, blocks.cell_side, &params)) < 0 ||
        (status = gpu_readback_map(stream, readback, count * sizeof(XpsnrSums), &params.results)) < 0)
        return status;
    const GpuGrid grid = {blocks.columns, blocks.rows, MEASURE_THREADS / MEASURE_WARPS, MEASURE_WARPS};
    return gpu_launch(stream, kernel_for(&blocks, layout), grid, &params);
}

static Span span_of(const Blocks *blocks, int index, int extent)
{
    const int cell = blocks->cell_side;
    const int begin = index * blocks->side;
    const int end = FFMIN(begin + blocks->side, extent);
    const int cells_end = extent & -cell;
    return (Span){end - begin, FFMIN(end, cells_end) - begin, FFMIN(end, cells_end - cell) - FFMAX(begin, cell),
                  FFMIN(end, extent - cell) <= FFMAX(begin, cell)};
}

static double weight_of(const XpsnrSums *sums, const Blocks *blocks, Span across, Span down, double least_activity)
{
    if (!blocks->weighted || across.is_sliver || down.is_sliver)
        return 1;
    double activity = TEMPORAL_GAIN * (double)sums->temporal / (across.in_cells * down.in_cells);
    if (down.in_inner_cells > 0 && (blocks->cell_side == 1 || across.samples > NARROW_COLUMN))
        activity += (double)sums->spatial / (across.in_inner_cells * down.in_inner_cells);
    return 1 / FFMAX(activity, least_activity);
}

/* In reading order, each weight is held down to the largest of those to its left, to its right and above. As in
 * FFmpeg, the last block of a single row is left alone. */
static void smooth(double *weights, const Blocks *blocks)
{
    const int count = blocks->columns * blocks->rows - (blocks->rows == 1);
    for (int i = 0; i < count; i++) {
        const int column = i % blocks->columns;
        const double left = column ? weights[i - 1] : 0;
        const double right = column + 1 < blocks->columns ? weights[i + 1] : 0;
        const double above = i >= blocks->columns ? weights[i - blocks->columns] : 0;
        const double limit = FFMAX3(left, right, above);
        if (limit > 0)
            weights[i] = FFMIN(weights[i], limit);
    }
}

void weighted_error_totals(WeightedError *self, const Video *video, const Readback *readback, double totals[3])
{
    const XpsnrSums *sums = readback->bytes;
    const Blocks blocks = blocks_of(video);
    const int area = video->width * video->height;
    Layout layout;
    layout_of(video->format, &layout);
    const double least_activity = 1 << (layout.depth - 6);
    for (int row = 0, i = 0; row < blocks.rows; row++) {
        const Span down = span_of(&blocks, row, video->height);
        for (int column = 0; column < blocks.columns; column++, i++)
            self->weights[i] =
                weight_of(&sums[i], &blocks, span_of(&blocks, column, video->width), down, least_activity);
    }
    if (area <= LARGEST_SMOOTHED_AREA)
        smooth(self->weights, &blocks);

    double weighted[3] = {0};
    for (int i = 0; i < blocks.columns * blocks.rows; i++) {
        for (int component = 0; component < 3; component++)
            weighted[component] += (double)(int64_t)sums[i].squared_errors[component] * self->weights[i];
    }
    if (has_v_first(&layout))
        FFSWAP(double, weighted[1], weighted[2]);
    /* The activity of a typical picture, which keeps scores near those of PSNR. */
    const double typical = blocks.weighted ? sqrt(ldexp(sqrt(UHD_AREA / area), 2 * layout.depth - 5)) : 1;
    for (int component = 0; component < 3; component++)
        totals[component] = round(weighted[component] * typical);
}

void weighted_error_free(WeightedError *self, GpuStream *stream)
{
    gpu_buffer_free(stream, &self->history);
    av_freep(&self->weights);
}
