/* Crops, pads, resizes and pools, from a table of taps for each axis. */
#include "cells.cuh"

KERNEL(KERNEL_NAME, SampleParams, CELL_THREADS_X *CELL_THREADS_Y, 8)
{
    int x, y;
    if (!find_own_cell(params.ending, x, y))
        return;
    Cell result;
    EACH_CHANNEL(i)
        result.value[i] = params.maximum ? as_float(0xFF800000U) : 0;
    for (int j = 0; j < params.count_y; j++) {
        const Words2 down = load<Words2>(indexed(params.taps_y, y * params.count_y + j, sizeof(Words2)));
        for (int k = 0; k < params.count_x; k++) {
            const Words2 across = load<Words2>(indexed(params.taps_x, x * params.count_x + k, sizeof(Words2)));
            const float weight = as_float(across.word[1]) * as_float(down.word[1]);
            Cell cell;
            EACH_CHANNEL(i)
                cell.value[i] = params.fill;
            if (static_cast<int32_t>(across.word[0] | down.word[0]) >= 0)
                cell = load_cell(params.in, block_z(), across.word[0], down.word[0]);
            EACH_CHANNEL(i) {
                const float sum = result.value[i] + cell.value[i] * weight;
                result.value[i] = params.maximum ? larger(result.value[i], cell.value[i]) : sum;
            }
        }
    }
    finish(params.ending, result, block_z(), x, y);
}
