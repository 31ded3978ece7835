#include "kernels/lib/matrices.cuh"
#include "kernels/lib/samples.cuh"
#include "resample_matrix.h"

#ifndef AHEAD
#define AHEAD 2
#endif
#ifndef BLOCKS
#define BLOCKS 4
#endif
#ifndef WARPS
#define WARPS 8
#endif
#ifndef MOST
#define MOST 4
#endif
#ifndef PIECE
#define PIECE 1
#endif

static constexpr int run = MATRIX_RUN;
static constexpr int half_bytes = 2;
static constexpr int row_padding = 16; /* bytes, which put each of eight rows in other banks */

struct Tile {
    int pitch;
    int patch_rows;  /* patches down */
    int left, right; /* in source samples */
    int last_run;
    int warp;
    int first_x, end_x, first_y;
};

template <int Value>
struct Constant {
    static constexpr int value = Value;
};

DEVICE int group_start(const BandAxis &axis, int group)
{
    return clamp((axis.origin + group * axis.advance) >> BAND_FRACTION_BITS, 0, axis.last_start) * axis.stride;
}

/* Rows are out of order, so that the four which are stored at once share no bank. */
DEVICE int row_offset(const Tile &tile, int row)
{
    return ((row & ~3) | (row & 1) << 1 | (row >> 1 & 1)) * tile.pitch;
}

/* A lane's share of one product down. */
template <int Bytes>
struct Step {
    Run<Bytes, run> rows[2];
    uint32_t weights;
};

/* `apart` is the distance between its two halves, unless they make one vector. */
template <int Bytes, bool Split>
DEVICE Run<Bytes, run> load_row(DeviceAddress address, int apart)
{
    if constexpr (!Split)
        return load_run<Bytes, run>(address);
    const Run<Bytes, run / 2> parts[] = {load_run<Bytes, run / 2>(address), load_run<Bytes, run / 2>(address + apart)};
    Run<Bytes, run> both;
    UNROLL
    for (int i = 0; i < both.words; i++)
        both.word[i] = parts[i / parts->words].word[i % parts->words];
    return both;
}

/* A column's two samples as subnormal halves, which need no conversion. */
template <int Bytes>
DEVICE uint32_t column_of(const MatrixParams &params, const Step<Bytes> &step, int column)
{
    const int word = column * Bytes / 4;
    const uint32_t pairs =
        pick_bytes(step.rows[0].word[word], step.rows[1].word[word], column * Bytes % 4 < 2 ? 0x5410 : 0x7632);
    if constexpr (Bytes == 1)
        return pick_bytes(pairs, 0, column % 2 ? 0x4341 : 0x4240);
    return pairs >> params.shift & params.mask;
}

/* Sum i has columns 2i and 2i + 1 of the lane's run, for two rows. */
template <int Bytes>
DEVICE void add_step(const MatrixParams &params, const Step<Bytes> &step, Floats4 (&sums)[run / 2])
{
    UNROLL
    for (int i = 0; i < run / 2; i++) {
        const Words4 columns = {{column_of(params, step, 2 * i), column_of(params, step, 2 * i + 1)}};
        sums[i] = multiply_add<1>(columns, {{step.weights}}, sums[i]);
    }
}

