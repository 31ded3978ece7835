/* See chain.h. Two things keep the reads of shared memory few. A row that has been read is added to the three output
 * rows that it touches. And a matrix holds every 2nd or 4th pixel, so that its neighbour is also its next tap. */
#include "cells.cuh"
#include "chain.h"
#include "kernels/lib/matrices.cuh"

#define DECLARE_SHAPE(name, ...) [[maybe_unused]] static constexpr ChainShape shape_of_##name = {__VA_ARGS__};
#define SHAPE_OF(name) SHAPE_NAMED(name)
#define SHAPE_NAMED(name) shape_of_##name
CHAIN_SHAPES(DECLARE_SHAPE)

static constexpr int groups = SHAPE_OF(KERNEL_NAME).groups;
static constexpr int slices = SHAPE_OF(KERNEL_NAME).slices;
static constexpr int columns = SHAPE_OF(KERNEL_NAME).columns;
static constexpr int max_links = SHAPE_OF(KERNEL_NAME).links;
static constexpr int threads = 32 * slices * max_links;
static constexpr int resident = SHAPE_OF(KERNEL_NAME).warps / (slices * max_links);
static constexpr int own_groups = groups / slices;
static constexpr int phases = columns / 16;

/* A row in shared memory is [group][pixel % phases][pixel / phases]. The padding spreads neighbours over the banks. */
static constexpr int phase_bytes = (16 + 8 / phases) * CELL_BYTES;
static constexpr int group_bytes = phases * phase_bytes;
static constexpr int row_bytes = groups * group_bytes;

/* The first layer's input has a ring of rows, each later one's has two, and the last layer's output has one. */
static constexpr int ring_rows = groups == 4 || groups == 3 ? 3 : 4;
static constexpr int all_rows = ring_rows + 2 * max_links - 1;

/* A layer that reads no more groups than these skips the rest. */
static constexpr int narrow_groups = 2;

struct Slice {
    uint32_t weights[own_groups][9][groups];
    Words2 biases[own_groups], slopes[own_groups];
    int first_group; /* of the output */
    int in_groups, out_groups;
    bool silu;
    /* For a residual: where the lane's two channels lie in the operand, and which bytes of that word they are. */
    uint32_t addend_offsets[own_groups], addend_bytes[own_groups];
};

struct Sums {
    Floats4 of[phases][own_groups];
};

/* The part of a strip that a block walks in one go. `left` is the first column of its output. */
struct Stretch {
    int left, top, rows;
};

/* The masks tell the compiler that these are not negative. */
DEVICE int own_lane()
{
    return thread_x() & 31;
}

DEVICE int own_link()
{
    return max_links == 1 ? 0 : (thread_y() & 31) / slices;
}

DEVICE int own_first_group()
{
    return (thread_y() & 31) % slices * own_groups;
}

DEVICE int pixel_offset(int pixel)
{
    return pixel % phases * phase_bytes + pixel / phases * CELL_BYTES;
}

