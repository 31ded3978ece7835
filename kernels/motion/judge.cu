/* One block scores a field: each cell by what still differs, against what there was to match. */
#include "windows.cuh"

constexpr float NOISE = 2; /* codes that say nothing of a cut */
constexpr float LEAST_WEIGHT = 0.05F;
constexpr float UNIT = 1024;
constexpr float FULL_SCORE = 100;

KERNEL(KERNEL_NAME, JudgeParams, MOTION_JUDGE_THREADS, 1)
{
    SHARED(uint32_t, totals, 2);
    if (thread_x() < 2)
        totals[thread_x()] = 0;
    barrier();
    const int count = params.field.columns * params.field.rows;
    float sum = 0;
    float weights = 0;
    for (int i = thread_x(); i < count; i += MOTION_JUDGE_THREADS) {
        const uint32_t rating = load_unsigned<4>(indexed(params.field.address + 4, i, sizeof(MotionVector)));
        const float error = static_cast<float>(rating & 0xFFFF) / 16;
        const float contrast = static_cast<float>(rating >> 16 & 0xFF) / 2;
        /* Flat parts, such as bars, match in any two scenes. */
        const float weight = larger(saturate((larger(error, contrast) - 1) / (2 * NOISE)), LEAST_WEIGHT);
        weights += weight;
        sum += weight * saturate(error * fast_reciprocal(contrast + NOISE));
    }
    atomic_add_shared(&totals[0], static_cast<uint32_t>(sum * UNIT));
    atomic_add_shared(&totals[1], static_cast<uint32_t>(weights * UNIT));
    barrier();
    if (thread_x())
        return;
    /* The power puts the line between hard motion and a cut near 10, where stock filters have theirs. */
    const float mean = static_cast<float>(totals[0]) * fast_reciprocal(static_cast<float>(totals[1]));
    store_unsigned<4>(params.score, as_bits(FULL_SCORE * fast_power(mean, 8)));
}
