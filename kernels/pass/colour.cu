/* Variants: CHROMA_SHIFT_X and CHROMA_SHIFT_Y give the subsampling. COLOUR_EVERY_OP adds the rare operations, and
 * COLOUR_GRADES those for grading. */
#include "colour.h"
#include "colour_grade.cuh"
#include "fill.cuh"
#include "kernels/lib/samples.cuh"

DEVICE bool is_planar(int packing)
{
    return packing == PACKING_PLANAR || packing == PACKING_SEMI_PLANAR;
}

/* Reads one component at the thread's luma sites, repeating the last column and row past the picture. */
template <int Bytes>
DEVICE void read_component(const ColourParams &params, int component, bool vector, int x, int y, Sites &sites)
{
    const SampleGrid &grid = params.in[component];
    UNROLL
    for (int row = 0; row < rows; row++) {
        const DeviceAddress start = row_address(grid, smaller(y + row, params.height - 1));
        Run<Bytes, columns> run;
        if (vector) {
            run = load_run<Bytes, columns>(start + x * Bytes);
        } else {
            uint32_t samples[columns];
            UNROLL
            for (int i = 0; i < columns; i++)
                samples[i] = load_unsigned<Bytes>(start + smaller(x + i, params.width - 1) * grid.step);
            run = make_run<Bytes>(samples);
        }
        UNROLL
        for (int i = 0; i < columns; i++)
            sites[row * columns + i].value[component] =
                raised_sample(run, i, params.in_mask) - (whole_origin + params.zero[component]);
    }
}

/* The thread's chroma samples, plus whole_origin, with a border of one in each subsampled direction. */
static constexpr int patch_rows = chroma_rows + 2 * CHROMA_SHIFT_Y;
static constexpr int patch_columns = chroma_columns + 2;
typedef float ChromaPatch[2][patch_rows][patch_columns];

/* `Paired` promises aligned pairs, and that the thread's own are all in the picture. */
template <int Bytes, bool Paired>
DEVICE void read_chroma_patch(const ColourParams &params, int x, int y, ChromaPatch &patch)
{
    const int last_column = (params.width - 1) >> CHROMA_SHIFT_X;
    UNROLL
    for (int row = 0; row < patch_rows; row++) {
        const int line = clamp((y >> CHROMA_SHIFT_Y) + row - CHROMA_SHIFT_Y, 0, params.chroma_height - 1);
        const DeviceAddress start = row_address(params.in[1], line);
        Run<Bytes, 2 * chroma_columns> own;
        if constexpr (Paired)
            own = load_run<Bytes, 2 * chroma_columns>(indexed(start, x / 2, params.in[1].step));
        UNROLL
        for (int i = 0; i < patch_columns; i++) {
            const uint32_t column = i == 0 ? larger(x / 2 - 1, 0) : smaller(x / 2 + i - 1, last_column);
            UNROLL
            for (int lane = 0; lane < 2; lane++) {
                const SampleGrid &grid = params.in[Paired ? 1 : 1 + lane];
                const DeviceAddress address = indexed(row_address(grid, line), column, grid.step);
                if (!Paired)
                    patch[lane][row][i] = raised_sample(load_run<Bytes, 1>(address), 0, params.in_mask);
                else if (i == 0 || i > chroma_columns)
                    patch[lane][row][i] = raised_sample(load_run<Bytes, 2>(address), lane, params.in_mask);
                else
                    patch[lane][row][i] = raised_sample(own, 2 * (i - 1) + lane, params.in_mask);
            }
        }
    }
}

DEVICE void spread_chroma(const ColourParams &params, const float (&patch)[patch_rows][patch_columns], int component,
                          Sites &sites)
{
    const float zero = whole_origin + params.zero[component];
    UNROLL
    for (int row = 0; row < rows; row++) {
        const int own_row = (row >> CHROMA_SHIFT_Y) + CHROMA_SHIFT_Y;
        float line[patch_columns];
        UNROLL
        for (int i = 0; i < patch_columns; i++) {
            const float own = patch[own_row][i];
            line[i] = own - zero;
            if (CHROMA_SHIFT_Y)
                line[i] += (patch[row * 2 * CHROMA_SHIFT_Y][i] - own) * params.neighbour_y[row];
        }
        UNROLL
        for (int i = 0; i < columns; i++) {
            const int own = i / 2 + 1;
            const float rise = line[own + i % 2] - line[own + i % 2 - 1];
            sites[row * columns + i].value[component] = line[own] + (i % 2 ? rise : -rise) * params.neighbour_x[i % 2];
            sites[first_chroma_site + (row >> CHROMA_SHIFT_Y) * chroma_columns + i / 2].value[component] =
                patch[own_row][own] - zero;
        }
    }
}

