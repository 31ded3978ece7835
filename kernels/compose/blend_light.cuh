/* Takes an overlay's pixels through light to the main picture's signals. */
#pragma once

#include "blend.h"
#include "kernels/lib/ieee.cuh"

static constexpr int alpha = 3;
/* Keeps a divisor or a logarithm's argument off zero. */
static constexpr float tiny = 1e-12F;

DEVICE float weighed(const float *weights, const float *pixel)
{
    return fused(weights[0], pixel[0], fused(weights[1], pixel[1], weights[2] * pixel[2]));
}

/* ST 2084 */
DEVICE float pq_signal(float light)
{
    const float power = fast_power(saturate(light), 2610.0F / 16384);
    return fast_power((3424 + 77216 * power) * fast_reciprocal(4096 + 76544 * power), 2523.0F / 32);
}

/* BT.2100 */
DEVICE float hlg_signal(float light)
{
    const float low = fast_sqrt(3 * light);
    const float high = 0.12395743F * fast_log2(12 * light - 0.28466892F) + 0.55991073F;
    return light <= 1.0F / 12 ? low : high;
}

DEVICE float sdr_signal(const BlendLight &curve, float light)
{
    const float curved = (1 + curve.offset) * fast_power(light, fast_reciprocal(curve.gamma)) - curve.offset;
    return light < curve.knee ? light * curve.slope : curved;
}

DEVICE float sdr_light(const BlendLight &curve, float signal)
{
    const float straight = signal * fast_reciprocal(curve.slope);
    const float curved = fast_power((signal + curve.offset) * fast_reciprocal(1 + curve.offset), curve.gamma);
    return signal < curve.knee * curve.slope ? straight : curved;
}

/* From stored values above black to light in the main picture's primaries. */
template <bool IsRgb, int Count>
DEVICE void decode_light(const BlendLight &light, bool premultiplied, Floats4 (&pixels)[Count])
{
    const auto component = [&](int i) -> float & { return pixels[i / 3].value[i % 3]; };
    if (premultiplied)
        each<3 * Count>([&](int i) { component(i) *= fast_reciprocal(larger(pixels[i / 3].value[alpha], tiny)); });
    each<Count>([&](int at) {
        const Floats4 given = pixels[at];
        each<3>([&](int i) {
            pixels[at].value[i] =
                saturate(IsRgb ? light.to_rgb[i][i] * given.value[i] : weighed(light.to_rgb[i], given.value));
        });
    });
    if (light.knee > 0)
        each<3 * Count>([&](int i) { component(i) = sdr_light(light, component(i)); });
    else
        each<3 * Count>([&](int i) { component(i) = fast_power(component(i), light.gamma); });
    each<Count>([&](int at) {
        const Floats4 linear = pixels[at];
        each<3>([&](int i) { pixels[at].value[i] = weighed(light.primaries[i], linear.value); });
    });
}

template <int Count, typename Curve>
DEVICE void encode_light(const BlendLight &light, Floats4 (&pixels)[Count], Curve pq_curve)
{
    const auto component = [&](int i) -> float & { return pixels[i / 3].value[i % 3]; };
    if (light.encoding == BLEND_TO_PQ) {
        each<3 * Count>([&](int i) { component(i) = pq_curve(component(i)); });
    } else if (light.encoding == BLEND_TO_SDR) {
        each<3 * Count>([&](int i) { component(i) = sdr_signal(light, saturate(component(i))); });
    } else {
        each<Count>([&](int at) {
            /* Undoes the system gamma of 1.2. */
            float *pixel = pixels[at].value;
            const float gain = fast_power(larger(weighed(light.luminance, pixel), tiny), -1.0F / 6);
            each<3>([&](int i) { pixel[i] = hlg_signal(saturate(pixel[i] * gain)); });
        });
    }
}
