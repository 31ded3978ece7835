#include "kernels/lib/samples.cuh"
#include "read.h"

static constexpr int rows = READ_ROWS;
static constexpr int taps = DOUBLING_FEW_TAPS;

/* Stored values of one component, down a thread's column. */
typedef float Column[rows];

template <int Bytes>
DEVICE float sample_at(const ReadParams &params, DeviceAddress address)
{
    return float_from(load_unsigned<Bytes>(address) & params.mask, 0);
}

template <int Bytes>
DEVICE void read_whole(const ReadParams &params, const SampleGrid &grid, int x, int top, Column &column)
{
    UNROLL
    for (int row = 0; row < rows; row++)
        column[row] =
            sample_at<Bytes>(params, indexed(row_address(grid, clamp(top + row, 0, params.height - 1)), x, grid.step));
}

template <int Bytes, int Lines>
DEVICE void double_across(const ReadParams &params, const SampleGrid &grid, int x, int top, float (&lines)[Lines])
{
    const int place = x + params.x.offset;
    uint32_t offsets[taps];
    float weights[taps];
    UNROLL
    for (int tap = 0; tap < taps; tap++) {
        offsets[tap] = clamp((place + 1) / 2 - taps / 2 + tap, 0, params.x.last) * grid.step;
        weights[tap] = place % 2 ? params.x.weights.at[1][tap] : params.x.weights.at[0][tap];
    }
    UNROLL
    for (int line = 0; line < Lines; line++) {
        const DeviceAddress start = row_address(grid, clamp(top + line, 0, params.y.last));
        lines[line] = 0;
        UNROLL
        for (int tap = 0; tap < taps; tap++)
            lines[line] += weights[tap] * sample_at<Bytes>(params, start + offsets[tap]);
    }
}

template <int Bytes>
DEVICE void read_chroma(const ReadParams &params, const SampleGrid &grid, int x, int top, Column &column)
{
    if (!params.x.shift)
        return read_whole<Bytes>(params, grid, x, top, column);
    if (!params.y.shift)
        return double_across<Bytes>(params, grid, x, top, column);
    float lines[rows / 2 + taps];
    double_across<Bytes>(params, grid, x, (top + params.y.offset) / 2 - taps / 2, lines);
    UNROLL
    for (int row = 0; row < rows; row++) {
        column[row] = 0;
        UNROLL
        for (int tap = 0; tap < taps; tap++)
            column[row] += params.y.weights.at[row % 2][tap] * lines[(row + 1) / 2 + tap];
    }
}

template <int Bytes>
DEVICE void read_columns(const ReadParams &params, int x, int top, Column (&columns)[3])
{
    read_whole<Bytes>(params, params.grids[0], x, top, columns[0]);
    if (params.reads_chroma) {
        read_chroma<Bytes>(params, params.grids[1], x, top, columns[1]);
        read_chroma<Bytes>(params, params.grids[2], x, top, columns[2]);
    }
}

DEVICE Words2 channels_of(const ReadParams &params, const Column (&columns)[3], int row)
{
    float channels[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        const float *weights = params.matrix[i];
        channels[i] = saturate(weights[3] + weights[0] * columns[0][row] + weights[1] * columns[1][row] +
                               weights[2] * columns[2][row]);
    }
    return {{pack_halves(channels[0], channels[1]), pack_halves(channels[2], 0)}};
}

KERNEL(KERNEL_NAME, ReadParams, READ_THREADS_X *READ_THREADS_Y, 6)
{
    const MapArea &area = params.map.area;
    const int x = area.left + block_x() * READ_THREADS_X + thread_x();
    const int top = params.first_row + (block_y() * READ_THREADS_Y + thread_y()) * rows;
    if (x >= area.right || top >= area.bottom)
        return;

    /* A thread that lies below the frame reads the last rows, and repeats the very last. */
    const int last = params.height - 1;
    const int read_top = smaller(top, ((last + params.y.offset) & -2) - params.y.offset);
    Column columns[3] = {};
    if (params.bytes == 1)
        read_columns<1>(params, smaller(x, params.width - 1), read_top, columns);
    else
        read_columns<2>(params, smaller(x, params.width - 1), read_top, columns);

    Words2 cells[rows];
    UNROLL
    for (int row = 0; row < rows; row++)
        cells[row] = channels_of(params, columns, row);
    if (top + rows > params.height) {
        UNROLL
        for (int i = 2; i < 2 * rows; i++)
            cells[i / 2].word[i % 2] =
                either(read_top + i / 2 > last, cells[i / 2].word[i % 2], cells[i / 2 - 1].word[i % 2]);
        UNROLL
        for (int i = 0; i < 2; i++)
            cells[0].word[i] = either(top > last, cells[0].word[i], cells[1].word[i]);
    }

    const DeviceAddress start = indexed(params.map.origin, x, CELL_BYTES);
    UNROLL
    for (int row = 0; row < rows; row++) {
        if (top + row >= area.top && top + row < area.bottom)
            store(indexed(start, top + row, params.map.row_step), Words4{{cells[row].word[0], cells[row].word[1]}});
    }
}
