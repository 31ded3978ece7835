#include "reduction.h"

#include <libavutil/common.h>

/* For each plane: enough to fill a large GPU, and few enough results to add up at once. */
#define MAX_SUM_BLOCKS 512
#define EVERY_COMPONENT (-1)

DECLARE_GPU_KERNEL(measure_sums_8);
DECLARE_GPU_KERNEL(measure_sums_16);
DECLARE_GPU_KERNEL(measure_lines);
DECLARE_GPU_KERNEL(measure_ssim_8);
DECLARE_GPU_KERNEL(measure_ssim_16);
DECLARE_GPU_KERNEL(changed_blocks_8);
DECLARE_GPU_KERNEL(changed_blocks_16);
DECLARE_GPU_KERNEL(level_counts_8);
DECLARE_GPU_KERNEL(level_counts_16);

static const GpuKernel *kernel_for(const MeasureParams *params)
{
    if (params->quantity == BRIGHT_LINES)
        return &GPU_KERNEL(measure_lines);
    if (params->quantity == DISSIMILARITY)
        return params->bytes == 1 ? &GPU_KERNEL(measure_ssim_8) : &GPU_KERNEL(measure_ssim_16);
    if (params->quantity == CHANGED_BLOCKS)
        return params->bytes == 1 ? &GPU_KERNEL(changed_blocks_8) : &GPU_KERNEL(changed_blocks_16);
    if (params->quantity == LEVEL_COUNTS)
        return params->bytes == 1 ? &GPU_KERNEL(level_counts_8) : &GPU_KERNEL(level_counts_16);
    return params->bytes == 1 ? &GPU_KERNEL(measure_sums_8) : &GPU_KERNEL(measure_sums_16);
}

static int windows_along(int samples)
{
    return samples / 4 - 1;
}

static int strips_of(const MeasuredPlane *plane)
{
    return blocks_for(plane->row_bytes, LINES_STRIP_BYTES);
}

static int blocks_of(const MeasureParams *params, const MeasuredPlane *plane)
{
    const int row_blocks = blocks_for(plane->rows, MEASURE_WARPS);
    if (params->quantity == BRIGHT_LINES)
        return plane == params->planes ? strips_of(plane) + row_blocks : 0;
    if (params->quantity == CHANGED_BLOCKS)
        return blocks_for(blocks_for(plane->row_bytes / params->bytes, CHANGE_TILE_SAMPLES) *
                              blocks_for(FFMAX(windows_along(plane->rows), 1), CHANGE_TILE_ROWS),
                          MEASURE_WARPS);
    if (params->quantity != DISSIMILARITY)
        return FFMIN(row_blocks, MAX_SUM_BLOCKS);
    return blocks_for(blocks_for(plane->row_bytes, SSIM_TILE_BYTES) *
                          blocks_for(windows_along(plane->rows), SSIM_TILE_ROWS),
                      MEASURE_WARPS);
}

/* Returns the count of blocks. */
static int list_planes(Reduction *reduction, const Image images[2])
{
    MeasureParams *params = &reduction->params;
    int blocks = 0;
    for (int i = 0; i < 4; i++) {
        const Component *component = &images[0].components[i];
        if (!(reduction->components >> i & 1) || !image_has(&images[0], i))
            continue;
        const int lanes = component->grid.step / params->bytes;
        const int offset = images[0].layout.components[i].offset;
        const bool joins_previous = lanes == 2 && i == 2;
        params->plane_count += !joins_previous;
        reduction->component_of[params->plane_count - 1][offset / params->bytes] = i;
        if (joins_previous)
            continue;

        MeasuredPlane *plane = &params->planes[params->plane_count - 1];
        const SampleGrid *other = &images[1].components[i].grid;
        *plane = (MeasuredPlane){.addresses = {component->grid.address - offset, other->address - offset},
                                 .pitches = {component->grid.pitch, other->pitch},
                                 .row_bytes = component->x.count * component->grid.step,
                                 .rows = component->y.count,
                                 .lanes = lanes,
                                 .first_block = blocks,
                                 .first_lane = plane == params->planes ? 0 : plane[-1].first_lane + plane[-1].lanes};
        plane->blocks = blocks_of(params, plane);
        blocks += plane->blocks;
    }
    return blocks;
}

