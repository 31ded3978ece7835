/* Reading one channel at a Spot, straight from the input, with its edges and fill. Values are codes. */
#pragma once

#include "places.cuh"

/* Weights for raw samples carry the first, and their sums then need the second. */
constexpr float RAW_GAIN = 0x1p100F;
constexpr float RAW_REST = 0x1p49F;

DEVICE int inside(const WarpParams &params, int index, int size)
{
    const int folded = larger(index, ~index & params.mirror);
    return larger(smaller(folded, size - 1 + ((size - folded) & params.mirror)), 0);
}

DEVICE uint32_t column_offset(const WarpParams &params, const WarpJob &job, int x)
{
    return inside(params, x, job.in_size[0]) * job.in.step;
}

DEVICE DeviceAddress row_start(const WarpParams &params, const WarpJob &job, int channel, int y)
{
    return indexed(job.in.address + channel * SAMPLE_BYTES, inside(params, y, job.in_size[1]), job.in.pitch);
}

DEVICE float read_raw(const WarpParams &params, DeviceAddress address)
{
    const uint32_t sample = load_unsigned<SAMPLE_BYTES>(address);
    return raw_sample(SAMPLE_BYTES == 1 ? sample : sample & params.mask);
}

DEVICE float read_bilinear(const WarpParams &params, const WarpJob &job, int channel, const Spot &spot)
{
    const float right = spot.fraction[0] * (params.fraction_gain * RAW_GAIN);
    float lines[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const DeviceAddress row = row_start(params, job, channel, spot.whole[1] + i);
        lines[i] = read_raw(params, row + column_offset(params, job, spot.whole[0])) * raw_weight(RAW_GAIN - right) +
                   read_raw(params, row + column_offset(params, job, spot.whole[0] + 1)) * raw_weight(right);
    }
    return (lines[0] + (lines[1] - lines[0]) * (spot.fraction[1] * params.fraction_gain)) * (RAW_REST * params.unit);
}

/* `distance` is the position less the tap's. */
DEVICE float weight_at(const WarpParams &params, float distance)
{
    const float along = distance * (WARP_SHAPE_PIECES / 4);
    const float start = round_down(along);
    const auto piece = static_cast<uint32_t>(static_cast<int>(start) + WARP_SHAPE_PIECES / 2);
    const Floats4 terms = load_floats(indexed(params.shape, piece < WARP_SHAPE_PIECES ? piece : WARP_SHAPE_PIECES, 16));
    const float t = 2 * (along - start) - 1;
    return ((terms.value[3] * t + terms.value[2]) * t + terms.value[1]) * t + terms.value[0];
}

/* The taps along an axis, relative to the spot's whole part. */
struct Span {
    int first, last;
    float narrowing;
};

DEVICE Span span_of(const WarpParams &params, const WarpJob &job, const Spot &spot, int axis)
{
    /* Where the edge repeats, a shape that is wholly past it has nothing to average. */
    const float past = static_cast<float>(larger(-1 - spot.whole[axis], spot.whole[axis] - job.in_size[axis]));
    const auto radius = static_cast<float>(params.radius);
    const float width = !params.mirror && past > radius * spot.width[axis] ? 1 : spot.width[axis];
    return {static_cast<int>(round_down(spot.fraction[axis] - radius * width)) + 1,
            static_cast<int>(round_down(spot.fraction[axis] + radius * width)), fast_reciprocal(width)};
}

/* Any shape at any width, in squares of 4x4 taps. Those that it does not reach weigh nothing. */
DEVICE float read_shaped(const WarpParams &params, const WarpJob &job, int channel, const Spot &spot)
{
    const Span across = span_of(params, job, spot, 0);
    const Span down = span_of(params, job, spot, 1);
    float sum = 0;
    float total = 0;
    UNROLL_BY(1)
    for (int left = across.first; left <= across.last; left += 4) {
        float weights[4];
        uint32_t offsets[4];
        float row_total = 0;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const float weight =
                weight_at(params, (spot.fraction[0] - static_cast<float>(left + i)) * across.narrowing);
            row_total += weight;
            weights[i] = raw_weight(weight * RAW_GAIN);
            offsets[i] = column_offset(params, job, spot.whole[0] + left + i);
        }
        UNROLL_BY(1)
        for (int top = down.first; top <= down.last; top += 4) {
            UNROLL
            for (int y = top; y < top + 4; y++) {
                const DeviceAddress row = row_start(params, job, channel, spot.whole[1] + y);
                float line = 0;
                UNROLL
                for (int i = 0; i < 4; i++)
                    line += read_raw(params, row + offsets[i]) * weights[i];
                const float weight = weight_at(params, (spot.fraction[1] - static_cast<float>(y)) * down.narrowing);
                sum += line * weight;
                total += row_total * weight;
            }
        }
    }
    return sum * (RAW_REST * params.unit) * fast_reciprocal(total);
}

DEVICE float read_seam(const WarpParams &params, const WarpJob &job, int channel, const Spot &spot)
{
    const DeviceAddress seam = indexed(job.mesh, spot.seam, WARP_MESH_UNIT);
    const Words2 fractions = load<Words2>(seam);
    const int side = 2 * params.radius;
    float sum = 0;
    float total = 0;
    UNROLL_BY(4)
    for (int i = 0; i < side * side; i++) {
        const uint32_t tap = load<uint32_t>(seam + 16 + 4 * i);
        const float weight =
            weight_at(params, as_float(fractions.word[0]) - static_cast<float>((i & (side - 1)) + 1 - params.radius)) *
            weight_at(params,
                      as_float(fractions.word[1]) - static_cast<float>((i >> params.radius) + 1 - params.radius));
        const DeviceAddress row = row_start(params, job, channel, static_cast<int>(tap >> 16));
        sum += read_raw(params, row + (tap & 0xFFFF) * job.in.step) * raw_weight(weight * RAW_GAIN);
        total += weight;
    }
    return sum * (RAW_REST * params.unit) * fast_reciprocal(total);
}

DEVICE float coverage_along(const WarpJob &job, int axis, float whole, float rest)
{
    return saturate(smaller(whole - job.low[axis] + rest, job.high[axis] - whole - rest) * job.sharpness[axis] + 0.5F);
}

/* The share of the sample that is picture, not fill. */
DEVICE float coverage_of(const WarpJob &job, const Spot &spot)
{
    float coverage = 1;
    UNROLL
    for (int axis = 0; axis < 2; axis++)
        coverage *= coverage_along(job, axis, static_cast<float>(spot.whole[axis]), spot.fraction[axis]);
    return spot.seam ? 1 : coverage;
}

DEVICE float fill_of(const WarpParams &params, const WarpJob &job, int channel)
{
    const float corner = read_raw(params, job.in.address + larger(job.fill_offset, 0) + channel * SAMPLE_BYTES);
    return job.fill_offset < 0 ? job.fill[channel] : corner * raw_weight(RAW_GAIN) * (RAW_REST * params.unit);
}

DEVICE uint32_t finish_code(const WarpParams &params, const WarpJob &job, int channel, float value, float fill,
                            float coverage)
{
    const float picture = channel == job.mask_channel ? params.highest_code : value;
    const float share = job.hard_channels >> channel & 1 && coverage > 0 ? 1 : coverage;
    const float code = fill + (smaller(larger(picture, 0.0F), params.highest_code) - fill) * share;
    return static_cast<uint32_t>(code + params.threshold);
}
