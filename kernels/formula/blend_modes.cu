/* The modes are defined on whole codes, with divisions that round down. Floats hold those exactly, and are faster. */
#include "blend_modes.h"
#include "kernels/compose/pairs.cuh"
#include "kernels/lib/ieee.cuh"

#define COUNT LANE_SAMPLES(SAMPLE_BYTES)

/* For values that are not negative. */
DEVICE float product_floor(float a, float b)
{
    return multiply_add_down(a, b, whole_origin) - whole_origin;
}

DEVICE float nearest_whole(float value)
{
    return (value + whole_origin) - whole_origin;
}

/* a * b / divisor, rounded down, or infinity for a divisor of 0. The half keeps an exact multiple from falling short.
 * Deep products do not fit a float, so their remainder is checked. */
DEVICE float ratio(float a, float b, float divisor, float reciprocal)
{
    const float guess = product_floor(a * b + 0.5F, reciprocal);
    if (SAMPLE_BYTES == 1)
        return guess;
    const float rounded = product(a, b);
    const float remainder = fused(-guess, divisor, rounded) + fused(a, b, -rounded);
    return guess + (remainder >= divisor ? 1.0F : remainder < 0 ? -1.0F : 0.0F);
}

DEVICE float ratio(float a, float b, float divisor)
{
    return ratio(a, b, divisor, fast_reciprocal(divisor));
}

DEVICE float pick(bool second, float a, float b)
{
    return second ? b : a;
}

template <typename Mode>
DEVICE void apply(const float (&top)[COUNT], float (&bottom)[COUNT], Mode mode)
{
    UNROLL
    for (int i = 0; i < COUNT; i++)
        bottom[i] = mode(top[i], bottom[i]);
}

#define MODE(name, result)                                                     \
    case name:                                                                 \
        apply(top, bottom, [&](float a, float b) -> float { return result; }); \
        break

/* Leaves the results in `bottom`. */
DEVICE void blend(const BlendModesParams &params, int mode, const float (&top)[COUNT], float (&bottom)[COUNT])
{
    const float one = params.highest;
    const float half = params.half;
    const auto clip = [&](float value) { return smaller(larger(value, 0.0F), one); };
    const auto times = [&](float a, float b) { return ratio(a, b, one, params.to_share); };
    const auto capped = [&](float a, float b, float divisor) { return smaller(ratio(a, b, divisor), one); };
    /* Below the middle a mode darkens; above it, it does the same to the negative. */
    const auto negative_if = [&](bool negates, float value) { return pick(negates, value, one - value); };
    const auto contrast = [&](float key, float other) {
        const bool light = key >= half;
        return negative_if(light, 2 * times(negative_if(light, key), negative_if(light, other)));
    };
    const auto vivid = [&](float a, float b) {
        const bool dark = a < half;
        return negative_if(dark, capped(negative_if(dark, b), 2 * half, pick(dark, one - 2 * (a - half), 2 * a)));
    };
    const auto hard_overlay = [&](float a, float b) {
        const bool light = a > half;
        return capped(pick(light, 2 * a, one), b, pick(light, one, 2 * (one - a)));
    };
    const auto bits = [](float value) { return as_bits(value + whole_origin); };
    const auto wave = [&](float value) { return fast_cosine(value * (3.14159265F * params.to_share)); };
    switch (mode) {
        MODE(MODE_ADDITION, smaller(a + b, one));
        MODE(MODE_SUBTRACT, larger(a - b, 0.0F));
        MODE(MODE_AVERAGE, product_floor(a + b, 0.5F));
        MODE(MODE_DARKEN, smaller(a, b));
        MODE(MODE_LIGHTEN, larger(a, b));
        MODE(MODE_DIFFERENCE, magnitude(a - b));
        MODE(MODE_PHOENIX, one - magnitude(a - b));
        MODE(MODE_EXTREMITY, magnitude(one - a - b));
        MODE(MODE_NEGATION, one - magnitude(one - a - b));
        MODE(MODE_BLEACH, one - a - b);
        MODE(MODE_STAIN, 2 * one - a - b);
        MODE(MODE_GRAIN_EXTRACT, clip(half + a - b));
        MODE(MODE_GRAIN_MERGE, clip(a + b - half));
        MODE(MODE_HARD_MIX, pick(a + b < one, one, 0));
        MODE(MODE_PIN_LIGHT, pick(b < half, larger(a, 2 * (b - half)), smaller(a, 2 * b)));
        MODE(MODE_LINEAR_LIGHT, clip(b + 2 * a - pick(b < half, 2 * half, one)));
        MODE(MODE_AND, as_float(bits(a) & bits(b)) - whole_origin);
        MODE(MODE_OR, as_float(bits(a) | bits(b)) - whole_origin);
        MODE(MODE_XOR, float_from(bits(a) ^ bits(b), 0));
        MODE(MODE_MULTIPLY, times(a, b));
        MODE(MODE_MULTIPLY_128, product_floor(clip(product(a - half, b) * (4 / half) + half), 1));
        MODE(MODE_SCREEN, one - times(one - a, one - b));
        MODE(MODE_EXCLUSION, a + b - times(2 * a, b));
        MODE(MODE_OVERLAY, contrast(a, b));
        MODE(MODE_HARD_LIGHT, contrast(b, a));
        MODE(MODE_SOFT_LIGHT, smaller(times(a, a) + 2 * times(b, times(a, one - a)), one));
        MODE(MODE_DIVIDE, capped(a, one, b));
        MODE(MODE_DODGE, capped(b, 2 * half, one - a));
        MODE(MODE_BURN, one - capped(one - b, 2 * half, a));
        MODE(MODE_REFLECT, capped(a, a, one - b));
        MODE(MODE_GLOW, capped(b, b, one - a));
        MODE(MODE_FREEZE, one - capped(one - a, one - a, b));
        MODE(MODE_HEAT, one - capped(one - b, one - b, a));
        MODE(MODE_VIVID_LIGHT, vivid(a, b));
        MODE(MODE_HARD_OVERLAY, hard_overlay(a, b));
        MODE(MODE_SOFT_DIFFERENCE, ratio(magnitude(a - b), one, larger(negative_if(a > b, b), 1.0F)));
        MODE(MODE_HARMONIC, ratio(2 * a, b, larger(a + b, 1.0F)));
        MODE(MODE_GEOMETRIC, nearest_whole(fast_sqrt(a * b)));
        MODE(MODE_INTERPOLATE, nearest_whole((2 - wave(a) - wave(b)) * (one / 4)));
    }
}

KERNEL(KERNEL_NAME, BlendModesParams, PAIR_THREADS_X *PAIR_THREADS_Y, 8)
{
    combine_pair<SAMPLE_BYTES>(
        params.pair, [&](int lane, float(&top)[COUNT], float(&bottom)[COUNT], uint32_t(&codes)[COUNT]) {
            const BlendLane own = params.lanes[block_z()][lane];
            blend(params, own.mode, top, bottom);
            /* Opacity fades from the top picture to the mode's result, but for `normal` from the bottom one to the top.
             */
            const bool is_normal = own.mode == MODE_NORMAL;
            const float kept = is_normal ? own.opacity : 1;
            const float replaced = is_normal ? 0 : 1;
            const float share = is_normal ? 1 - own.opacity : own.opacity;
            UNROLL
            for (int i = 0; i < COUNT; i++) {
                const float mixed = product(top[i], kept) + product(bottom[i] - replaced * top[i], share);
                codes[i] = static_cast<int>(smaller(larger(mixed + params.rounding, params.floor), params.ceiling));
            }
        });
}