static GpuGrid describe(Reduction *reduction, const Image images[2])
{
    const Layout *layout = &images[0].layout;
    const int highest_code = (1 << layout->depth) - 1;
    MeasureParams *params = &reduction->params;
    *params = (MeasureParams){.quantity = reduction->quantity,
                              .bytes = layout->bytes,
                              .shift = layout->shift,
                              .highest_code = highest_code,
                              .threshold = FFMIN(reduction->threshold, highest_code),
                              .limits = {reduction->limits[0], reduction->limits[1]}};
    return (GpuGrid){list_planes(reduction, images), 1, MEASURE_THREADS / MEASURE_WARPS, MEASURE_WARPS};
}

int count_levels(GpuStream *stream, const Image *image, DeviceAddress counts)
{
    Reduction reduction = {LEVEL_COUNTS, COLOUR_COMPONENTS};
    return reduction_run_into(&reduction, stream, (const Image[]){*image, *image}, counts);
}

int reduction_run(Reduction *reduction, GpuStream *stream, const Image images[2])
{
    MeasureParams *params = &reduction->params;
    const GpuGrid grid = describe(reduction, images);
    const int status =
        gpu_readback_map(stream, reduction->readback, grid.blocks_x * sizeof(BlockResult), &params->results);
    return status < 0 ? status : gpu_launch(stream, kernel_for(params), grid, params);
}

size_t reduction_result_size(Reduction *reduction, const Image *image)
{
    return describe(reduction, (const Image[]){*image, *image}).blocks_x * sizeof(BlockResult);
}

int reduction_run_into(Reduction *reduction, GpuStream *stream, const Image images[2], DeviceAddress results)
{
    const GpuGrid grid = describe(reduction, images);
    reduction->params.results = results;
    return gpu_launch(stream, kernel_for(&reduction->params), grid, &reduction->params);
}

Total reduction_total_of(const Reduction *reduction, int component)
{
    const MeasureParams *params = &reduction->params;
    const BlockResult *results = reduction->readback->bytes;
    Total total = {0};
    for (int i = 0; i < params->plane_count; i++) {
        const MeasuredPlane *plane = &params->planes[i];
        const int columns = plane->row_bytes / params->bytes / plane->lanes;
        for (int lane = 0; lane < plane->lanes; lane++) {
            if (component != EVERY_COMPONENT && component != reduction->component_of[i][lane])
                continue;
            uint64_t sum = 0;
            for (int block = 0; block < plane->blocks; block++)
                sum += results[plane->first_block + block].lanes[lane];
            const bool windowed = params->quantity == DISSIMILARITY;
            total.sum += windowed ? (double)sum / SSIM_UNIT : (double)sum;
            total.terms += windowed ? windows_along(columns) * windows_along(plane->rows) : columns * plane->rows;
        }
    }
    return total;
}

Total reduction_total(const Reduction *reduction)
{
    return reduction_total_of(reduction, EVERY_COMPONENT);
}

static bool is_flagged(const Reduction *reduction, int first_block, int lines_per_block, int line)
{
    const BlockResult *results = reduction->readback->bytes;
    return results[first_block + line / lines_per_block].lanes[0] >> line % lines_per_block & 1;
}

bool reduction_column_is_bright(const Reduction *reduction, int x)
{
    return is_flagged(reduction, 0, LINES_STRIP_BYTES / reduction->params.bytes, x);
}

bool reduction_row_is_bright(const Reduction *reduction, int y)
{
    return is_flagged(reduction, strips_of(&reduction->params.planes[0]), MEASURE_WARPS, y);
}
