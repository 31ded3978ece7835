#include "glyphs.h"
#include "samples.cuh"

/* A component's samples under a thread's pixels, as codes. */
template <int ShiftX, int ShiftY>
struct Patch {
    static constexpr int columns = 2 >> ShiftX, rows = 2 >> ShiftY;
    float codes[rows][columns];
};

template <int ShiftX, int ShiftY, typename Visit>
DEVICE void each_sample(const GlyphParams &params, int component, int x, int y, Patch<ShiftX, ShiftY> &patch,
                        Visit visit)
{
    const SampleGrid &grid = params.components[component];
    if (!grid.address)
        return;
    const DeviceAddress first = indexed(row_address(grid, y >> ShiftY), x >> ShiftX, grid.step);
    UNROLL
    for (int row = 0; row < patch.rows; row++) {
        UNROLL
        for (int column = 0; column < patch.columns; column++) {
            if ((!column || x + 1 < params.width) && (!row || y + 1 < params.height))
                visit(first + static_cast<int64_t>(row * grid.pitch + column * grid.step), patch.codes[row][column]);
        }
    }
}

template <int ShiftX, int ShiftY>
DEVICE Patch<ShiftX, ShiftY> read_patch(const GlyphParams &params, int component, int x, int y)
{
    Patch<ShiftX, ShiftY> patch = {};
    each_sample(params, component, x, y, patch, [&](DeviceAddress address, float &code) {
        const uint32_t sample = SAMPLE_BYTES == 1 ? load_unsigned<1>(address)
                                                  : load_unsigned<2>(address) >> params.shift & params.highest_code;
        code = float_from(sample, 0);
    });
    return patch;
}

template <int ShiftX, int ShiftY>
DEVICE void write_patch(const GlyphParams &params, int component, int x, int y, Patch<ShiftX, ShiftY> &patch)
{
    each_sample(params, component, x, y, patch, [&](DeviceAddress address, float &code) {
        /* Adding 2^23 leaves the nearest integer in the low bits. */
        store_unsigned<SAMPLE_BYTES>(address, as_bits(code + 8388608.0F) << (SAMPLE_BYTES == 1 ? 0 : params.shift));
    });
}

/* The pixels that matter to a thread, with the picture's edges repeated. */
struct Window {
    uint32_t columns[3], rows[3];
};

struct Coverage {
    float at[3][3];
};

template <int FirstColumn, int Rows>
DEVICE Coverage read_coverage(DeviceAddress masks, Words4 stamp, const Window &window, uint32_t &touched)
{
    const uint32_t left = stamp.word[0] & 0xFFFF, top = stamp.word[0] >> 16;
    const uint32_t width = stamp.word[1] & 0xFFFF, height = stamp.word[1] >> 16;
    Coverage coverage = {};
    UNROLL
    for (int row = 0; row < Rows; row++) {
        const uint32_t start = stamp.word[2] + window.rows[row] * stamp.word[3];
        UNROLL
        for (int column = FirstColumn; column < 3; column++) {
            /* Reading a zero instead of branching keeps all loads in flight together. */
            const bool inside = window.rows[row] - top < height && window.columns[column] - left < width;
            const uint32_t byte = load_unsigned<1>(indexed(masks, inside ? start + window.columns[column] : 0, 1));
            touched |= byte;
            coverage.at[row][column] = float_from(byte, 0);
        }
    }
    return coverage;
}

template <int ShiftX, int ShiftY>
DEVICE void blend(const GlyphParams &params, Patch<ShiftX, ShiftY> &patch, const Coverage &coverage, float code,
                  float opacity)
{
    const auto weigh = [](const float *weights, float a, float b, float c) {
        return weights[0] * a + weights[1] * b + weights[2] * c;
    };
    UNROLL
    for (int column = 0; column < patch.columns; column++) {
        const auto in_row = [&](int row) {
            const float *at = coverage.at[row];
            return ShiftX ? weigh(params.across, at[0], at[1], at[2]) : at[1 + column];
        };
        UNROLL
        for (int row = 0; row < patch.rows; row++) {
            const float share = ShiftY ? weigh(params.down, in_row(0), in_row(1), in_row(2)) : in_row(row);
            patch.codes[row][column] += (code - patch.codes[row][column]) * (share * opacity);
        }
    }
}

template <int ShiftX, int ShiftY, int Rows>
DEVICE void draw(const GlyphParams &params, int x, int y, DeviceAddress stamps, int count)
{
    const auto column = [&](int offset) { return static_cast<uint32_t>(clamp(x + offset, 0, params.width - 1)); };
    const auto row = [&](int offset) { return static_cast<uint32_t>(clamp(y + offset, 0, params.height - 1)); };
    const Window window = {{column(-1), column(0), column(1)}, {row(0), row(1), row(params.third_row)}};
    auto first = read_patch<0, 0>(params, 0, x, y);
    auto second = read_patch<ShiftX, ShiftY>(params, 1, x, y);
    auto third = read_patch<ShiftX, ShiftY>(params, 2, x, y);
    auto alpha = read_patch<0, 0>(params, 3, x, y);
    const float opaque = float_from(params.highest_code, 0);

    uint32_t touched = 0;
    UNROLL_BY(2)
    for (int i = 0; i < count; i++) {
        const DeviceAddress stamp = indexed(stamps, i, sizeof(GlyphStamp));
        const Coverage coverage = read_coverage<!ShiftX, Rows>(params.masks, load<Words4>(stamp), window, touched);
        const Floats4 ink = load_floats(stamp + sizeof(Words4));
        blend(params, first, coverage, ink.value[0], ink.value[3]);
        blend(params, second, coverage, ink.value[1], ink.value[3]);
        blend(params, third, coverage, ink.value[2], ink.value[3]);
        blend(params, alpha, coverage, opaque, ink.value[3]);
    }
    if (!touched)
        return;
    write_patch(params, 0, x, y, first);
    write_patch(params, 1, x, y, second);
    write_patch(params, 2, x, y, third);
    write_patch(params, 3, x, y, alpha);
}

KERNEL(KERNEL_NAME, GlyphParams, GLYPH_THREADS_X *GLYPH_THREADS_Y, 3)
{
    const Words4 tile = load<Words4>(indexed(params.tiles, block_x(), sizeof(GlyphTile)));
    const int x = static_cast<int>(tile.word[0]) + 2 * thread_x();
    const int y = static_cast<int>(tile.word[1]) + 2 * thread_y();
    const DeviceAddress stamps = indexed(params.stamps, tile.word[2], sizeof(GlyphStamp));
    const int count = static_cast<int>(tile.word[3]);
    if (x >= params.width || y >= params.height)
        return;
    if (params.chroma_shift_x && params.chroma_shift_y && !params.third_row)
        draw<1, 1, 2>(params, x, y, stamps, count);
    else if (params.chroma_shift_x && params.chroma_shift_y)
        draw<1, 1, 3>(params, x, y, stamps, count);
    else if (params.chroma_shift_x)
        draw<1, 0, 2>(params, x, y, stamps, count);
    else if (params.chroma_shift_y)
        draw<0, 1, 3>(params, x, y, stamps, count);
    else
        draw<0, 0, 2>(params, x, y, stamps, count);
}
