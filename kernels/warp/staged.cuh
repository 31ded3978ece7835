/* The fast way for a bilinear tile: its box is copied to shared memory, where reading along a slanted line costs no
 * more than along a row. */
#pragma once

#include "taps.cuh"

constexpr int STAGE_IN_FLIGHT = 3; /* vectors that a thread loads at once */
constexpr int STAGE_MOST_VECTORS = 4 * STAGE_IN_FLIGHT * WARP_TILE_THREADS;
constexpr int STAGE_MOST_ACROSS = 64;
constexpr int STAGE_MOST_ROWS = 128;
constexpr int STAGE_WORDS = 4 * STAGE_MOST_VECTORS + STAGE_MOST_ROWS;

/* Each row has a spare word, so that a column is spread over all banks. */
struct Stage {
    DeviceAddress start;
    int across, count; /* vectors in a row, and in all; 0 if the tile cannot be staged */
    int inverse;       /* 65536 / across, rounded up */
    int origin;        /* the tile's, in bytes from the block's first stage */
    int is_at_edge;    /* only the part of the box that is in the input is staged */
};

DEVICE bool is_all_fill(const WarpJob &job, const Tile &tile)
{
    bool is_outside = false;
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        is_outside |= static_cast<float>(tile.box.last[axis] + 1) < job.low[axis] ||
                      static_cast<float>(tile.box.first[axis] - 1) > job.high[axis];
    return tile.flags & WARP_HIDDEN || (is_outside && !(tile.flags & WARP_LISTED));
}

/* For the block's `index`-th stage. */
DEVICE Stage plan_stage(const WarpParams &params, const WarpJob &job, const Tile &tile, int index)
{
    Box box;
    bool fits = !FINE && job.is_staged && !(tile.flags & ~WARP_QUARTERED) && !is_all_fill(job, tile);
    bool is_at_edge = false;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const int first = tile.box.first[axis];
        const int last = tile.box.last[axis];
        fits &= first < last && last - first < STAGE_MOST_ACROSS * VECTOR_ALIGNMENT;
        is_at_edge |= first < job.first_unfilled[axis] || last >= job.in_size[axis];
        box.first[axis] = clamp(first, 0, job.in_size[axis] - 1);
        box.last[axis] = clamp(last, 0, job.in_size[axis] - 1);
    }
    const int left = box.first[0] * job.in.step & -VECTOR_ALIGNMENT;
    const int across = ((box.last[0] + 1) * job.in.step - left + VECTOR_ALIGNMENT - 1) / VECTOR_ALIGNMENT;
    const int rows = box.last[1] + 1 - box.first[1];
    /* A position on the last row has taps in the next, which weigh nothing but need room. */
    if (!fits || (is_at_edge && params.mirror) || across > STAGE_MOST_ACROSS || rows + 1 > STAGE_MOST_ROWS ||
        across * (rows + 1) > STAGE_MOST_VECTORS)
        return {};
    return {indexed(job.in.address + left, box.first[1], job.in.pitch),
            across,
            across * rows,
            static_cast<int>(65536 * fast_reciprocal(static_cast<float>(across))) + 1,
            4 * STAGE_WORDS * index + (tile.origin[1] - box.first[1]) * (VECTOR_ALIGNMENT * across + 4) +
                tile.origin[0] * job.in.step - left,
            is_at_edge};
}

/* Threads past the end copy the last vector to spare room, since a branch would keep the loads from overlapping. */
DEVICE void fill_stage(const WarpParams &params, const WarpJob &job, const Stage &stage, uint32_t *words)
{
    const int gap = job.in.pitch - VECTOR_ALIGNMENT * stage.across;
    UNROLL_BY(1)
    for (int first = thread_x(); first < stage.count; first += STAGE_IN_FLIGHT * WARP_TILE_THREADS) {
        Words4 vectors[STAGE_IN_FLIGHT];
        int rows[STAGE_IN_FLIGHT];
        UNROLL
        for (int k = 0; k < STAGE_IN_FLIGHT; k++) {
            const int index = smaller(first + k * WARP_TILE_THREADS, stage.count - 1);
            rows[k] = index * stage.inverse >> 16;
            vectors[k] = load<Words4>(stage.start + static_cast<uint32_t>(VECTOR_ALIGNMENT * index + rows[k] * gap));
        }
        UNROLL
        for (int k = 0; k < STAGE_IN_FLIGHT; k++) {
            UNROLL
            for (int i = 0; i < 4; i++)
                words[4 * (first + k * WARP_TILE_THREADS) + rows[k] + i] =
                    SAMPLE_BYTES == 1 ? vectors[k].word[i] : vectors[k].word[i] & params.mask;
        }
    }
}

template <int Bytes>
DEVICE uint32_t staged_pixel(const uint8_t *bytes)
{
    if constexpr (Bytes == 1)
        return *bytes;
    else if constexpr (Bytes == 2)
        return *reinterpret_cast<const uint16_t *>(bytes);
    else
        return *reinterpret_cast<const uint32_t *>(bytes);
}

template <int Channels>
DEVICE float staged_sample(uint32_t pixel, int channel)
{
    return raw_sample(Channels == 1 ? pixel : run_sample(Run<SAMPLE_BYTES, Channels>{{pixel}}, channel, ~0U));
}

