/* Variants: OVERLAY_BYTES is 4 for packed RGB, and otherwise the size of a sample. SUBSAMPLED overlays are 4:2:0.
 *
 * Sums are spelled out with fused(), so that all places of a tile round alike and a flat picture stays flat. */
#include "blend_light.cuh"
#include "blend_wide.h"
#include "kernels/lib/samples.cuh"

static constexpr int columns = WIDE_BLEND_COLUMNS;
static constexpr int blocks = columns / 2;
static constexpr bool packed = OVERLAY_BYTES == 4;

/* A row of the main picture at 16 bits, with a word for each block: two samples of luma, or its U and V. */
using MainRun = Run<2, columns>;
using OverlayRun = Run<OVERLAY_BYTES, columns>;

/* One row of the overlay under a tile: its components, or its packed pixels in the first. */
struct OverlayRow {
    OverlayRun runs[4];
};

struct MainTile {
    MainRun lumas[2], chroma;
};

DEVICE DeviceAddress sample_at(const SampleGrid &grid, int x, int y)
{
    return row_address(grid, y) + static_cast<uint32_t>(x * grid.step);
}

/* Past its edges, the overlay repeats them. */
template <int Count>
DEVICE Run<OVERLAY_BYTES, Count> read_run(const SampleGrid &grid, int x, int y, int last, bool whole)
{
    if (whole)
        return load_run<OVERLAY_BYTES, Count>(sample_at(grid, x, y));
    uint32_t samples[Count];
    each<Count>([&](int i) { samples[i] = load_unsigned<OVERLAY_BYTES>(sample_at(grid, clamp(x + i, 0, last), y)); });
    return make_run<OVERLAY_BYTES>(samples);
}

template <int Bytes>
DEVICE bool is_planar(const SampleGrid &chroma)
{
    return chroma.step == Bytes;
}

/* Planar chroma is loaded as one run with U in its first half. Sorting it is apart, so that no load waits for it. */
template <int Bytes>
DEVICE Run<Bytes, columns> joined(const Run<Bytes, blocks> &u, const Run<Bytes, blocks> &v)
{
    Run<Bytes, columns> run;
    each<Bytes>([&](int i) {
        run.word[i] = u.word[i];
        run.word[Bytes + i] = v.word[i];
    });
    return run;
}

template <int Bytes>
DEVICE Run<Bytes, columns> interleaved(const Run<Bytes, columns> &halves)
{
    Run<Bytes, columns> run;
    each<2 * Bytes>([&](int i) {
        const uint32_t selector = (Bytes == 1 ? 0x5140 : 0x5410) + i % 2 * 0x2222;
        run.word[i] = pick_bytes(halves.word[i / 2], halves.word[Bytes + i / 2], selector);
    });
    return run;
}

DEVICE int overlay_line(const BlendParams &params, int y)
{
    return clamp(y - params.y, 0, params.overlay_height - 1);
}

/* Subsampled chroma is left out. */
DEVICE OverlayRow read_row(const BlendParams &params, int column, int y, bool whole)
{
    const auto read = [&](const SampleGrid &grid) {
        return read_run<columns>(grid, column, overlay_line(params, y), params.overlay_width - 1, whole);
    };
    OverlayRow row = {};
    if constexpr (packed) {
        row.runs[0] = read({params.pixels, params.overlay[0].pitch, 4});
    } else {
        each<SUBSAMPLED ? 1 : 3>([&](int i) { row.runs[i] = read(params.overlay[i]); });
        if (params.alpha_gain > 0)
            row.runs[alpha] = read(params.overlay[alpha]);
    }
    return row;
}

/* The tile's two rows, and the one above them. Subsampled chroma is in the first row's second run. */
struct OverlayTile {
    OverlayRow rows[3];
};

