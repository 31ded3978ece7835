#include "mix.h"
#include "pairs.cuh"

#define PI 3.14159265F

/* The same in every frame, so that a pixel that has changed over stays so. */
#define KEY_ACROSS 0x9E3779B1U
#define KEY_DOWN (KEY_ACROSS << 16)
DEVICE uint32_t random_for(uint32_t key)
{
    key = (key ^ key >> 15) * 0x85EBCA6BU;
    return (key ^ key >> 13) * 0xC2B2AE35U;
}

/* A sample that several pixels have gets their mean. */
template <int Columns, int Count>
DEVICE void dissolve(const MixParams &params, const PlanePair &plane, int lane, float (&shares)[Count])
{
    const uint32_t first =
        pixel_of(plane, pair_vector() * 4 * Columns + lane) * KEY_ACROSS + (pair_top() << plane.shift_y) * KEY_DOWN;
    const uint32_t across = pixel_of(plane, 4) * KEY_ACROSS;
    const uint32_t down = KEY_DOWN << plane.shift_y;
    const int pixels = 1 << (plane.shift_x + plane.shift_y);
    const float part = pixels == 1 ? 1 : pixels == 2 ? 0.5F : 0.25F;
    UNROLL
    for (int i = 0; i < Count; i++)
        shares[i] = 0;
    UNROLL_BY(1)
    for (int pixel = 0; pixel < pixels; pixel++) {
        const uint32_t key = first + (pixel & 1) * KEY_ACROSS + (pixel >> 1) * KEY_DOWN;
        UNROLL
        for (int i = 0; i < Count; i++) {
            if (random_for(key + i % Columns * across + i / Columns * down) < params.threshold)
                shares[i] += part;
        }
    }
}

/* atan2(), to 2e-6. It is measured from the diagonal, so one polynomial covers a quadrant. */
DEVICE float angle_of(float c, float r)
{
    const float other = larger(magnitude(r), 1e-10F);
    const float t = (magnitude(c) - other) * fast_reciprocal(magnitude(c) + other);
    const float u = t * t;
    const float turn =
        t *
        (0.99997722F + u * (-0.3326228F + u * (0.19354022F + u * (-0.11642611F + u * (0.05264697F - u * 0.011719F)))));
    const float angle = turn * (r < 0 ? -1.0F : 1.0F) + (r < 0 ? 3 * PI / 4 : PI / 4);
    return as_float(as_bits(angle) ^ (as_bits(c) & 0x80000000U));
}

template <int Columns, int Count>
DEVICE void shape(const MixParams &params, const PlanePair &plane, int lane, float (&shares)[Count])
{
    const Run<4, Columns> columns = load_run<4, Columns>(
        indexed(params.columns[block_z()], lane * params.lane_length + pair_vector() * Columns, sizeof(float)));
    float rows[PAIR_ROWS];
    UNROLL
    for (int i = 0; i < PAIR_ROWS; i++)
        rows[i] = as_float(load<uint32_t>(indexed(params.rows, (pair_top() + i) << plane.shift_y, sizeof(float))));
    const auto step_of = [&](auto function) {
        UNROLL
        for (int i = 0; i < Count; i++)
            shares[i] = saturate(function(as_float(columns.word[i % Columns]), rows[i / Columns]));
    };
    const float *k = params.k;
    if (params.kind == MIX_RAMP)
        step_of([&](float c, float r) { return c * (k[0] * r + k[1]) + (r < k[4] ? k[2] * r + k[3] : -1e30F); });
    else if (params.kind == MIX_CIRCLE)
        step_of([&](float c, float r) { return k[1] * fast_sqrt(c + r) + k[3]; });
    else
        step_of([&](float c, float r) { return angle_of(c, r) + k[3]; });
    UNROLL
    for (int i = 0; i < Count; i++)
        shares[i] *= shares[i] * (3 - 2 * shares[i]);
}

template <int Bytes>
DEVICE void mix(const MixParams &params)
{
    constexpr int count = LANE_SAMPLES(Bytes);
    const PlanePair &plane = params.pair.planes[block_z()];
    float shares[count] = {};
    combine_pair<Bytes>(params.pair, [&](int lane, float(&first)[count], float(&second)[count],
                                         uint32_t(&codes)[count]) {
        const MixLane own = params.lanes[block_z()][lane];
        if (params.kind == MIX_EVEN) {
            UNROLL
            for (int i = 0; i < count; i++)
                codes[i] = as_bits(first[i] * own.gains[0] + (second[i] * own.gains[1] + own.colour) + whole_origin);
            return;
        }
        /* The components of a pixel have one share. */
        const bool starts_pixel = !(lane & ((1 << plane.pixel_shift) - 1));
        if (params.kind == MIX_BY_DIFFERENCE) {
            const float *k = params.k;
            UNROLL
            for (int i = 0; i < count; i++)
                shares[i] =
                    fast_exp2(k[0] * 0.69314718F * fast_log2(k[1] + k[2] * magnitude(first[i] - second[i])) + k[0]);
        } else if (starts_pixel && params.kind == MIX_DISSOLVE) {
            dissolve<LANE_COLUMNS(Bytes)>(params, plane, lane, shares);
        } else if (starts_pixel) {
            shape<LANE_COLUMNS(Bytes)>(params, plane, lane, shares);
        }
        UNROLL
        for (int i = 0; i < count; i++) {
            const float under = second[i] + own.colour;
            codes[i] = as_bits((first[i] - under) * shares[i] + (under + whole_origin));
        }
    });
}

KERNEL(KERNEL_NAME, MixParams, PAIR_THREADS_X *PAIR_THREADS_Y, 8)
{
    if (params.pair.bytes == 1)
        mix<1>(params);
    else
        mix<2>(params);
}
