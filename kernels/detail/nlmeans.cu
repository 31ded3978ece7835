/* Non-local means. A block takes one channel of a tile. For each candidate, threads first sum squared differences down
 * the columns, then across the rows. The sums slide, so they are integers: the cost hardly depends on the patch. */
#include "detail.cuh"

#define RUN NLMEANS_RUN
#define USUAL_PATCH_RADIUS 3
#define ANY_PATCH_RADIUS (-1)
/* Both pitches are an odd number of words, as the lanes of a warp take a row each. */
#define SUMS_PITCH (NLMEANS_COLUMNS + 1)
#define STAGED_MARGIN 16
#define STAGED_PITCH (NLMEANS_COLUMNS + 2 * STAGED_MARGIN + 2)

/* A distance counts 2^18 for each halving of the weight, up to 32 halvings, which fills a float's fraction. */
#define STEPS_PER_HALVING 0x1p18F
#define MAX_DISTANCE 0x7FFFFFU
/* Differences are worked out at 2^-49 of their size, so adding this to a square leaves it in the fraction's bits. */
#define SQUARE_ORIGIN 0x1p-75F
#define WEIGHT_EXPONENT 60

DEVICE uint32_t capped(uint32_t value, uint32_t cap)
{
    return value < cap ? value : cap;
}

/* Calls use(i, start + the sum of term(i) to term(i + 2 * radius)) along a run. */
template <int Radius, typename Term, typename Use>
DEVICE void slide(int radius, uint32_t start, Term term, Use use)
{
    uint32_t sum = start;
    if constexpr (Radius == ANY_PATCH_RADIUS) {
        for (int i = 0; i < 2 * radius; i++)
            sum += term(i);
    } else {
        UNROLL
        for (int i = 0; i < 2 * Radius; i++)
            sum += term(i);
    }
    UNROLL
    for (int i = 0; i < RUN; i++) {
        sum += term(i + 2 * radius);
        use(i, sum);
        sum -= term(i);
    }
}

/* at(x, y) is a stored sample, counted from the tile's corner. put(x, y, value) takes a result from 0 to 1. */
template <int Radius, typename Reader, typename Writer>
DEVICE void denoise(const DetailParams &params, const NlmeansSettings &settings, uint32_t *sums, int width, int rows,
                    Reader at, Writer put)
{
    constexpr bool fixed = Radius != ANY_PATCH_RADIUS;
    const int radius = fixed ? Radius : settings.patch_radius;
    const float scale = raw_weight(settings.falloff * 0x1p109F);

    const int column = thread_x() % NLMEANS_COLUMNS;
    const int strip = thread_x() / NLMEANS_COLUMNS * RUN;
    const bool sums_down = column < width + 2 * radius && strip < rows;
    const auto in_column = [&](int x, int y) { return raw_sample(at(column - radius + x, strip - radius + y)); };
    float own_column[fixed ? RUN + 2 * Radius : 1] = {};
    if constexpr (fixed) {
        UNROLL
        for (int i = 0; i < RUN + 2 * Radius; i++)
            own_column[i] = in_column(0, i) * scale;
    }

    const int row = thread_x() % NLMEANS_ROWS;
    const int first = thread_x() / NLMEANS_ROWS * RUN;
    const bool sums_across = first < width && row < rows;
    float own[RUN], changes[RUN] = {}, weights[RUN] = {};
    UNROLL
    for (int i = 0; i < RUN; i++)
        own[i] = raw_sample(at(first + i, row));

    const auto sum_down = [&](int x, int y) {
        const auto square = [&](int i) {
            const float difference =
                (fixed ? own_column[fixed ? i : 0] : in_column(0, i) * scale) - in_column(x, y + i) * scale;
            return capped(as_bits(difference * difference + SQUARE_ORIGIN), as_bits(SQUARE_ORIGIN) + MAX_DISTANCE);
        };
        slide<Radius>(radius, -as_bits(SQUARE_ORIGIN) * (2 * radius + 1), square, [&](int i, uint32_t sum) {
            sums[(strip + i) * SUMS_PITCH + column] = fixed ? sum : capped(sum, MAX_DISTANCE);
        });
    };
    const auto sum_across = [&](int x, int y) {
        const auto column_sum = [&](int i) { return sums[row * SUMS_PITCH + first + i]; };
        slide<Radius>(radius, whole_origin_bits, column_sum, [&](int i, uint32_t sum) {
            const float distance = as_float(capped(sum, whole_origin_bits + MAX_DISTANCE));
            const float weight =
                fast_exp2(distance * (-1 / STEPS_PER_HALVING) + (whole_origin / STEPS_PER_HALVING + WEIGHT_EXPONENT));
            weights[i] += weight;
            changes[i] += (raw_sample(at(first + i + x, row + y)) - own[i]) * raw_weight(weight);
        });
    };
    UNROLL_BY(1)
    for (int y = -settings.search_radius; y <= settings.search_radius; y++) {
        UNROLL_BY(1)
        for (int x = -settings.search_radius; x <= settings.search_radius; x++) {
            if (sums_down)
                sum_down(x, y);
            barrier();
            if (sums_across)
                sum_across(x, y);
            barrier();
        }
    }

    /* A raw product is 2^-149 of its value, which no one float can undo. */
    UNROLL
    for (int i = 0; i < RUN; i++) {
        const float mean = own[i] * raw_weight(0x1p100F) + changes[i] * 0x1p100F * fast_reciprocal(weights[i]);
        if (sums_across && first + i < width)
            put(first + i, row, mean * (0x1p49F * params.unit));
    }
}

