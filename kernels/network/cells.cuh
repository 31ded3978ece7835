/* Reading cells, and the steps and the store that end every layer. */
#pragma once

#include "kernels/lib/device.cuh"
#include "layers.h"

struct Cell {
    float value[CELL_CHANNELS];
};

#define EACH_CHANNEL(i) \
    UNROLL              \
    for (int i = 0; i < CELL_CHANNELS; i++)

DEVICE int groups_of(const MapView &map)
{
    return (map.channels + CELL_CHANNELS - 1) / CELL_CHANNELS;
}

DEVICE bool has_column(const MapView &map, int x)
{
    return x >= map.area.left && x < map.area.right;
}

DEVICE bool has_row(const MapView &map, int y)
{
    return y >= map.area.top && y < map.area.bottom;
}

/* `x` may be negative, for a place from which others are counted. */
DEVICE DeviceAddress cell_address(const MapView &map, int group, int x, int y)
{
    return indexed(indexed(map.origin, y, map.row_step), group, map.group_step) + static_cast<int64_t>(x * CELL_BYTES);
}

DEVICE Cell unpacked(const Words4 &halves)
{
    Cell cell;
    EACH_CHANNEL(i)
        cell.value[i] = unpack_half(halves.word[i / 2], i % 2);
    return cell;
}

DEVICE Cell load_cell(const MapView &map, int group, int x, int y)
{
    return unpacked(load<Words4>(cell_address(map, group, x, y)));
}

DEVICE float load_channel(const MapView &map, int channel, int x, int y)
{
    const DeviceAddress cell = cell_address(map, channel / CELL_CHANNELS, x, y);
    return unpack_half(load_unsigned<2>(cell + 2 * (channel % CELL_CHANNELS)), 0);
}

DEVICE Cell load_constants(DeviceAddress address, int index)
{
    address = indexed(address, index, sizeof(Cell));
    const Floats4 parts[] = {load_floats(address), load_floats(address + sizeof(Floats4))};
    Cell cell;
    EACH_CHANNEL(i)
        cell.value[i] = parts[i / 4].value[i % 4];
    return cell;
}

DEVICE float sigmoid(float value)
{
    return fast_reciprocal(1 + fast_exp2(value * -1.44269504F));
}

/* However often an operand's channels repeat, those for one cell lie in one cell. */
DEVICE int operand_group(const Ending &ending, int group)
{
    return ending.operand_repeat == 1 ? group : group / ending.operand_repeat;
}

DEVICE Spread load_spread(const Ending &ending, int group)
{
    Spread spread;
    UNROLL
    for (int k = 0; k < 3; k++) {
        const Words4 part = load<Words4>(indexed(ending.spreads, group, sizeof(Spread)) + k * sizeof(Words4));
        UNROLL
        for (int i = 0; i < 4; i++)
            (k ? spread.masks[k - 1] : spread.selectors)[i] = part.word[i];
    }
    return spread;
}

DEVICE Words4 spread_out(const Spread &spread, const Words4 &source)
{
    Words4 cell;
    UNROLL
    for (int i = 0; i < 4; i++)
        cell.word[i] = (pick_bytes(source.word[0], source.word[1], spread.selectors[i]) & spread.masks[0][i]) |
                       (pick_bytes(source.word[2], source.word[3], spread.selectors[i]) & spread.masks[1][i]);
    return cell;
}

#define EACH_OF_BATCH(cell, i)               \
    UNROLL                                   \
    for (int cell = 0; cell < Count; cell++) \
        EACH_CHANNEL(i)

template <int Count>
DEVICE void combine(Cell (&cells)[Count], uint32_t action, const Cell (&operands)[Count])
{
#define COMBINE(name, result)                     \
    if (action == (name)) {                       \
        EACH_OF_BATCH(k, i) {                     \
            const float a = cells[k].value[i];    \
            const float b = operands[k].value[i]; \
            cells[k].value[i] = (result);         \
        }                                         \
        return;                                   \
    }
    COMBINE(STEP_ADD, a + b)
    COMBINE(STEP_MULTIPLY, a * b)
    COMBINE(STEP_LEAK, a < 0 ? a * b : a)
    COMBINE(STEP_AT_LEAST, larger(a, b))
    COMBINE(STEP_AT_MOST, smaller(a, b))
    COMBINE(STEP_SUBTRACT, a - b)
    COMBINE(STEP_SUBTRACT_FROM, b - a)
    COMBINE(STEP_DIVIDE, a * fast_reciprocal(b))
    COMBINE(STEP_DIVIDE_INTO, b * fast_reciprocal(a))
#undef COMBINE
}