template <int Bytes, bool Split>
DEVICE void sum_rows(const MatrixParams &params, const MatrixJob &job, int first, int group, Floats4 (&sums)[run / 2])
{
    constexpr int ahead = (AHEAD + Bytes - 1) / Bytes;
    const uint32_t lane = thread_x();
    const int pitch = job.pitch;
    const int top = group_start(job.y, group) + lane % 4 * 2;
    DeviceAddress rows = job.source + int64_t{top} * pitch + (static_cast<uint32_t>(first) * Bytes >> job.two_planes);
    DeviceAddress weights = indexed(job.y.weights, group * job.y.steps * 32 + lane, sizeof(uint32_t));
    const auto load_step = [&](int index) {
        const DeviceAddress row = rows + int64_t{pitch} * (index * BAND_DEPTH_DOWN);
        return Step<Bytes>{{load_row<Bytes, Split>(row, job.apart), load_row<Bytes, Split>(row + pitch, job.apart)},
                           load<uint32_t>(weights + index * 32 * sizeof(uint32_t))};
    };

    Step<Bytes> steps[ahead] = {};
    int left = job.y.steps;
    do {
        UNROLL
        for (int i = 0; i < ahead; i++) {
            if (i == 0 || i < left)
                steps[i] = load_step(i);
        }
        UNROLL
        for (int i = 0; i < ahead; i++) {
            if (i == 0 || i < left)
                add_step(params, steps[i], sums);
        }
        rows += int64_t{pitch} * (ahead * BAND_DEPTH_DOWN);
        weights += ahead * 32 * sizeof(uint32_t);
        left -= ahead;
    } while (left > 0);
}

/* The warps wait for a few rows at a time. This has memory deliver all of the tile meanwhile. */
DEVICE void prefetch_tile(const MatrixParams &params, const MatrixJob &job, const Tile &tile)
{
    constexpr int piece_bytes = MATRIX_PATCH_SAMPLES >> PIECE;
    const int piece_shift = job.patch_shift + params.bytes - 1 + PIECE;
    const uint32_t thread = tile.warp * 32 + thread_x();
    const uint32_t piece = thread & ((1 << piece_shift) - 1);
    const int offset =
        smaller((tile.left * params.bytes >> job.two_planes) + static_cast<int>(piece >> job.two_planes) * piece_bytes,
                tile.last_run * params.bytes >> job.two_planes);
    const DeviceAddress column = job.source + offset + either(piece & job.two_planes, 0, job.apart);
    const int last = group_start(job.y, tile.first_y + tile.patch_rows - 1) + job.y.steps * BAND_DEPTH_DOWN - 1;
    const int own = thread >> piece_shift;
    UNROLL_BY(1)
    for (int y = group_start(job.y, tile.first_y); y <= last; y += WARPS * 32 >> piece_shift)
        prefetch(column + int64_t{smaller(y + own, last)} * job.pitch);
}

/* Products across read past the samples that they need, so every column of a patch gets a number. */
template <int Bytes, bool Split>
DEVICE void filter_down(const MatrixParams &params, const MatrixJob &job, const Tile &tile, char *memory)
{
    const uint32_t lane = thread_x();
    UNROLL_BY(1)
    for (int turn = 0; turn < MATRIX_PATCHES; turn += WARPS) {
        const int patch = turn + tile.warp;
        const int patch_row = patch >> job.patch_shift;
        const int patch_left = (patch - (patch_row << job.patch_shift)) * MATRIX_PATCH_SAMPLES;
        if (tile.left + patch_left >= tile.right || tile.first_y + patch_row >= job.y.groups)
            continue;
        const int column = patch_left + lane / 4 * run;
        Floats4 sums[run / 2];
        UNROLL
        for (int i = 0; i < run / 2; i++)
            sums[i] = {{-params.middle, -params.middle, -params.middle, -params.middle}};
        const int first = smaller(tile.left + column, tile.last_run);
        sum_rows<Bytes, Split>(params, job, first, tile.first_y + patch_row, sums);

        UNROLL
        for (int row = 0; row < 2; row++) {
            const int offset =
                row_offset(tile, patch_row * MATRIX_PATCH_ROWS + lane % 4 * 2 + row) + column * half_bytes;
            UNROLL
            for (int part = 0; part < run / 8; part++) {
                Words4 halves;
                UNROLL
                for (int i = 0; i < 4; i++)
                    halves.word[i] = pack_halves(sums[4 * part + i].value[row], sums[4 * part + i].value[2 + row]);
                reinterpret_cast<Words4 *>(memory + offset)[part] = halves;
            }
        }
    }
}

