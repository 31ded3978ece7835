/* Warps all planes, a tile at a time. A tile that cannot be staged is read in place, half a column to a thread. */
#if MESH
#include "mesh.cuh"
#else
#include "matrix.cuh"
#endif

#include "staged.cuh"

/* A thread's samples within its tile, and where the tile's first row of them goes. */
struct Strip {
    int x, first, end;
    DeviceAddress out;
};

DEVICE void put(const WarpJob &job, const Strip &strip, int y, int channel, uint32_t sample)
{
    store_unsigned<SAMPLE_BYTES>(indexed(strip.out + channel * SAMPLE_BYTES, y, job.out.pitch), sample);
}

DEVICE bool is_all_fill(const WarpJob &job, const Tile &tile)
{
    bool is_outside = false;
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        is_outside |= static_cast<float>(tile.box.last[axis] + 1) < job.low[axis] ||
                      static_cast<float>(tile.box.first[axis] - 1) > job.high[axis];
    return tile.flags & WARP_HIDDEN || (is_outside && !(tile.flags & WARP_LISTED));
}

DEVICE void fill_strip(const WarpParams &params, const WarpJob &job, const Strip &strip)
{
    UNROLL_BY(1)
    for (int channel = 0; channel < job.channels; channel++) {
        const uint32_t sample = finish_sample(params, job, channel, 0, fill_of(params, job, channel), 0);
        UNROLL_BY(4)
        for (int y = strip.first; y < strip.end; y++)
            put(job, strip, y, channel, sample);
    }
}

/* Leaves out the samples at a seam. */
DEVICE void warp_bilinear_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Strip &strip)
{
    constexpr int in_flight = FINE ? 1 : 4;
    const Column column = column_of<false>(tile, strip.x);
    UNROLL_BY(1)
    for (int channel = 0; channel < job.channels; channel++) {
        const float fill = fill_of(params, job, channel);
        UNROLL_BY(1)
        for (int top = strip.first; top < strip.end; top += in_flight) {
            Spot spots[in_flight];
            uint32_t samples[in_flight];
            UNROLL
            for (int k = 0; k < in_flight; k++)
                spots[k] = spot_in_column<false>(params, tile, column, smaller(top + k, strip.end - 1));
            UNROLL
            for (int k = 0; k < in_flight; k++)
                samples[k] = finish_sample(params, job, channel, read_bilinear(params, job, channel, spots[k]), fill,
                                           coverage_of(job, spots[k]));
            UNROLL
            for (int k = 0; k < in_flight; k++) {
                if (top + k < strip.end && !spots[k].seam)
                    put(job, strip, top + k, channel, samples[k]);
            }
        }
    }
}

DEVICE void warp_any_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Strip &strip,
                           bool only_seams)
{
    const Column column = column_of<true>(tile, strip.x);
    UNROLL_BY(1)
    for (int y = strip.first; y < strip.end; y++) {
        const Spot spot = spot_in_column<true>(params, tile, column, y);
        if (only_seams && !spot.seam)
            continue;
        const float coverage = coverage_of(job, spot);
        UNROLL_BY(1)
        for (int channel = 0; channel < job.channels; channel++) {
            float value = 0;
            if (spot.seam)
                value = read_seam(params, job, channel, spot);
            else if (coverage > 0)
                value = read_shaped(params, job, channel, spot);
            const float fill = coverage < 1 ? fill_of(params, job, channel) : 0;
            put(job, strip, y, channel, finish_sample(params, job, channel, value, fill, coverage));
        }
    }
}

DEVICE void warp_in_place(const WarpParams &params, const WarpJob &job, const Tile &tile, int left, int top)
{
    const int x = thread_x() % WARP_TILE;
    const int first = thread_x() / WARP_TILE * WARP_RUN;
    const Strip strip = {x, first, smaller(first + WARP_RUN, job.out_size[1] - top),
                         row_address(job.out, top) + (left + x) * job.out.step};
    if (left + x >= job.out_size[0])
        return;
    if (is_all_fill(job, tile)) {
        fill_strip(params, job, strip);
        return;
    }
    const bool is_bilinear = params.radius == 1 && !(tile.flags & WARP_WIDENED);
    if (is_bilinear)
        warp_bilinear_strip(params, job, tile, strip);
    if (!is_bilinear || tile.flags & WARP_SEAMED)
        warp_any_strip(params, job, tile, strip, is_bilinear);
}

/* Returns false if the tile is still to be done. The whole block must call it. */
DEVICE bool warp_staged(const WarpParams &params, const WarpJob &job, const Tile &tile, int left, int top, bool exists)
{
    SHARED(uint32_t, stages, WARP_BLOCK_TILES * STAGE_WORDS);
    uint32_t *words = stages + thread_y() * STAGE_WORDS;
    const int x = thread_x() % (WARP_TILE / WARP_RUN) * WARP_RUN;
    const int y = thread_x() / (WARP_TILE / WARP_RUN);
    const int width = job.out_size[0] - left;
    Stage stage;
    Row row = {};
    const bool fits =
        plan_stage(job, tile.box, stage) && exists && !tile.flags && (width >= WARP_TILE || width == WARP_RUN);
    if (fits) {
        row = row_of(tile, y);
        fill_stage(params, job, tile.box, stage, words);
    }
    barrier();
    if (!fits || x >= width || top + y >= job.out_size[1])
        return fits;
    const DeviceAddress out = row_address(job.out, top + y) + (left + x) * job.out.step;
    if (job.channels == 1)
        warp_run<1>(params, row, stage, words, x, out);
    else if (job.channels == 2)
        warp_run<2>(params, row, stage, words, x, out);
    else if constexpr (SAMPLE_BYTES == 1)
        warp_run<4>(params, row, stage, words, x, out);
    return true;
}

KERNEL(KERNEL_NAME, WarpParams, WARP_THREADS, (FINE ? 4 : 8))
{
    int plane = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        plane += block_y() >= params.jobs[i].first_row;
    const WarpJob &job = params.jobs[plane];
    const int first = block_x() * WARP_BLOCK_TILES * WARP_TILE;
    if (first >= job.out_size[0])
        return;
    const int left = first + thread_y() * WARP_TILE;
    const int top = (block_y() - job.first_row) * WARP_TILE;
    const bool exists = left < job.out_size[0];
    const Tile tile = find_tile(params, job, exists ? left : first, top);
    if (FINE || !job.is_staged || !warp_staged(params, job, tile, left, top, exists))
        warp_in_place(params, job, tile, left, top);
}