DEVICE OverlayTile read_overlay(const BlendParams &params, int column, int y, bool whole)
{
    OverlayTile tile = {{read_row(params, column, y, whole), read_row(params, column, y + 1, whole)}};
#if SUBSAMPLED
    const int line = overlay_line(params, y) >> 1;
    const auto read = [&](int i) {
        return read_run<blocks>(params.overlay[i], column >> 1, line, (params.overlay_width - 1) >> 1, whole);
    };
    if (whole && !is_planar<OVERLAY_BYTES>(params.overlay[1]))
        tile.rows[0].runs[1] = load_run<OVERLAY_BYTES, columns>(sample_at(params.overlay[1], column >> 1, line));
    else
        tile.rows[0].runs[1] = joined(read(1), read(2));
#else
    if (params.cosited_y)
        tile.rows[2] = read_row(params, column, y - 1, whole);
#endif
    return tile;
}

DEVICE bool is_visible(const WideBlendParams &params, const OverlayTile &tile)
{
    uint32_t bits = 0;
    each<3 * OverlayRun::words>([&](int i) { bits |= tile.rows[i % 3].runs[packed ? 0 : alpha].word[i / 3]; });
    return !params.alpha_bits || bits & params.alpha_bits;
}

template <int Bytes>
DEVICE MainRun widened(const Run<Bytes, columns> &run)
{
    MainRun wide;
    each<blocks>([&](int i) {
        wide.word[i] = Bytes == 1 ? pick_bytes(run.word[i / 2], 0, i % 2 ? 0x4342 : 0x4140) : run.word[i % run.words];
    });
    return wide;
}

/* No thread uses what another writes, so load() is safe although the work is in place. */
template <int Bytes>
DEVICE MainTile read_main(const BlendParams &params, int x, int y)
{
    Run<Bytes, columns> lumas[2], chroma;
    each<2>([&](int row) {
        lumas[row] = load_run<Bytes, columns>(sample_at(params.main[0], x, smaller(y + row, params.bottom - 1)));
    });
    const auto chroma_at = [&](int i) { return sample_at(params.main[i], x >> 1, y >> 1); };
    if (is_planar<Bytes>(params.main[1]))
        chroma = interleaved(joined(load_run<Bytes, blocks>(chroma_at(1)), load_run<Bytes, blocks>(chroma_at(2))));
    else
        chroma = load_run<Bytes, columns>(chroma_at(1));
    return {{widened(lumas[0]), widened(lumas[1])}, widened(chroma)};
}

template <int Bytes>
DEVICE Run<Bytes, columns> narrowed(const MainRun &wide)
{
    Run<Bytes, columns> run;
    each<2 * Bytes>([&](int i) {
        run.word[i] =
            Bytes == 1 ? pick_bytes(wide.word[2 * i % blocks], wide.word[(2 * i + 1) % blocks], 0x6420) : wide.word[i];
    });
    return run;
}

template <int Bytes>
DEVICE void write_main(const BlendParams &params, int x, int y, const MainTile &tile)
{
    each<2>([&](int row) {
        if (y + row < params.bottom)
            store_run(sample_at(params.main[0], x, y + row), narrowed<Bytes>(tile.lumas[row]));
    });
    const Run<Bytes, columns> chroma = narrowed<Bytes>(tile.chroma);
    if (!is_planar<Bytes>(params.main[1])) {
        store_run(sample_at(params.main[1], x >> 1, y >> 1), chroma);
        return;
    }
    each<2>([&](int kind) {
        Run<Bytes, blocks> half;
        const uint32_t selector = Bytes == 1 ? 0x6420 + kind * 0x1111 : 0x5410 + kind * 0x2222;
        each<Bytes>([&](int i) { half.word[i] = pick_bytes(chroma.word[2 * i], chroma.word[2 * i + 1], selector); });
        store_run(sample_at(params.main[1 + kind], x >> 1, y >> 1), half);
    });
}

/* The bytes of `word` that `selector` picks, as a number, less `origin`. */
DEVICE float picked_value(uint32_t word, uint32_t selector, float origin)
{
    return as_float(pick_bytes(word, whole_origin_bits, selector)) - (whole_origin + origin);
}

template <int Bytes>
DEVICE float run_value(const Run<Bytes, columns> &run, int index, uint32_t mask, float origin)
{
    if constexpr (Bytes == 1)
        return picked_value(run.word[index / 4], 0x7440 + index % 4, origin);
    return picked_value(run.word[index / 2] & mask * 0x10001, index % 2 ? 0x7432 : 0x7410, origin);
}

