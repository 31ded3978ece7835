/* What a block of a resample kernel does. SAMPLE_BYTES is 1 or 2, or 0 for the wide kernel, which reads either. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "resample.h"

static constexpr bool wide = SAMPLE_BYTES == 0;
/* Fewer blocks leave each thread the registers for more rows in flight, which is the better use of them. */
static constexpr int resident_blocks = wide ? 2 : 3;
static constexpr int rows_ahead = 4;
static constexpr int group_size = RESAMPLE_GROUP;

DEVICE int group_start(const ResampleAxis &axis, int group)
{
    return clamp(static_cast<int>((axis.origin + group * axis.advance) >> 32), 0, axis.last_start) * axis.stride;
}

DEVICE DeviceAddress group_weights(const ResampleAxis &axis, int group, int tap)
{
    return indexed(axis.weights, group * axis.span + tap, sizeof(Floats4));
}

/* A cell holds four rows of one column. The swizzle spreads both phases' accesses over all banks. */
DEVICE Floats4 *cell_at(Floats4 *tile, uint32_t column, uint32_t band)
{
    constexpr uint32_t band_bits = (RESAMPLE_TILE_GROUPS_Y - 1) * sizeof(Floats4);
    const uint32_t plain = (column * RESAMPLE_TILE_GROUPS_Y + band) * sizeof(Floats4);
    const uint32_t swizzled = plain ^ (plain / (RESAMPLE_TILE_GROUPS_Y * RESAMPLE_RUN) & band_bits);
    return reinterpret_cast<Floats4 *>(reinterpret_cast<char *>(tile) + swizzled);
}

template <int Bytes>
DEVICE void add_row(Floats4 (&sums)[RESAMPLE_RUN], const Run<Bytes, RESAMPLE_RUN> &run, uint32_t mask,
                    const Floats4 &weights)
{
    UNROLL
    for (int i = 0; i < RESAMPLE_RUN; i++) {
        const float sample = raw_sample(run_sample(run, i, mask));
        UNROLL
        for (int row = 0; row < group_size; row++)
            sums[i].value[row] += sample * raw_weight(weights.value[row]);
    }
}

/* Left to themselves, compilers load each row only when it is needed. Weights are loaded as early, since they would
 * otherwise queue behind later rows. */
template <int Bytes>
DEVICE void add_aligned_rows(Floats4 (&sums)[RESAMPLE_RUN], const SampleSource &source, DeviceAddress row,
                             DeviceAddress weights, int count)
{
    const int64_t pitch = source.lanes[0].pitch;
    Run<Bytes, RESAMPLE_RUN> runs[rows_ahead];
    Floats4 run_weights[rows_ahead];
    UNROLL
    for (int i = 0; i < rows_ahead; i++, row += pitch) {
        if (i < count) {
            runs[i] = load_run<Bytes, RESAMPLE_RUN>(row);
            run_weights[i] = load_floats(weights + i * sizeof(Floats4));
        }
    }
    UNROLL_BY(1)
    for (int left = count; left > 0; left -= rows_ahead, weights += rows_ahead * sizeof(Floats4)) {
        UNROLL
        for (int i = 0; i < rows_ahead; i++, row += pitch) {
            if (i && i >= left)
                break;
            add_row(sums, runs[i], source.mask, run_weights[i]);
            if (i + rows_ahead < left) {
                runs[i] = load_run<Bytes, RESAMPLE_RUN>(row);
                run_weights[i] = load_floats(weights + (i + rows_ahead) * sizeof(Floats4));
            }
        }
    }
}

template <int Bytes>
DEVICE void sum_rows(const ResampleJob &job, int first, int group, int begin, int end, Floats4 (&sums)[RESAMPLE_RUN])
{
    const SampleSource &source = job.source;
    const int top = group_start(job.y, group);
    DeviceAddress weights = group_weights(job.y, group, begin);

    if (!wide && source.contiguous && first + RESAMPLE_RUN <= source.count) {
        add_aligned_rows<Bytes>(sums, source, row_address(source.lanes[0], top + begin) + first * Bytes, weights,
                                end - begin);
    } else {
        UNROLL_BY(1)
        for (int tap = begin; tap < end; tap++, weights += sizeof(Floats4))
            add_row(sums, gather_run<Bytes, RESAMPLE_RUN>(source, first, top + tap), source.mask, load_floats(weights));
    }
}

