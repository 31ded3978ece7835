/* One scale of visual information fidelity (Sheikh and Bovik, 2006), in the pixel domain. A thread filters a column of
 * the tile into shared memory, and then a run of a row. The moments are integers that round where libvmaf's do: its
 * rounding of the means moves a variance by a tenth of the noise, which decides what counts as flat. */
#include "vif.h"

#include "kernels/lib/ieee.cuh"
#include "luma.cuh"

constexpr int RADIUS = 8 >> SCALE;
constexpr bool HALVES = SCALE + 1 < VIF_SCALES;
constexpr int HALVING_RADIUS = HALVES ? RADIUS / 2 : 1;
constexpr int MARGIN = (VIF_THREADS - VIF_TILE_WIDTH) / 2;
constexpr int COLUMN = VIF_TILE_HEIGHT + 2 * RADIUS;
constexpr int RUN = 8;
constexpr int SPAN = RUN + 2 * MARGIN;
constexpr int ROW_VECTORS = VIF_THREADS / 4 + 1; /* the extra one puts each row in other banks */
constexpr int PLANE_VECTORS = VIF_TILE_HEIGHT * ROW_VECTORS;
constexpr int NOISE = 2 * VIF_VARIANCE;

enum { MEANS, REFERENCE_SQUARES, DISTORTED_SQUARES, PRODUCTS, PLANES };

struct Column {
    uint32_t reference[COLUMN], distorted[COLUMN];
};

DEVICE Column load_column(const VifParams &params)
{
    const int x = mirrored(block_x() * VIF_TILE_WIDTH - MARGIN + thread_x(), params.width);
    Column column;
    UNROLL
    for (int i = 0; i < COLUMN; i++) {
        const int y = mirrored(block_y() * VIF_TILE_HEIGHT - RADIUS + i, params.height);
        if (SCALE) {
            const uint32_t word = load<uint32_t>(sample_address(params.words, x, y));
            column.reference[i] = word & 0xFFFF;
            column.distorted[i] = word >> 16;
        } else {
            column.reference[i] = load_code<SAMPLE_BYTES>(params.pictures.first, x, y, params.pictures.shift);
            column.distorted[i] = load_code<SAMPLE_BYTES>(params.pictures.second, x, y, params.pictures.shift);
        }
    }
    return column;
}

/* Both pictures' means, of 16 bits each. */
template <int Radius>
DEVICE uint32_t mean_word(const uint32_t *reference, const uint32_t *distorted, int depth)
{
    const uint32_t half = 1U << (depth - 1);
    return add_window<Radius, uint32_t>(half, reference) >> depth |
           add_window<Radius, uint32_t>(half, distorted) >> depth << 16;
}

/* The mean of values that fill a word, so that no two can be added first. */
DEVICE uint32_t mean_of_words(const uint32_t *centre)
{
    uint64_t sum = 1 << 15;
    UNROLL
    for (int i = -RADIUS; i <= RADIUS; i++)
        sum += indexed(0, centre[i], gaussian<RADIUS>(i < 0 ? -i : i));
    return shifted_down(sum, 16);
}

DEVICE uint32_t &own_word(Words4 *plane, int row)
{
    return plane[row * ROW_VECTORS + thread_x() / 4].word[thread_x() % 4];
}

DEVICE void filter_products_down(const uint32_t *a, const uint32_t *b, int depth, Words4 *plane)
{
    uint32_t products[COLUMN];
    UNROLL
    for (int i = 0; i < COLUMN; i++)
        products[i] = a[i] * b[i];
    const int excess = 2 * (depth - 8);
    UNROLL
    for (int row = 0; row < VIF_TILE_HEIGHT; row++) {
        const uint32_t *centre = products + RADIUS + row;
        if (SCALE)
            own_word(plane, row) = mean_of_words(centre);
        else if (SAMPLE_BYTES == 1)
            own_word(plane, row) = add_window<RADIUS, uint32_t>(0U, centre);
        else
            own_word(plane, row) =
                shifted_down(add_window<RADIUS, uint32_t, uint64_t>(1U << excess >> 1, centre), excess);
    }
}