/* Each branch on the way makes loads wait for the ones before it, so the usual case takes just one. */
template <int Bytes>
DEVICE void read_samples(const ColourParams &params, int x, int y, Sites &sites, ChromaPatch &patch)
{
    const bool whole = x + columns <= params.width;
    if (subsampled && whole && params.in_packing == PACKING_SEMI_PLANAR) {
        read_component<Bytes>(params, 0, true, x, y, sites);
        read_chroma_patch<Bytes, true>(params, x, y, patch);
        return;
    }
    if (whole && params.in_packing == PACKING_PLANAR && !subsampled && params.in[1].address) {
        UNROLL
        for (int component = 0; component < 3; component++)
            read_component<Bytes>(params, component, true, x, y, sites);
        return;
    }
    read_component<Bytes>(params, 0, whole && is_planar(params.in_packing), x, y, sites);
    if constexpr (subsampled) {
        read_chroma_patch<Bytes, false>(params, x, y, patch);
    } else if (params.in[1].address) {
        read_component<Bytes>(params, 1, false, x, y, sites);
        read_component<Bytes>(params, 2, false, x, y, sites);
    }
}

DEVICE void read_sites(const ColourParams &params, int x, int y, Sites &sites)
{
    ChromaPatch patch;
    if (params.in_bytes == 1)
        read_samples<1>(params, x, y, sites, patch);
    else
        read_samples<2>(params, x, y, sites, patch);
    if constexpr (subsampled) {
        spread_chroma(params, patch[0], 1, sites);
        spread_chroma(params, patch[1], 2, sites);

        UNROLL
        for (int i = 0; i < chroma_rows * chroma_columns; i++)
            sites[first_chroma_site + i].value[0] = block_mean(i, [&](int site) { return sites[site].value[0]; });
    }
}

/* The output codes of one component at `Count` adjacent sites, the first of which is sample (x, y). */
template <int Bytes, int Count>
DEVICE void leave(const ColourParams &params, int component, const Pixel *sites, int x, int y, Rounded (&codes)[Count])
{
    const Quantiser &quantiser = params.quantiser;
    const float *row = params.leave + 4 * component;
    UNROLL
    for (int i = 0; i < Count; i++) {
        const float value = affine(row, sites[i]);
        codes[i] = quantise(quantiser, value, column_term<Bytes>(quantiser, x + i), row_term<Bytes>(quantiser, y));
    }
}

DEVICE void read_alpha(const ColourParams &params, int x, int y, float *values)
{
    const SampleGrid &grid = params.in[3];
    uint32_t alpha[columns] = {};
    if (grid.address) {
        UNROLL
        for (int i = 0; i < columns; i++) {
            const DeviceAddress address = indexed(row_address(grid, y), smaller(x + i, params.width - 1), grid.step);
            alpha[i] = params.in_bytes == 1 ? load_unsigned<1>(address) : load_unsigned<2>(address) & params.in_mask;
        }
    }
    UNROLL
    for (int i = 0; i < columns; i++)
        values[i] = saturate(float_from(alpha[i], 0) * params.alpha_gain + params.alpha_bias);
}

DEVICE void hold_alpha(const ColourParams &params, const Tile &tile)
{
    if (!params.in[3].address) {
        map_alpha(tile, [&](int) { return saturate(params.alpha_bias); });
        return;
    }
    float values[luma_sites];
    UNROLL
    for (int row = 0; row < rows; row++)
        read_alpha(params, tile.x, smaller(tile.y + row, params.height - 1), values + row * columns);
    map_alpha(tile, [&](int site) { return values[site]; });
}

template <int Bytes>
DEVICE void alpha_codes(const ColourParams &params, const Tile &tile, int row, Rounded (&codes)[columns])
{
    const Quantiser &quantiser = params.quantiser;
    float values[columns];
    if constexpr (!COLOUR_GRADES)
        read_alpha(params, tile.x, tile.y + row, values);
    UNROLL
    for (int i = 0; i < columns; i++)
        codes[i] = quantise(quantiser, COLOUR_GRADES ? alpha_at(tile, row * columns + i) : values[i],
                            column_term<Bytes>(quantiser, tile.x + i), row_term<Bytes>(quantiser, tile.y + row));
}

template <int Bytes, int Count>
DEVICE void write_component(const ColourParams &params, int component, bool vector, int x, int y, int available,
                            const Rounded (&codes)[Count])
{
    const SampleGrid &grid = params.out[component];
    store_samples(indexed(row_address(grid, y), x, grid.step), grid.step, vector, available,
                  pack_codes<Bytes>(codes, params.quantiser.shift));
}

DEVICE void write_packed_row(const ColourParams &params, const Pixel *sites, const Tile &tile, int row)
{
    const int x = tile.x;
    const int y = tile.y + row;
    Rounded codes[4][columns];
    UNROLL
    for (int component = 0; component < 3; component++)
        leave<1>(params, component, sites, x, y, codes[component]);
    alpha_codes<1>(params, tile, row, codes[3]);

    uint32_t pixels[columns];
    UNROLL
    for (int i = 0; i < columns; i++) {
        const Run<1, 4> in_order = pack_codes<1, 4>({codes[0][i], codes[1][i], codes[2][i], codes[3][i]}, 0);
        pixels[i] = pick_bytes(in_order.word[0], 0, params.out_order);
    }
    /* The first byte of the row is wherever the first component is, rounded down to the alignment. */
    const DeviceAddress start = indexed(row_address(params.out[0], y) & ~DeviceAddress{3}, x, params.out[0].step);
    UNROLL
    for (int i = 0; i < columns; i += 4) {
        if (params.out_packing == PACKING_4_BYTES) {
            store(start + 4 * i, Words4{{pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3]}});
        } else {
            store_unsigned<4>(start + 3 * i, pick_bytes(pixels[i], pixels[i + 1], 0x4210));
            store_unsigned<4>(start + 3 * i + 4, pick_bytes(pixels[i + 1], pixels[i + 2], 0x5421));
            store_unsigned<4>(start + 3 * i + 8, pick_bytes(pixels[i + 2], pixels[i + 3], 0x6542));
        }
    }
}

