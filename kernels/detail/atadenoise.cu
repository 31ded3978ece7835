/* Averages a sample with those of the frames around it, outwards until they differ too much. */
#include "detail.cuh"

#define RUN (ATADENOISE_TILE_SAMPLES / WARP_LANES)
#define BATCH 4 /* distances that are loaded together */
/* In levels. It makes halves round up, and is less than any other average's distance from a half. */
#define TIE_BREAK 0x1p-9F

/* With one Walk, the first failure on either side ends both. */
template <int Bytes, int Walks>
DEVICE void average(const DetailParams &params, const FrameWindow &window, const DetailJob &job, int first, int y)
{
    const AtadenoiseSettings &settings = job.settings.atadenoise;
    const DeviceAddress address = byte_address(job.source, first * Bytes, y);
    const auto own = load_run<Bytes, RUN>(address);

    /* All of these hold whole numbers, so saturating makes a flag of 0 or 1 without a comparison. */
    float going[Walks][RUN], allowance[2][RUN], changes[RUN], weights[RUN];
    UNROLL
    for (int i = 0; i < RUN; i++) {
        going[0][i] = weights[i] = 1;
        going[Walks - 1][i] = 1;
        allowance[0][i] = allowance[1][i] = settings.total_limit;
        changes[i] = 0;
    }
    const auto visit = [&](const Run<Bytes, RUN> &run, int side, float frame_weight) {
        UNROLL
        for (int i = 0; i < RUN; i++) {
            const float difference = raised_sample(run, i, params.mask) - raised_sample(own, i, params.mask);
            float &flag = going[side % Walks][i];
            allowance[side][i] -= magnitude(difference);
            flag = saturate(saturate(flag * settings.step_limit - magnitude(difference)) * allowance[side][i]);
            const float weight = flag * frame_weight;
            changes[i] += weight * difference;
            weights[i] += weight;
        }
    };

    UNROLL_BY(1)
    for (int done = 0; done < settings.radius; done += BATCH) {
        Run<Bytes, RUN> runs[BATCH][2];
        UNROLL
        for (int n = 0; n < 2 * BATCH; n++)
            runs[n / 2][n % 2] = load_run<Bytes, RUN>(address + window.offsets[2 * done + n]);
        UNROLL
        for (int n = 0; n < BATCH; n++) {
            const float place = float_from(done + n + 2, 0);
            const float in_window = saturate(float_from(settings.radius + 2, 0) - place);
            const float weight = in_window * fast_exp2(settings.falloff * place * place);
            visit(runs[n][0], 0, weight);
            visit(runs[n][1], 1, weight);
        }
    }

    const float bias = TIE_BREAK * fast_reciprocal(params.quantiser.highest_code);
    write_values<Bytes, RUN>(params, job, first, y, [&](int i) {
        return (float_sample(own, i, params.mask) + changes[i] * fast_reciprocal(weights[i])) * params.unit + bias;
    });
}

template <int Bytes>
DEVICE void average_run(const DetailParams &params, const FrameWindow &window, const DetailJob &job, int first, int y)
{
    if (job.settings.atadenoise.serial)
        average<Bytes, 2>(params, window, job, first, y);
    else
        average<Bytes, 1>(params, window, job, first, y);
}

KERNEL(KERNEL_NAME, TemporalParams, DETAIL_THREADS, 3)
{
    run_tile(params.detail, [&](const DetailJob &job, int first, int top) {
        first += thread_x() % WARP_LANES * RUN;
        top += thread_x() / WARP_LANES;
        if (first >= row_samples(job) || top >= job.rows)
            return;
        if (params.detail.quantiser.bytes == 1)
            average_run<1>(params.detail, params.window, job, first, top);
        else
            average_run<2>(params.detail, params.window, job, first, top);
    });
}
