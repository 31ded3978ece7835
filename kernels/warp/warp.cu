/* Warps all planes, a tile at a time and half a column to a thread. A tile that cannot be staged is read in place. */
#if MESH
#include "mesh.cuh"
#else
#include "matrix.cuh"
#endif

#include "staged.cuh"

DEVICE void put(const WarpParams &params, const WarpJob &job, const Strip &strip, int y, int channel, uint32_t code)
{
    store_unsigned<SAMPLE_BYTES>(indexed(strip.out + channel * SAMPLE_BYTES, y, job.out.pitch),
                                 code << (SAMPLE_BYTES == 1 ? 0 : params.shift));
}

DEVICE void fill_strip(const WarpParams &params, const WarpJob &job, const Strip &strip)
{
    UNROLL_BY(1)
    for (int channel = 0; channel < job.channels; channel++) {
        const uint32_t sample = finish_code(params, job, channel, 0, fill_of(params, job, channel), 0);
        UNROLL_BY(4)
        for (int y = 0; y < strip.count; y++)
            put(params, job, strip, y, channel, sample);
    }
}

/* Leaves out the samples at a seam. */
DEVICE void warp_bilinear_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                                const Strip &strip)
{
    constexpr int in_flight = FINE ? 1 : 4;
    UNROLL_BY(1)
    for (int channel = 0; channel < job.channels; channel++) {
        const float fill = fill_of(params, job, channel);
        UNROLL_BY(1)
        for (int top = 0; top < strip.count; top += in_flight) {
            Spot spots[in_flight];
            uint32_t samples[in_flight];
            UNROLL
            for (int k = 0; k < in_flight; k++)
                spots[k] = spot_in_column<false>(params, tile, column, smaller(top + k, strip.count - 1));
            UNROLL
            for (int k = 0; k < in_flight; k++)
                samples[k] = finish_code(params, job, channel, read_bilinear(params, job, channel, spots[k]), fill,
                                         coverage_of(job, spots[k]));
            UNROLL
            for (int k = 0; k < in_flight; k++) {
                if (top + k < strip.count && !spots[k].seam)
                    put(params, job, strip, top + k, channel, samples[k]);
            }
        }
    }
}

DEVICE void warp_any_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                           const Strip &strip, bool only_seams)
{
    UNROLL_BY(1)
    for (int y = 0; y < strip.count; y++) {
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
            put(params, job, strip, y, channel, finish_code(params, job, channel, value, fill, coverage));
        }
    }
}

DEVICE void warp_in_place(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                          const Strip &strip)
{
    const bool is_bilinear = params.radius == 1 && !(tile.flags & WARP_WIDENED);
    if (is_bilinear)
        warp_bilinear_strip(params, job, tile, column, strip);
    if (!is_bilinear || tile.flags & WARP_SEAMED)
        warp_any_strip(params, job, tile, column, strip, is_bilinear);
}

DEVICE void warp_staged(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                        const Stage &stage, const uint32_t *stages, const Strip &strip)
{
    if (job.channels == 1)
        warp_staged_strip<1>(params, job, tile, column, stage, stages, strip);
    else if (SAMPLE_BYTES == 2 || job.channels == 2)
        warp_staged_strip<2>(params, job, tile, column, stage, stages, strip);
    else
        warp_staged_strip<4 / SAMPLE_BYTES>(params, job, tile, column, stage, stages, strip);
}

/* One thread works it out, since it costs as much as half a strip. */
struct alignas(16) Plan {
    Tile tile;
    Stage stage;
};

KERNEL(KERNEL_NAME, WarpParams, WARP_THREADS, (FINE ? 5 : 8 - MESH))
{
    SHARED(Plan, plans, WARP_BLOCK_TILES);
    SHARED(uint32_t, stages, (FINE ? 1 : WARP_BLOCK_TILES * STAGE_WORDS));
    int plane = 0;
    UNROLL
    for (int i = 1; i < 4; i++)
        plane += block_y() >= params.jobs[i].first_row;
    const WarpJob &job = params.jobs[plane];
    const int left = block_x() * WARP_BLOCK_TILES * WARP_TILE;
    const int top = (block_y() - job.first_row) * WARP_TILE;
    if (left >= job.out_size[0])
        return;
    if (thread_y() == 0 && thread_x() < WARP_BLOCK_TILES) {
        const Tile tile =
            find_tile(params, job, smaller(left + thread_x() * WARP_TILE, (job.out_size[0] - 1) & -WARP_TILE), top);
        plans[thread_x()] = {tile, plan_stage(params, job, tile, thread_x())};
    }
    barrier();

    const Tile &tile = plans[thread_y()].tile;
    const Stage stage = plans[thread_y()].stage;
    const int x = thread_x() & (WARP_TILE - 1);
    const int first = thread_x() >= WARP_TILE ? WARP_RUN : 0;
    const int across = left + thread_y() * WARP_TILE + x;
    const Strip strip = {smaller(job.out_size[1] - top - first, WARP_RUN),
                         indexed(indexed(job.out.address, top + first, job.out.pitch), across, job.out.step)};
    const Column column = column_of(tile, x, first);

    if (!FINE && job.is_staged) {
        fill_stage(params, job, stage, stages + thread_y() * STAGE_WORDS);
        barrier();
    }
    if (across >= job.out_size[0] || strip.count <= 0)
        return;
    if (!FINE && stage.count)
        warp_staged(params, job, tile, column, stage, stages, strip);
    else if (is_all_fill(job, tile))
        fill_strip(params, job, strip);
    else
        warp_in_place(params, job, tile, column, strip);
}
