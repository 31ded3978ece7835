#define COLOUR_EVERY_OP 1
#define COLOUR_GRADES 0
#include "colour_ops.cuh"
#include "colour_peak.h"
#include "kernels/lib/samples.cuh"

/* A pixel's level is its stops above this light, to which darker ones count as equal. */
static constexpr float darkest_stops = -7;
static constexpr float level_unit = 1024;

/* All in stops. */
static constexpr float cut_threshold = 0.5F; /* a change of the mean level */
static constexpr float largest_pull = 0.5F;  /* so that a flash barely moves the settled peak */
static constexpr float pull_per_frame = 0.05F;
static constexpr float tolerated_excess = 0.1F; /* grain does not move the curve */

static constexpr DeviceAddress highest_at = 8;
static constexpr DeviceAddress blocks_done_at = 12;
static constexpr DeviceAddress history_at = 16;

DEVICE Pixel read_site(const PeakParams &params, int column, int row)
{
    const ColourParams &colour = params.colour;
    /* Each row starts a pixel further on, so that thin upright lines are seen too. */
    const int x = smaller(column * params.spacing + row % params.spacing, colour.width - 1);
    const int y = row * params.spacing;
    Pixel pixel = {};
    UNROLL
    for (int i = 0; i < 3; i++) {
        const SampleGrid &grid = colour.in[i];
        const int line = i ? smaller(y >> params.chroma_shift_y, colour.chroma_height - 1) : y;
        const DeviceAddress address = indexed(row_address(grid, line), i ? x >> params.chroma_shift_x : x, grid.step);
        if (grid.address)
            pixel.value[i] = float_from(colour.in_bytes == 1 ? load_unsigned<1>(address)
                                                             : load_unsigned<2>(address) & colour.in_mask,
                                        colour.zero[i]);
    }
    return pixel;
}

/* Takes the frame's totals, clears them for the next, and returns the stops of the peak to map. */
DEVICE float follow_peak(const PeakParams &params)
{
    /* All loads come first, since the whole frame waits for this one thread. */
    const uint64_t level_sum = load_fresh_64(params.table);
    const float brightest = as_float(load_fresh_32(params.table + highest_at));
    const bool has_history = load_fresh_32(params.table + history_at);
    const float last_level = as_float(load_fresh_32(params.table + history_at + 4));
    const float last_settled = as_float(load_fresh_32(params.table + history_at + 8));
    const float level = static_cast<float>(level_sum) * fast_reciprocal(level_unit * params.sites);
    const float peak = fast_log2(larger(brightest, 1.0F));
    float settled = has_history && magnitude(level - last_level) < cut_threshold ? last_settled : peak;
    settled += pull_per_frame * smaller(larger(peak - settled, -largest_pull), largest_pull);
    store(params.table, Words4{});
    store(params.table + history_at, Words4{{1, as_bits(level), as_bits(settled), 0}});
    return larger(settled, peak - tolerated_excess);
}

DEVICE void blend_curves(const PeakParams &params, float stops)
{
    const float place = smaller(stops * params.curves_per_stop, PEAK_CURVES - 1.0F);
    const int lower = smaller(static_cast<int>(place), PEAK_CURVES - 2);
    const float share = place - lower;
    const DeviceAddress curve = params.table + sizeof(PeakState);
    const DeviceAddress below = curve + (lower + 1) * PEAK_CURVE_BYTES;
    constexpr int turns = OCTAVE_CURVE_PIECES / PEAK_THREADS + 1;
    const auto piece_at = [](int turn) { return turn * PEAK_THREADS + thread_x(); };
    Words2 pieces[turns][2];
    UNROLL
    for (int i = 0; i < 2 * turns; i++)
        pieces[i / 2][i % 2] = load<Words2>(
            entry_address(below + i % 2 * PEAK_CURVE_BYTES, smaller(piece_at(i / 2), OCTAVE_CURVE_PIECES - 1)));
    UNROLL
    for (int turn = 0; turn < turns; turn++) {
        const auto blended = [&](int i) {
            const float first = as_float(pieces[turn][0].word[i]);
            return as_bits(first + (as_float(pieces[turn][1].word[i]) - first) * share);
        };
        if (piece_at(turn) < OCTAVE_CURVE_PIECES)
            store(entry_address(curve, piece_at(turn)), Words2{{blended(0), blended(1)}});
    }
}

/* Adds the block's part to the frame's totals. The last block to do so gets the stops of the peak, the others -1. */
DEVICE float report(const PeakParams &params, float brightest, uint32_t levels)
{
    constexpr int warps = PEAK_THREADS / 32;
    SHARED(uint32_t, parts, 2 * warps + 1);
    UNROLL
    for (int distance = 16; distance; distance /= 2) {
        const int other = (thread_x() ^ distance) % 32;
        brightest = larger(brightest, from_lane(brightest, other));
        levels += shuffle(levels, other);
    }
    if (thread_x() % 32 == 0) {
        parts[thread_x() / 32] = levels;
        parts[warps + thread_x() / 32] = as_bits(brightest);
    }
    barrier();
    if (thread_x() == 0) {
        UNROLL
        for (int i = 1; i < warps; i++) {
            levels += parts[i];
            brightest = larger(brightest, as_float(parts[warps + i]));
        }
        atomic_add(params.table, levels);
        atomic_max_32(params.table + highest_at, as_bits(brightest));
        memory_fence();
        const bool is_last =
            atomic_fetch_add_32(params.table + blocks_done_at, 1) + 1 == uint32_t(grid_width() * grid_height());
        if (is_last)
            memory_fence();
        parts[2 * warps] = as_bits(is_last ? follow_peak(params) : -1.0F);
    }
    barrier();
    return as_float(parts[2 * warps]);
}

/* Five blocks to a multiprocessor let the largest cards take a frame's 540 at once. */
KERNEL(KERNEL_NAME, PeakParams, PEAK_THREADS, 5)
{
    const int first = block_x() * PEAK_THREADS * PEAK_SITES + thread_x();
    Pixel pixels[PEAK_SITES];
    UNROLL
    for (int i = 0; i < PEAK_SITES; i++)
        pixels[i] = read_site(params, smaller(first + i * PEAK_THREADS, params.columns - 1), block_y());
    enter(params.colour, pixels);
    apply_ops(params.colour, pixels);

    float brightest = tiny;
    uint32_t levels = 0;
    UNROLL
    for (int i = 0; i < PEAK_SITES; i++) {
        const float light = larger(highest(pixels[i]), tiny);
        brightest = larger(brightest, light);
        if (first + i * PEAK_THREADS < params.columns)
            levels += static_cast<uint32_t>(level_unit * larger(fast_log2(light) - darkest_stops, 0.0F));
    }
    const float stops = report(params, brightest, levels);
    if (stops >= 0)
        blend_curves(params, stops);
}
