#include "kernels/lib/samples.cuh"
#include "to_frame.h"

static constexpr int columns = TO_FRAME_COLUMNS;
static constexpr int rows = TO_FRAME_ROWS;

/* A row of a thread's block, after the pixel to its left. */
struct Line {
    float colours[3][1 + columns];
};

template <int Bytes>
DEVICE float element_value(uint32_t bits)
{
    if constexpr (Bytes == 1)
        return float_from(bits, 0);
    if constexpr (Bytes == 2)
        return unpack_half(bits, 0);
    return as_float(bits);
}

/* Pixels past an edge repeat the last one. `Whole` promises an aligned run within the row. */
template <int Bytes, bool Whole>
DEVICE Line read_line(const ToFrameParams &params, int x, int y)
{
    const int64_t pixel_step = Whole ? Bytes : params.pixel_step;
    DeviceAddress row =
        params.address + block_z() * params.item_step + clamp(y, 0, params.height - 1) * params.row_step;
    Line line;
    UNROLL
    for (int channel = 0; channel < 3; channel++, row += params.channel_step) {
        uint32_t bits[1 + columns];
        UNROLL
        for (int i = 0; i < (Whole ? 1 : 1 + columns); i++)
            bits[i] = load_unsigned<Bytes>(row + clamp(x - 1 + i, 0, params.width - 1) * pixel_step);
        if constexpr (Whole) {
            const Run<Bytes, columns> run = load_run<Bytes, columns>(row + x * pixel_step);
            UNROLL
            for (int i = 0; i < columns; i++)
                bits[1 + i] = Bytes == 4 ? run.word[i % run.words] : run_sample(run, i, ~0U);
        }
        UNROLL
        for (int i = 0; i <= columns; i++)
            line.colours[channel][i] =
                saturate(element_value<Bytes>(bits[i]) * params.gain[channel] + params.bias[channel]);
    }
    return line;
}

DEVICE uint32_t code_of(const ToFrameItem &item, int component, float first, float second, float third)
{
    const float *weights = item.matrix[component];
    const float value = saturate(weights[3] + weights[0] * first + weights[1] * second + weights[2] * third);
    return (as_bits(value * item.highest_code + whole_origin) & 0xFFFF) << item.shift;
}

template <int Count>
DEVICE void write_codes(const ToFrameItem &item, DeviceAddress address, int step, bool adjacent, int available,
                        const uint32_t (&codes)[Count])
{
    if (item.bytes == 1)
        store_samples(address, step, adjacent, available, make_run<1>(codes));
    else
        store_samples(address, step, adjacent, available, make_run<2>(codes));
}

template <int Count>
DEVICE void write_component(const ToFrameItem &item, int component, int x, int y, int available,
                            const uint32_t (&codes)[Count])
{
    const SampleGrid &grid = item.grids[component];
    write_codes(item, indexed(row_address(grid, y), x, grid.step), grid.step, item.adjacent[component], available,
                codes);
}

DEVICE void write_each_pixel(const ToFrameItem &item, int component, const Line &line, int x, int y, int available)
{
    uint32_t codes[columns];
    UNROLL
    for (int i = 0; i < columns; i++)
        codes[i] = code_of(item, component, line.colours[0][1 + i], line.colours[1][1 + i], line.colours[2][1 + i]);
    write_component(item, component, x, y, available, codes);
}

/* The colours at the two chroma sites of a block's row. */
struct Sites {
    float colours[2][3];
};

DEVICE void add_to_sites(Sites &sites, const ToFrameItem &item, const Line &line, float weight)
{
    const float *across = item.column_weights;
    UNROLL
    for (int i = 0; i < 6; i++) {
        const float *pixels = line.colours[i % 3] + i / 3 * 2;
        sites.colours[i / 3][i % 3] += weight * (across[0] * pixels[0] + across[1] * pixels[1] + across[2] * pixels[2]);
    }
}

DEVICE void write_sites(const ToFrameItem &item, const Sites &sites, int x, int row, int pixels)
{
    uint32_t codes[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        const float *colour = sites.colours[i / 2];
        codes[i] = code_of(item, 1 + i % 2, colour[0], colour[1], colour[2]);
    }
    const int available = (pixels + 1) / 2;
    if (item.interleaved) {
        write_codes(item, indexed(row_address(item.grids[1], row), x, item.bytes), item.bytes, true, 2 * available,
                    codes);
        return;
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        const uint32_t own[] = {codes[i], codes[2 + i]};
        write_component(item, 1 + i, x / 2, row, available, own);
    }
}

template <int Bytes, bool Whole>
DEVICE void convert_block(const ToFrameParams &params, int x, int y)
{
    const ToFrameItem &item = params.items[block_z()];
    const int available = Whole ? columns : params.width - x;
    const Line lines[rows] = {read_line<Bytes, Whole>(params, x, y), read_line<Bytes, Whole>(params, x, y + 1)};
    if (item.chroma_shift_y) {
        Sites sites = {};
        add_to_sites(sites, item, lines[0], item.row_weights[1]);
        add_to_sites(sites, item, lines[1], item.row_weights[2]);
        if (item.outer_row)
            add_to_sites(sites, item, read_line<Bytes, Whole>(params, x, y + item.outer_row), item.row_weights[0]);
        write_sites(item, sites, x, y / 2, available);
    }
    UNROLL
    for (int row = 0; row < rows; row++) {
        if (y + row >= params.height)
            return;
        write_each_pixel(item, 0, lines[row], x, y + row, available);
        if (!item.chroma_shift_x) {
            write_each_pixel(item, 1, lines[row], x, y + row, available);
            write_each_pixel(item, 2, lines[row], x, y + row, available);
        } else if (!item.chroma_shift_y) {
            Sites sites = {};
            add_to_sites(sites, item, lines[row], 1);
            write_sites(item, sites, x, y + row, available);
        }
        if (item.grids[3].address) {
            const uint32_t opaque = static_cast<uint32_t>(item.highest_code) << item.shift;
            const uint32_t codes[columns] = {opaque, opaque, opaque, opaque};
            write_component(item, 3, x, y + row, available, codes);
        }
    }
}

template <int Bytes>
DEVICE void convert(const ToFrameParams &params, int x, int y)
{
    if (params.adjacent && x + columns <= params.width)
        convert_block<Bytes, true>(params, x, y);
    else
        convert_block<Bytes, false>(params, x, y);
}

KERNEL(KERNEL_NAME, ToFrameParams, TO_FRAME_THREADS_X *TO_FRAME_THREADS_Y, 8)
{
    const int x = (block_x() * TO_FRAME_THREADS_X + thread_x()) * columns;
    const int y = (block_y() * TO_FRAME_THREADS_Y + thread_y()) * rows;
    if (x >= params.width || y >= params.height)
        return;
    if (params.element_bytes == 4)
        convert<4>(params, x, y);
    else if (params.element_bytes == 2)
        convert<2>(params, x, y);
    else
        convert<1>(params, x, y);
}
