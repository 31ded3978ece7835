/* Reading, rounding, dithering and writing samples: shared by every kernel. */
#pragma once

#include "device.cuh"
#include "include/cuvf_kernel_frame.h"
#include "samples.h"

DEVICE DeviceAddress row_address(const SampleGrid &grid, int y)
{
    return grid.address + static_cast<int64_t>(y) * grid.pitch;
}

/* `Count` adjacent samples as they lie in memory. */
template <int Bytes, int Count>
struct Run {
    static constexpr int words = (Bytes * Count + 3) / 4;
    uint32_t word[words];
};

template <int Bytes, int Count>
DEVICE Run<Bytes, Count> load_run(DeviceAddress address)
{
    Run<Bytes, Count> run;
    if constexpr (Bytes * Count <= 4) {
        run.word[0] = load_unsigned<Bytes * Count>(address);
    } else if constexpr (Bytes * Count == 8) {
        const Words2 words = load<Words2>(address);
        run = {{words.word[0], words.word[1]}};
    } else {
        UNROLL
        for (int part = 0; part < run.words / 4; part++) {
            const Words4 words = load<Words4>(address + 16 * part);
            UNROLL
            for (int i = 0; i < 4; i++)
                run.word[4 * part + i] = words.word[i];
        }
    }
    return run;
}

template <int Bytes, int Count>
DEVICE uint32_t run_sample(const Run<Bytes, Count> &run, int index, uint32_t mask)
{
    if constexpr (Bytes == 1)
        return pick_bytes(run.word[index / 4], 0, 0x4440 + index % 4);
    return index % 2 ? (run.word[index / 2] & mask) >> 16 : run.word[index / 2] & (mask & 0xFFFF);
}

/* Joins samples that each fit their container. */
template <int Bytes, int Count>
DEVICE Run<Bytes, Count> make_run(const uint32_t (&samples)[Count])
{
    constexpr int per_word = 4 / Bytes;
    Run<Bytes, Count> run = {};
    UNROLL
    for (int i = 0; i < Count; i++)
        run.word[i / per_word] += samples[i] << (8 * Bytes * (i % per_word));
    return run;
}

template <int Bytes, int Count>
DEVICE void store_run(DeviceAddress address, const Run<Bytes, Count> &run)
{
    if constexpr (Bytes * Count <= 4) {
        store_unsigned<Bytes * Count>(address, run.word[0]);
    } else if constexpr (Bytes * Count == 8) {
        store(address, Words2{{run.word[0], run.word[1]}});
    } else {
        UNROLL
        for (int i = 0; i < run.words; i += 4)
            store(address + 4 * i, Words4{{run.word[i], run.word[i + 1], run.word[i + 2], run.word[i + 3]}});
    }
}

/* Reads samples one by one, from any layout. `first` is a multiple of 4; samples past the row's end are 0. */
template <int Bytes, int Count>
DEVICE Run<Bytes, Count> gather_run(const SampleSource &source, int first, int y)
{
    uint32_t samples[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        const SampleGrid &lane = source.lanes[i % 4];
        samples[i] = 0;
        if (first + i < source.count)
            samples[i] = load_unsigned<Bytes>(row_address(lane, y) + (first / 4 + i / 4) * lane.step);
    }
    return make_run<Bytes>(samples);
}

/* Rounding adds a threshold, and a power of two that leaves the code in a known part of the float's bits. */
template <int Bytes>
struct Rounding {
    static constexpr int fraction_bits = Bytes == 1 ? 8 : 7;
    static constexpr uint32_t origin = (127 + 23 - fraction_bits) << 23;
    static constexpr int bayer_shift = fraction_bits - 6;
};

/* Four entries of the matrix, a byte each, from (x, y) across or down. */
#define BAYER_BYTES(x, y, dx, dy)                                                        \
    static_cast<uint32_t>(CUVF_BAYER_(x, y) | CUVF_BAYER_((x) + (dx), (y) + (dy)) << 8 | \
                          CUVF_BAYER_((x) + 2 * (dx), (y) + 2 * (dy)) << 16 |            \
                          CUVF_BAYER_((x) + 3 * (dx), (y) + 3 * (dy)) << 24)

/* An 8x8 Bayer matrix is the exclusive or of a term for the column and a term for the row. Its thresholds are half a
 * step away from 0 and 1, so exact codes stay as they are, float error included. */
