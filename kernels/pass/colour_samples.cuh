/* The grading operations that take each sample on its own, for both colour kernels. */
#pragma once

#include "colour_pixel.cuh"

static constexpr int alpha_component = 3;

DEVICE int picture_row(const PictureRows &rows, int y)
{
    return rows.first + y * rows.step;
}

DEVICE DeviceAddress table_of(const ColourOp &op, int component)
{
    return indexed(op.table, component * (op.count + 1), sizeof(float));
}

DEVICE float looked_up(const ColourOp &op, DeviceAddress table, float x)
{
    return as_float(load<uint32_t>(indexed(table, raw_index(x, op.count), sizeof(float))));
}

/* The squared distance from the centre along one axis, of a place in pixels. */
DEVICE float vignette_term(const ColourOp &op, int axis, float place)
{
    const float *values = op.values;
    const float distance = multiply_add_down(magnitude(place - values[VIGNETTE_CENTRE + axis]),
                                             values[VIGNETTE_STRETCH + axis], values[VIGNETTE_ORIGIN]) -
                           values[VIGNETTE_ORIGIN];
    return distance * distance;
}

/* The natural falloff of a lens is the fourth power of the cosine. */
template <bool Undoes>
DEVICE float vignette_gain(const ColourOp &op, float squared_distance)
{
    const float cosine = fast_cosine(fast_sqrt(squared_distance) * op.values[VIGNETTE_RADIANS]);
    const float squared = cosine * cosine;
    const float gain = squared_distance > op.values[VIGNETTE_REACH] ? 0 : squared * squared;
    return Undoes ? fast_reciprocal(larger(gain, 1.0F / VIGNETTE_MOST_GAIN)) : gain;
}

DEVICE float vignetted(const ColourOp &op, bool is_first_component, float x, float gain)
{
    const float pivot = op.values[VIGNETTE_PIVOTS + !is_first_component];
    return saturate((x - pivot) * gain + (pivot + op.values[VIGNETTE_BIAS]));
}

/* The grain of a component from sample x on, which is a multiple of Count, in a row of the picture. */
template <int Count>
DEVICE Run<1, Count> grain_run(const ColourOp &op, int component, int x, int row)
{
    const int terms = op.count & GRAIN_IS_AVERAGED(component) ? GRAIN_TERMS : 1;
    Run<1, Count> sum = {};
    UNROLL_BY(1)
    for (int term = 0; term < terms; term++) {
        const float seed = op.values[GRAIN_SEEDS + component % alpha_component * GRAIN_TERMS + term];
        uint32_t hash = (as_bits(seed) ^ static_cast<uint32_t>(row) * 0x9E3779B1U) * 0x85EBCA6BU;
        hash = (hash ^ hash >> 15) * 0xC2B2AE35U;
        const uint32_t start = hash >> (32 - GRAIN_BITS) & ~(GRAIN_ALIGNMENT - 1U);
        const auto run = load_run<1, Count>(op.table + (component * GRAIN_LENGTH + (start + x) % GRAIN_LENGTH));
        UNROLL
        for (int i = 0; i < run.words; i++)
            sum.word[i] += run.word[i];
    }
    return sum;
}

/* How one component takes its grain. Averaged grain grows from nothing at either end of the codes. */
struct Graining {
    float zero, even, swelling, bias;
};

DEVICE Graining graining_of(const ColourOp &op, int component)
{
    const float unit = op.values[GRAIN_UNIT];
    if (op.count & GRAIN_IS_AVERAGED(component))
        return {whole_origin + GRAIN_TERMS * GRAIN_TERM_ZERO, unit, -2 * unit, op.values[GRAIN_AVERAGED_BIAS]};
    return {whole_origin + GRAIN_ZERO, op.count & HAS_GRAIN(component) ? unit : 0, 0, 0};
}

template <int Count>
DEVICE float grain_at(const Graining &graining, const Run<1, Count> &run, int index)
{
    return raised_sample(run, index, ~0U) - graining.zero;
}

DEVICE float grainy(const Graining &graining, float x, float grain)
{
    return saturate(grain * (graining.even + graining.swelling * magnitude(x - 0.5F)) + (x + graining.bias));
}
