/* A thread's part of the picture, read from and written to planes, semi-planar chroma or four bytes of RGB.
 * Variants: CHROMA_SHIFT_X says whether chroma is subsampled. */
#pragma once

#include "kernels/lib/samples.cuh"
#include "keys.h"

static constexpr bool subsampled = CHROMA_SHIFT_X != 0;
static constexpr int chroma_columns = KEY_CHROMA_COLUMNS;
static constexpr int columns = chroma_columns << CHROMA_SHIFT_X;
static constexpr int rows = KEY_ROWS;
static constexpr int chroma_rows = subsampled ? 1 : rows;

/* The thread's codes in one row of one component, and those on either side. */
template <int Bytes>
struct Line {
    Run<Bytes, chroma_columns> own;
    uint32_t before, after;
};

template <int Bytes>
struct Block {
    int x, y, chroma_y;
    int row_count; /* of those in the picture; the others repeat the last */
    Run<Bytes, columns> first[rows], alpha[rows];
    /* From the row above to the row below. Where chroma is subsampled, the first component is only in `first`. */
    Line<Bytes> lines[3][chroma_rows + 2];
};

template <int Bytes>
DEVICE bool is_packed(const SampleGrid (&grids)[4])
{
    return Bytes == 1 && !subsampled && grids[0].step == 4;
}

DEVICE DeviceAddress sample_at(const SampleGrid &grid, int x, int y)
{
    return indexed(indexed(grid.address, y, grid.pitch), x, grid.step);
}

DEVICE DeviceAddress pixel_at(const SampleGrid &grid, int x, int y)
{
    return sample_at(grid, x, y) & ~DeviceAddress{3};
}

template <int Bytes>
DEVICE uint32_t without_spare_bits(const KeyParams &params, uint32_t word)
{
    return Bytes == 1 ? word : (word & params.in_mask) >> params.in_shift;
}

template <int Bytes, int Count>
DEVICE Run<Bytes, Count> read_codes(const KeyParams &params, int component, int x, int y)
{
    Run<Bytes, Count> run = load_run<Bytes, Count>(sample_at(params.in[component], x, y));
    each<Bytes * Count / 4>([&](int i) { run.word[i] = without_spare_bits<Bytes>(params, run.word[i]); });
    return run;
}

DEVICE uint32_t component_of(const Words4 &pixels, const SampleGrid &grid)
{
    const uint32_t selector = 0x40 + 0x11 * (static_cast<uint32_t>(grid.address) & 3);
    return pick_bytes(pick_bytes(pixels.word[0], pixels.word[1], selector),
                      pick_bytes(pixels.word[2], pixels.word[3], selector), 0x5410);
}

/* Puts the last of the `available` codes in place of the padding. */
template <int Bytes>
DEVICE void repeat_last(Run<Bytes, chroma_columns> &run, int available)
{
    uint32_t selector = 0;
    each<chroma_columns>([&](int i) {
        selector += (Bytes == 1 ? smaller(i, available - 1) : 0x10 + 0x22 * smaller(i, available - 1)) << 4 * Bytes * i;
    });
    const Run<Bytes, chroma_columns> given = run;
    each<Bytes>([&](int i) { run.word[i] = pick_bytes(given.word[0], given.word[Bytes - 1], selector >> 16 * i); });
}

/* With a `Reach` of 1 it reads the samples around its own too. Past the picture, those repeat its edge. */
template <int Reach, int Bytes>
DEVICE void read_lines(const KeyParams &params, bool with_alpha, Block<Bytes> &block)
{
    constexpr int top = 1 - Reach;
    constexpr int count = chroma_rows + 2 * Reach;
    const int x = block.x >> CHROMA_SHIFT_X;
    const int last = (params.width - 1) >> CHROMA_SHIFT_X;
    const auto y = [&](int line) { return clamp(block.chroma_y + line - Reach, 0, params.chroma_height - 1); };
    const auto each_line = [&](auto visit) {
        each<count>([&](int line) {
            each<3 - subsampled>(
                [&](int i) { visit(block.lines[subsampled + i][top + line], subsampled + i, y(line)); });
        });
    };
    if constexpr (Reach > 0) {
        each_line([&](Line<Bytes> &line, int component, int row) {
            line.before = load_unsigned<Bytes>(sample_at(params.in[component], larger(x - 1, 0), row));
            line.after = load_unsigned<Bytes>(sample_at(params.in[component], smaller(x + chroma_columns, last), row));
        });
    }
    if (is_packed<Bytes>(params.in)) {
        each<count>([&](int line) {
            const Words4 pixels = load<Words4>(pixel_at(params.in[0], x, y(line)));
            each<3>([&](int i) { block.lines[i][top + line].own.word[0] = component_of(pixels, params.in[i]); });
            if (with_alpha && line >= Reach && line < Reach + rows)
                block.alpha[line - Reach].word[0] = component_of(pixels, params.in[3]);
        });
    } else if (subsampled && params.in[1].step > Bytes) {
        each<count>([&](int line) {
            const auto pairs = read_codes<Bytes, 2 * chroma_columns>(params, 1, x, y(line));
            each<2 * Bytes>([&](int i) {
                const uint32_t selector = Bytes == 1 ? 0x6420 + 0x1111 * (i % 2) : 0x5410 + 0x2222 * (i % 2);
                block.lines[1 + i % 2][top + line].own.word[i / 2] =
                    pick_bytes(pairs.word[i & 2], pairs.word[(i & 2) + 1], selector);
            });
        });
    } else {
        each_line([&](Line<Bytes> &line, int component, int row) {
            line.own = read_codes<Bytes, chroma_columns>(params, component, x, row);
        });
    }
    if constexpr (Reach > 0) {
        each_line([&](Line<Bytes> &line, int, int) {
            repeat_last(line.own, last + 1 - x);
            line.before = without_spare_bits<Bytes>(params, line.before);
            line.after = without_spare_bits<Bytes>(params, line.after);
        });
    }
}

