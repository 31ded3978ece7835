/* Variants: SAMPLE_BYTES is 1 or 2, and TAPS is HALVE_FEW_TAPS or HALVE_MAX_TAPS. */
#include "halve.h"
#include "samples.cuh"

static constexpr int run = HALVE_RUN;
static constexpr int rows = HALVE_ROWS(TAPS, SAMPLE_BYTES);
static constexpr int reach = TAPS / 2 - 1; /* before an output's first pixel, and after its second */
static constexpr int first_weight = (HALVE_MAX_TAPS - TAPS) / 2;
typedef float Sums[rows][run];

DEVICE void filter_down(const HalveJob &job, uint32_t mask, int first, int top, Sums &sums)
{
    constexpr int lines = 2 * (rows + reach);
    const int last = 2 * job.target.rows - 1;
    const DeviceAddress column = job.source.address + first * SAMPLE_BYTES;
    Run<SAMPLE_BYTES, run> runs[lines];
    UNROLL
    for (int line = 0; line < lines; line++) {
        const int y = 2 * top - reach + line;
        const int inside = smaller(larger(y, -y), 2 * last - y);
        runs[line] = load_run<SAMPLE_BYTES, run>(column + int64_t{inside} * job.source.pitch);
    }
    UNROLL
    for (int line = 0; line < lines; line++) {
        UNROLL
        for (int i = 0; i < run; i++) {
            const float sample = raw_sample(run_sample(runs[line], i, mask));
            UNROLL
            for (int row = 0; row < rows; row++) {
                const int tap = line - 2 * row;
                if (tap >= 0 && tap < TAPS)
                    sums[row][i] = (tap ? sums[row][i] : 0) + sample * raw_weight(job.y.at[first_weight + tap]);
            }
        }
    }
}

DEVICE float from_lane(float value, int offset)
{
    return as_float(shuffle(as_bits(value), (thread_x() + offset) & (HALVE_THREADS_X - 1)));
}

/* Gives the threads that are `outside` the picture their reflection about pixel `edge`. Rows are whole runs, so where
 * in a run each sample comes from depends only on `Phase`, the edge's own place in one. */
template <int Period, int Phase>
DEVICE void reflect(Sums &sums, int first, int edge, bool outside)
{
    if (!vote(outside))
        return;
    UNROLL
    for (int row = 0; row < rows; row++) {
        float reflected[run];
        UNROLL
        for (int i = 0; i < run; i++) {
            const int place = (2 * Phase - i / Period) * Period + i % Period;
            const int offset = (2 * (edge - Phase) * Period - 2 * first + (place & -run)) / run;
            reflected[i] = from_lane(sums[row][place & (run - 1)], offset);
        }
        UNROLL
        for (int i = 0; i < run; i++)
            sums[row][i] = outside ? reflected[i] : sums[row][i];
    }
}

template <int Period>
DEVICE void filter_across(const HalveJob &job, const float (&own)[run], float (&outputs)[run / 2])
{
    constexpr int before = reach * Period;
    float line[run + 2 * before];
    UNROLL
    for (int i = -before; i < run + before; i++)
        line[before + i] = i >= 0 && i < run ? own[i] : from_lane(own[i & (run - 1)], (i & -run) / run);
    UNROLL
    for (int i = 0; i < run / 2; i++) {
        outputs[i] = 0;
        UNROLL
        for (int tap = 0; tap < TAPS; tap++)
            outputs[i] += line[(i / Period * 2 + tap) * Period + i % Period] * job.x.at[first_weight + tap];
    }
}

template <int Period>
DEVICE void finish_rows(const HalveJob &job, int first, Sums &sums, float (&outputs)[rows][run / 2])
{
    const int count = 2 * job.target.count;
    reflect<Period, 0>(sums, first, 0, first < 0);
    reflect<Period, -1>(sums, first, count / Period - 1, first >= count);
    UNROLL
    for (int row = 0; row < rows; row++)
        filter_across<Period>(job, sums[row], outputs[row]);
}

KERNEL(KERNEL_NAME, HalveParams, HALVE_THREADS_X *HALVE_THREADS_Y, TAPS == HALVE_FEW_TAPS ? 8 : 6)
{
    int index = 0;
    UNROLL
    for (int i = 1; i < RESAMPLE_MAX_JOBS; i++)
        index += i < params.job_count && block_y() >= params.jobs[i].first_block_row;
    const HalveJob &job = params.jobs[index];
    const bool pairs = job.target.pixel_shift;
    const int margin = pairs ? HALVE_MARGIN(TAPS, 2) : HALVE_MARGIN(TAPS, 1);
    const int count = 2 * job.target.count;
    const int left = block_x() * (HALVE_THREADS_X - 2 * margin) * run;
    const int first = left + (thread_x() - margin) * run;
    const int top = ((block_y() - job.first_block_row) * HALVE_THREADS_Y + thread_y()) * rows;
    if (left >= count || top >= job.target.rows)
        return;

    Sums sums;
    filter_down(job, params.mask, clamp(first, 0, count - run), top, sums);

    float outputs[rows][run / 2];
    if (pairs)
        finish_rows<2>(job, first, sums, outputs);
    else
        finish_rows<1>(job, first, sums, outputs);
    if (thread_x() >= margin && thread_x() < HALVE_THREADS_X - margin && first < count)
        write_block<rows, run / 2>(job.target, first / 2, top, [&](int row, int i) { return outputs[row][i]; });
}
