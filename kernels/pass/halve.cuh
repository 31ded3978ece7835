/* Halving in a warp's registers. A kernel defines TAPS and SAMPLE_BYTES. */
#pragma once

#include "halve.h"
#include "kernels/lib/samples.cuh"

namespace halving
{

static constexpr int run = HALVE_RUN;
static constexpr int rows = HALVE_ROWS(TAPS, SAMPLE_BYTES);
static constexpr int reach = HALVE_REACH(TAPS);
typedef float Sums[rows][run];

/* The source row of a thread's line, reflected about the first and last. */
DEVICE int row_of_line(int top, int line, int target_rows)
{
    const int y = 2 * top - reach + line;
    return smaller(larger(y, -y), 2 * (2 * target_rows - 1) - y);
}

template <int Taps = TAPS, int Rows>
DEVICE void add_line(const HalveWeights &weights, int line, int column, float sample, float (&sums)[Rows][run])
{
    constexpr int first_weight = (HALVE_MAX_TAPS - Taps) / 2;
    UNROLL
    for (int row = 0; row < Rows; row++) {
        const int tap = line - 2 * row;
        if (tap >= 0 && tap < Taps)
            sums[row][column] = (tap ? sums[row][column] : 0) + sample * raw_weight(weights.at[first_weight + tap]);
    }
}

/* sample(run, i) takes one out of the words that were loaded. */
template <int Rows, typename Sample>
DEVICE void filter_runs_down(const HalveJob &job, int first, int top, Sample sample, float (&sums)[Rows][run])
{
    constexpr int lines = 2 * (Rows + reach);
    const DeviceAddress column = job.source.address + first * SAMPLE_BYTES;
    Run<SAMPLE_BYTES, run> runs[lines];
    const auto load_lines = [&](auto address_of) {
        UNROLL
        for (int line = 0; line < lines; line++)
            runs[line] = load_run<SAMPLE_BYTES, run>(address_of(line));
    };
    /* Away from the edges, an address takes one instruction. */
    const int first_row = 2 * top - reach;
    const int pitch = job.source.pitch;
    if (first_row >= 0 && first_row + lines <= 2 * job.target.rows && pitch > 0) {
        const DeviceAddress start = indexed(column, first_row, pitch);
        load_lines([&](int line) { return indexed(start, pitch, line); });
    } else {
        load_lines([&](int line) { return column + int64_t{row_of_line(top, line, job.target.rows)} * pitch; });
    }
    UNROLL
    for (int line = 0; line < lines; line++) {
        UNROLL
        for (int i = 0; i < run; i++)
            add_line(job.y, line, i, raw_sample(sample(runs[line], i)), sums);
    }
}

/* Gives the threads that are `outside` the picture their reflection about pixel `edge`. Rows are whole runs, so where
 * in a run each sample comes from depends only on `Phase`, the edge's own place in one. */
template <int Period, int Phase, int Rows>
DEVICE void reflect(float (&sums)[Rows][run], int first, int edge, bool outside)
{
    if (!vote(outside))
        return;
    UNROLL
    for (int row = 0; row < Rows; row++) {
        float reflected[run];
        UNROLL
        for (int i = 0; i < run; i++) {
            const int place = (2 * Phase - i / Period) * Period + i % Period;
            const int offset = (2 * (edge - Phase) * Period - 2 * first + (place & -run)) / run;
            reflected[i] = from_neighbour(sums[row][place & (run - 1)], offset);
        }
        UNROLL
        for (int i = 0; i < run; i++)
            sums[row][i] = outside ? reflected[i] : sums[row][i];
    }
}

template <int Period, int Taps = TAPS>
DEVICE void filter_across(const HalveWeights &weights, const float (&own)[run], float (&outputs)[run / 2],
                          float bias = 0)
{
    constexpr int first_weight = (HALVE_MAX_TAPS - Taps) / 2;
    constexpr int before = HALVE_REACH(Taps) * Period;
    float line[run + 2 * before];
    UNROLL
    for (int i = -before; i < run + before; i++)
        line[before + i] = i >= 0 && i < run ? own[i] : from_neighbour(own[i & (run - 1)], (i & -run) / run);
    UNROLL
    for (int i = 0; i < run / 2; i++) {
        outputs[i] = bias;
        UNROLL
        for (int tap = 0; tap < Taps; tap++)
            outputs[i] += line[(i / Period * 2 + tap) * Period + i % Period] * weights.at[first_weight + tap];
    }
}

template <int Period, int Rows>
DEVICE void finish_rows(const HalveWeights &weights, int count, int first, float (&sums)[Rows][run],
                        float (&outputs)[Rows][run / 2], float bias = 0)
{
    reflect<Period, 0>(sums, first, 0, first < 0);
    reflect<Period, -1>(sums, first, count / Period - 1, first >= count);
    UNROLL
    for (int row = 0; row < Rows; row++)
        filter_across<Period>(weights, sums[row], outputs[row], bias);
}

} // namespace halving
