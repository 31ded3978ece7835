/* Any convolution, on tensor cores. Each warp works out 32 channels of 64 pixels in a row, and reads straight from
 * the cache. */
#include "cells.cuh"
#include "kernels/lib/matrices.cuh"

static constexpr int tiles = MATRIX_COLUMNS / 16;
static constexpr int block_bytes = WEIGHT_BLOCK * 2;

struct Sums {
    Floats4 of[tiles][MATRIX_CHUNK];
};

/* Where a lane reads for one tap: its pixels are 8 apart. */
struct Tap {
    DeviceAddress cells, weights;
    uint32_t inside; /* a bit for each pixel */
};

/* Adds `Depth` input groups, and moves the tap past them. */
template <int Depth>
DEVICE void add_groups(const ConvolveParams &params, Sums &sums, Tap &tap, int outputs)
{
    Words4 pixels[tiles] = {};
    UNROLL
    for (int i = 0; i < 2 * tiles; i++) {
        const DeviceAddress address = indexed(tap.cells, params.x.stride, i * 8 * CELL_BYTES);
        UNROLL
        for (int k = 0; k < Depth; k++) {
            if (tap.inside >> i & 1)
                pixels[i / 2].word[i % 2 + 2 * k] = load<uint32_t>(indexed(address, k, params.in.group_step));
        }
    }
    const uint32_t output_step = params.x.size * params.y.size * params.reach * block_bytes;
    Words2 weights[MATRIX_CHUNK] = {};
    UNROLL
    for (int n = 0; n < MATRIX_CHUNK; n++) {
        UNROLL
        for (int k = 0; k < Depth; k++) {
            if (n < outputs)
                weights[n].word[k] = load<uint32_t>(indexed(tap.weights, n, output_step) + k * block_bytes);
        }
    }
    UNROLL
    for (int n = 0; n < MATRIX_CHUNK; n++) {
        if (n >= outputs)
            continue;
        UNROLL
        for (int m = 0; m < tiles; m++)
            sums.of[m][n] = multiply_add<Depth>(pixels[m], weights[n], sums.of[m][n]);
    }
    tap.cells = indexed(tap.cells, Depth, params.in.group_step);
    tap.weights += Depth * block_bytes;
}

DEVICE void add_taps(const ConvolveParams &params, Sums &sums, int chunk, int left, int y, int outputs)
{
    const int lane = thread_x();
    const int first = load<uint32_t>(indexed(params.firsts, chunk, 4));
    for (int k = 0; k < params.x.size; k++) {
        const int column = (left + lane / 4) * params.x.stride - params.x.before + k * params.x.dilation;
        Tap tap = {};
        UNROLL
        for (int i = 0; i < 2 * tiles; i++)
            tap.inside |= has_column(params.in, column + 8 * i * params.x.stride) << i;
        for (int j = 0; j < params.y.size; j++) {
            const int row = y * params.y.stride - params.y.before + j * params.y.dilation;
            if (!has_row(params.in, row))
                continue;
            const int place = (chunk * MATRIX_CHUNK * params.y.size + j) * params.x.size + k;
            tap.cells = cell_address(params.in, first, column, row) + lane % 4 * 4;
            tap.weights = indexed(params.weights, place * params.reach, block_bytes) + lane * 4;
            UNROLL_BY(1)
            for (int pair = 0; pair < params.reach / 2; pair++)
                add_groups<2>(params, sums, tap, outputs);
            if (params.reach % 2)
                add_groups<1>(params, sums, tap, outputs);
        }
    }
}

KERNEL(KERNEL_NAME, ConvolveParams, 32 * CONVOLVE_ROWS, 4)
{
    SHARED(Words4, results, CONVOLVE_ROWS * MATRIX_CHUNK * MATRIX_COLUMNS);
    const MapArea &area = params.ending.out.area;
    const int lane = thread_x();
    const int chunk = block_x() % params.chunks;
    const int left = area.left + block_x() / params.chunks * MATRIX_COLUMNS;
    const int y = area.top + block_y() * CONVOLVE_ROWS + thread_y();
    if (y >= area.bottom)
        return;
    const int first_output = chunk * MATRIX_CHUNK;
    const int outputs = smaller(groups_of(params.ending.out) - first_output, MATRIX_CHUNK);

    Sums sums;
    UNROLL
    for (int n = 0; n < MATRIX_CHUNK; n++) {
        const int group = first_output + smaller(n, outputs - 1);
        const Words2 bias = load<Words2>(indexed(params.biases, group * 4 + lane % 4, sizeof(Words2)));
        UNROLL
        for (int m = 0; m < tiles; m++)
            sums.of[m][n] = for_both_rows(bias);
    }
    add_taps(params, sums, chunk, left, y, outputs);

    /* A lane has two channels of a cell, and the steps want all eight. */
    const SharedAddress own = shared_address(results) + thread_y() * MATRIX_CHUNK * MATRIX_COLUMNS * CELL_BYTES;
    UNROLL
    for (int n = 0; n < MATRIX_CHUNK; n++) {
        UNROLL
        for (int i = 0; i < 2 * tiles; i++) {
            const float *pair = sums.of[i / 2][n].value + i % 2 * 2;
            store_shared(own + (n * MATRIX_COLUMNS + 8 * i) * CELL_BYTES + lane * 4, pack_halves(pair[0], pair[1]));
        }
    }
    warp_barrier();
    UNROLL_BY(1)
    for (int i = lane; i < outputs * MATRIX_COLUMNS; i += 32) {
        const int x = left + i % MATRIX_COLUMNS;
        if (x < area.right)
            finish(params.ending, unpacked(load_shared(own + i * CELL_BYTES)), first_output + i / MATRIX_COLUMNS, x, y);
    }
}
