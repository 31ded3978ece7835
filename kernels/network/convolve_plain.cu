/* Any convolution, without tensor cores. Each thread works out one group of four pixels that lie a warp apart. */
#include "cells.cuh"

static constexpr int pixels = PLAIN_COLUMNS / 32;

DEVICE void add_block(Cell (&sums)[pixels], const Cell (&cells)[pixels], DeviceAddress block)
{
    EACH_CHANNEL(out) {
        const Cell weights = load_constants(block, out);
        UNROLL
        for (int p = 0; p < pixels; p++) {
            EACH_CHANNEL(in)
                sums[p].value[out] += weights.value[in] * cells[p].value[in];
        }
    }
}

KERNEL(KERNEL_NAME, ConvolveParams, 32 * CONVOLVE_ROWS, 4)
{
    const MapArea &area = params.ending.out.area;
    const int group = block_x() % params.chunks;
    const int x = area.left + block_x() / params.chunks * PLAIN_COLUMNS + thread_x();
    const int y = area.top + block_y() * CONVOLVE_ROWS + thread_y();
    if (x >= area.right || y >= area.bottom)
        return;
    const int first = load<uint32_t>(indexed(params.firsts, group, 4));
    const Cell biases = load_constants(params.biases, group);
    Cell sums[pixels];
    UNROLL
    for (int p = 0; p < pixels; p++)
        sums[p] = biases;

    for (int j = 0; j < params.y.size; j++) {
        const int row = y * params.y.stride - params.y.before + j * params.y.dilation;
        for (int k = 0; has_row(params.in, row) && k < params.x.size; k++) {
            const int tap = (group * params.y.size + j) * params.x.size + k;
            UNROLL_BY(1)
            for (int in = 0; in < params.reach; in++) {
                Cell cells[pixels] = {};
                UNROLL
                for (int p = 0; p < pixels; p++) {
                    const int column = (x + 32 * p) * params.x.stride - params.x.before + k * params.x.dilation;
                    if (has_column(params.in, column))
                        cells[p] = load_cell(params.in, first + in, column, row);
                }
                add_block(sums, cells, indexed(params.weights, tap * params.reach + in, WEIGHT_BLOCK * sizeof(float)));
            }
        }
    }
    /* The sums move up, so that one copy of the steps' code serves all. */
    UNROLL_BY(1)
    for (int column = x; column < smaller(x + PLAIN_COLUMNS, area.right); column += 32) {
        finish(params.ending, sums[0], group, column, y);
        UNROLL
        for (int p = 1; p < pixels; p++)
            sums[p - 1] = sums[p];
    }
}
