/* Separable convolution, with both directions in one tile: down into shared memory, then across. */
#define WIDE 0
#include "blur.cuh"

/* Gives the columns outside the picture the values of those that stand for them, which are always in the tile. */
DEVICE void fill_margins(const DetailJob &job, Floats4 *shared, int left, int end)
{
    const int before = larger(-left, 0);
    const int count = before + larger(end - row_samples(job), 0);
    for (int i = thread_x() / BLUR_ROWS; i < count; i += DETAIL_THREADS / BLUR_ROWS) {
        const int sample = i < before ? left + i : row_samples(job) + i - before;
        const int row = thread_x() % BLUR_ROWS;
        shared_sample(shared, sample - left, row) =
            shared_sample(shared, sample_inside(job, sample, job.settings.blur.mirrors) - left, row);
    }
}

DEVICE void blur_tile(const DetailParams &params, const DetailJob &job, Floats4 *shared, int first, int top)
{
    const BlurSettings &blur = job.settings.blur;
    const int margin = blur.across.radius << job.channel_shift;
    const int left = first - margin;
    const int count = smaller(job.tile_samples, row_samples(job) - first);
    const int end = first + count + margin;

    const int quad = thread_x() % COLUMN_QUADS;
    const int strip = thread_x() / COLUMN_QUADS * STRIP_ROWS;
    const int sample = left + quad * QUAD;
    if (sample >= 0 && sample < smaller(end, row_samples(job)) && top + strip < job.rows) {
        float sums[STRIP_ROWS * QUAD];
        const Taps taps = taps_of(params, blur.down);
        if (params.quantiser.bytes == 1)
            convolve_down<1>(sums, params, job, taps, sample, top + strip - blur.down.radius);
        else
            convolve_down<2>(sums, params, job, taps, sample, top + strip - blur.down.radius);
        UNROLL
        for (int row = 0; row < STRIP_ROWS; row++) {
            const float *values = sums + row * QUAD;
            shared[(strip + row) * SHARED_PITCH + quad] = {{values[0], values[1], values[2], values[3]}};
        }
    }
    const Taps taps = taps_of(params, blur.across);
    barrier();
    if (left < 0 || end > row_samples(job)) {
        fill_margins(job, shared, left, end);
        barrier();
    }

    const int row = thread_x() % BLUR_ROWS;
    UNROLL_BY(1)
    for (int start = thread_x() / BLUR_ROWS * BLUR_RUN; start < count && top + row < job.rows;
         start += DETAIL_THREADS / BLUR_ROWS * BLUR_RUN) {
        float sums[BLUR_RUN];
        convolve_across(sums, job, taps, shared + row * SHARED_PITCH + start / QUAD);
        finish(params, job, first + start, top + row, sums);
    }
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, RADIUS == BLUR_LEAST_RADIUS ? 4 : 3)
{
    SHARED(Floats4, shared, BLUR_ROWS * SHARED_PITCH + READ_AHEAD);
    run_tile(params, [&](const DetailJob &job, int first, int top) { blur_tile(params, job, shared, first, top); });
}
