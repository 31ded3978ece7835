#include "colour_pixel.cuh"
#include "colour_planes.h"
#include "fill.cuh"
#include "samples.cuh"

static constexpr int samples = PLANES_SAMPLES;
static constexpr int pairs = samples / 2;
static constexpr int rows = PLANES_ROWS;
typedef float Block[rows][samples];

/* Repeats the last pair past the row's end. */
template <int Bytes, int Count>
DEVICE Run<Bytes, Count> gather_lanes(const LaneRows &source, int first, int y)
{
    uint32_t values[Count];
    UNROLL
    for (int i = 0; i < Count; i++) {
        const SampleGrid &lane = source.lanes[i % 2];
        const int item = smaller(first / 2 + i / 2, (source.count - 1 - i % 2) >> 1);
        values[i] = item < 0 ? 0 : load_unsigned<Bytes>(indexed(row_address(lane, y), item, lane.step));
    }
    return make_run<Bytes>(values);
}

template <int Bytes>
DEVICE Run<Bytes, samples> interleaved(const Run<Bytes, pairs> &even, const Run<Bytes, pairs> &odd)
{
    Run<Bytes, samples> run;
    UNROLL
    for (int i = 0; i < run.words; i++)
        run.word[i] = pick_bytes(even.word[i / 2], odd.word[i / 2], (Bytes == 1 ? 0x5140 : 0x5410) + i % 2 * 0x2222);
    return run;
}

template <int Bytes, int Rows>
DEVICE void read_runs(const LaneRows &source, int first, const int (&lines)[Rows], Run<Bytes, samples> (&runs)[Rows])
{
    const int packing = first + samples <= source.count ? source.packing : LANES_ANYWHERE;
    if (packing == LANES_ONE_RUN) {
        UNROLL
        for (int row = 0; row < Rows; row++)
            runs[row] = load_run<Bytes, samples>(row_address(source.lanes[0], lines[row]) + first * Bytes);
    } else if (packing == LANES_TWO_RUNS) {
        UNROLL
        for (int row = 0; row < Rows; row++) {
            const auto lane = [&](int i) {
                return load_run<Bytes, pairs>(row_address(source.lanes[i], lines[row]) + first / 2 * Bytes);
            };
            runs[row] = interleaved<Bytes>(lane(0), lane(1));
        }
    } else {
        /* One row's worth of code serves them all, by turning the rows round. */
        UNROLL_BY(1)
        for (int turn = 0; turn < Rows; turn++) {
            UNROLL
            for (int row = 1; row < Rows; row++)
                runs[row - 1] = runs[row];
            runs[Rows - 1] = gather_lanes<Bytes, samples>(source, first,
                                                          turn == 0   ? lines[0]
                                                          : turn == 1 ? lines[1]
                                                                      : lines[Rows - 1]);
        }
    }
}

/* float_from() of a run's sample, with one instruction fewer. */
template <int Bytes, int Count>
DEVICE float value_of(const Run<Bytes, Count> &run, int index, uint32_t mask, const float (&zero)[2])
{
    const uint32_t bits = Bytes == 1
                              ? pick_bytes(run.word[index / 4], whole_origin_bits, 0x7440 + index % 4)
                              : pick_bytes(run.word[index / 2] & mask, whole_origin_bits, 0x7410 + index % 2 * 0x22);
    return as_float(bits) - (whole_origin + zero[index % 2]);
}

template <int Bytes, int Count>
DEVICE float remixed(const PlanesParams &params, const Run<Bytes, Count> &run, int pair)
{
    const float(&zero)[2] = params.jobs[1].source.zero;
    return params.remix[0] * value_of(run, 2 * pair, params.mask, zero) +
           params.remix[1] * value_of(run, 2 * pair + 1, params.mask, zero);
}