/* Stored values above black, and the cover from 0 to 1. */
DEVICE Floats4 overlay_pixel(const BlendParams &params, const OverlayTile &tile, int row, int column)
{
    Floats4 pixel;
    each<4>([&](int i) {
        const float zero = i == alpha ? 0 : params.zero[i % 3];
        const OverlayRun *runs = tile.rows[row].runs;
        if (packed)
            pixel.value[i] = picked_value(pick_bytes(runs[0].word[column % OverlayRun::words], 0, params.pixel_order),
                                          0x7440 + i, zero);
        else if (SUBSAMPLED && i % alpha)
            pixel.value[i] = run_value(tile.rows[0].runs[1], (column & ~1) + i - 1, params.overlay_mask, zero);
        else
            pixel.value[i] = run_value(runs[i], column, params.overlay_mask, zero);
    });
    pixel.value[alpha] = fused(pixel.value[alpha], params.alpha_gain, params.alpha_bias);
    return pixel;
}

/* A minimax fit of ST 2084 to the logarithm of light. The formula itself would keep the slow unit busy for longer than
 * memory takes. */
DEVICE float fitted_pq_signal(float scaled_light)
{
    const float terms[] = {8.3656311e-12F, -2.21245633e-10F, -8.97919072e-9F, -1.25811157e-8F, 3.25186556e-6F,
                           6.52776507e-5F, 6.56942604e-4F,   3.79288383e-3F,  1.01602711e-2F};
    const float stops = larger(fast_log2(scaled_light), -18.0F);
    float signal = 3.09451873e-13F;
    each<9>([&](int i) { signal = fused(signal, stops, terms[i]); });
    return signal;
}

/* Draws a weighed pixel over one sample. Gives the code in the low bits. */
DEVICE uint32_t mixed_code(const WideBlendParams &params, int component, const MainRun &run, int index,
                           const Floats4 &pixel)
{
    const BlendParams &blend = params.blend;
    const float below = run_value(run, index, blend.main_mask, params.main_zero[component]);
    float mixed = fused(-pixel.value[alpha], below, below);
    each<3>([&](int i) { mixed = fused(params.gains[component][i], pixel.value[i], mixed); });
    const float share = saturate(fused(mixed, blend.main_gain, blend.leave[component][3]));
    return as_bits(fused(share, blend.quantiser.highest_code, whole_origin));
}

DEVICE uint32_t stored_pair(const BlendParams &params, uint32_t first, uint32_t second)
{
    return pick_bytes(first, second, 0x5410) << params.quantiser.shift;
}

/* Converts a row of the overlay, and weighs each pixel by its cover. */
template <bool ThroughLight>
DEVICE void weigh_row(const BlendParams &params, const OverlayTile &tile, int row, Floats4 (&pixels)[columns])
{
    each<columns>([&](int i) { pixels[i] = overlay_pixel(params, tile, row, i); });
    if (ThroughLight) {
        decode_light<packed>(params.light, params.premultiplied, pixels);
        encode_light(params.light, pixels, [](float light) { return fitted_pq_signal(light); });
    }
    if (ThroughLight || !params.premultiplied)
        each<columns>([&](int at) {
            float *pixel = pixels[at].value;
            each<3>([&](int i) { pixel[i] = product(pixel[i], pixel[alpha]); });
        });
}

/* Adds a row's share of the mean at each chroma site. */
DEVICE void add_to_sites(const BlendParams &params, const Floats4 (&pixels)[columns], bool at_edge, float share,
                         Floats4 (&sites)[blocks])
{
    const float outer = params.cosited_x ? 0.5F : 0;
    each<4>([&](int i) {
        float before = pixels[0].value[i];
        if (!SUBSAMPLED) {
            const float neighbour = from_neighbour(pixels[columns - 1].value[i], -1);
            before = at_edge ? before : neighbour;
        }
        each<blocks>([&](int block) {
            const float first = pixels[2 * block].value[i];
            const float second = pixels[2 * block + 1].value[i];
            const float sum = SUBSAMPLED ? first + second : fused(outer, before, fused(1 - outer, second, first));
            sites[block].value[i] = fused(sum, 0.5F * share, sites[block].value[i]);
            before = second;
        });
    });
}

