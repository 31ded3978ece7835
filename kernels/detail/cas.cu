/* Contrast adaptive sharpening, for samples of SAMPLE_BYTES. A thread keeps its neighbourhood in registers. */
#include "detail.cuh"

#define RUN (CAS_TILE_SAMPLES / WARP_LANES)
#define ROWS (CAS_TILE_ROWS / DETAIL_WARPS)

/* Floats that are not negative sort as their bits do, and newer GPUs compare three integers at once. */
DEVICE float least(float a, float b, float c)
{
    const auto bits = [](float value) { return static_cast<int>(as_bits(value)); };
    return as_float(smaller(smaller(bits(a), bits(b)), bits(c)));
}

DEVICE float greatest(float a, float b, float c)
{
    const auto bits = [](float value) { return static_cast<int>(as_bits(value)); };
    return as_float(larger(larger(bits(a), bits(b)), bits(c)));
}

/* What to add for each level by which four times the centre exceeds its neighbours: 1 / ((4 + softness) / a - 4),
 * where a is the square root of room / high. */
DEVICE float detail_gain(float room, float high, float softness)
{
    constexpr float tiny = 0x1p-60F;
    if (SAMPLE_BYTES == 1)
        return fast_reciprocal(high * fast_rsqrt(room * high + tiny) * (4 + softness) - 4);
    /* The same without the subtraction of near equals, which 16 bits would show. */
    const float sum = room + fast_sqrt(room * high);
    return sum * fast_reciprocal(softness * sum + ((4 + softness) * (high - room) + tiny));
}

/* The thread's rows, each with a margin of whole words on both sides. */
template <int Margin, typename Row>
DEVICE void load_neighbourhood(Row (&rows)[ROWS + 2], const DetailJob &job, int first, int top)
{
    constexpr int margin_words = Margin * SAMPLE_BYTES / 4;
    if (first < Margin || first + RUN + Margin > row_samples(job)) {
        UNROLL
        for (int i = 0; i < Row::words; i++) {
            const WordColumn column = word_column(job, (first - Margin) * SAMPLE_BYTES + 4 * i);
            UNROLL
            for (int row = 0; row < ROWS + 2; row++)
                rows[row].word[i] = load_word(job, column, top + row - 1);
        }
        return;
    }
    UNROLL
    for (int row = 0; row < ROWS + 2; row++) {
        const DeviceAddress start = byte_address(job.source, first * SAMPLE_BYTES, inside(top + row - 1, job.rows));
        const auto own = load_run<SAMPLE_BYTES, RUN>(start);
        UNROLL
        for (int i = -margin_words; i < own.words + margin_words; i++)
            rows[row].word[margin_words + i] = i >= 0 && i < own.words ? own.word[i] : load<uint32_t>(start + 4 * i);
    }
}

template <int Channels>
DEVICE void sharpen(const DetailParams &params, const DetailJob &job, int first, int top)
{
    constexpr int margin = Channels * SAMPLE_BYTES > 4 ? Channels : 4 / SAMPLE_BYTES;
    Run<SAMPLE_BYTES, RUN + 2 * margin> rows[ROWS + 2];
    load_neighbourhood<margin>(rows, job, first, top);

    const float ceiling = (2 * params.quantiser.highest_code + 1) * float_from(1 << params.quantiser.shift, 0);
    const float softness = job.settings.cas.softness;
    float values[ROWS + 2][RUN + 2 * Channels];
    UNROLL
    for (int row = -2; row < ROWS; row++) {
        UNROLL
        for (int i = 0; i < RUN + 2 * Channels; i++)
            values[row + 2][i] = float_sample(rows[row + 2], margin - Channels + i, params.mask);
        if (row < 0 || top + row >= job.rows)
            continue;
        write_values<SAMPLE_BYTES, RUN>(params, job, first, top + row, [&](int i) {
            const auto at = [&](int x, int y) { return values[row + 1 + y][i + (x + 1) * Channels]; };
            /* Over the cross, plus over the square. */
            const auto extremes = [&](auto pick) {
                const auto column = [&](int x) { return pick(at(x, -1), at(x, 0), at(x, 1)); };
                return pick(at(-1, 0), column(0), at(1, 0)) + pick(column(-1), column(0), column(1));
            };
            const float low = extremes([](float a, float b, float c) { return least(a, b, c); });
            const float high = extremes([](float a, float b, float c) { return greatest(a, b, c); });
            const float detail = 4 * at(0, 0) - (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1));
            return (at(0, 0) + detail * detail_gain(smaller(low, ceiling - high), high, softness)) * params.unit;
        });
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 4 - SAMPLE_BYTES)
{
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        first += thread_x() % WARP_LANES * RUN;
        top += thread_x() / WARP_LANES * ROWS;
        if (first >= row_samples(job) || top >= job.rows)
            return;
        if (job.channel_shift == 0)
            sharpen<1>(params, job, first, top);
        else if (job.channel_shift == 1)
            sharpen<2>(params, job, first, top);
        else
            sharpen<4>(params, job, first, top);
    });
}
