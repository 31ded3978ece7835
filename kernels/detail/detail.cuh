/* Tiling, edges and output for the detail filters' kernels. */
#pragma once

#include "detail.h"
#include "kernels/lib/samples.cuh"

#define WARP_LANES 32
#define DETAIL_WARPS (DETAIL_THREADS / WARP_LANES)

DEVICE int row_samples(const DetailJob &job)
{
    return job.width << job.channel_shift;
}

DEVICE DeviceAddress byte_address(const SampleGrid &grid, int byte, int y)
{
    return indexed(grid.address + static_cast<uint32_t>(byte), y, grid.pitch);
}

/* Where an index is in a picture followed by its mirror image, which repeat for ever. */
DEVICE int mirror_phase(int index, int count)
{
    const int phase = static_cast<uint32_t>(larger(index, -1 - index)) % static_cast<uint32_t>(2 * count);
    return index < 0 ? 2 * count - 1 - phase : phase;
}

DEVICE int mirrored(int phase, int count)
{
    return smaller(phase, 2 * count - 1 - phase);
}

/* The pixel that stands for one that may be outside the picture: the nearest, or its image in mirrors on the edges. */
DEVICE int inside(int index, int count, bool mirrors = false)
{
    return mirrors ? mirrored(mirror_phase(index, count), count) : clamp(index, 0, count - 1);
}

/* The same for a sample in a row. */
DEVICE int sample_inside(const DetailJob &job, int sample, bool mirrors = false)
{
    const int channels = 1 << job.channel_shift;
    return inside(sample >> job.channel_shift, job.width, mirrors) * channels + (sample & (channels - 1));
}

DEVICE uint32_t load_sample(const DetailParams &params, DeviceAddress address)
{
    return params.quantiser.bytes == 1 ? load_unsigned<1>(address) : load_unsigned<2>(address) & params.mask;
}

/* The stored sample of one component that is nearest to a pixel. */
DEVICE uint32_t nearest_sample(const DetailParams &params, const DetailJob &job, const SampleGrid &grid, int x, int y)
{
    return load_sample(params, byte_address(grid, inside(x, job.width) * grid.step, inside(y, job.rows)));
}

/* Four bytes of every row, with the edge pixels repeated. They always come from one word. */
struct WordColumn {
    DeviceAddress address;
    uint32_t selector;
};

DEVICE WordColumn word_column(const DetailJob &job, int byte)
{
    const int step = job.source.step;
    uint32_t selector = 0;
    int from = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        from = clamp((byte + i) & -step, 0, (job.width - 1) * step) + ((byte + i) & (step - 1));
        selector |= (from & 3) << 4 * i;
    }
    return {job.source.address + static_cast<uint32_t>(from & ~3), selector};
}

DEVICE uint32_t load_word(const DetailJob &job, const WordColumn &column, int y)
{
    return pick_bytes(load<uint32_t>(indexed(column.address, inside(y, job.rows), job.source.pitch)), 0,
                      column.selector);
}

/* The same run of samples in each of the rows from `top` on, which may be outside the picture. */
template <int Bytes, int Count, int Rows>
DEVICE void load_rows(Run<Bytes, Count> (&runs)[Rows], const DetailJob &job, DeviceAddress column, int top,
                      bool mirrors)
{
    if (top >= 0 && top + Rows <= job.rows) {
        const DeviceAddress start = indexed(column, top, job.source.pitch);
        UNROLL
        for (int row = 0; row < Rows; row++)
            runs[row] = load_run<Bytes, Count>(indexed(start, row, job.source.pitch));
        return;
    }
    int phase = mirror_phase(top, job.rows);
    UNROLL
    for (int row = 0; row < Rows; row++) {
        const int y = mirrors ? mirrored(phase, job.rows) : inside(top + row, job.rows);
        runs[row] = load_run<Bytes, Count>(indexed(column, y, job.source.pitch));
        phase = phase + 1 == 2 * job.rows ? 0 : phase + 1;
    }
}

/* whole_origin plus a sample, which takes one instruction. */
template <int Bytes, int Count>
DEVICE float raised_sample(const Run<Bytes, Count> &run, int index, uint32_t mask)
{
    /* The mask is all ones here. It keeps the constant in a register, which leaves the selector an immediate. */
    if constexpr (Bytes == 1)
        return as_float(pick_bytes(run.word[index / 4], whole_origin_bits & mask, 0x7440 + index % 4));
    return as_float(pick_bytes(run.word[index / 2] & mask, whole_origin_bits, index % 2 ? 0x7432 : 0x7410));
}

template <int Bytes, int Count>
DEVICE float float_sample(const Run<Bytes, Count> &run, int index, uint32_t mask)
{
    return raised_sample(run, index, mask) - whole_origin;
}

/* `first` is a multiple of Count. */
template <typename Job, int Bytes, int Count>
DEVICE void write_run(const Job &job, int first, int y, Run<Bytes, Count> run)
{
    if (job.others.address) {
        const Run<Bytes, Count> others = load_run<Bytes, Count>(byte_address(job.others, first * Bytes, y));
        UNROLL
        for (int i = 0; i < run.words; i++)
            run.word[i] ^= (run.word[i] ^ others.word[i]) & job.other_bytes[i % 2];
    }
    store_run(byte_address(job.target, first * Bytes, y), run);
}

/* Writes code(i, half), which rounds by adding `half`. */
template <int Bytes, int Count, typename Code>
DEVICE void write_codes(const DetailParams &params, const DetailJob &job, int first, int y, Code code)
{
    constexpr Quantiser undithered = {};
    Rounded codes[Count];
    UNROLL
    for (int i = 0; i < Count; i++)
        codes[i] = code(i, as_float(row_term<Bytes>(undithered, 0)));
    write_run(job, first, y, pack_codes<Bytes>(codes, params.quantiser.shift));
}

/* Clamps, rounds and writes value(i), which runs from 0 to 1. */
template <int Bytes, int Count, typename Value>
DEVICE void write_values(const DetailParams &params, const DetailJob &job, int first, int y, Value value)
{
    write_codes<Bytes, Count>(params, job, first, y, [&](int i, float half) {
        return quantise(params.quantiser, value(i), 0, as_bits(half));
    });
}

DEVICE void copy_tile(const DetailJob &job, int top)
{
    constexpr int count = COPY_TILE_ROWS / DETAIL_WARPS;
    const int byte = block_x() * COPY_TILE_BYTES + thread_x() % WARP_LANES * sizeof(Words4);
    top += thread_x() / WARP_LANES * count;
    if (byte >= job.width * job.source.step)
        return;
    Words4 words[count];
    UNROLL
    for (int i = 0; i < count; i++)
        words[i] = load<Words4>(byte_address(job.source, byte, inside(top + i, job.rows)));
    UNROLL
    for (int i = 0; i < count; i++) {
        if (top + i < job.rows)
            store(byte_address(job.target, byte, top + i), words[i]);
    }
}

/* Finds the block's tile, and copies it or calls filter(job, first sample, top row). */
template <typename Filter>
DEVICE void run_tile(const DetailParams &params, Filter filter)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < DETAIL_MAX_JOBS; i++)
        index += block_y() >= params.jobs[i].first_block_row;
    const DetailJob &job = params.jobs[index];
    const int top = (block_y() - job.first_block_row) * job.tile_rows;
    if (block_x() >= job.block_columns)
        return;
    if (job.copies)
        copy_tile(job, top);
    else
        filter(job, block_x() * job.tile_samples, top);
}