DEVICE Slice load_slice(const ChainLink &link, int first_group)
{
    const int lane = own_lane();
    Slice slice = {};
    slice.first_group = first_group;
    slice.in_groups = link.in_groups;
    slice.out_groups = link.out_groups;
    slice.silu = link.silu;
    UNROLL
    for (int n = 0; n < own_groups; n++) {
        const int group = first_group + n;
        if (group >= link.out_groups)
            continue;
        slice.biases[n] = load<Words2>(indexed(link.biases, group * 4 + lane % 4, sizeof(Words2)));
        slice.slopes[n] = load<Words2>(indexed(link.slopes, group * 4 + lane % 4, sizeof(Words2)));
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

/* However often the operand's channels repeat, a lane's two never lie in different words. */
DEVICE void find_addends(const Ending &ending, Slice &slice)
{
    UNROLL
    for (int n = 0; n < own_groups; n++) {
        const int channel = (slice.first_group + n) * CELL_CHANNELS + own_lane() % 4 * 2;
        const auto source = [&](int i) {
            return smaller(channel + i, ending.out.channels - 1) / ending.operand_repeat;
        };
        const auto bytes = [&](int i) {
            return channel + i < ending.out.channels ? 0x10 + source(i) % 2 * 0x22 : 0x44;
        };
        slice.addend_offsets[n] =
            source(0) / CELL_CHANNELS * ending.operand.group_step + source(0) % CELL_CHANNELS / 2 * 4;
        slice.addend_bytes[n] = bytes(0) | bytes(1) << 8;
    }
}

/* Starts to bring in this warp's groups of an input row. */
DEVICE void fetch_row(const MapView &in, SharedAddress row, int first_group, int left, int y)
{
    const int lane = own_lane();
    const bool is_inside = has_row(in, y);
    const DeviceAddress from = cell_address(in, first_group, left + lane, y);
    row += first_group * group_bytes + pixel_offset(lane);
    UNROLL
    for (int start = 0; start <= columns; start += 32) {
        if (start == columns && lane >= 2)
            break;
        const bool is_wanted = is_inside && has_column(in, left + lane + start);
        UNROLL
        for (int n = 0; n < own_groups; n++)
            start_copy(row + n * group_bytes + pixel_offset(start), from + n * in.group_step + start * CELL_BYTES,
                       is_wanted && first_group + n < groups_of(in));
    }
}

/* Adds input groups from `First` on to the output rows above, beside and below the input row. */
template <int First>
DEVICE void add_groups(const Slice &slice, SharedAddress row, Sums (&sums)[3])
{
    constexpr int depth = First + 1 < groups ? 2 : 1;
    const int lane = own_lane();
    const SharedAddress own = row + (First + (depth == 2 ? lane / 16 : 0)) * group_bytes + lane % 16 * CELL_BYTES;
    UNROLL
    for (int pixel = 0; pixel < phases + 2; pixel++) {
        const Words4 cells = load_matrices<depth>(own + pixel_offset(pixel));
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
        if (First > 0 || slice.in_groups > narrow_groups)
            add_groups<First + 2>(slice, row, sums);
    }
}

DEVICE void activate(const Slice &slice, Sums &sums)
{
    if (slice.silu) {
        UNROLL
        for (int i = 0; i < phases * own_groups * 4; i++) {
            float &value = sums.of[i / 4 / own_groups][i / 4 % own_groups].value[i % 4];
            value *= sigmoid(value);
        }
        return;
    }
    UNROLL
    for (int i = 0; i < phases * own_groups * 4; i++) {
        float &value = sums.of[i / 4 / own_groups][i / 4 % own_groups].value[i % 4];
        value = value < 0 ? value * as_float(slice.slopes[i / 4 % own_groups].word[i % 2]) : value;
    }
}

DEVICE void add_residual(const MapView &operand, const Slice &slice, Sums &sums, int left, int count, int y)
{
    const int first = own_lane() / 4 * phases;
    const DeviceAddress row = cell_address(operand, 0, left + first, y);
    UNROLL
    for (int n = 0; n < own_groups; n++) {
        uint32_t words[2 * phases] = {};
        UNROLL
        for (int i = 0; i < 2 * phases; i++) {
            const int pixel = i % 2 * 8 * phases + i / 2;
            if (first + pixel < count)
                words[i] = load<uint32_t>(row + slice.addend_offsets[n] + pixel * CELL_BYTES);
        }
        UNROLL
        for (int i = 0; i < 4 * phases; i++)
            sums.of[i / 4][n].value[i % 4] += unpack_half(pick_bytes(words[i / 2], 0, slice.addend_bytes[n]), i % 2);
    }
}

/* `inside` has a bit for each of the lane's pixels. The others are the next layer's padding. */
DEVICE void put_row(SharedAddress row, const Sums &sums, uint32_t inside)
{
    row += own_lane() * 4;
    UNROLL
    for (int i = 0; i < 2 * phases; i++) {
        UNROLL
        for (int n = 0; n < own_groups; n++) {
            const float *pair = sums.of[i / 2][n].value + i % 2 * 2;
            const uint32_t halves = pack_halves(pair[0], pair[1]);
            store_shared(row + n * group_bytes + i / 2 * phase_bytes + i % 2 * 8 * CELL_BYTES,
                         max_links == 1 ? halves : either(inside >> i & 1, 0, halves));
        }
    }
}

DEVICE uint32_t pixels_inside(int left, int width)
{
    uint32_t inside = 0;
    UNROLL
    for (int i = 0; i < 2 * phases; i++) {
        const int x = left + (own_lane() / 4 + i % 2 * 8) * phases + i / 2;
        inside |= (x >= 0 && x < width) << i;
    }
    return inside;
}

/* Stores the warp's own groups of the last layer's row. */
DEVICE void write_row(const Ending &ending, const Slice &slice, SharedAddress row, int left, int count, int y)
{
    constexpr int rounds = columns / 32;
    const int lane = own_lane();
    row += pixel_offset(lane);
    if (ending.step_count) {
        UNROLL_BY(1)
        for (int i = 0; i < own_groups * rounds; i++) {
            const int n = i / rounds;
            const int start = i % rounds * 32;
            if (start + lane < count && slice.first_group + n < slice.out_groups)
                finish(ending, unpacked(load_shared(row + n * group_bytes + start / phases * CELL_BYTES)),
                       slice.first_group + n, left + start + lane, y);
        }
        return;
    }
    const DeviceAddress to = cell_address(ending.out, slice.first_group, left + lane, y);
    UNROLL
    for (int i = 0; i < own_groups * rounds; i++) {
        const int n = i / rounds;
        const int start = i % rounds * 32;
        const Words4 cell = load_shared(row + n * group_bytes + pixel_offset(start));
        if (start + lane < count && slice.first_group + n < slice.out_groups)
            store(to + n * ending.out.group_step + start * CELL_BYTES, cell);
    }
}

DEVICE void prefetch_operand(const Ending &ending, const Slice &slice, int left, int count, int y)
{
    UNROLL
    for (int i = 0; i < own_groups * columns / 32; i++) {
        const int group = ending.operand_repeat == 1 ? slice.first_group + i % own_groups : 0;
        const int pixel = i / own_groups * 32 + own_lane();
        if (pixel < count && group < groups_of(ending.operand))
            prefetch(cell_address(ending.operand, group, left + pixel, y));
    }
}

/* In each beat a layer reads the row that the one before it finished in the last. Its output starts one column to the
 * right of its input. */
DEVICE void walk(const ChainParams &params, const Slice &slice, SharedAddress memory, const Stretch &stretch)
{
    const int links = max_links == 1 ? 1 : params.link_count;
    const int link = own_link();
    const int own_first = own_first_group();
    const bool is_last = link == links - 1;
    const bool fetches = link == 0 && (own_first < narrow_groups || slice.in_groups > narrow_groups);
    /* Groups that the next layer reads have to be written, if only with zeros. */
    const bool works = slice.first_group < slice.out_groups ||
                       (!is_last && (own_first < narrow_groups || slice.out_groups > narrow_groups));
    const int count = smaller(columns + 2 - 2 * links, params.ending.out.area.right - stretch.left);
    const uint32_t inside = pixels_inside(stretch.left - links + link + 1, params.width);
    const SharedAddress inputs = memory + (link ? ring_rows + 2 * link - 2 : 0) * row_bytes;
    const SharedAddress outputs = memory + (ring_rows + 2 * link) * row_bytes + own_first * group_bytes;
    const int input_rows = stretch.rows + 2 * links;

    Sums sums[3] = {};
    int slot = 0; /* of the ring, to fetch into; the one after it is read */
    UNROLL_BY(1)
    for (int beat = 1 - ring_rows; beat < input_rows + links - 1; beat++) {
        await_copies<ring_rows - 2>();
        barrier();
        const int fetched = beat + ring_rows - 1;
        if (fetches && fetched < input_rows)
            fetch_row(params.in, memory + slot * row_bytes, own_first, stretch.left - links,
                      stretch.top - links + fetched);
        end_copies();
        slot = slot == ring_rows - 1 ? 0 : slot + 1;
        if (!works || beat < 3 * link || beat >= input_rows + link)
            continue;

        const int y = stretch.top - links + beat - 2 * link - 1;
        const bool writes = is_last && y >= stretch.top;
        if (writes && params.ending.operand.channels)
            prefetch_operand(params.ending, slice, stretch.left, count, y);
        add_groups<0>(slice, inputs + (link ? ~beat & 1 : slot) * row_bytes, sums);
        activate(slice, sums[0]);
        if (writes && params.adds)
            add_residual(params.ending.operand, slice, sums[0], stretch.left, count, y);
        put_row(outputs + (is_last ? 0 : beat & 1) * row_bytes, sums[0], y >= 0 && y < params.height ? inside : 0);
        if (writes) {
            warp_barrier();
            write_row(params.ending, slice, outputs, stretch.left, count, y);
        }
    }
}

KERNEL(KERNEL_NAME, ChainParams, threads, resident)
{
    SHARED(Words4, memory, all_rows * row_bytes / CELL_BYTES);
    const MapArea &area = params.ending.out.area;
    const int height = area.bottom - area.top;
    Slice slice = load_slice(params.links[own_link()], block_y() * groups + own_first_group());
    if (params.adds)
        find_addends(params.ending, slice);
    const int end = smaller((block_x() + 1) * params.rows, params.strips * height);
    UNROLL_BY(1)
    for (int row = block_x() * params.rows; row < end;) {
        const int strip = row / height;
        const int top = row - strip * height;
        const Stretch stretch = {area.left + strip * (columns + 2 - 2 * params.link_count), area.top + top,
                                 smaller(height - top, end - row)};
        walk(params, slice, shared_address(memory), stretch);
        row += stretch.rows;
    }
}
