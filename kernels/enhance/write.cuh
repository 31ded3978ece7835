/* What the writing kernels share: reading pixels out of cells, and making samples of them. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "write.h"

static constexpr int columns = WRITE_COLUMNS;

/* Two rows of a thread's pixels, as halves. */
template <int Colours>
struct RowPair {
    uint32_t words[Colours][2][columns / 2];
};

/* One row, from 0 to 1. */
template <int Colours>
struct Line {
    float colours[Colours][columns];
};

/* A position in a picture that is mirrored about its first and last pixels. */
DEVICE int reflected(int position, int last)
{
    const int phase = static_cast<uint32_t>(larger(position, -position)) % larger(2 * last, 1);
    return smaller(phase, 2 * last - phase);
}

/* A column outside the view gives that at its edge. */
DEVICE DeviceAddress cell_address(const MapView &map, int x, int y, int group)
{
    const DeviceAddress start = indexed(map.origin, clamp(x, map.area.left, map.area.right - 1), CELL_BYTES);
    return indexed(indexed(start, y, map.row_step), group, map.group_step);
}

template <int Colours>
DEVICE void read_unshuffled(const MapView &map, int x, int y, RowPair<Colours> &pair)
{
    UNROLL
    for (int i = 0; i < columns; i++) {
        const int row = i / 2;
        const Words2 left = load<Words2>(cell_address(map, x + i % 2 * 2, y + row, 0));
        const Words2 right = load<Words2>(cell_address(map, x + i % 2 * 2 + 1, y + row, 0));
        UNROLL
        for (int c = 0; c < Colours; c++)
            pair.words[c][row][i % 2] = pick_bytes(left.word[c / 2], right.word[c / 2], c % 2 ? 0x7632 : 0x5410);
    }
}

/* Half a cell is a colour's two by two pixels. */
template <int Colours>
DEVICE void read_shuffled_by_2(const MapView &map, int x, int y, RowPair<Colours> &pair)
{
    UNROLL
    for (int i = 0; i < 2; i++) {
        const Words2 last = load<Words2>(cell_address(map, (x >> 1) + i, y >> 1, Colours / 2));
        pair.words[Colours - 1][0][i] = last.word[0];
        pair.words[Colours - 1][1][i] = last.word[1];
        if constexpr (Colours == 3) {
            const Words4 first = load<Words4>(cell_address(map, (x >> 1) + i, y >> 1, 0));
            UNROLL
            for (int k = 0; k < 4; k++)
                pair.words[k / 2][k % 2][i] = first.word[k];
        }
    }
}

/* A cell is a colour's four by two pixels. */
template <int Colours>
DEVICE void read_shuffled_by_4(const MapView &map, int x, int y, RowPair<Colours> &pair)
{
    UNROLL
    for (int c = 0; c < Colours; c++) {
        const Words4 cell = load<Words4>(cell_address(map, x >> 2, y >> 2, 2 * c + (y >> 1 & 1)));
        UNROLL
        for (int k = 0; k < 4; k++)
            pair.words[c][k / 2][k % 2] = cell.word[k];
    }
}

template <int Colours>
DEVICE void read_one_by_one(const WriteParams &params, int x, int y, RowPair<Colours> &pair)
{
    const MapView &map = params.map;
    const uint32_t side = params.shuffle;
    pair = {};
    UNROLL
    for (int row = 0; row < 2; row++) {
        const uint32_t down = clamp(reflected(y + row, params.height - 1), map.area.top * params.shuffle,
                                    map.area.bottom * params.shuffle - 1);
        UNROLL
        for (int i = 0; i < columns * Colours; i++) {
            const int column = i / Colours;
            const uint32_t across = larger(x + column, 0);
            const uint32_t channel = (i % Colours * side + down % side) * side + across % side;
            const DeviceAddress cell = cell_address(map, across / side, down / side, channel / CELL_CHANNELS);
            pair.words[i % Colours][row][column / 2] |= load_unsigned<2>(cell + channel % CELL_CHANNELS * 2)
                                                        << column % 2 * 16;
        }
    }
}