/* Sum i has outputs 2i and 2i + 1 of the lane, for two rows. */
template <int Products>
DEVICE void sum_columns(SharedAddress samples, DeviceAddress weights, int steps, Floats4 (&sums)[Products])
{
    constexpr int vectors = Products / 2;
    constexpr int most = MOST / vectors; /* steps whose weights fit in registers */
    constexpr int step_bytes = vectors * 32 * sizeof(Words4);
    const auto add = [&](auto count) {
        Words4 loaded[decltype(count)::value * vectors];
        UNROLL
        for (int i = 0; i < decltype(count)::value * vectors; i++)
            loaded[i] = load<Words4>(weights + i * 32 * sizeof(Words4));
        UNROLL
        for (int step = 0; step < decltype(count)::value; step++) {
            const Words4 rows = load_matrices<2>(samples + step * BAND_DEPTH_ACROSS * half_bytes);
            UNROLL
            for (int i = 0; i < Products; i++) {
                const uint32_t *words = loaded[step * vectors + i / 2].word + i % 2 * 2;
                sums[i] = multiply_add<2>(rows, {{words[0], words[1]}}, sums[i]);
            }
        }
        weights += decltype(count)::value * step_bytes;
        samples += decltype(count)::value * BAND_DEPTH_ACROSS * half_bytes;
    };
    UNROLL_BY(1)
    for (; steps > most; steps -= most)
        add(Constant<most>{});
    if (most >= 4 && steps == 4)
        add(Constant<4>{});
    else if (most >= 3 && steps == 3)
        add(Constant<3>{});
    else if (steps == 2)
        add(Constant<2>{});
    else
        add(Constant<1>{});
}

/* The low bytes of the dither's terms, which repeat from one group to the next, and after eight rows. */
template <int Bytes, int Count>
DEVICE Run<1, Count> thresholds_of(const SampleTarget &target, int x, int y)
{
    uint32_t terms[Count];
    UNROLL
    for (int i = 0; i < Count; i++)
        terms[i] = row_term<Bytes>({}, 0) & 0xFF;
    if (!target.quantiser.dither)
        return make_run<1>(terms);
    UNROLL
    for (int i = 0; i < Count; i++)
        terms[i] = (row_term<Bytes>(target.quantiser, y) ^
                    column_term<Bytes>(target.quantiser, (x + i) >> target.pixel_shift)) &
                   0xFF;
    return make_run<1>(terms);
}

/* A warp makes a band of 16 rows, a group at a time. A lane has Count adjacent outputs in two of the rows. */
template <int Bytes, int Count>
DEVICE void filter_across(const MatrixJob &job, const Tile &tile, SharedAddress memory)
{
    const uint32_t lane = thread_x();
    const SampleTarget &target = job.target;
    const int first_group = tile.first_x + (tile.warp >> job.band_shift);
    const int band_top = (tile.warp & ((1 << job.band_shift) - 1)) * 2 * MATRIX_PATCH_ROWS;
    const int tile_rows = tile.patch_rows * MATRIX_PATCH_ROWS;
    const int y = tile.first_y * MATRIX_PATCH_ROWS + band_top + lane / 4;
    const int rows_left = smaller(tile.first_y * MATRIX_PATCH_ROWS + tile_rows, target.rows) - y;
    const SharedAddress own_row =
        memory + row_offset(tile, (band_top + lane % 16) & (tile_rows - 1)) + lane / 16 * sizeof(Words4);
    const DeviceAddress own_start = target.address + int64_t{y} * target.pitch;
    const int end_of_vectors = target.aligned && rows_left > MATRIX_PATCH_ROWS ? target.count - Count : -1;

    const Run<1, Count> thresholds = thresholds_of<Bytes, Count>(target, lane % 4 * Count, y);

    UNROLL_BY(1)
    for (int group = first_group; group < tile.end_x; group += WARPS >> job.band_shift) {
        Floats4 sums[Count / 2] = {};
        sum_columns(own_row + (group_start(job.x, group) - tile.left) * half_bytes,
                    indexed(job.x.weights, group * job.x.steps * (Count / 4) * 32 + lane, sizeof(Words4)), job.x.steps,
                    sums);

        Run<Bytes, Count> runs[2];
        UNROLL
        for (int row = 0; row < 2; row++) {
            Rounded codes[Count];
            UNROLL
            for (int i = 0; i < Count; i++) {
                const float value = sums[i / 2].value[2 * row + i % 2] * job.gain + target.bias[i % 4];
                codes[i] = quantise(target.quantiser, value,
                                    pick_bytes(thresholds.word[i / 4], Rounding<Bytes>::origin, 0x7650 + i % 4), 0);
            }
            runs[row] = pack_codes<Bytes>(codes, target.quantiser.shift);
        }
        const int x = (group * 4 + lane % 4) * Count;
        const DeviceAddress upper = indexed(own_start, x, Bytes);
        const DeviceAddress lower = upper + int64_t{target.pitch} * MATRIX_PATCH_ROWS;
        if (x <= end_of_vectors) {
            store_run(upper, runs[0]);
            store_run(lower, runs[1]);
        } else {
            store_samples(upper, Bytes, target.aligned, rows_left > 0 ? target.count - x : 0, runs[0]);
            store_samples(lower, Bytes, false, rows_left > MATRIX_PATCH_ROWS ? target.count - x : 0, runs[1]);
        }
    }
}