template <int Bytes>
DEVICE int row_of(const Block<Bytes> &block, int row)
{
    return block.y + smaller(row, block.row_count - 1);
}

/* False for a thread that is outside the picture. */
template <int Bytes>
DEVICE bool place_block(const KeyParams &params, Block<Bytes> &block)
{
    block.x = (block_x() * KEY_THREADS_X + thread_x()) * columns;
    block.chroma_y = (block_y() * KEY_THREADS_Y + thread_y()) * chroma_rows;
    block.y = block.chroma_y << params.shift_y;
    block.row_count = smaller(chroma_rows << params.shift_y, params.height - block.y);
    return block.x < params.width && block.y < params.height;
}

template <int Reach, int Bytes>
DEVICE void read_block(const KeyParams &params, bool with_alpha, Block<Bytes> &block)
{
    if constexpr (subsampled)
        each<rows>(
            [&](int row) { block.first[row] = read_codes<Bytes, columns>(params, 0, block.x, row_of(block, row)); });
    if (with_alpha && params.in[3].step == Bytes)
        each<rows>(
            [&](int row) { block.alpha[row] = read_codes<Bytes, columns>(params, 3, block.x, row_of(block, row)); });
    read_lines<Reach>(params, with_alpha, block);
    if constexpr (!subsampled)
        each<rows>([&](int row) { block.first[row] = block.lines[0][1 + row].own; });
}

/* The nearest codes to values from 0 to 1. */
template <int Bytes, int Count, typename Value>
DEVICE void set_codes(const KeyParams &params, Run<Bytes, Count> &run, Value value)
{
    Rounded codes[Count];
    each<Count>([&](int i) { codes[i] = quantise(params.quantiser, value(i), 0, row_term<Bytes>(Quantiser{}, 0)); });
    run = pack_codes<Bytes>(codes, 0);
}

template <int Bytes, int Count>
DEVICE void write_codes(const KeyParams &params, int component, int x, int y, Run<Bytes, Count> run)
{
    if constexpr (Bytes == 2)
        each<Bytes * Count / 4>([&](int i) { run.word[i] <<= params.quantiser.shift; });
    store_run(sample_at(params.out[component], x, y), run);
}

template <int Bytes>
DEVICE void write_pixels(const KeyParams &params, const Block<Bytes> &block, int row)
{
    Words4 pixels;
    each<4>([&](int i) {
        const uint32_t selector = 0x40 + 0x11 * i;
        pixels.word[i] = pick_bytes(pick_bytes(block.first[row].word[0], block.lines[1][1 + row].own.word[0], selector),
                                    pick_bytes(block.lines[2][1 + row].own.word[0], block.alpha[row].word[0], selector),
                                    params.out_order);
    });
    store(pixel_at(params.out[0], block.x, block.y + row), pixels);
}

template <int Bytes>
DEVICE void write_chroma(const KeyParams &params, const Block<Bytes> &block, int row)
{
    const Run<Bytes, chroma_columns> &u = block.lines[1][1 + row].own;
    const Run<Bytes, chroma_columns> &v = block.lines[2][1 + row].own;
    const int x = block.x >> CHROMA_SHIFT_X;
    const int y = block.chroma_y + row;
    if (!subsampled || params.out[1].step == Bytes) {
        write_codes(params, 1, x, y, u);
        write_codes(params, 2, x, y, v);
        return;
    }
    Run<Bytes, 2 * chroma_columns> pairs;
    each<2 * Bytes>([&](int i) {
        pairs.word[i] = pick_bytes(u.word[i / 2], v.word[i / 2], (Bytes == 1 ? 0x5140 : 0x5410) + 0x2222 * (i % 2));
    });
    write_codes(params, 1, x, y, pairs);
}

template <int Bytes>
DEVICE void store_block(const KeyParams &params, const Block<Bytes> &block)
{
    each<rows>([&](int row) {
        if (row >= block.row_count)
            return;
        if (is_packed<Bytes>(params.out)) {
            write_pixels(params, block, row);
            return;
        }
        write_codes(params, 0, block.x, block.y + row, block.first[row]);
        if (params.out[3].address)
            write_codes(params, 3, block.x, block.y + row, block.alpha[row]);
        if (row < chroma_rows && block.chroma_y + row < params.chroma_height)
            write_chroma(params, block, row);
    });
}

/* The whole of a kernel. `fill` is a template that reads a placed Block and changes it. */
#define KEY_KERNEL(fill, resident_blocks)                                         \
    template <int Bytes>                                                          \
    DEVICE void run(const KeyParams &params)                                      \
    {                                                                             \
        Block<Bytes> block = {};                                                  \
        if (!place_block(params, block))                                          \
            return;                                                               \
        fill(params, block);                                                      \
        store_block(params, block);                                               \
    }                                                                             \
    KERNEL(KERNEL_NAME, KeyParams, KEY_THREADS_X *KEY_THREADS_Y, resident_blocks) \
    {                                                                             \
        if (params.quantiser.bytes == 1)                                          \
            run<1>(params);                                                       \
        else                                                                      \
            run<2>(params);                                                       \
    }
