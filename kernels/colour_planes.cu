/* Variants: REMIXES is for a change of matrix. */
#include "colour_pixel.cuh"
#include "colour_planes.h"
#include "fill.cuh"

static constexpr int samples = PLANES_SAMPLES;
static constexpr int pairs = samples / 2;
static constexpr int rows = PLANES_ROWS;
typedef float Block[rows][samples];

DEVICE int packing_at(const LaneRows &lanes, int first)
{
    return first >= 0 && first + samples <= lanes.count ? lanes.packing : LANES_ANYWHERE;
}

/* Outside the row, at either end, it gives the last pair. */
template <int Bytes, int Count>
DEVICE Run<Bytes, Count> gather_lanes(const LaneRows &source, int first, int y)
{
    uint32_t values[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        const SampleGrid &lane = source.lanes[i % 2];
        const uint32_t last = larger(source.count - 1 - i % 2, 0) >> 1;
        const uint32_t item = (first >> 1) + i / 2;
        values[i] = load_unsigned<Bytes>(indexed(row_address(lane, y), item < last ? item : last, lane.step));
    }
    return make_run<Bytes>(values);
}

template <int Bytes, int Rows>
DEVICE void read_runs(const LaneRows &source, int first, const int (&lines)[Rows], Run<Bytes, samples> (&runs)[Rows])
{
    const int packing = packing_at(source, first);
    if (packing == LANES_ONE_RUN) {
        UNROLL
        for (int row = 0; row < Rows; row++)
            runs[row] = load_run<Bytes, samples>(row_address(source.lanes[0], lines[row]) + first * Bytes);
    } else if (packing == LANES_TWO_RUNS) {
        UNROLL
        for (int row = 0; row < Rows; row++) {
            const auto even = load_run<Bytes, pairs>(row_address(source.lanes[0], lines[row]) + (first >> 1) * Bytes);
            const auto odd = load_run<Bytes, pairs>(row_address(source.lanes[1], lines[row]) + (first >> 1) * Bytes);
            UNROLL
            for (int i = 0; i < runs[row].words; i++)
                runs[row].word[i] =
                    pick_bytes(even.word[i / 2], odd.word[i / 2], (Bytes == 1 ? 0x5140 : 0x5410) + i % 2 * 0x2222);
        }
    } else {
        UNROLL
        for (int row = 0; row < Rows; row++)
            runs[row] = gather_lanes<Bytes, samples>(source, first, lines[row]);
    }
}

/* The pairs before and after a thread's own. */
template <int Bytes>
DEVICE void read_edges(const LaneRows &source, int first, const int (&lines)[3], Run<Bytes, 2> (&edges)[3][2])
{
    const int places[] = {larger(first - 2, 0), smaller(first + samples, source.count - 2)};
    if (source.packing == LANES_ONE_RUN) {
        UNROLL
        for (int i = 0; i < 6; i++)
            edges[i / 2][i % 2] =
                load_run<Bytes, 2>(indexed(row_address(source.lanes[0], lines[i / 2]), places[i % 2], Bytes));
    } else {
        UNROLL
        for (int i = 0; i < 6; i++)
            edges[i / 2][i % 2] = gather_lanes<Bytes, 2>(source, places[i % 2], lines[i / 2]);
    }
}

/* Shares are this much too small, since raw samples need weights that are 2^149 too large. */
static constexpr float share_scale = 0x1p-49F;

/* Chroma's share of the luma of each row, at chroma's own columns and one more each side. Mixing the two lanes first
 * halves the interpolation. */
template <int Bytes>
DEVICE void read_shares(const PlanesParams &params, int first, int top, float (&shares)[rows][pairs + 2])
{
    const LaneRows &chroma = params.jobs[CHROMA_JOB].source;
    const int own = top >> params.chroma_shift_y;
    const int lines[] = {larger(own - 1, 0), smaller(own, chroma.rows - 1), smaller(own + 1, chroma.rows - 1)};
    Run<Bytes, samples> runs[3];
    Run<Bytes, 2> edges[3][2];
    read_runs(chroma, first, lines, runs);
    read_edges<Bytes>(chroma, first, lines, edges);

    const float weights[] = {raw_weight(params.remix[0] * 0x1p100F), raw_weight(params.remix[1] * 0x1p100F)};
    const float offset = -(params.remix[0] + params.remix[1]) * chroma.zero * share_scale;
    UNROLL
    for (int i = 0; i < pairs + 2; i++) {
        const auto share = [&](int line) {
            const auto value = [&](int lane) {
                return raw_sample(i % (pairs + 1) ? run_sample(runs[line], 2 * (i - 1) + lane, params.mask)
                                                  : run_sample(edges[line][i > 0], lane, params.mask));
            };
            return offset + weights[0] * value(0) + weights[1] * value(1);
        };
        const float middle = share(1);
        shares[0][i] = middle + (share(0) - middle) * params.before_y;
        shares[1][i] = middle + (share(2) - middle) * params.after_y;
    }
}

template <int Bytes, bool Remixes>
DEVICE void read_block(const PlanesParams &params, const LaneRows &source, int first, int top, Block &block)
{
    const int lines[] = {top, smaller(top + 1, source.rows - 1)};
    Run<Bytes, samples> runs[rows];
    read_runs(source, first, lines, runs);
    float shares[rows][pairs + 2];
    if constexpr (Remixes)
        read_shares<Bytes>(params, first, top, shares);
    UNROLL
    for (int row = 0; row < rows; row++) {
        UNROLL
        for (int i = 0; i < samples; i++) {
            float value = raised_sample(runs[row], i, params.mask) - (whole_origin + source.zero);
            if constexpr (Remixes) {
                const float across = i % 2 ? params.after_x : params.before_x;
                value = value + shares[row][i / 2 + 1] * ((1 - across) / share_scale) +
                        shares[row][i / 2 + i % 2 * 2] * (across / share_scale);
            }
            block[row][i] = value;
        }
    }
}

