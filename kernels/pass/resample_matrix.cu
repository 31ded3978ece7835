/* Variants: MATRIX_TILE is MATRIX_SMALL_TILE or MATRIX_LARGE_TILE. */
#include "kernels/lib/matrices.cuh"
#include "kernels/lib/samples.cuh"
#include "resample_matrix.h"

static constexpr int patches = 1 << MATRIX_TILE;
static constexpr int run = MATRIX_RUN;
static constexpr int half_bytes = 2;
static constexpr int row_padding = 16; /* bytes, which put each of eight rows in other banks */

struct Tile {
    char *memory;
    int pitch;
    int patch_rows;  /* patches down */
    int left, right; /* in source samples */
    int first_x, end_x, first_y;
};

DEVICE int group_start(const BandAxis &axis, int group)
{
    return clamp((axis.origin + group * axis.advance) >> BAND_FRACTION_BITS, 0, axis.last_start) * axis.stride;
}

/* Rows are out of order, so that the four which are stored at once share no bank. */
DEVICE char *tile_row(const Tile &tile, int row)
{
    return tile.memory + ((row & ~3) | (row & 1) << 1 | (row >> 1 & 1)) * tile.pitch;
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
    constexpr int ahead = Bytes == 1 ? 2 : 1; /* steps whose loads are under way together */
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

/* Products across read past the samples that they need, so every column of the patch gets a number. */
DEVICE void filter_down(const MatrixParams &params, const MatrixJob &job, const Tile &tile)
{
    const int patch_row = thread_y() >> job.patch_shift;
    const int patch_left = (thread_y() - (patch_row << job.patch_shift)) * MATRIX_PATCH_SAMPLES;
    if (tile.left + patch_left >= tile.right)
        return;
    const uint32_t lane = thread_x();
    const int column = patch_left + lane / 4 * run;
    const int first = smaller(tile.left + column, (smaller(tile.right, job.count) - 1) & -run);
    const int group = smaller(tile.first_y + patch_row, job.y.groups - 1);

    Floats4 sums[run / 2];
    UNROLL
    for (int k = 0; k < run / 2; k++)
        sums[k] = {{-params.middle, -params.middle, -params.middle, -params.middle}};
    if (params.bytes == 2)
        sum_rows<2, true>(params, job, first, group, sums);
    else if (job.two_planes)
        sum_rows<1, true>(params, job, first, group, sums);
    else
        sum_rows<1, false>(params, job, first, group, sums);

    UNROLL
    for (int row = 0; row < 2; row++) {
        char *const start = tile_row(tile, patch_row * MATRIX_PATCH_ROWS + lane % 4 * 2 + row) + column * half_bytes;
        UNROLL
        for (int part = 0; part < run / 8; part++) {
            Words4 halves;
            UNROLL
            for (int i = 0; i < 4; i++)
                halves.word[i] = pack_halves(sums[4 * part + i].value[row], sums[4 * part + i].value[2 + row]);
            reinterpret_cast<Words4 *>(start)[part] = halves;
        }
    }
}

/* A warp makes 16 rows of a group at a time, and a lane has Count adjacent outputs in two of them. */
template <int Bytes, int Count>
DEVICE void filter_across(const MatrixJob &job, const Tile &tile)
{
    constexpr int vectors = Count / 4;
    const uint32_t lane = thread_x();
    const SampleTarget &target = job.target;
    const int band_shift = job.band_shift;
    const int band_top = (thread_y() & ((1 << band_shift) - 1)) * 2 * MATRIX_PATCH_ROWS;
    const int tile_rows = tile.patch_rows * MATRIX_PATCH_ROWS;
    const int y = tile.first_y * MATRIX_PATCH_ROWS + band_top + lane / 4;
    const int end_y = smaller(tile.first_y * MATRIX_PATCH_ROWS + tile_rows, target.rows);
    const SharedAddress own_row =
        shared_address(tile_row(tile, (band_top + lane % 16) & (tile_rows - 1)) + lane / 16 * sizeof(Words4));
    const DeviceAddress own_start = target.address + int64_t{y} * target.pitch;

    const int first_group = tile.first_x + (thread_y() >> band_shift);

    /* The dither repeats after two groups, and after eight rows. */
    const uint32_t row_dither = row_term<Bytes>(target.quantiser, y);
    uint32_t thresholds[Count];
    UNROLL
    for (int i = 0; i < Count; i++)
        thresholds[i] = row_dither ^ column_term<Bytes>(target.quantiser, ((first_group * 4 + lane % 4) * Count + i) >>
                                                                              target.pixel_shift);

    constexpr int ahead = 4 / vectors;
    Words4 loaded[ahead][vectors] = {};
    UNROLL_BY(1)
    for (int group = first_group; group < tile.end_x; group += patches >> band_shift) {
        SharedAddress samples = own_row + (group_start(job.x, group) - tile.left) * half_bytes;
        DeviceAddress weights = indexed(job.x.weights, group * job.x.steps * vectors * 32 + lane, sizeof(Words4));
        Floats4 sums[Count / 2] = {};
        UNROLL_BY(1)
        for (int left = job.x.steps; left > 0; left -= ahead) {
            UNROLL
            for (int i = 0; i < ahead * vectors; i++, weights += 32 * sizeof(Words4)) {
                if (i < vectors || i / vectors < left)
                    loaded[i / vectors][i % vectors] = load<Words4>(weights);
            }
            UNROLL
            for (int i = 0; i < ahead; i++, samples += BAND_DEPTH_ACROSS * half_bytes) {
                if (i == 0 || i < left) {
                    const Words4 rows = load_matrices<2>(samples);
                    UNROLL
                    for (int k = 0; k < Count / 2; k++) {
                        const uint32_t *words = loaded[i][k / 2].word + k % 2 * 2;
                        sums[k] = multiply_add<2>(rows, {{words[0], words[1]}}, sums[k]);
                    }
                }
            }
        }

        const int x = (group * 4 + lane % 4) * Count;
        Run<Bytes, Count> runs[2];
        UNROLL
        for (int row = 0; row < 2; row++) {
            Rounded codes[Count];
            UNROLL
            for (int i = 0; i < Count; i++) {
                const float value = sums[i / 2].value[2 * row + i % 2] * job.gain + target.bias[i % 4];
                codes[i] = quantise(target.quantiser, value, thresholds[i], 0);
            }
            runs[row] = pack_codes<Bytes>(codes, target.quantiser.shift);
        }
        UNROLL
        for (int row = 0; row < 2; row++) {
            if (y + row * MATRIX_PATCH_ROWS < end_y)
                store_samples(own_start + row * MATRIX_PATCH_ROWS * target.pitch + x * Bytes, Bytes, target.aligned,
                              target.count - x, runs[row]);
        }
    }
}

KERNEL(KERNEL_NAME, MatrixParams, 32 * patches, 32 / patches)
{
    constexpr int patch_bytes = MATRIX_PATCH_ROWS * (MATRIX_PATCH_SAMPLES * half_bytes + row_padding);
    SHARED(Words4, memory, patches * patch_bytes / sizeof(Words4));

    int index = 0;
    UNROLL
    for (int i = 1; i < RESAMPLE_MAX_JOBS; i++)
        index += i < params.job_count && block_y() >= params.jobs[i].first_block_row;
    const MatrixJob &job = params.jobs[index];
    if (block_x() >= job.tiles_x)
        return;

    Tile tile;
    tile.memory = reinterpret_cast<char *>(memory);
    tile.pitch = (MATRIX_PATCH_SAMPLES * half_bytes << job.patch_shift) + row_padding;
    tile.patch_rows = patches >> job.patch_shift;
    tile.first_x = block_x() * job.tile_groups_x;
    tile.end_x = smaller(tile.first_x + job.tile_groups_x, job.x.groups);
    tile.first_y = (block_y() - job.first_block_row) * tile.patch_rows;
    tile.left = group_start(job.x, tile.first_x) & -run;
    tile.right = group_start(job.x, tile.end_x - 1) + job.x.steps * BAND_DEPTH_ACROSS;

    filter_down(params, job, tile);
    barrier();
    const bool many = job.outputs == MATRIX_MANY_OUTPUTS;
    if (job.target.quantiser.bytes == 1 && many)
        filter_across<1, MATRIX_MANY_OUTPUTS / 4>(job, tile);
    else if (job.target.quantiser.bytes == 1)
        filter_across<1, MATRIX_FEW_OUTPUTS / 4>(job, tile);
    else
        filter_across<2, MATRIX_FEW_OUTPUTS / 4>(job, tile);
}