KERNEL(KERNEL_NAME, MatrixParams, 32 * WARPS, BLOCKS)
{
    constexpr int patch_bytes = MATRIX_PATCH_ROWS * (MATRIX_PATCH_SAMPLES * half_bytes + row_padding);
    SHARED(Words4, memory, MATRIX_PATCHES * patch_bytes / sizeof(Words4));

    int index = 0;
    UNROLL
    for (int i = 1; i < RESAMPLE_MAX_JOBS; i++)
        index += i < params.job_count && block_y() >= params.jobs[i].first_block_row;
    const MatrixJob &job = params.jobs[index];
    if (block_x() >= job.tiles_x)
        return;

    Tile tile;
#ifdef PLAIN
    tile.warp = thread_y();
#else
    /* The shuffle shows the compiler that it is the same in all lanes, which saves registers. */
    tile.warp = shuffle(thread_y(), 0);
#endif
    tile.pitch = (MATRIX_PATCH_SAMPLES * half_bytes << job.patch_shift) + row_padding;
    tile.patch_rows = MATRIX_PATCHES >> job.patch_shift;
    tile.first_x = block_x() * job.tile_groups_x;
    tile.end_x = smaller(tile.first_x + job.tile_groups_x, job.x.groups);
    tile.first_y = (block_y() - job.first_block_row) * tile.patch_rows;
    tile.left = group_start(job.x, tile.first_x) & -run;
    tile.right = group_start(job.x, tile.end_x - 1) + job.x.steps * BAND_DEPTH_ACROSS;
    tile.last_run = (smaller(tile.right, job.count) - 1) & -run;

    char *const bytes = reinterpret_cast<char *>(memory);
    if (params.prefetches)
        prefetch_tile(params, job, tile);
    if (params.bytes == 2)
        filter_down<2, true>(params, job, tile, bytes);
    else if (job.two_planes)
        filter_down<1, true>(params, job, tile, bytes);
    else
        filter_down<1, false>(params, job, tile, bytes);
    barrier();
    if (job.target.quantiser.bytes == 2)
        filter_across<2, MATRIX_FEW_OUTPUTS / 4>(job, tile, shared_address(memory));
    else if (job.outputs == MATRIX_FEW_OUTPUTS)
        filter_across<1, MATRIX_FEW_OUTPUTS / 4>(job, tile, shared_address(memory));
    else
        filter_across<1, MATRIX_MANY_OUTPUTS / 4>(job, tile, shared_address(memory));
}