/* Fills the tile with source samples `left` to `right`, filtered vertically. A warp makes one band of four rows. */
DEVICE void filter_down(const ResampleJob &job, Floats4 *tile, int first_group, int left, int right)
{
    constexpr int runs_across = RESAMPLE_TILE_SAMPLES / RESAMPLE_RUN;
    const int band = thread_x() / runs_across;
    const int column = thread_x() % runs_across * RESAMPLE_RUN;
    const int group = first_group + band;
    if (group >= job.y.groups || left + column >= right)
        return;

    int begin = 0;
    do {
        const int end = wide ? smaller(begin + RESAMPLE_NARROW_MAX_SPAN_Y, job.y.span) : job.y.span;
        Floats4 sums[RESAMPLE_RUN] = {};
        if ((wide ? job.source.bytes : SAMPLE_BYTES) == 1)
            sum_rows<1>(job, left + column, group, begin, end, sums);
        else
            sum_rows<2>(job, left + column, group, begin, end, sums);

        Floats4 *cells = cell_at(tile, column, band);
        UNROLL
        for (int i = 0; i < RESAMPLE_RUN; i++) {
            if (wide && begin > 0) {
                UNROLL
                for (int row = 0; row < group_size; row++)
                    sums[i].value[row] += cells[i * RESAMPLE_TILE_GROUPS_Y].value[row];
            }
            cells[i * RESAMPLE_TILE_GROUPS_Y] = sums[i];
        }
        begin = end;
    } while (wide && begin < job.y.span);
}

/* Adds what the tile, which starts at source sample `left`, gives to a block of four by four outputs. */
DEVICE void filter_across(const ResampleJob &job, Floats4 *tile, int left, int group, int band,
                          float (&outputs)[group_size][group_size])
{
    const int offset = group_start(job.x, group) + job.skipped - left;
    const int begin = wide ? larger(-offset, 0) : 0;
    const int end = wide ? smaller(RESAMPLE_TILE_SAMPLES - offset, job.x.span) : job.x.span;
    DeviceAddress address = group_weights(job.x, group, begin);

    UNROLL_BY(4)
    for (int tap = begin; tap < end; tap++, address += sizeof(Floats4)) {
        const Floats4 weights = load_floats(address);
        const Floats4 cell = *cell_at(tile, offset + tap, band);
        UNROLL
        for (int row = 0; row < group_size; row++) {
            UNROLL
            for (int i = 0; i < group_size; i++)
                outputs[row][i] += cell.value[row] * weights.value[i];
        }
    }
}

DEVICE void write_outputs(const SampleTarget &target, int group_x, int group_y,
                          const float (&outputs)[group_size][group_size])
{
    write_block<group_size, group_size>(target, group_x * group_size, group_y * group_size,
                                        [&](int row, int i) { return outputs[row][i]; });
}

DEVICE void resample_block(const ResampleJob &job, uint32_t block)
{
    SHARED(Floats4, tile, RESAMPLE_TILE_SAMPLES * RESAMPLE_TILE_GROUPS_Y);

    const int first_x = block % job.tiles_x * job.tile_groups_x;
    const int first_y = block / job.tiles_x * RESAMPLE_TILE_GROUPS_Y;
    const int end_x = smaller(first_x + job.tile_groups_x, job.x.groups);
    const int left = (group_start(job.x, first_x) + job.skipped) & -RESAMPLE_RUN;
    const int right = group_start(job.x, end_x - 1) + job.skipped + job.x.span;

    const int band = thread_x() % RESAMPLE_TILE_GROUPS_Y;
    const int own_x = first_x + thread_x() / RESAMPLE_TILE_GROUPS_Y;
    const bool has_rows = first_y + band < job.y.groups;

    if constexpr (wide) {
        float totals[group_size][group_size] = {};
        for (int start = left; start < right; start += RESAMPLE_TILE_SAMPLES) {
            filter_down(job, tile, first_y, start, right);
            barrier();
            float outputs[group_size][group_size] = {};
            if (has_rows && own_x < end_x)
                filter_across(job, tile, start, own_x, band, outputs);
            UNROLL
            for (int i = 0; i < group_size * group_size; i++)
                totals[i / group_size][i % group_size] += outputs[i / group_size][i % group_size];
            barrier();
        }
        if (has_rows && own_x < end_x)
            write_outputs(job.target, own_x, first_y + band, totals);
    } else {
        filter_down(job, tile, first_y, left, right);
        barrier();
        for (int group = own_x; has_rows && group < end_x; group += RESAMPLE_THREADS / RESAMPLE_TILE_GROUPS_Y) {
            float outputs[group_size][group_size] = {};
            filter_across(job, tile, left, group, band, outputs);
            write_outputs(job.target, group, first_y + band, outputs);
        }
    }
}
