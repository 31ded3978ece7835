/* Convolution in one direction, at any radius. */
#define WIDE 1
#define RADIUS 0
#include "blur.cuh"

/* Long sums are taken in stretches, since a float would lose the last bits of 16-bit samples. */
#define STRETCH_ROWS 64
#define STRETCH_SAMPLES (BLUR_COLUMNS / 2)

/* Each stretch starts on the tap that the one before ended on. */
DEVICE Taps stretch_of(const Taps &taps, int done, int length)
{
    return {done ? 0 : taps.first, taps.rest + done * sizeof(float), smaller(taps.count - done, length)};
}

template <int Count>
DEVICE void add_to(float (&totals)[Count], const float (&sums)[Count])
{
    UNROLL
    for (int i = 0; i < Count; i++)
        totals[i] += sums[i];
}

template <int Bytes>
DEVICE void blur_down(const DetailParams &params, const DetailJob &job, int first, int top)
{
    first += thread_x() % COLUMN_QUADS * QUAD;
    top += thread_x() / COLUMN_QUADS * STRIP_ROWS;
    if (first >= row_samples(job) || top >= job.rows)
        return;
    const BlurAxis axis = job.settings.blur.down;
    const Taps taps = taps_of(params, axis);
    float totals[STRIP_ROWS * QUAD] = {};
    for (int done = 0; done < taps.count; done += STRETCH_ROWS) {
        float sums[STRIP_ROWS * QUAD];
        convolve_down<Bytes>(sums, params, job, stretch_of(taps, done, STRETCH_ROWS), first, top - axis.radius + done);
        add_to(totals, sums);
    }
    const float gain = params.unit * (BLUR_WEIGHT_SCALE / TWO_PASS_SCALE);
    UNROLL
    for (int row = 0; row < STRIP_ROWS; row++) {
        if (top + row < job.rows)
            write_values<Bytes, QUAD>(params, job, first, top + row,
                                      [&](int i) { return totals[row * QUAD + i] * gain; });
    }
}

DEVICE void stage_rows(const DetailParams &params, const DetailJob &job, Floats4 *shared, int left, int top)
{
    for (int column = thread_x(); column < BLUR_COLUMNS; column += DETAIL_THREADS) {
        const int byte = sample_inside(job, left + column, job.settings.blur.mirrors) * params.quantiser.bytes;
        UNROLL
        for (int row = 0; row < BLUR_ROWS; row++) {
            const uint32_t sample = load_sample(params, byte_address(job.source, byte, inside(top + row, job.rows)));
            shared_sample(shared, column, row) = raw_sample(sample) * raw_weight(BLUR_WEIGHT_SCALE);
        }
    }
}

DEVICE void blur_across(const DetailParams &params, const DetailJob &job, Floats4 *shared, int first, int top)
{
    const BlurAxis axis = job.settings.blur.across;
    const Taps taps = taps_of(params, axis);
    const int length = STRETCH_SAMPLES >> job.channel_shift;
    const int row = thread_x() % BLUR_ROWS;
    const int start = thread_x() / BLUR_ROWS * BLUR_RUN;
    const bool writes = first + start < row_samples(job) && top + row < job.rows;
    float totals[BLUR_RUN] = {};
    for (int done = 0; done < taps.count; done += length) {
        stage_rows(params, job, shared, first + (done - axis.radius) * (1 << job.channel_shift), top);
        barrier();
        if (writes) {
            float sums[BLUR_RUN];
            convolve_across(sums, job, stretch_of(taps, done, length), shared + row * SHARED_PITCH + start / QUAD);
            add_to(totals, sums);
        }
        barrier();
    }
    if (writes)
        finish(params, job, first + start, top + row, totals);
}

DEVICE void blur_tile(const DetailParams &params, const DetailJob &job, Floats4 *shared, int first, int top)
{
    if (job.settings.blur.across.radius)
        blur_across(params, job, shared, first, top);
    else if (params.quantiser.bytes == 1)
        blur_down<1>(params, job, first, top);
    else
        blur_down<2>(params, job, first, top);
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 2)
{
    SHARED(Floats4, shared, BLUR_ROWS * SHARED_PITCH + READ_AHEAD);
    run_tile(params, [&](const DetailJob &job, int first, int top) { blur_tile(params, job, shared, first, top); });
}
