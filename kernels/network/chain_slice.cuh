/* A warp's share of one layer in a chain: its weights, its products and its activation.
 *
 * Two things keep the reads of shared memory few. A row that has been read is added to the three output rows that it
 * touches. And a matrix holds every 2nd or 4th pixel, so that its neighbour is also its next tap. */
#pragma once

#include "chain_rows.cuh"

static constexpr int own_groups = groups / slices;

struct Slice {
    uint32_t weights[own_groups][9][groups];
    Words2 biases[own_groups];
    uint32_t slopes[own_groups];
    bool is_wide, silu;
};

struct Sums {
    Floats4 of[phases][own_groups];
};

/* A lane's two channels of each of its pixels, which are phase + phases * (lane / 4 + 8 * half). */
struct Halves {
    uint32_t of[phases][own_groups][2];
};

#define EACH_PAIR(phase, n, half)                                                                   \
    UNROLL for (int phase = 0; phase < phases; phase++) UNROLL for (int n = 0; n < own_groups; n++) \
        UNROLL for (int half = 0; half < 2; half++)

DEVICE Slice load_slice(const ChainLink &link, int first_group)
{
    const int lane = own_lane();
    Slice slice = {};
    slice.is_wide = link.in_groups > narrow_groups;
    slice.silu = link.silu;
    UNROLL
    for (int n = 0; n < own_groups; n++) {
        const int group = first_group + n;
        if (group >= link.out_groups)
            continue;
        const Words2 slopes = load<Words2>(indexed(link.slopes, group * 4 + lane % 4, sizeof(Words2)));
        slice.slopes[n] = pack_halves(as_float(slopes.word[0]), as_float(slopes.word[1]));
        slice.biases[n] = load<Words2>(indexed(link.biases, group * 4 + lane % 4, sizeof(Words2)));
        UNROLL
        for (int tap = 0; tap < 9; tap++) {
            const DeviceAddress blocks = indexed(link.weights, (group * 9 + tap) * link.in_groups * 32 + lane, 4);
            UNROLL
            for (int k = 0; k < groups; k++) {
                if (k < link.in_groups)
                    slice.weights[n][tap][k] = load<uint32_t>(blocks + k * 2 * WEIGHT_BLOCK);
            }
        }
    }
    return slice;
}

/* Adds input groups from `First` on to the output rows above, beside and below the input row. */
template <int First>
DEVICE void add_groups(const Slice &slice, SharedAddress row, Sums (&sums)[3])
{
    constexpr int depth = First + 1 < groups ? 2 : 1;
    UNROLL
    for (int pixel = 0; pixel < phases + 2; pixel++) {
        const Words4 cells = load_matrices<depth>(row + First * group_bytes + pixel_offset(pixel));
        UNROLL
        for (int across = 0; across < 3; across++) {
            const int phase = pixel - across;
            if (phase < 0 || phase >= phases)
                continue;
            UNROLL
            for (int i = 0; i < 3 * own_groups; i++) {
                const int output = i / own_groups;
                const int n = i % own_groups;
                const uint32_t *weights = slice.weights[n][(2 - output) * 3 + across];
                /* A row's first product also moves the sums up a row, at no cost. */
                Floats4 before = sums[output].of[phase][n];
                if (First == 0 && across == 0)
                    before = output < 2 ? sums[(output + 1) % 3].of[phase][n] : for_both_rows(slice.biases[n]);
                sums[output].of[phase][n] =
                    multiply_add<depth>(cells, {{weights[First], weights[First + depth - 1]}}, before);
            }
        }
    }
    if constexpr (First + 2 < groups) {
        if (First > 0 || slice.is_wide)
            add_groups<First + 2>(slice, row, sums);
    }
}

DEVICE Halves activated(const Slice &slice, const Sums &sums)
{
    Halves halves;
    if (slice.silu) {
        EACH_PAIR(phase, n, half) {
            const float *pair = sums.of[phase][n].value + 2 * half;
            halves.of[phase][n][half] = pack_halves(pair[0] * sigmoid(pair[0]), pair[1] * sigmoid(pair[1]));
        }
    } else {
        EACH_PAIR(phase, n, half) {
            const float *pair = sums.of[phase][n].value + 2 * half;
            halves.of[phase][n][half] = pack_leaking(pair[0], pair[1], slice.slopes[n]);
        }
    }
    return halves;
}

/* A bit for each of the lane's pixels that is in the map. The shuffle keeps the compiler from working it out anew in
 * each beat. */
DEVICE uint32_t pixels_inside(int left, int width)
{
    uint32_t inside = 0;
    UNROLL
    for (int i = 0; i < 2 * phases; i++) {
        const int x = left + i / 2 + phases * (own_lane() / 4 + i % 2 * 8);
        inside |= (x >= 0 && x < width) << i;
    }
    return shuffle(inside, own_lane());
}

/* The other pixels are the next layer's padding. */
DEVICE void keep_inside(Halves &halves, uint32_t inside)
{
    EACH_PAIR(phase, n, half)
        halves.of[phase][n][half] = kept_if_any(halves.of[phase][n][half], inside, 1 << (2 * phase + half));
}

/* `row` is that of the warp's first group, plus 4 for each lane. */
DEVICE void put_row(SharedAddress row, const Halves &halves)
{
    EACH_PAIR(phase, n, half)
        store_shared(row + n * group_bytes + phase * phase_bytes + half * 8 * CELL_BYTES, halves.of[phase][n][half]);
}

DEVICE void convolve_rows(const ChainParams &params, const Walk &walk, const Slice &slice, int link, int first_group)
{
    const int lane = own_lane();
    const int out_groups = params.links[link].out_groups;
    const bool is_last = link == walk.links - 1;
    /* Groups that the next layer reads have to be written, if only with zeros. */
    const bool works = is_last ? block_y() * groups + first_group < out_groups
                               : first_group < narrow_groups || out_groups > narrow_groups;
    const uint32_t inside = pixels_inside(walk.left - walk.links + link + 1, params.width);
    const SharedAddress inputs = walk.memory + rows_before(link) + lane / 16 * group_bytes + lane % 16 * CELL_BYTES;
    const SharedAddress outputs = walk.memory + rows_before(link + 1) + first_group * group_bytes + 4 * lane;
    const int first_beat = works ? 3 * link : walk.beats;
    const int end_beat = works ? walk.input_rows + link : walk.beats;

    UNROLL_BY(1)
    for (int beat = 0; beat < first_beat; beat++)
        next_beat(walk);
    Sums sums[3] = {};
    int read = link ? (~first_beat & 1) * row_bytes : 0;
    int written = (first_beat & 1) * row_bytes;
    const int first_row = walk.top - walk.links + link - 1;
    UNROLL_BY(1)
    for (int y = first_row; y < first_row + end_beat - first_beat; y++) {
        next_beat(walk);
        add_groups<0>(slice, inputs + read, sums);
        Halves halves = activated(slice, sums[0]);
        if (max_links > 1)
            keep_inside(halves, y >= 0 && y < params.height ? inside : 0);
        put_row(outputs + written, halves);
        read = next_slot(read, link ? 2 : ring_rows);
        written ^= row_bytes;
    }
    UNROLL_BY(1)
    for (int beat = end_beat; beat < walk.beats; beat++)
        next_beat(walk);
}
