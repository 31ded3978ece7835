#pragma once

#include "fill.h"
#include "kernels/lib/unaligned.cuh"

/* Does the share of one block; there is none from `block_count` on. */
DEVICE void fill_block(const FillParams &params, int block)
{
    if (block >= params.block_count)
        return;
    int index = params.job_count - 1;
    while (block < params.jobs[index].first_block)
        index--;
    const FillJob &job = params.jobs[index];
    const FillPlane &plane = params.planes[job.plane];

    const uint32_t first_vector = job.left / VECTOR_ALIGNMENT;
    const uint32_t blocks_across = ((job.right - 1) / VECTOR_ALIGNMENT - first_vector) / FILL_THREADS_X + 1;
    const uint32_t own = block - job.first_block;
    const uint32_t column = first_vector + own % blocks_across * FILL_THREADS_X + thread_x();
    const int top = job.top + static_cast<int>(own / blocks_across * FILL_THREADS_Y + thread_y()) * FILL_ROWS;
    const int x = static_cast<int>(column) * VECTOR_ALIGNMENT;
    if (x >= job.right)
        return;

    const uint32_t *words = plane.pattern[column % FILL_PATTERN_VECTORS];
    const Words4 vector = {{words[0], words[1], words[2], words[3]}};
    const bool whole = plane.aligned && x >= job.left && x + VECTOR_ALIGNMENT <= job.right;
    const int bottom = smaller(top + FILL_ROWS, job.bottom);
    DeviceAddress address = plane.address + static_cast<int64_t>(top) * plane.pitch + x;
    UNROLL_BY(1)
    for (int y = top; y < bottom; y++, address += plane.pitch) {
        if (whole)
            store(address, vector);
        else
            store_bytes(address, vector, job.left - x, job.right - x);
    }
}
