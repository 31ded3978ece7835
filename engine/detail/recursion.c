#include "recursion.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/mem.h>

#include "kernels/detail/hqdn3d.h"
#include "video/layout.h"

/* Strengths are in 8-bit levels. */
#define LEVEL 256.0
#define MAX_STRENGTH 252
#define FINE_DEPTH 16

DECLARE_GPU_KERNEL(hqdn3d_rows_8);
DECLARE_GPU_KERNEL(hqdn3d_rows_16);
DECLARE_GPU_KERNEL(hqdn3d_rows_fine);
DECLARE_GPU_KERNEL(hqdn3d_columns_8);
DECLARE_GPU_KERNEL(hqdn3d_columns_16);
DECLARE_GPU_KERNEL(hqdn3d_columns_fine);

/* Each of the first two has a spatial table and then a temporal one. A table of zeros follows, which copies alpha. */
typedef enum Kind { LUMA, CHROMA, UNTOUCHED } Kind;
#define TABLE_COUNT (2 * UNTOUCHED + 1)

/* The pull's share of a difference falls from 1, through a quarter at `strength`. The entries start zeroed. */
static void fill_table(int16_t *entries, bool is_fine, double strength)
{
    const double steepness = log(0.25) / log(1 - fmin(strength, MAX_STRENGTH) / 255 - 1e-5);
    const int bin = 1 << HQDN3D_BIN_BITS(is_fine);
    int16_t *middle = entries + HQDN3D_ENTRIES(is_fine) / 2;
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int i = 0; abs(i) < 2 || middle[i - direction]; i += direction) {
            const double difference = i * bin + (bin - 1) / 2.0;
            middle[i] = (int16_t)lrint(difference * pow(fmax(1 - fabs(difference) / LEVEL / 255, 0), steepness));
        }
    }
}

static int update_tables(Recursion *recursion, GpuStream *stream, const Strengths *strengths, bool is_fine)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, equal tables are made again
    const bool is_same = !memcmp(strengths, &recursion->tabled, sizeof(*strengths));
    if (recursion->tables.size && is_same && is_fine == recursion->is_fine)
        return 0;
    const size_t length = HQDN3D_ENTRIES(is_fine);
    int16_t *entries = av_calloc(TABLE_COUNT * length, sizeof(*entries));
    if (!entries)
        return AVERROR(ENOMEM);
    for (size_t kind = LUMA; kind < UNTOUCHED; kind++) {
        fill_table(entries + 2 * kind * length, is_fine, strengths->spatial[kind]);
        fill_table(entries + (2 * kind + 1) * length, is_fine, strengths->temporal[kind]);
    }
    const int status = gpu_buffer_write(stream, &recursion->tables, entries, TABLE_COUNT * length * sizeof(*entries));
    av_free(entries);
    recursion->tabled = *strengths;
    recursion->is_fine = is_fine;
    return status;
}

static Kind kind_of(const RecursionFrame *frame, int component)
{
    return component == ALPHA ? UNTOUCHED : component && !frame->is_rgb ? CHROMA : LUMA;
}

/* Marks what else is in a component's plane. Returns false if that makes a job for it needless. */
static bool leave_others(const RecursionFrame *frame, const Layout *layout, int component, Hqdn3dJob *job)
{
    const Kind kind = kind_of(frame, component);
    uint8_t mask[sizeof(job->other_bytes)] = {0};
    for (int i = 0; i < 4; i++) {
        if (i == component || !layout_has(layout, i) ||
            layout->components[i].plane != layout->components[component].plane)
            continue;
        const bool is_alike = kind_of(frame, i) == kind;
        if (i < component && (is_alike || kind == UNTOUCHED))
            return false;
        if (is_alike)
            continue;
        /* Luma and chroma in one plane take turns, and the second keeps what the first wrote. */
        job->others = kind == CHROMA ? job->target : job->source;
        for (size_t byte = layout->components[i].offset; byte < sizeof(mask); byte += job->source.step)
            memset(mask + byte, 0xFF, layout->bytes);
    }
    if (frame->is_hidden) {
        job->others = job->source;
        memset(mask, 0xFF, sizeof(mask));
    }
    memcpy(job->other_bytes, mask, sizeof(mask));
    return true;
}

