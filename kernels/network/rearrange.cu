/* Joins, splits and reorders channels, and trades them for space. */
#include "cells.cuh"

KERNEL(KERNEL_NAME, RearrangeParams, CELL_THREADS_X *CELL_THREADS_Y, 8)
{
    int x, y;
    if (!find_own_cell(params.ending, x, y))
        return;
    const int column = params.up == 1 ? x : x / params.up;
    const int row = params.up == 1 ? y : y / params.up;
    const int place = (y - row * params.up) * params.up + x - column * params.up;
    const DeviceAddress list = indexed(params.picks, place * groups_of(params.ending.out) + block_z(), 32);
    const Words4 picks[] = {load<Words4>(list), load<Words4>(list + sizeof(Words4))};

    Cell cell = {};
    EACH_CHANNEL(i) {
        const uint32_t pick = picks[i / 4].word[i % 4];
        const int input = pick >> 16 & 15;
        const int channel = pick & 0xFFFF;
        const int from_x = column * params.down + (pick >> 20 & 15);
        const int from_y = row * params.down + (pick >> 24 & 15);
        if (i == 0 && pick & PICK_WHOLE_CELL) {
            cell = load_cell(params.in[input], channel / CELL_CHANNELS, from_x, from_y);
            break;
        }
        if (input != PICK_NOTHING)
            cell.value[i] = load_channel(params.in[input], channel, from_x, from_y);
    }
    finish(params.ending, cell, block_z(), x, y);
}
