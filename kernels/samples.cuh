/* Reading, rounding, dithering and writing samples: shared by every kernel. */
#pragma once

#include "device.cuh"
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

/* An 8x8 Bayer matrix is the exclusive or of a term for the column and a term for the row. */
DEVICE uint32_t dither_threshold(const Quantiser &quantiser, int x, int y)
{
    const uint32_t column = pick_bytes(0x28082000, 0x2A0A2202, x & 7);
    const uint32_t row = pick_bytes(0x3C0C3000, 0x3F0F3303, y & 7);
    const uint32_t keep = quantiser.dither ? 63 : 0;
    return ((column ^ row) & keep) | (~keep & 32);
}

/* Rounding to 1/64 of a code before the threshold is added leaves exact codes alone, float error included. Without
 * dither that first step rounds down, so that the two together round to the nearest code. */
DEVICE uint32_t quantise(const Quantiser &quantiser, float value, uint32_t threshold)
{
    constexpr float six_fraction_bits = 131072.0F;
    const float origin = quantiser.dither ? six_fraction_bits : six_fraction_bits - 1.0F / 128;
    const uint32_t fixed = as_bits(saturate(value) * quantiser.highest_code + origin);
    return (fixed - as_bits(six_fraction_bits) + threshold) >> 6;
}

/* Writes the first `available` of some codes, `step` bytes apart. `vector` promises adjacent and aligned samples. */
template <int Bytes, int Count>
DEVICE void store_codes(DeviceAddress address, int step, bool vector, int available, const uint32_t (&codes)[Count],
                        int shift)
{
    if (vector && available >= Count) {
        Run<Bytes, Count> run = make_run<Bytes>(codes);
        UNROLL
        for (int i = 0; i < run.words; i++)
            run.word[i] <<= Bytes == 1 ? 0 : shift;
        store_run(address, run);
        return;
    }
    UNROLL
    for (int i = 0; i < Count; i++) {
        if (i < available)
            store_unsigned<Bytes>(address + i * step, codes[i] << shift);
    }
}

/* Biases, rounds and writes samples `first` and onwards of a row. `first` is a multiple of Count, and Count of 4. */
template <int Count>
DEVICE void write_samples(const SampleTarget &target, int first, int y, const float (&values)[Count])
{
    const Quantiser &quantiser = target.quantiser;
    uint32_t codes[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        const uint32_t threshold = dither_threshold(quantiser, (first + i) >> target.pixel_shift, y);
        codes[i] = quantise(quantiser, values[i] + target.bias[i % 4], threshold);
    }
    const DeviceAddress row = target.address + static_cast<int64_t>(y) * target.pitch;
    if (quantiser.bytes == 1)
        store_codes<1>(row + first, 1, target.aligned, target.count - first, codes, 0);
    else
        store_codes<2>(row + 2 * first, 2, target.aligned, target.count - first, codes, quantiser.shift);
}