template <int Count>
DEVICE void transform(Cell (&cells)[Count], uint32_t action, Cell (&saved)[Count])
{
    if (action == STEP_SIGMOID) {
        EACH_OF_BATCH(k, i)
            cells[k].value[i] = sigmoid(cells[k].value[i]);
    } else if (action == STEP_SAVE) {
        EACH_OF_BATCH(k, i)
            saved[k].value[i] = cells[k].value[i];
    } else if (action == STEP_SWAP) {
        EACH_OF_BATCH(k, i) {
            const float before = cells[k].value[i];
            cells[k].value[i] = saved[k].value[i];
            saved[k].value[i] = before;
        }
    } else if (action == STEP_TANH) {
        EACH_OF_BATCH(k, i)
            cells[k].value[i] = 2 * sigmoid(2 * cells[k].value[i]) - 1;
    } else {
        EACH_OF_BATCH(k, i)
            cells[k].value[i] *= sigmoid(cells[k].value[i]);
    }
}

/* Several cells at once share the cost of reading the steps. `others` are the operand's, already spread out. */
template <int Count>
struct Batch {
    Cell cells[Count], saved[Count];
    Words4 others[Count];
    int groups[Count];
};

template <int Count>
DEVICE void run_step(const Ending &ending, Batch<Count> &batch, int step)
{
    const uint32_t action = ending.steps >> 8 * step & 15;
    const uint32_t source = ending.steps >> 8 * step >> 4 & 15;
    if (source == OPERAND_NONE) {
        transform(batch.cells, action, batch.saved);
        return;
    }
    Cell operands[Count];
    if (source == OPERAND_CONSTANTS) {
        UNROLL
        for (int k = 0; k < Count; k++)
            operands[k] = load_constants(ending.constants, batch.groups[k] * ending.step_count + step);
    } else {
        EACH_OF_BATCH(k, i)
            operands[k].value[i] = source == OPERAND_MAP ? unpacked(batch.others[k]).value[i] : batch.saved[k].value[i];
    }
    combine(batch.cells, action, operands);
}

template <int Count>
DEVICE void run_steps(const Ending &ending, Batch<Count> &batch)
{
    UNROLL_BY(1)
    for (int step = 0; step < ending.step_count; step++)
        run_step(ending, batch, step);
}

/* Unused channels become zero, since a NaN there would survive the next layer's weight of zero. */
DEVICE Words4 packed(Cell cell, const MapView &map, int group)
{
    const int used = map.channels - group * CELL_CHANNELS;
    if (used < CELL_CHANNELS) {
        EACH_CHANNEL(i)
            cell.value[i] = i < used ? cell.value[i] : 0;
    }
    Words4 halves;
    UNROLL
    for (int i = 0; i < 4; i++)
        halves.word[i] = pack_halves(cell.value[2 * i], cell.value[2 * i + 1]);
    return halves;
}

DEVICE void finish(const Ending &ending, const Cell &cell, int group, int x, int y)
{
    Words4 other = {};
    if (ending.operand_repeat)
        other = load<Words4>(cell_address(ending.operand, operand_group(ending, group), x, y));
    if (ending.operand_repeat > 1)
        other = spread_out(load_spread(ending, group), other);
    Batch<1> batch = {{cell}, {}, {other}, {group}};
    run_steps(ending, batch);
    store(cell_address(ending.out, group, x, y), packed(batch.cells[0], ending.out, group));
}

/* For the kernels that give a cell to each thread. Returns whether it is in the output. */
DEVICE bool find_own_cell(const Ending &ending, int &x, int &y)
{
    x = ending.out.area.left + block_x() * CELL_THREADS_X + thread_x();
    y = ending.out.area.top + block_y() * CELL_THREADS_Y + thread_y();
    return x < ending.out.area.right && y < ending.out.area.bottom;
}