template <bool Remixes>
DEVICE void read_input(const PlanesParams &params, const LaneRows &source, int first, int top, Block &block)
{
    if (params.bytes == 1)
        read_block<1, Remixes>(params, source, first, top, block);
    else
        read_block<2, Remixes>(params, source, first, top, block);
}

template <typename Function>
DEVICE void map_pairs(Block &block, Function function)
{
    UNROLL
    for (int i = 0; i < rows * pairs; i++) {
        float *pair = &block[i / pairs][i % pairs * 2];
        const float even = function(0, pair[0], pair[1]);
        pair[1] = function(1, pair[1], pair[0]);
        pair[0] = even;
    }
}

DEVICE void apply_stage(const LaneStage &stage, Block &block)
{
    if (stage.cross[0] != 0 || stage.cross[1] != 0)
        map_pairs(block, [&](int i, float x, float other) {
            return saturate(stage.bias[i] + stage.cross[i] * other + stage.gain[i] * x);
        });
    else
        map_pairs(block, [&](int i, float x, float) { return saturate(stage.bias[i] + stage.gain[i] * x); });
    if (stage.exponent[0] != 1 || stage.exponent[1] != 1)
        map_pairs(block, [&](int i, float x, float) {
            return bent(x, stage.exponent[i], stage.straight[i], stage.curved[i]);
        });
}

template <int Bytes>
DEVICE void write_run(const LaneRows &target, int first, int y, const Run<Bytes, samples> &run)
{
    const int packing = packing_at(target, first);
    if (packing == LANES_ONE_RUN) {
        store_run(row_address(target.lanes[0], y) + first * Bytes, run);
        return;
    }
    UNROLL
    for (int lane = 0; lane < 2; lane++) {
        const SampleGrid &grid = target.lanes[lane];
        Run<Bytes, pairs> own;
        UNROLL
        for (int i = 0; i < own.words; i++)
            own.word[i] = pick_bytes(run.word[2 * i], run.word[2 * i + 1],
                                     Bytes == 1 ? 0x6420 + lane * 0x1111 : 0x5410 + lane * 0x2222);
        const DeviceAddress start = row_address(grid, y) + int64_t{first >> 1} * grid.step;
        if (packing == LANES_TWO_RUNS) {
            store_run(start, own);
            continue;
        }
        const uint32_t items = (target.count + 1 - lane) >> 1;
        UNROLL
        for (int i = 0; i < pairs; i++) {
            if (static_cast<uint32_t>((first >> 1) + i) < items)
                store_unsigned<Bytes>(indexed(start, i, grid.step), run_sample(own, i, ~0U));
        }
    }
}

/* The values are from 0 to 1 already. */
template <int Bytes>
DEVICE void write_rows(const PlanesParams &params, int index, int first, int top, const Block &block)
{
    const Quantiser &quantiser = params.quantiser;
    Run<Bytes, samples> runs[rows];
    const auto round_by = [&](auto column_of) {
        UNROLL
        for (int row = 0; row < rows; row++) {
            const uint32_t term = row_term<Bytes>(quantiser, top + row);
            Rounded codes[samples];
            UNROLL
            for (int i = 0; i < samples; i++)
                codes[i] = {
                    as_bits(multiply_add_down(block[row][i], quantiser.highest_code, as_float(column_of(i) ^ term)))};
            runs[row] = pack_codes<Bytes>(codes, quantiser.shift);
        }
    };
    if (quantiser.dither)
        round_by([&](int i) {
            return column_term<Bytes>(quantiser, (i - params.jobs[index].skew) >> (index == CHROMA_JOB));
        });
    else
        round_by([](int) { return 0U; });

    const LaneRows &target = params.jobs[index].target;
    UNROLL
    for (int row = 0; row < rows; row++) {
        if (row == 0 || top + row < target.rows)
            write_run(target, first, top + row, runs[row]);
    }
}

KERNEL(KERNEL_NAME, PlanesParams, PLANES_THREADS_X *PLANES_THREADS_Y, REMIXES ? 8 : 10)
{
    if (block_y() >= params.picture_block_rows) {
        fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
        return;
    }
    const int index =
        (block_y() >= params.jobs[CHROMA_JOB].first_block_row) + (block_y() >= params.jobs[ALPHA_JOB].first_block_row);
    const LaneJob &job = params.jobs[index];
    const int first = (block_x() * PLANES_THREADS_X + thread_x()) * samples - (REMIXES ? 0 : job.skew);
    const int top = ((block_y() - job.first_block_row) * PLANES_THREADS_Y + thread_y()) * rows;
    if (first >= job.source.count || top >= job.source.rows)
        return;

    Block block;
    if (REMIXES && index == LUMA_JOB)
        read_input<true>(params, params.jobs[LUMA_JOB].source, first, top, block);
    else
        read_input<false>(params, job.source, first, top, block);

    int stage = 0;
    UNROLL_BY(1)
    do
        apply_stage(job.stages[stage], block);
    while (++stage < job.stage_count);

    if (params.quantiser.bytes == 1)
        write_rows<1>(params, index, first, top, block);
    else
        write_rows<2>(params, index, first, top, block);
}
