/* Variants: REMIXES is for a change of matrix, and GRADES for tables, vignettes and grain. */
#include "colour_planes_grade.cuh"
#include "fill.cuh"

static constexpr float raw_unit = 0x1p100F; /* a raw sample with this weight is PLANES_REMIX_SCALE times its value */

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
DEVICE void read_runs(const LaneRows &source, int packing, int first, const int (&lines)[Rows],
                      Run<Bytes, samples> (&runs)[Rows])
{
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
DEVICE void read_edges(const LaneRows &source, int packing, int first, const int (&lines)[3],
                       Run<Bytes, 2> (&edges)[3][2])
{
    const int places[] = {larger(first - 2, 0), smaller(first + samples, source.count - 2)};
    if (packing == LANES_ONE_RUN) {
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

/* The chroma above, at and below a thread's luma. */
template <int Bytes>
struct NearbyChroma {
    Run<Bytes, samples> runs[3];
    Run<Bytes, 2> edges[3][2];
};

/* The usual case has a branch of its own, so that no load waits for a test. */
template <int Bytes>
DEVICE void read_with_chroma(const PlanesParams &params, int first, const int (&lines)[rows],
                             Run<Bytes, samples> (&runs)[rows], NearbyChroma<Bytes> &nearby)
{
    const LaneRows &luma = params.jobs[LUMA_JOB].source;
    const LaneRows &chroma = params.jobs[CHROMA_JOB].source;
    const int own = lines[0] >> params.chroma_shift_y;
    const int chroma_lines[] = {larger(own - 1, 0), smaller(own, chroma.rows - 1), smaller(own + 1, chroma.rows - 1)};
    const auto read = [&](int luma_packing, int chroma_packing, int edge_packing) {
        read_runs(luma, luma_packing, first, lines, runs);
        read_runs(chroma, chroma_packing, first, chroma_lines, nearby.runs);
        read_edges<Bytes>(chroma, edge_packing, first, chroma_lines, nearby.edges);
    };
    if (packing_at(luma, first) == LANES_ONE_RUN && chroma.packing == LANES_ONE_RUN)
        read(LANES_ONE_RUN, LANES_ONE_RUN, LANES_ONE_RUN);
    else
        read(packing_at(luma, first), packing_at(chroma, first), LANES_ANYWHERE);
}

/* Chroma's share of the luma of each row, less luma's zero, at chroma's own columns and one more each side. Mixing the
 * two lanes first halves the interpolation across. */
template <int Bytes>
DEVICE void mix_shares(const PlanesParams &params, const NearbyChroma<Bytes> &nearby, float (&shares)[rows][pairs + 2])
{
    const float chroma_zero = (params.remix[0] + params.remix[1]) * params.jobs[CHROMA_JOB].source.zero;
    const float offset = -(chroma_zero + params.jobs[LUMA_JOB].source.zero) * PLANES_REMIX_SCALE;
    UNROLL
    for (int i = 0; i < pairs + 2; i++) {
        const auto add_line = [&](float sum, int line, float weight) {
            UNROLL
            for (int lane = 0; lane < 2; lane++) {
                const uint32_t sample = i % (pairs + 1) ? run_sample(nearby.runs[line], 2 * (i - 1) + lane, params.mask)
                                                        : run_sample(nearby.edges[line][i > 0], lane, params.mask);
                sum += raw_sample(sample) * raw_weight(params.remix[lane] * weight * raw_unit);
            }
            return sum;
        };
        const float own = add_line(offset, 1, 1);
        shares[0][i] = add_line(own * (1 - params.before_y) + offset * params.before_y, 0, params.before_y);
        shares[1][i] = add_line(own * (1 - params.after_y) + offset * params.after_y, 2, params.after_y);
    }
}

template <int Bytes>
DEVICE void read_remixed(const PlanesParams &params, int first, const int (&lines)[rows], Block &block)
{
    Run<Bytes, samples> runs[rows];
    NearbyChroma<Bytes> nearby;
    float shares[rows][pairs + 2];
    read_with_chroma(params, first, lines, runs, nearby);
    mix_shares(params, nearby, shares);
    UNROLL
    for (int row = 0; row < rows; row++) {
        UNROLL
        for (int i = 0; i < samples; i++) {
            const float *around = &shares[row][i / 2 + i % 2];
            const float share =
                shares[row][i / 2 + 1] + (around[1] - around[0]) * (i % 2 ? params.after_x : -params.before_x);
            block[row][i] = share + raw_sample(run_sample(runs[row], i, params.mask)) * raw_weight(raw_unit);
        }
    }
}

template <int Bytes, bool Remixes>
DEVICE void read_block(const PlanesParams &params, const LaneRows &source, int first, int top, Block &block)
{
    const int lines[] = {top, smaller(top + 1, source.rows - 1)};
    if constexpr (Remixes) {
        read_remixed<Bytes>(params, first, lines, block);
        return;
    }
    Run<Bytes, samples> runs[rows];
    read_runs(source, packing_at(source, first), first, lines, runs);
    UNROLL
    for (int row = 0; row < rows; row++) {
        UNROLL
        for (int i = 0; i < samples; i++)
            block[row][i] = raised_sample(runs[row], i, params.mask) - (whole_origin + source.zero);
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

/* `finish_stage(index, stage, first, top, block)` follows each stage. */
template <typename Function>
DEVICE void run_job(const PlanesParams &params, Function finish_stage)
{
    if (block_y() >= params.picture_block_rows) {
        fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
        return;
    }
    const int index =
        (block_y() >= params.jobs[CHROMA_JOB].first_block_row) + (block_y() >= params.jobs[ALPHA_JOB].first_block_row);
    const LaneJob &job = params.jobs[index];
    const int first = (block_x() * PLANES_THREADS_X + thread_x()) * samples - (REMIXES || GRADES ? 0 : job.skew);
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
    do {
        apply_stage(job.stages[stage], block);
        finish_stage(index, stage, first, top, block);
    } while (++stage < job.stage_count);

    if (params.quantiser.bytes == 1)
        write_rows<1>(params, index, first, top, block);
    else
        write_rows<2>(params, index, first, top, block);
}

#if GRADES
KERNEL(KERNEL_NAME, GradedPlanesParams, PLANES_THREADS_X *PLANES_THREADS_Y, 8)
{
    run_job(params.planes, [&](int index, int stage, int first, int top, Block &block) {
        grade_block(params, params.ops[index][stage], index, first, top, block);
    });
}
#else
KERNEL(KERNEL_NAME, PlanesParams, PLANES_THREADS_X *PLANES_THREADS_Y, REMIXES ? 8 : 10)
{
    run_job(params, [](int, int, int, int, Block &) {});
}
#endif