/* Joins codes that each lie in the low bits of a word. */
template <int Channels>
DEVICE uint32_t join_codes(const uint32_t (&codes)[Channels], int shift)
{
    if constexpr (SAMPLE_BYTES == 2)
        return (Channels == 1 ? codes[0] : pick_bytes(codes[0], codes[Channels - 1], 0x5410)) << shift;
    else if constexpr (Channels == 4)
        return pick_bytes(pick_bytes(codes[0], codes[1], 0x40), pick_bytes(codes[2], codes[3], 0x40), 0x5410);
    else
        return Channels == 1 ? codes[0] : pick_bytes(codes[0], codes[Channels - 1], 0x40);
}

/* Adding this leaves a number's whole part in the low bits. */
constexpr float WHOLE_BITS = 0x1.8p23F;

/* Each channel at a position, plus `added`, in units of 1 / RAW_REST. Neighbouring threads read neighbouring bytes,
 * which seldom share a bank. */
template <int Channels>
DEVICE void read_staged(const WarpParams &params, const Stage &stage, const uint32_t *stages, const Real (&place)[2],
                        float added, float (&values)[Channels])
{
    constexpr int step = Channels * SAMPLE_BYTES;
    const uint32_t pitch = VECTOR_ALIGNMENT * stage.across + 4;
    const uint32_t origin = stage.origin - as_bits(WHOLE_BITS) * (pitch + step);
    const float gains[] = {params.fraction_gain * RAW_GAIN, params.fraction_gain};
    float wholes[2];
    float shares[2];
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        wholes[axis] = multiply_add_down(place[axis], 1, WHOLE_BITS);
        shares[axis] = place[axis] * gains[axis] + (WHOLE_BITS * gains[axis] - wholes[axis] * gains[axis]);
    }
    const uint32_t offset = as_bits(wholes[1]) * pitch + (as_bits(wholes[0]) * step + origin);
    const uint8_t *upper = reinterpret_cast<const uint8_t *>(stages) + offset;
    const uint8_t *lower = reinterpret_cast<const uint8_t *>(stages) + (offset + pitch);
    const uint32_t taps[4] = {staged_pixel<step>(upper), staged_pixel<step>(upper + step), staged_pixel<step>(lower),
                              staged_pixel<step>(lower + step)};
    UNROLL
    for (int c = 0; c < Channels; c++) {
        const auto line = [&](int k) {
            return staged_sample<Channels>(taps[k], c) * raw_weight(RAW_GAIN - shares[0]) +
                   (staged_sample<Channels>(taps[k + 1], c) * raw_weight(shares[0]) + added);
        };
        values[c] = line(0) + (line(2) - line(0)) * shares[1];
    }
}

/* Makes a whole strip that reads only the inside of the input. `locate` gives the position of each sample. */
template <int Channels, typename Locate>
DEVICE void warp_inner_strip(const WarpParams &params, const WarpJob &job, const Stage &stage, const uint32_t *stages,
                             const Strip &strip, Locate locate)
{
    const float threshold = params.threshold * static_cast<float>(1 << params.shift) * (1 / RAW_REST);
    UNROLL
    for (int i = 0; i < WARP_RUN; i++) {
        /* From both ends, so that what two samples share need not be kept for long. */
        const int down = i % 2 ? WARP_RUN - 1 - i / 2 : i / 2;
        Real place[2];
        float values[Channels];
        uint32_t codes[Channels];
        locate(down, place);
        read_staged(params, stage, stages, place, threshold, values);
        UNROLL
        for (int c = 0; c < Channels; c++)
            codes[c] = as_bits(multiply_add_down(values[c], RAW_REST * params.unit, WHOLE_BITS));
        store_unsigned<Channels * SAMPLE_BYTES>(indexed(strip.out, down, job.out.pitch),
                                                join_codes(codes, params.shift));
    }
}

/* Makes a strip of any length, where the edge may repeat or give way to fill. */
template <int Channels>
DEVICE void warp_edge_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                            const Stage &stage, const uint32_t *stages, const Strip &strip)
{
    float fills[Channels];
    UNROLL
    for (int c = 0; c < Channels; c++)
        fills[c] = fill_of(params, job, c);
    UNROLL_BY(2)
    for (int down = 0; down < strip.count; down++) {
        Real place[2];
        place_in_column(tile, column, down, place);
        float coverage = 1;
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const auto origin = static_cast<float>(tile.origin[axis]);
            const auto along = static_cast<float>(place[axis]);
            coverage *= coverage_along(job, axis, origin, along);
            place[axis] = smaller(larger(along, -origin), static_cast<float>(job.in_size[axis] - 1) - origin);
        }
        float values[Channels];
        uint32_t codes[Channels];
        read_staged(params, stage, stages, place, 0, values);
        UNROLL
        for (int c = 0; c < Channels; c++)
            codes[c] = finish_code(params, job, c, values[c] * (RAW_REST * params.unit), fills[c], coverage);
        store_unsigned<Channels * SAMPLE_BYTES>(indexed(strip.out, down, job.out.pitch),
                                                join_codes(codes, params.shift));
    }
}

template <int Channels>
DEVICE void warp_staged_strip(const WarpParams &params, const WarpJob &job, const Tile &tile, const Column &column,
                              const Stage &stage, const uint32_t *stages, const Strip &strip)
{
    if (stage.is_at_edge || strip.count < WARP_RUN)
        warp_edge_strip<Channels>(params, job, tile, column, stage, stages, strip);
#if !MESH
    else if (tile.rows[2][1] == 0)
        warp_inner_strip<Channels>(params, job, stage, stages, strip,
                                   [&](int down, Real(&place)[2]) { place_in_even_column(tile, column, down, place); });
#endif
    else
        warp_inner_strip<Channels>(params, job, stage, stages, strip,
                                   [&](int down, Real(&place)[2]) { place_in_column(tile, column, down, place); });
}
