/* What blur and blur_wide share: convolving down from memory, and across from shared memory. Each defines WIDE. A
 * RADIUS other than 0 gives faster code for that radius alone. */
#pragma once

#include "detail.cuh"

#define QUAD 4
#define COLUMN_QUADS (BLUR_COLUMNS / QUAD)
#define STRIP_ROWS (BLUR_ROWS * COLUMN_QUADS / DETAIL_THREADS)
/* Odd, so that eight rows meet eight different banks. */
#define SHARED_PITCH ((WIDE ? BLUR_COLUMNS : BLUR_HELD_COLUMNS) / QUAD | 1)
#define READ_AHEAD 4 /* quads past a row's end, which are never used */
/* What both directions together have multiplied stored samples by. */
#define TWO_PASS_SCALE 0x1p-29F

#define PADDED_RADIUS ((RADIUS + BLUR_RADIUS_STEP - 1) / BLUR_RADIUS_STEP * BLUR_RADIUS_STEP)

#if RADIUS
#define UNROLL_TAPS UNROLL
#else
#define UNROLL_TAPS UNROLL_BY(1)
#endif

/* Whether a tap is known to have no weight. */
DEVICE bool is_padding(int tap)
{
    return RADIUS && (tap < PADDED_RADIUS - RADIUS || tap > PADDED_RADIUS + RADIUS);
}

/* Taps of a convolution: one, then `count` more, which is a multiple of 8. */
struct Taps {
    float first;
    DeviceAddress rest;
    int count;
};

DEVICE Taps taps_of(const DetailParams &params, const BlurAxis &axis)
{
    const DeviceAddress first = params.table + axis.weights + BLUR_WEIGHT_LEAD * sizeof(float);
    return {as_float(load<uint32_t>(first)), first + sizeof(float), 2 * (RADIUS ? PADDED_RADIUS : axis.radius)};
}

/* Eight weights, from the one after `done` on. */
DEVICE void load_weights(float (&weights)[STRIP_ROWS], const Taps &taps, int done)
{
    UNROLL
    for (int i = 0; i < STRIP_ROWS; i += QUAD) {
        const Floats4 quad = load_floats(indexed(taps.rest, done, sizeof(float)) + i * sizeof(float));
        UNROLL
        for (int k = 0; k < QUAD; k++)
            weights[i + k] = raw_weight(quad.value[k]);
    }
}

/* Four samples from `first` in each row of a strip. The first tap is on row `top`, and there are at least nine. Rows
 * come eight at a time, and each is added to every sum that it has a tap in. */
template <int Bytes>
DEVICE void convolve_down(float (&sums)[STRIP_ROWS * QUAD], const DetailParams &params, const DetailJob &job,
                          const Taps &taps, int first, int top)
{
    struct Rows {
        Run<Bytes, QUAD> at[STRIP_ROWS];
    };
    const DeviceAddress column = byte_address(job.source, first * Bytes, 0);
    const auto rows_from = [&](int done) {
        Rows rows;
        load_rows(rows.at, job, column, top + done, job.settings.blur.mirrors);
        return rows;
    };
    /* The weights up to that of a row in its own sum, and those after it. */
    float earlier[STRIP_ROWS], later[STRIP_ROWS];
    const auto add = [&](const Rows &rows, int done, bool is_first, bool is_last) {
        UNROLL
        for (int row = 0; row < STRIP_ROWS; row++) {
            UNROLL
            for (int i = 0; i < QUAD; i++) {
                const float sample = raw_sample(run_sample(rows.at[row], i, params.mask));
                UNROLL
                for (int sum = 0; sum < STRIP_ROWS; sum++) {
                    if (sum == row && is_first)
                        sums[sum * QUAD + i] = is_padding(0) ? -0.0F : sample * raw_weight(taps.first);
                    else if (is_padding(done + row - sum))
                        continue;
                    else if (sum >= row && !is_first)
                        sums[sum * QUAD + i] += sample * earlier[STRIP_ROWS - 1 + row - sum];
                    else if (sum < row && !is_last)
                        sums[sum * QUAD + i] += sample * later[row - sum - 1];
                }
            }
        }
        UNROLL
        for (int i = 0; i < STRIP_ROWS; i++)
            earlier[i] = later[i];
    };

    const Rows opening = rows_from(0);
    Rows next = rows_from(STRIP_ROWS);
    load_weights(later, taps, 0);
    add(opening, 0, true, false);
    UNROLL_TAPS
    for (int done = STRIP_ROWS; done < taps.count; done += STRIP_ROWS) {
        const Rows rows = next;
        load_weights(later, taps, done);
        /* Only 8-bit rows leave the registers to load the next ones early. */
        if (Bytes == 1)
            next = rows_from(done + STRIP_ROWS);
        add(rows, done, false, false);
        if (Bytes == 2)
            next = rows_from(done + STRIP_ROWS);
    }
    add(next, taps.count, false, true);
}

