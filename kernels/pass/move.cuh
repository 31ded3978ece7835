/* What the move and turn kernels share: one launch does several planes, and then the border. */
#pragma once

#include "fill.cuh"
#include "move.h"

static constexpr int vector_bytes = VECTOR_ALIGNMENT;

DEVICE DeviceAddress at(DeviceAddress plane, int pitch, int byte, int row)
{
    return plane + static_cast<int64_t>(row) * pitch + byte;
}

/* Calls work(job, x, y) for this block's job and its place in it, unless the block is the border's. */
template <typename Work>
DEVICE void do_block(const MoveParams &params, Work work)
{
    if (block_x() >= params.block_count) {
        fill_block(params.border, block_x() - params.block_count);
        return;
    }
    int index = 0;
    for (int count = params.job_count; count > 1; count -= count / 2) {
        if (block_x() >= params.jobs[index + count / 2].first_block)
            index += count / 2;
    }
    const MoveJob &job = params.jobs[index];
    const uint32_t block = block_x() - job.first_block;
    work(job, static_cast<int>(block % job.blocks_x), static_cast<int>(block / job.blocks_x));
}