template <bool ThroughLight>
DEVICE MainTile blended(const WideBlendParams &params, const OverlayTile &above, bool at_edge, const MainTile &below)
{
    const BlendParams &blend = params.blend;
    const bool cosited_y = !SUBSAMPLED && blend.cosited_y;
    MainTile tile;
    Floats4 sites[blocks] = {};
    Floats4 pixels[columns];
    each<2>([&](int row) {
        weigh_row<ThroughLight>(blend, above, row, pixels);
        add_to_sites(blend, pixels, at_edge, row && cosited_y ? 0.25F : 0.5F, sites);
        const auto code = [&](int i) { return mixed_code(params, 0, below.lumas[row], i, pixels[i]); };
        each<blocks>([&](int i) { tile.lumas[row].word[i] = stored_pair(blend, code(2 * i), code(2 * i + 1)); });
    });
    if (cosited_y) {
        weigh_row<ThroughLight>(blend, above, 2, pixels);
        add_to_sites(blend, pixels, at_edge, 0.25F, sites);
    }
    each<blocks>([&](int block) {
        const auto code = [&](int i) { return mixed_code(params, i, below.chroma, 2 * block + i - 1, sites[block]); };
        tile.chroma.word[block] = stored_pair(blend, code(1), code(2));
    });
    return tile;
}

/* What lies beside the overlay gets its old samples back. */
DEVICE void keep_surroundings(const BlendParams &params, int x, const MainTile &before, MainTile &tile)
{
    each<blocks>([&](int i) {
        const int first = x + 2 * i;
        const bool inside = first >= params.left && first < params.right;
        const uint32_t luma_selector = !inside ? 0x3210 : first + 1 < params.right ? 0x7654 : 0x3254;
        each<2>([&](int row) {
            tile.lumas[row].word[i] = pick_bytes(before.lumas[row].word[i], tile.lumas[row].word[i], luma_selector);
        });
        tile.chroma.word[i] = either(inside, before.chroma.word[i], tile.chroma.word[i]);
    });
}

KERNEL(KERNEL_NAME, WideBlendParams, WIDE_BLEND_THREADS_X *WIDE_BLEND_THREADS_Y, 5)
{
    const BlendParams &blend = params.blend;
    /* Cosited chroma needs the pixel before it, so the first thread of a warp then only reads. */
    const int spare = !SUBSAMPLED && blend.cosited_x;
    const int x = (blend.left & -columns) + columns * (block_x() * (WIDE_BLEND_THREADS_X - spare) + thread_x() - spare);
    const int y = blend.top + 2 * (block_y() * WIDE_BLEND_THREADS_Y + thread_y());
    if (y >= blend.bottom)
        return;
    const bool writes = thread_x() >= spare && x < blend.right;
    const bool partial = x < blend.left || x + columns > blend.right;

    /* Threads beside the overlay only take part in shuffles, and read the nearest tile. */
    const int column = clamp(x, blend.x & -columns, (blend.right - 1) & -columns) - blend.x;
    const bool whole = params.aligned && column >= 0 && column + columns <= blend.overlay_width;
    OverlayTile above = whole ? read_overlay(blend, column, y, true) : read_overlay(blend, column, y, false);
    MainTile below = {};
    if (writes && (partial || !params.opaque))
        below = blend.quantiser.bytes == 1 ? read_main<1>(blend, x, y) : read_main<2>(blend, x, y);
    if (!vote(is_visible(params, above)))
        return;
#if SUBSAMPLED
    if (!whole || is_planar<OVERLAY_BYTES>(blend.overlay[1]))
        above.rows[0].runs[1] = interleaved(above.rows[0].runs[1]);
#endif

    MainTile tile = blend.light.encoding == BLEND_KEEP_SIGNAL ? blended<false>(params, above, column <= 0, below)
                                                              : blended<true>(params, above, column <= 0, below);
    if (!writes)
        return;
    if (partial)
        keep_surroundings(blend, x, below, tile);
    if (blend.quantiser.bytes == 1)
        write_main<1>(blend, x, y, tile);
    else
        write_main<2>(blend, x, y, tile);
}