/* Chroma's share of luma is mixed first and interpolated after, which is half the work. */
template <int Bytes>
DEVICE void add_chroma(const PlanesParams &params, int first, int top, Block &block)
{
    const LaneRows &chroma = params.jobs[1].source;
    const int own = top >> params.chroma_shift_y;
    const int lines[] = {larger(own - 1, 0), smaller(own, chroma.rows - 1), smaller(own + 1, chroma.rows - 1)};
    Run<Bytes, samples> runs[3] = {};
    read_runs(chroma, first, lines, runs);

    float patch[3][pairs + 2];
    UNROLL
    for (int row = 0; row < 3; row++) {
        patch[row][0] = 0;
        if (params.before_x != 0)
            patch[row][0] = remixed(params, gather_lanes<Bytes, 2>(chroma, larger(first - 2, 0), lines[row]), 0);
        patch[row][pairs + 1] = remixed(params, gather_lanes<Bytes, 2>(chroma, first + samples, lines[row]), 0);
        UNROLL
        for (int i = 0; i < pairs; i++)
            patch[row][i + 1] = remixed(params, runs[row], i);
    }
    UNROLL
    for (int row = 0; row < rows; row++) {
        const float weight = row ? params.after_y : params.before_y;
        float line[pairs + 2];
        UNROLL
        for (int i = 0; i < pairs + 2; i++)
            line[i] = patch[1][i] * (1 - weight) + patch[2 * row][i] * weight;
        UNROLL
        for (int i = 0; i < samples; i++) {
            const float across = i % 2 ? params.after_x : params.before_x;
            block[row][i] = block[row][i] + line[i / 2 + 1] * (1 - across) + line[i / 2 + i % 2 * 2] * across;
        }
    }
}

template <int Bytes>
DEVICE void read_block(const PlanesParams &params, int index, int first, int top, Block &block)
{
    const LaneRows &source = params.jobs[index].source;
    const int lines[] = {top, smaller(top + 1, source.rows - 1)};
    Run<Bytes, samples> runs[rows] = {};
    read_runs(source, first, lines, runs);

    UNROLL
    for (int i = 0; i < rows * samples; i++)
        block[i / samples][i % samples] = value_of(runs[i / samples], i % samples, params.mask, source.zero);
    if (params.remixes && index == 0)
        add_chroma<Bytes>(params, first, top, block);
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

DEVICE void apply_stage(const LaneStage stage, bool is_chroma, Block &block)
{
    if (is_chroma)
        map_pairs(block, [&](int i, float x, float other) {
            return saturate(stage.bias[i] + stage.gain[i] * x + stage.cross[i] * other);
        });
    else
        map_pairs(block, [&](int, float x, float) { return saturate(stage.bias[0] + stage.gain[0] * x); });
    if (stage.exponent[0] != 1 || stage.exponent[1] != 1)
        map_pairs(block, [&](int i, float x, float) {
            return bent(x, stage.exponent[i], stage.straight[i], stage.curved[i]);
        });
}

KERNEL(KERNEL_NAME, PlanesParams, PLANES_THREADS_X *PLANES_THREADS_Y, 8)
{
    if (block_y() >= params.picture_block_rows) {
        fill_block(params.border, (block_y() - params.picture_block_rows) * grid_width() + block_x());
        return;
    }
    const int index = (block_y() >= params.jobs[1].first_block_row) + (block_y() >= params.jobs[2].first_block_row);
    const LaneJob &job = params.jobs[index];
    const int first = (block_x() * PLANES_THREADS_X + thread_x()) * samples;
    const int top = ((block_y() - job.first_block_row) * PLANES_THREADS_Y + thread_y()) * rows;
    if (first >= job.source.count || top >= job.source.rows)
        return;

    Block block;
    if (params.bytes == 1)
        read_block<1>(params, index, first, top, block);
    else
        read_block<2>(params, index, first, top, block);

    UNROLL_BY(1)
    for (int i = 0; i < job.stage_count; i++)
        apply_stage(job.stages[i], job.is_chroma, block);

    if (!job.targets[1].address) {
        write_block<rows, samples>(job.targets[0], first, top, [&](int row, int i) { return block[row][i]; });
        return;
    }
    UNROLL_BY(1)
    for (int lane = 0; lane < 2; lane++)
        write_block<rows, pairs>(job.targets[lane], first / 2, top,
                                 [&](int row, int i) { return lane ? block[row][2 * i + 1] : block[row][2 * i]; });
}
