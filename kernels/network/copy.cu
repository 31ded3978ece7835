/* A layer that is only its steps. */
#include "cells.cuh"

KERNEL(KERNEL_NAME, CopyParams, CELL_THREADS_X *CELL_THREADS_Y, 8)
{
    int x, y;
    if (find_own_cell(params.ending, x, y))
        finish(params.ending, load_cell(params.in, block_z(), x, y), block_z(), x, y);
}
