/* A thread's samples in the lean colour kernel, and the grading operations on them. */
#pragma once

#include "colour_planes.h"
#include "colour_samples.cuh"

static constexpr int samples = PLANES_SAMPLES;
static constexpr int pairs = samples / 2;
static constexpr int rows = PLANES_ROWS;
typedef float Block[rows][samples];

DEVICE int component_in(int job, int lane)
{
    return job == LUMA_JOB ? 0 : job == CHROMA_JOB ? 1 + lane : alpha_component;
}

DEVICE void look_up_block(const ColourOp &op, int job, Block &block)
{
    const DeviceAddress tables[] = {table_of(op, component_in(job, 0)), table_of(op, component_in(job, 1))};
    UNROLL
    for (int i = 0; i < rows * samples; i++) {
        float &x = block[i / samples][i % samples];
        x = looked_up(op, tables[i % 2], x);
    }
}

template <bool Undoes>
DEVICE void vignette_block(const GradedPlanesParams &params, const ColourOp &op, int job, int first, int top,
                           Block &block)
{
    const bool is_luma = job == LUMA_JOB;
    const int shift_y = is_luma ? 0 : params.planes.chroma_shift_y;
    const float site_y = shift_y ? op.values[VIGNETTE_CHROMA_SITE + 1] : 0;
    float down[rows];
    UNROLL
    for (int row = 0; row < rows; row++)
        down[row] = vignette_term(op, 1, float_from(picture_row(params.rows, top + row) << shift_y, 0) + site_y);

    /* In pixels, from one pair of samples to the next and from one lane to the other. */
    const float pair_step = is_luma || params.chroma_shift_x ? 2 : 1;
    const float left = float_from(first / 2, 0) * pair_step;
    const float site_x = !is_luma && params.chroma_shift_x ? op.values[VIGNETTE_CHROMA_SITE] : 0;
    const float starts[] = {left + site_x, left + (is_luma ? 1 : site_x)};
    UNROLL
    for (int i = 0; i < samples; i++) {
        const float across = vignette_term(op, 0, starts[i % 2] + pair_step * static_cast<float>(i >> 1));
        UNROLL
        for (int row = 0; row < rows; row++)
            block[row][i] = vignetted(op, is_luma, block[row][i], vignette_gain<Undoes>(op, across + down[row]));
    }
}

DEVICE Run<1, samples> grain_of_row(const ColourOp &op, int job, int first, int row)
{
    if (job != CHROMA_JOB)
        return grain_run<samples>(op, component_in(job, 0), first, row);
    const Run<1, pairs> even = grain_run<pairs>(op, 1, first / 2, row);
    const Run<1, pairs> odd = grain_run<pairs>(op, 2, first / 2, row);
    Run<1, samples> run;
    UNROLL
    for (int i = 0; i < run.words; i++)
        run.word[i] = pick_bytes(even.word[i / 2], odd.word[i / 2], 0x5140 + i % 2 * 0x2222);
    return run;
}

DEVICE void grain_block(const GradedPlanesParams &params, const ColourOp &op, int job, int first, int top, Block &block)
{
    const Graining lanes[] = {graining_of(op, component_in(job, 0)), graining_of(op, component_in(job, 1))};
    if (lanes[0].even == 0 && lanes[1].even == 0)
        return;
    UNROLL
    for (int row = 0; row < rows; row++) {
        const Run<1, samples> run = grain_of_row(op, job, first, picture_row(params.rows, top + row));
        UNROLL
        for (int i = 0; i < samples; i++)
            block[row][i] = grainy(lanes[i % 2], block[row][i], grain_at(lanes[i % 2], run, i));
    }
}

DEVICE void grade_block(const GradedPlanesParams &params, const ColourOp &op, int job, int first, int top, Block &block)
{
    if (op.kind == COLOUR_OP_TABLE || op.kind == COLOUR_OP_ALPHA_TABLE)
        look_up_block(op, job, block);
    else if (op.kind == COLOUR_OP_GRAIN || op.kind == COLOUR_OP_ALPHA_GRAIN)
        grain_block(params, op, job, first, top, block);
    else if (op.kind == COLOUR_OP_VIGNETTE && op.count)
        vignette_block<true>(params, op, job, first, top, block);
    else if (op.kind == COLOUR_OP_VIGNETTE)
        vignette_block<false>(params, op, job, first, top, block);
}
