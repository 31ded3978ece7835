#include "fill.cuh"

KERNEL(KERNEL_NAME, FillParams, FILL_THREADS_X *FILL_THREADS_Y, 16)
{
    fill_block(params, block_x());
}