DEVICE void store_sample(const DetailParams &params, DeviceAddress address, uint32_t sample)
{
    if (params.quantiser.bytes == 1)
        store_unsigned<1>(address, sample);
    else
        store_unsigned<2>(address, sample);
}

DEVICE void denoise_tile(const DetailParams &params, const DetailJob &job, uint32_t *sums, uint16_t *staged, int top)
{
    const NlmeansSettings &settings = job.settings.nlmeans;
    const int column = job.first_column + block_x();
    const int offset = (column & ((1 << job.channel_shift) - 1)) * params.quantiser.bytes;
    const int left = (column >> job.channel_shift) * job.tile_samples;
    const int width = smaller(job.tile_samples, job.width - left);
    const int rows = smaller(NLMEANS_ROWS, job.rows - top);
    const auto address = [&](const SampleGrid &grid, int x, int y) {
        return byte_address(grid, (left + x) * grid.step + offset, top + y);
    };
    if (job.other_bytes[offset / 4] >> offset % 4 * 8 & 1) {
        for (int y = thread_x() / WARP_LANES; y < rows; y += DETAIL_WARPS) {
            for (int x = thread_x() % WARP_LANES; x < width; x += WARP_LANES)
                store_sample(params, address(job.target, x, y), load_sample(params, address(job.others, x, y)));
        }
        return;
    }

    const SampleGrid source = {job.source.address + offset, job.source.pitch, job.source.step};
    const auto in_memory = [&](int x, int y) { return nearest_sample(params, job, source, left + x, top + y); };
    const auto put = [&](int x, int y, float value) {
        const uint32_t code = raw_index(saturate(value), static_cast<uint32_t>(params.quantiser.highest_code));
        store_sample(params, address(job.target, x, y), code << params.quantiser.shift);
    };
    const int margin = settings.patch_radius + settings.search_radius;
    if (margin > STAGED_MARGIN) {
        denoise<ANY_PATCH_RADIUS>(params, settings, sums, width, rows, in_memory, put);
        return;
    }

    for (int y = thread_x() / WARP_LANES; y < rows + 2 * margin; y += DETAIL_WARPS) {
        for (int x = thread_x() % WARP_LANES; x < width + 2 * margin; x += WARP_LANES)
            staged[y * STAGED_PITCH + x] = in_memory(x - margin, y - margin);
    }
    barrier();
    const auto in_tile = [&](int x, int y) { return staged[(y + margin) * STAGED_PITCH + x + margin]; };
    if (settings.patch_radius == USUAL_PATCH_RADIUS)
        denoise<USUAL_PATCH_RADIUS>(params, settings, sums, width, rows, in_tile, put);
    else
        denoise<ANY_PATCH_RADIUS>(params, settings, sums, width, rows, in_tile, put);
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 2)
{
    /* A run that ends past the tile reads on, and its surplus is dropped. */
    SHARED(uint32_t, sums, NLMEANS_ROWS * SUMS_PITCH + RUN);
    SHARED(uint16_t, staged, (NLMEANS_ROWS + 2 * STAGED_MARGIN) * STAGED_PITCH);
    run_tile(params, [&](const DetailJob &job, int, int top) { denoise_tile(params, job, sums, staged, top); });
}
