/* The fast way for a bilinear tile that lies inside the input: its box is copied to shared memory, where reading along
 * a slanted line costs no more than along a row. Each thread then makes a run of a row. */
#pragma once

#include "taps.cuh"

constexpr int STAGE_WORDS = 3072;
constexpr int STAGE_MOST_VECTORS = 64; /* in a row */

struct Stage {
    int skipped; /* bytes before the box in each row */
    int vectors, rows;
    int pitch; /* in words; it is odd, so that a column is spread over all banks */
};

DEVICE bool plan_stage(const WarpJob &job, const Box &box, Stage &stage)
{
    stage.skipped = box.first[0] * job.in.step & (VECTOR_ALIGNMENT - 1);
    stage.vectors = (stage.skipped + (box.last[0] + 1 - box.first[0]) * job.in.step + 15) >> 4;
    stage.rows = box.last[1] + 1 - box.first[1];
    stage.pitch = 4 * stage.vectors + 1;
    bool is_inside = true;
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        is_inside &= box.first[axis] >= job.first_unfilled[axis] && box.last[axis] < job.in_size[axis];
    return is_inside && stage.vectors > 0 && stage.rows > 0 && stage.vectors <= STAGE_MOST_VECTORS &&
           stage.pitch * stage.rows <= STAGE_WORDS;
}

DEVICE void fill_stage(const WarpParams &params, const WarpJob &job, const Box &box, const Stage &stage,
                       uint32_t *words)
{
    constexpr int in_flight = 3;
    const DeviceAddress start = indexed(job.in.address, box.first[1], job.in.pitch) +
                                static_cast<uint32_t>(box.first[0] * job.in.step - stage.skipped);
    const int count = stage.vectors * stage.rows;
    const int inverse = static_cast<int>(65536 * fast_reciprocal(static_cast<float>(stage.vectors))) + 1;
    const int gap = job.in.pitch - VECTOR_ALIGNMENT * stage.vectors;
    UNROLL_BY(1)
    for (int first = thread_x(); first < count; first += in_flight * WARP_TILE_THREADS) {
        Words4 vectors[in_flight];
        int places[in_flight];
        UNROLL
        for (int k = 0; k < in_flight; k++) {
            const int index = smaller(first + k * WARP_TILE_THREADS, count - 1);
            const int row = index * inverse >> 16;
            vectors[k] = load<Words4>(start + static_cast<uint32_t>(VECTOR_ALIGNMENT * index + row * gap));
            places[k] = 4 * index + row;
        }
        UNROLL
        for (int k = 0; k < in_flight; k++) {
            if (first + k * WARP_TILE_THREADS >= count)
                break;
            UNROLL
            for (int i = 0; i < 4; i++)
                words[places[k] + i] = SAMPLE_BYTES == 1 ? vectors[k].word[i] : vectors[k].word[i] & params.mask;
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

/* Makes WARP_RUN pixels from column `x` of the tile on. */
template <int Channels>
DEVICE void warp_run(const WarpParams &params, const Row &row, const Stage &stage, const uint32_t *words, int x,
                     DeviceAddress out)
{
    constexpr int step = Channels * SAMPLE_BYTES;
    constexpr int pixels = VECTOR_ALIGNMENT / step;
    /* Adding this leaves a position's whole part in the low bits. */
    constexpr float whole_bits = 0x1p23F;
    const uint32_t pitch = 4 * stage.pitch;
    const uint32_t origin = stage.skipped - as_bits(whole_bits) * (pitch + step);
    const float gain = params.fraction_gain * RAW_GAIN;
    const float threshold = as_float(Rounding<SAMPLE_BYTES>::origin) + params.threshold;
    const auto *bytes = reinterpret_cast<const uint8_t *>(words);
    UNROLL_BY(1)
    for (int part = 0; part < step; part++) {
        const auto first = static_cast<float>(x + part * pixels);
        Rounded codes[pixels * Channels];
        UNROLL
        for (int i = 0; i < pixels; i++) {
            float place[2];
            place_in_row(row, first, static_cast<float>(i), place);
            const float left = multiply_add_down(place[0], 1, whole_bits);
            const float top = multiply_add_down(place[1], 1, whole_bits);
            const float right = place[0] * gain + (whole_bits * gain - left * gain);
            const float down =
                place[1] * params.fraction_gain + (whole_bits * params.fraction_gain - top * params.fraction_gain);
            const uint8_t *upper = bytes + (as_bits(top) * pitch + (as_bits(left) * step + origin));
            const uint32_t taps[4] = {staged_pixel<step>(upper), staged_pixel<step>(upper + step),
                                      staged_pixel<step>(upper + pitch), staged_pixel<step>(upper + pitch + step)};
            UNROLL
            for (int c = 0; c < Channels; c++) {
                const auto line = [&](int k) {
                    return staged_sample<Channels>(taps[k], c) * raw_weight(RAW_GAIN - right) +
                           staged_sample<Channels>(taps[k + 1], c) * raw_weight(right);
                };
                const float value = line(0) + (line(2) - line(0)) * down;
                codes[i * Channels + c] = {as_bits(multiply_add_down(value, RAW_REST * params.unit, threshold))};
            }
        }
        store_run(out + VECTOR_ALIGNMENT * part, pack_codes<SAMPLE_BYTES>(codes, params.shift));
    }
}
