/* What all warps of a chain agree on: its shape, its rows in shared memory, and its beats. In each beat a layer reads
 * the row that the one before it finished in the last. Its output starts one column to the right of its input. */
#pragma once

#include "cells.cuh"
#include "chain.h"
#include "kernels/lib/matrices.cuh"

#define DECLARE_SHAPE(name, ...) [[maybe_unused]] static constexpr ChainShape shape_of_##name = {__VA_ARGS__};
#define SHAPE_OF(name) SHAPE_NAMED(name)
#define SHAPE_NAMED(name) shape_of_##name
CHAIN_SHAPES(DECLARE_SHAPE)

static constexpr int groups = SHAPE_OF(KERNEL_NAME).groups;
static constexpr int slices = SHAPE_OF(KERNEL_NAME).slices;
static constexpr int movers = CHAIN_MOVERS;
static constexpr int max_links = SHAPE_OF(KERNEL_NAME).links;

/* A row is [group][pixel % phases][pixel / phases]. The padding spreads neighbours over the banks. */
static constexpr int phases = CHAIN_COLUMNS / 16;
static constexpr int phase_bytes = (16 + 2) * CELL_BYTES;
static constexpr int group_bytes = phases * phase_bytes;
static constexpr int row_bytes = groups * group_bytes;

/* The first layer's input has a ring of rows, and each layer's output has two. */
static constexpr int ring_rows = 3;
static constexpr int all_rows = ring_rows + 2 * max_links;

/* A layer that reads no more groups than these skips the rest. */
static constexpr int narrow_groups = 2;

/* The part of a strip that a block does in one go. */
struct Walk {
    SharedAddress memory;
    int links;
    int left, top; /* of its output */
    int input_rows, beats;
};

/* The mask tells the compiler that it is not negative. */
DEVICE int own_lane()
{
    return thread_x() & 31;
}

DEVICE int pixel_offset(int pixel)
{
    return pixel % phases * phase_bytes + pixel / phases * CELL_BYTES;
}

/* The bytes that lie ahead of a layer's input rows. */
DEVICE int rows_before(int link)
{
    return link ? (ring_rows + 2 * link - 2) * row_bytes : 0;
}

DEVICE int next_slot(int slot, int rows)
{
    return slot + row_bytes == rows * row_bytes ? 0 : slot + row_bytes;
}

DEVICE void next_beat(const Walk &walk)
{
    barrier_of_roles(32 * (movers + slices * walk.links));
}