DEVICE void filter_down(const VifParams &params, Words4 *planes, uint32_t *halving)
{
    const int depth = SCALE ? 16 : SAMPLE_BYTES == 1 ? 8 : params.pictures.depth;
    const Column column = load_column(params);
    UNROLL
    for (int row = 0; row < VIF_TILE_HEIGHT; row++) {
        const uint32_t *reference = column.reference + RADIUS + row;
        const uint32_t *distorted = column.distorted + RADIUS + row;
        own_word(planes + MEANS * PLANE_VECTORS, row) = mean_word<RADIUS>(reference, distorted, depth);
        if (HALVES && row % 2 == 0)
            halving[row / 2 * VIF_THREADS + thread_x()] = mean_word<HALVING_RADIUS>(reference, distorted, depth);
    }
    filter_products_down(column.reference, column.reference, depth, planes + REFERENCE_SQUARES * PLANE_VECTORS);
    filter_products_down(column.distorted, column.distorted, depth, planes + DISTORTED_SQUARES * PLANE_VECTORS);
    filter_products_down(column.reference, column.distorted, depth, planes + PRODUCTS * PLANE_VECTORS);
}

DEVICE void store_halved(const VifParams &params, const uint32_t *halving)
{
    constexpr int columns = VIF_THREADS / 2;
    const int column = thread_x() % columns;
    const int x = block_x() * (VIF_TILE_WIDTH / 2) + column;
    if (column >= VIF_TILE_WIDTH / 2 || x >= params.width / 2)
        return;
    UNROLL
    for (int step = 0; step < VIF_TILE_HEIGHT / 2; step += 2) {
        const int row = step + thread_x() / columns;
        const int y = block_y() * (VIF_TILE_HEIGHT / 2) + row;
        uint32_t reference[2 * HALVING_RADIUS + 1], distorted[2 * HALVING_RADIUS + 1];
        UNROLL
        for (int i = 0; i <= 2 * HALVING_RADIUS; i++) {
            const uint32_t word = halving[row * VIF_THREADS + MARGIN + 2 * column - HALVING_RADIUS + i];
            reference[i] = word & 0xFFFF;
            distorted[i] = word >> 16;
        }
        if (y < params.height / 2)
            store_unsigned<4>(sample_address(params.halved, x, y),
                              mean_word<HALVING_RADIUS>(reference + HALVING_RADIUS, distorted + HALVING_RADIUS, 16));
    }
}

DEVICE void read_span(const Words4 *start, uint32_t (&span)[SPAN])
{
    UNROLL
    for (int i = 0; i < SPAN / 4; i++) {
        const Words4 vector = start[i];
        UNROLL
        for (int j = 0; j < 4; j++)
            span[4 * i + j] = vector.word[j];
    }
}

DEVICE void filter_means_across(const Words4 *start, uint32_t (&reference)[RUN], uint32_t (&distorted)[RUN])
{
    uint32_t low[SPAN], high[SPAN];
    read_span(start, low);
    UNROLL
    for (int i = 0; i < SPAN; i++) {
        high[i] = low[i] >> 16;
        low[i] &= 0xFFFF;
    }
    UNROLL
    for (int i = 0; i < RUN; i++) {
        reference[i] = add_window<RADIUS, uint32_t>(0U, low + MARGIN + i);
        distorted[i] = add_window<RADIUS, uint32_t>(0U, high + MARGIN + i);
    }
}