template <int Bytes>
DEVICE void write_chroma_row(const ColourParams &params, int packing, const Pixel *sites, int x, int y, int available)
{
    Rounded first[chroma_columns];
    Rounded second[chroma_columns];
    leave<Bytes>(params, 1, sites, x, y, first);
    leave<Bytes>(params, 2, sites, x, y, second);
    if (packing == PACKING_SEMI_PLANAR) {
        Rounded pairs[2 * chroma_columns];
        UNROLL
        for (int i = 0; i < 2 * chroma_columns; i++)
            pairs[i] = i % 2 ? second[i / 2] : first[i / 2];
        write_component<Bytes>(params, 1, true, x, y, 2 * chroma_columns, pairs);
    } else {
        write_component<Bytes>(params, 1, packing == PACKING_PLANAR, x, y, available, first);
        write_component<Bytes>(params, 2, packing == PACKING_PLANAR, x, y, available, second);
    }
}

/* `Whole` is the usual case, which needs no tests: all of the block is in a semi-planar picture with no alpha. */
template <int Bytes, bool Whole>
DEVICE void write_sites(const ColourParams &params, const Tile &tile, const Sites &sites)
{
    const int x = tile.x;
    const int y = tile.y;
    const int available = Whole ? columns : params.width - x;
    const int packing = Whole ? PACKING_SEMI_PLANAR : available < columns ? PACKING_ANY : params.out_packing;
    const bool packed = !subsampled && Bytes == 1 && packing >= PACKING_3_BYTES;
    UNROLL
    for (int row = 0; row < rows; row++) {
        if (!Whole && y + row >= params.height)
            break;
        if (packed) {
            write_packed_row(params, sites + row * columns, tile, row);
            continue;
        }
        Rounded codes[columns];
        leave<Bytes>(params, 0, sites + row * columns, x, y + row, codes);
        write_component<Bytes>(params, 0, is_planar(packing), x, y + row, available, codes);
        if (!Whole && params.out[3].address) {
            alpha_codes<Bytes>(params, tile, row, codes);
            write_component<Bytes>(params, 3, is_planar(packing), x, y + row, available, codes);
        }
    }
    UNROLL
    for (int row = 0; row < chroma_rows; row++) {
        const int line = (y >> CHROMA_SHIFT_Y) + row;
        if (Whole || (!packed && params.out[1].address && line < params.chroma_height))
            write_chroma_row<Bytes>(params, packing, sites + first_chroma_site + row * chroma_columns,
                                    x >> CHROMA_SHIFT_X, line, (available + CHROMA_SHIFT_X) >> CHROMA_SHIFT_X);
    }
}

template <int Bytes>
DEVICE void write_output(const ColourParams &params, const Tile &tile, const Sites &sites)
{
    if (subsampled && params.out_packing == PACKING_SEMI_PLANAR && tile.x + columns <= params.width &&
        tile.y + rows <= params.height && (tile.y + rows) >> CHROMA_SHIFT_Y <= params.chroma_height)
        write_sites<Bytes, true>(params, tile, sites);
    else
        write_sites<Bytes, false>(params, tile, sites);
}

/* With the sites of 4:2:2, grading needs more registers. */
#define BLOCKS (COLOUR_GRADES && CHROMA_SHIFT_X > CHROMA_SHIFT_Y ? 4 : COLOUR_EVERY_OP ? 6 : 8)

KERNEL(KERNEL_NAME, ColourParams, block_threads, BLOCKS)
{
    if (block_y() >= params.picture_block_rows) {
        fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
        return;
    }
    Tile tile = {(block_x() * COLOUR_THREADS_X + thread_x()) * columns,
                 (block_y() * COLOUR_THREADS_Y + thread_y()) * rows, nullptr};
    if (tile.x >= params.width || tile.y >= params.height)
        return;

    Sites sites = {};
    read_sites(params, tile.x, tile.y, sites);
    if constexpr (COLOUR_GRADES) {
        SHARED(float, alphas, luma_sites *block_threads);
        tile.alpha = alphas + thread_y() * COLOUR_THREADS_X + thread_x();
        hold_alpha(params, tile);
        apply_ops_and_grades(params, tile, sites);
    } else if (params.op_count >= 0) {
        enter(params, sites);
        apply_ops(params, sites);
    }
    if (params.quantiser.bytes == 1)
        write_output<1>(params, tile, sites);
    else
        write_output<2>(params, tile, sites);
}