template <int Bytes>
DEVICE uint32_t column_term(const Quantiser &quantiser, int x)
{
    constexpr int shift = Rounding<Bytes>::bayer_shift;
    return pick_bytes(BAYER_BYTES(0, 0, 1, 0) << shift, BAYER_BYTES(4, 0, 1, 0) << shift, x & 7) &
           (quantiser.dither ? 0xFF : 0);
}

template <int Bytes>
DEVICE uint32_t row_term(const Quantiser &quantiser, int y)
{
    constexpr int shift = Rounding<Bytes>::bayer_shift;
    const uint32_t bayer = pick_bytes(BAYER_BYTES(0, 0, 0, 1) << shift, BAYER_BYTES(0, 4, 0, 1) << shift, y & 7) & 0xFF;
    return Rounding<Bytes>::origin | (quantiser.dither ? bayer | 1 << (shift - 1) : 32 << shift);
}

/* A code, among other bits that pack_codes() drops. */
struct Rounded {
    uint32_t bits;
};

DEVICE Rounded quantise(const Quantiser &quantiser, float value, uint32_t column, uint32_t row)
{
    return {as_bits(multiply_add_down(saturate(value), quantiser.highest_code, as_float(column ^ row)))};
}

template <int Bytes, int Count>
DEVICE Run<Bytes, Count> pack_codes(const Rounded (&codes)[Count], int shift)
{
    constexpr int fraction_bits = Rounding<Bytes>::fraction_bits;
    Run<Bytes, Count> run;
    UNROLL
    for (int i = 0; i < run.words; i++) {
        const auto bits = [&](int k) { return codes[(4 / Bytes * i + k) % Count].bits; };
        if constexpr (Bytes == 1)
            run.word[i] = pick_bytes(pick_bytes(bits(0), bits(1), 0x51), pick_bytes(bits(2), bits(3), 0x51), 0x5410);
        else
            run.word[i] = pick_bytes(bits(0) >> fraction_bits, bits(1) >> fraction_bits, 0x5410) << shift;
    }
    return run;
}

/* Writes the first `available` samples of a run, `step` bytes apart. `vector` promises adjacent and aligned ones. */
template <int Bytes, int Count>
DEVICE void store_samples(DeviceAddress address, int step, bool vector, int available, const Run<Bytes, Count> &run)
{
    if (vector && available >= Count) {
        store_run(address, run);
        return;
    }
    UNROLL
    for (int i = 0; i < Count; i++) {
        if (i < available)
            store_unsigned<Bytes>(address + i * step, run_sample(run, i, ~0U));
    }
}

template <int Bytes, int Rows, int Count, typename Value>
DEVICE void write_block_of(const SampleTarget &target, int first, int top, Value value)
{
    const Quantiser quantiser = target.quantiser;
    uint32_t columns[Count];
    UNROLL
    for (int i = 0; i < Count; i++)
        columns[i] = column_term<Bytes>(quantiser, (first + i) >> target.pixel_shift);

    Run<Bytes, Count> runs[Rows];
    UNROLL
    for (int row = 0; row < Rows; row++) {
        const uint32_t term = row_term<Bytes>(quantiser, top + row);
        Rounded codes[Count];
        UNROLL
        for (int i = 0; i < Count; i++)
            codes[i] = quantise(quantiser, value(row, i) + target.bias[i % 4], columns[i], term);
        runs[row] = pack_codes<Bytes>(codes, quantiser.shift);
    }

    const int64_t pitch = target.pitch;
    const DeviceAddress start = target.address + top * pitch + first * Bytes;
    if (target.aligned && first + Count <= target.count && top + Rows <= target.rows) {
        UNROLL
        for (int row = 0; row < Rows; row++)
            store_run(start + row * pitch, runs[row]);
        return;
    }
    UNROLL
    for (int row = 0; row < Rows; row++) {
        if (top + row < target.rows)
            store_samples(start + row * pitch, Bytes, false, target.count - first, runs[row]);
    }
}

/* Biases, rounds and writes value(row, i) for a block of samples, as far as the plane goes. `first` is a multiple of
 * Count, and Count of 4. */
template <int Rows, int Count, typename Value>
DEVICE void write_block(const SampleTarget &target, int first, int top, Value value)
{
    if (target.quantiser.bytes == 1)
        write_block_of<1, Rows, Count>(target, first, top, value);
    else
        write_block_of<2, Rows, Count>(target, first, top, value);
}