/* From a plane of products, and the means of their two factors. */
DEVICE void find_covariances(const Words4 *start, const uint32_t *a, const uint32_t *b, int (&covariances)[RUN])
{
    uint32_t span[SPAN];
    read_span(start, span);
    UNROLL
    for (int i = 0; i < RUN; i++) {
        const uint64_t of_means = static_cast<uint64_t>(a[i]) * b[i] + (1U << 31);
        covariances[i] = static_cast<int>(mean_of_words(span + MARGIN + i) - static_cast<uint32_t>(of_means >> 32));
    }
}

/* The logarithm of a ratio is a difference of these. As in libvmaf's table, a value's first 16 bits are taken as a
 * whole number, whose logarithm is rounded to a float and then to a step. */
DEVICE float bits_of(float value)
{
    const float of_first_bits = fast_log2(as_float((as_bits(value) & 0x7FFF00) | as_bits(1.0F))) + 15;
    return float_from(as_bits(value) >> 23, 0) * VIF_BIT + round_down(of_first_bits * VIF_BIT + 0.5F);
}

DEVICE void add_sample(int reference, int distorted, int covariance, float gain_limit, float (&sums)[VIF_SUMS])
{
    const auto offered = static_cast<float>(reference);
    const auto seen = static_cast<float>(larger(distorted, 0));
    const auto common = static_cast<float>(covariance);
    const float gain = common * fast_reciprocal(offered);
    const float noise = round_down(larger(fused(-gain, common, seen), 0.0F)) + NOISE;
    const float limited = smaller(gain, gain_limit);
    const float kept = bits_of(limited * limited * offered + noise) - bits_of(noise);
    const float available = bits_of(offered + NOISE) - bits_of(NOISE);

    const bool flat = reference < NOISE;
    sums[VIF_KEPT_INFORMATION] += !flat && covariance > 0 && distorted > 0 ? kept : 0;
    sums[VIF_OFFERED_INFORMATION] += flat ? 0 : available;
    sums[VIF_FLAT_SAMPLES] += flat ? 1.0F : 0;
    sums[VIF_FLAT_VARIANCE] += flat ? seen : 0;
}

DEVICE void measure_run(const VifParams &params, const Words4 *planes, float (&sums)[VIF_SUMS])
{
    const int row = thread_x() % VIF_TILE_HEIGHT;
    const int column = thread_x() / VIF_TILE_HEIGHT * RUN;
    const int remaining = params.width - block_x() * VIF_TILE_WIDTH - column;
    if (column >= VIF_TILE_WIDTH || remaining <= 0 || block_y() * VIF_TILE_HEIGHT + row >= params.height)
        return;

    const Words4 *start = planes + row * ROW_VECTORS + column / 4;
    uint32_t reference_means[RUN], distorted_means[RUN];
    int reference[RUN], distorted[RUN], covariances[RUN];
    filter_means_across(start + MEANS * PLANE_VECTORS, reference_means, distorted_means);
    find_covariances(start + REFERENCE_SQUARES * PLANE_VECTORS, reference_means, reference_means, reference);
    find_covariances(start + DISTORTED_SQUARES * PLANE_VECTORS, distorted_means, distorted_means, distorted);
    find_covariances(start + PRODUCTS * PLANE_VECTORS, reference_means, distorted_means, covariances);
    UNROLL
    for (int i = 0; i < RUN; i++) {
        if (i < remaining)
            add_sample(reference[i], distorted[i], covariances[i], params.gain_limit, sums);
    }
}

KERNEL(KERNEL_NAME, VifParams, VIF_THREADS, 3)
{
    SHARED(Words4, planes, PLANES * PLANE_VECTORS);
    SHARED(uint32_t, halving, VIF_TILE_HEIGHT / 2 * VIF_THREADS);
    if (block_x() * VIF_TILE_WIDTH + thread_x() < params.width + SPAN)
        filter_down(params, planes, halving);
    barrier();
    if (HALVES)
        store_halved(params, halving);
    float sums[VIF_SUMS] = {};
    measure_run(params, planes, sums);
    add_to_sums<VIF_THREADS>(params.sums, thread_x(), sums);
}