/* sums[i] is the sum over the taps of weight[tap] * value[i + tap * Channels]. Each value is read once. */
template <int Channels>
DEVICE void convolve_run(float (&sums)[BLUR_RUN], const Taps &taps, const Floats4 *quads)
{
    constexpr int group = BLUR_RUN / Channels;
    float window[2 * BLUR_RUN];
    const auto fetch = [&](float *to) {
        UNROLL
        for (int i = 0; i < BLUR_RUN; i += QUAD) {
            const Floats4 quad = *quads++;
            UNROLL
            for (int k = 0; k < QUAD; k++)
                to[i + k] = quad.value[k];
        }
    };
    fetch(window);
    UNROLL
    for (int i = 0; i < BLUR_RUN; i++)
        sums[i] = is_padding(0) ? -0.0F : taps.first * window[i];
    DeviceAddress next_weights = taps.rest;
    UNROLL_TAPS
    for (int left = taps.count; left > 0; left -= group) {
        fetch(window + BLUR_RUN);
        UNROLL
        for (int done = 0; done < group; done += QUAD) {
            if (done == 8 && left == done)
                return;
            const Floats4 weights = load_floats(next_weights + done * sizeof(float));
            UNROLL
            for (int tap = 0; tap < QUAD; tap++) {
                UNROLL
                for (int i = 0; i < BLUR_RUN; i++) {
                    if (!is_padding(taps.count - left + done + tap + 1))
                        sums[i] += weights.value[tap] * window[i + (done + tap + 1) * Channels];
                }
            }
        }
        next_weights += group * sizeof(float);
        UNROLL
        for (int i = 0; i < BLUR_RUN; i++)
            window[i] = window[i + BLUR_RUN];
    }
}

DEVICE void convolve_across(float (&sums)[BLUR_RUN], const DetailJob &job, const Taps &taps, const Floats4 *quads)
{
    if (job.channel_shift == 0)
        convolve_run<1>(sums, taps, quads);
    else if (job.channel_shift == 1)
        convolve_run<2>(sums, taps, quads);
    else
        convolve_run<4>(sums, taps, quads);
}

DEVICE float &shared_sample(Floats4 *shared, int column, int row)
{
    return shared[row * SHARED_PITCH + column / QUAD].value[column % QUAD];
}

template <int Bytes>
DEVICE void finish_run(const DetailParams &params, const DetailJob &job, int first, int y,
                       const float (&sums)[BLUR_RUN])
{
    const float sharpening = job.settings.blur.sharpening;
    const float gain = -sharpening * params.unit * (1 / TWO_PASS_SCALE);
    if (Bytes == 1 && sharpening == -1) {
        /* An average needs no clamping, where a float's error is far below a level. */
        const float to_codes = gain * params.quantiser.highest_code;
        write_codes<Bytes, BLUR_RUN>(params, job, first, y, [&](int i, float half) {
            return Rounded{as_bits(multiply_add_down(sums[i], to_codes, half))};
        });
        return;
    }
    if (WIDE || sharpening == -1) {
        write_values<Bytes, BLUR_RUN>(params, job, first, y, [&](int i) { return sums[i] * gain; });
        return;
    }
    const auto source = load_run<Bytes, BLUR_RUN>(byte_address(job.source, first * Bytes, y));
    const float source_gain = (1 + sharpening) * params.unit;
    write_values<Bytes, BLUR_RUN>(params, job, first, y, [&](int i) {
        return float_sample(source, i, params.mask) * source_gain + sums[i] * gain;
    });
}

DEVICE void finish(const DetailParams &params, const DetailJob &job, int first, int y, const float (&sums)[BLUR_RUN])
{
    if (params.quantiser.bytes == 1)
        finish_run<1>(params, job, first, y, sums);
    else
        finish_run<2>(params, job, first, y, sums);
}