/* x is a multiple of 4 and y of 2. Rows outside the frame are reflected. Pixels outside the view are of no use. */
template <int Colours>
DEVICE RowPair<Colours> read_pair(const WriteParams &params, int x, int y)
{
    const MapArea &area = params.map.area;
    const bool is_inside =
        y >= area.top * params.shuffle && y + 1 < smaller(area.bottom * params.shuffle, params.height);
    RowPair<Colours> pair;
    if (is_inside && params.shuffle == 2)
        read_shuffled_by_2(params.map, x, y, pair);
    else if (is_inside && params.shuffle == 4)
        read_shuffled_by_4(params.map, x, y, pair);
    else if (is_inside && params.shuffle == 1)
        read_unshuffled(params.map, x, y, pair);
    else
        read_one_by_one(params, x, y, pair);
    return pair;
}

/* saturate() makes 0 of a NaN. */
template <int Colours>
DEVICE Line<Colours> line_of(const RowPair<Colours> &pair, int row)
{
    Line<Colours> line;
    UNROLL
    for (int i = 0; i < Colours * columns; i++)
        line.colours[i / columns][i % columns] =
            saturate(unpack_half(pair.words[i / columns][row][i % columns / 2], i % 2));
    return line;
}

template <int Colours>
DEVICE void encode(const float (&weights)[4], const Line<Colours> &line, float (&values)[columns])
{
    UNROLL
    for (int i = 0; i < columns; i++) {
        values[i] = weights[3];
        UNROLL
        for (int c = 0; c < Colours; c++)
            values[i] += weights[c] * line.colours[c][i];
    }
}

/* The first `available` samples that a component has from (x, y) on. Only this thread writes them. */
template <int Count>
DEVICE void read_present(const WriteParams &params, int component, int x, int y, int available, float (&samples)[Count])
{
    const SampleGrid &grid = params.grids[component];
    const DeviceAddress start = indexed(row_address(grid, y), x, grid.step);
    UNROLL
    for (int i = 0; i < Count; i++) {
        const DeviceAddress address = indexed(start, smaller(i, available - 1), grid.step);
        samples[i] = float_from(
            params.planes[0].quantiser.bytes == 1 ? load_unsigned<1>(address) : load_unsigned<2>(address), 0);
    }
}

template <int Count>
DEVICE void mix_with_own(const WriteParams &params, int component, int x, int y, int available, float (&values)[Count])
{
    if (!params.mixes)
        return;
    float present[Count];
    read_present(params, component, x, y, available, present);
    UNROLL
    for (int i = 0; i < Count; i++)
        values[i] += params.kept[component][component] * present[i];
}

template <int Count>
DEVICE void write_plane(const SampleTarget &plane, int x, int y, const float (&values)[Count])
{
    write_block<1, Count>(plane, x, y, [&](int, int i) { return values[i]; });
}

template <int Count>
DEVICE void write_second_and_third(const WriteParams &params, int x, int y, const float (&second)[Count],
                                   const float (&third)[Count])
{
    if (params.storage == STORED_IN_PAIRS) {
        write_block<1, 2 * Count>(params.planes[1], 2 * x, y,
                                  [&](int, int i) { return i % 2 ? third[i / 2] : second[i / 2]; });
    } else {
        write_plane(params.planes[1], x, y, second);
        write_plane(params.planes[2], x, y, third);
    }
}

/* For a luma plane, and a pair whose first row is in the tile. */
template <int Colours>
DEVICE void write_luma(const WriteParams &params, int x, int y, const Line<Colours> (&lines)[2])
{
    float values[2][columns];
    UNROLL
    for (int row = 0; row < 2; row++) {
        encode(params.matrix[0], lines[row], values[row]);
        mix_with_own(params, 0, x, smaller(y + row, params.tile.bottom - 1), params.tile.right - x, values[row]);
    }
    write_block<2, columns>(params.planes[0], x, y, [&](int row, int i) { return values[row][i]; });
}
