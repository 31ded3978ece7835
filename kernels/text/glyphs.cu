#include "glyphs.h"
#include "kernels/lib/samples.cuh"

/* The pixels that matter to a thread, with the picture's edges repeated: its own are columns 1, 2 and rows 0, 1. A
 * repeated pixel gets the same result twice, which saves every test for the edge. */
struct Window {
    uint32_t columns[3], rows[3];
};

struct Coverage {
    uint32_t at[3][3];
};

/* A component's samples under a thread's pixels. */
template <int ShiftX, int ShiftY>
struct Patch {
    static constexpr int columns = 2 >> ShiftX, rows = 2 >> ShiftY;
    bool exists;
    DeviceAddress addresses[rows][columns];
    float codes[rows][columns];
};

template <typename AnyPatch, typename Visit>
DEVICE void each_sample(const AnyPatch &patch, Visit visit)
{
    if (!patch.exists)
        return;
    UNROLL
    for (int i = 0; i < AnyPatch::rows * AnyPatch::columns; i++)
        visit(i / AnyPatch::columns, i % AnyPatch::columns);
}

template <int ShiftX, int ShiftY>
DEVICE Patch<ShiftX, ShiftY> read_patch(const GlyphParams &params, int component, bool exists, const Window &window)
{
    const SampleGrid &grid = params.components[component];
    Patch<ShiftX, ShiftY> patch = {exists, {}, {}};
    each_sample(patch, [&](int row, int column) {
        const DeviceAddress address = patch.addresses[row][column] =
            indexed(row_address(grid, window.rows[row] >> ShiftY), window.columns[1 + column] >> ShiftX, grid.step);
        const uint32_t sample = load_unsigned<SAMPLE_BYTES>(address);
        patch.codes[row][column] =
            float_from(SAMPLE_BYTES == 1 ? sample : sample >> params.shift & params.highest_code, 0);
    });
    return patch;
}

template <int ShiftX, int ShiftY>
DEVICE void write_patch(const GlyphParams &params, const Patch<ShiftX, ShiftY> &patch)
{
    each_sample(patch, [&](int row, int column) {
        /* Added blue or red can take full-range chroma half a code too high. Adding 2^23 leaves the nearest integer in
         * the low bits. */
        const uint32_t code =
            as_bits(smaller(patch.codes[row][column], float_from(params.highest_code, 0)) + whole_origin);
        store_unsigned<SAMPLE_BYTES>(patch.addresses[row][column], SAMPLE_BYTES == 1 ? code : code << params.shift);
    });
}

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
            coverage.at[row][column] = load_unsigned<1>(indexed(masks, inside ? start + window.columns[column] : 0, 1));
            touched |= coverage.at[row][column];
        }
    }
    return coverage;
}

DEVICE uint32_t weigh(const uint32_t *weights, uint32_t a, uint32_t b, uint32_t c)
{
    return weights[0] * a + weights[1] * b + weights[2] * c;
}

template <int ShiftX, int ShiftY>
DEVICE void blend(const GlyphParams &params, Patch<ShiftX, ShiftY> &patch, const Coverage &coverage, float scaled_code,
                  float scaled_opacity, float hiding)
{
    constexpr float to_mean = 1.0F / (ShiftX ? GLYPH_WEIGHT_SUM : 1) / (ShiftY ? GLYPH_WEIGHT_SUM : 1);
    each_sample(patch, [&](int row, int column) {
        const auto in_row = [&](int index) {
            const uint32_t *at = coverage.at[index];
            return ShiftX ? weigh(params.across, at[0], at[1], at[2]) : at[1 + column];
        };
        const uint32_t sum = ShiftY ? weigh(params.down, in_row(0), in_row(1), in_row(2)) : in_row(row);
        float &code = patch.codes[row][column];
        code += (scaled_code - code * hiding) * (raw_sample(sum) * raw_weight(scaled_opacity * to_mean));
    });
}

/* `Plain` promises chroma and no alpha. */
template <int ShiftX, int ShiftY, int Rows, bool Plain = false>
DEVICE void draw(const GlyphParams &params, const Window &window, DeviceAddress stamps, int count)
{
    const bool has_chroma = Plain || params.components[1].address;
    auto first = read_patch<0, 0>(params, 0, true, window);
    auto second = read_patch<ShiftX, ShiftY>(params, 1, has_chroma, window);
    auto third = read_patch<ShiftX, ShiftY>(params, 2, has_chroma, window);
    auto alpha = read_patch<0, 0>(params, 3, !Plain && params.components[3].address, window);
    const float opaque = float_from(params.highest_code, 0);

    uint32_t touched = 0;
    UNROLL_BY(2)
    for (int i = 0; i < count; i++) {
        const DeviceAddress stamp = stamps + i * sizeof(GlyphStamp);
        const Coverage coverage = read_coverage<!ShiftX, Rows>(params.masks, load<Words4>(stamp), window, touched);
        const Floats4 ink = load_floats(stamp + sizeof(Words4));
        const float hiding = ink.value[3] < 0 ? 0 : GLYPH_CODE_SCALE;
        blend(params, first, coverage, ink.value[0], ink.value[3], hiding);
        blend(params, second, coverage, ink.value[1], ink.value[3], hiding);
        blend(params, third, coverage, ink.value[2], ink.value[3], hiding);
        const float target = params.to_opacity != 0 ? ink.value[3] * params.to_opacity : 1;
        blend(params, alpha, coverage, opaque * hiding * target, ink.value[3], hiding);
    }
    if (!touched)
        return;
    write_patch(params, first);
    write_patch(params, second);
    write_patch(params, third);
    write_patch(params, alpha);
}

KERNEL(KERNEL_NAME, GlyphParams, GLYPH_THREADS_X *GLYPH_THREADS_Y, 6)
{
    const Words4 tile = load<Words4>(indexed(params.tiles, block_x(), sizeof(GlyphTile)));
    const int x = static_cast<int>(tile.word[0]) + 2 * thread_x();
    const int y = static_cast<int>(tile.word[1]) + 2 * thread_y();
    const DeviceAddress stamps = indexed(params.stamps, tile.word[2], sizeof(GlyphStamp));
    const int count = static_cast<int>(tile.word[3]);
    if (x >= params.width || y >= params.height)
        return;
    const auto inside = [](int index, int size) { return static_cast<uint32_t>(clamp(index, 0, size - 1)); };
    const Window window = {
        {inside(x - 1, params.width), static_cast<uint32_t>(x), inside(x + 1, params.width)},
        {static_cast<uint32_t>(y), inside(y + 1, params.height), inside(y + params.third_row, params.height)}};

    const bool is_420 = params.chroma_shift_x && params.chroma_shift_y;
    const bool is_plain_420 = is_420 && params.components[1].address && !params.components[3].address;
    if (is_plain_420 && !params.third_row)
        draw<1, 1, 2, true>(params, window, stamps, count);
    else if (is_plain_420)
        draw<1, 1, 3, true>(params, window, stamps, count);
    else if (is_420)
        draw<1, 1, 3>(params, window, stamps, count);
    else if (params.chroma_shift_x)
        draw<1, 0, 2>(params, window, stamps, count);
    else if (params.chroma_shift_y)
        draw<0, 1, 3>(params, window, stamps, count);
    else
        draw<0, 0, 2>(params, window, stamps, count);
}