/* Returns their count. They still lack widened pictures. */
static int list_jobs(const Recursion *recursion, const RecursionFrame *frame, const Layout *layout, Hqdn3dJob *jobs)
{
    const PlaneSizes sizes = plane_sizes(frame->in.format, frame->in.width, frame->in.height);
    const size_t table_bytes = HQDN3D_ENTRIES(recursion->is_fine) * sizeof(int16_t);
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (!layout_has(layout, i))
            continue;
        const int plane = layout->components[i].plane;
        const int step = layout->components[i].step;
        const Kind kind = kind_of(frame, i);
        Hqdn3dJob *job = &jobs[count];
        *job = (Hqdn3dJob){.source = {frame->in.planes[plane], frame->in.pitches[plane], step},
                           .target = {frame->out.planes[plane], frame->out.pitches[plane], step},
                           .spatial = recursion->tables.address + 2 * table_bytes * kind,
                           .count = sizes.row_bytes[plane] / layout->bytes,
                           .rows = sizes.rows[plane],
                           .channels = step / layout->bytes};
        job->temporal = job->spatial + (kind == UNTOUCHED ? 0 : table_bytes);
        job->tile_columns = blocks_for(job->count, HQDN3D_TILE_SAMPLES);
        count += leave_others(frame, layout, i, job);
    }
    return count;
}

static size_t widened_bytes(const Hqdn3dJob *job)
{
    return (size_t)job->tile_columns * blocks_for(job->rows, HQDN3D_TILE_ROWS) * HQDN3D_TILE_BYTES;
}

static int assign_widened(Recursion *recursion, GpuStream *stream, Hqdn3dJob *jobs, int count)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += 2 * widened_bytes(&jobs[i]);
    const int status = gpu_buffer_reserve(stream, &recursion->widened, size);
    for (int i = 0; i < count; i++) {
        jobs[i].across = i ? jobs[i - 1].previous + widened_bytes(&jobs[i - 1]) : recursion->widened.address;
        jobs[i].previous = jobs[i].across + widened_bytes(&jobs[i]);
    }
    return status;
}

/* No job has more rows than the first. */
static int launch(GpuStream *stream, const Layout *layout, Hqdn3dParams *params, int count)
{
    static const GpuKernel *const kernels[][2] = {{&GPU_KERNEL(hqdn3d_rows_8), &GPU_KERNEL(hqdn3d_columns_8)},
                                                  {&GPU_KERNEL(hqdn3d_rows_16), &GPU_KERNEL(hqdn3d_columns_16)},
                                                  {&GPU_KERNEL(hqdn3d_rows_fine), &GPU_KERNEL(hqdn3d_columns_fine)}};
    const int variant = layout->depth == FINE_DEPTH ? 2 : layout->bytes - 1;
    const GpuKernel *rows = kernels[variant][0];
    const GpuKernel *columns = kernels[variant][1];
    GpuGrid grid = {blocks_for(params->jobs[0].rows, HQDN3D_TILE_ROWS), count, HQDN3D_TILE_ROWS, 1};
    int status = gpu_launch(stream, rows, grid, params);

    grid = (GpuGrid){0, count, HQDN3D_COLUMN_THREADS, 1};
    for (int i = 0; i < count; i++)
        grid.blocks_x = FFMAX(grid.blocks_x, params->jobs[i].tile_columns);
    if (count == 2 && params->jobs[0].target.address == params->jobs[1].target.address) {
        grid.blocks_y = 1;
        status = status < 0 ? status : gpu_launch(stream, columns, grid, params);
        params->jobs[0] = params->jobs[1];
    }
    return status < 0 ? status : gpu_launch(stream, columns, grid, params);
}

int recursion_run(Recursion *recursion, GpuStream *stream, const RecursionFrame *frame)
{
    Layout layout;
    layout_of(frame->in.format, &layout);
    int status = update_tables(recursion, stream, &frame->strengths, layout.depth == FINE_DEPTH);
    if (status < 0)
        return status;
    Hqdn3dParams params = {.mask = (((1U << layout.depth) - 1) << layout.shift) * 0x10001,
                           .spare_bits = 16 - layout.depth - layout.shift,
                           .middles = (HQDN3D_HIGHEST >> (layout.depth + 1)) * 0x10001U,
                           .starts = frame->starts};
    const int count = list_jobs(recursion, frame, &layout, params.jobs);
    status = assign_widened(recursion, stream, params.jobs, count);
    return status < 0 ? status : launch(stream, &layout, &params, count);
}

void recursion_free(Recursion *recursion, GpuStream *stream)
{
    gpu_buffer_free(stream, &recursion->tables);
    gpu_buffer_free(stream, &recursion->widened);
}
