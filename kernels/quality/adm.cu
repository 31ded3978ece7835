/* One scale of the detail loss and additive impairment measures (Li, Zhang, Ma and Ngan, 2011): wavelet, decoupling,
 * contrast sensitivity and masking. A thread has a few coefficients of a column, and only the masks go through shared
 * memory. All but the cubes is in libvmaf's fixed point, whose rounding shows in the scores. */
#include "adm_wavelet.cuh"

constexpr bool FIRST_SCALE = SAMPLE_BYTES != 0;
constexpr int SIDE = ADM_TILE + 2; /* masks reach one coefficient further */
constexpr int ROWS = SIDE / ADM_WARPS;
constexpr int THREADS = SIDE * ADM_WARPS;

/* The restored or the added part of a coefficient, weighed by the eye's sensitivity. */
struct Part {
    int strengths[ADM_BANDS];
    int masks_neighbours, masks_own_place;
};

DEVICE int size_of(int value)
{
    return value < 0 ? -value : value;
}

DEVICE double dot_product(const Coefficient &a, const Coefficient &b)
{
    return static_cast<float>(static_cast<int64_t>(a.bands[ADM_HORIZONTAL]) * b.bands[ADM_HORIZONTAL] +
                              static_cast<int64_t>(a.bands[ADM_VERTICAL]) * b.bands[ADM_VERTICAL]);
}

/* Within a degree, a change is taken for one of contrast. A float's products are too coarse for so small an angle. */
DEVICE bool point_the_same_way(const Coefficient &a, const Coefficient &b)
{
    constexpr double cosine_squared = 0.99969541350954794F;
    const double common = dot_product(a, b);
    return common >= 0 && common * common >= cosine_squared * dot_product(a, a) * dot_product(b, b);
}

/* seen / original, from 0 to 2^15, by the reciprocal of the original's first 15 bits. */
DEVICE int surviving_share(int original, int seen)
{
    const int size = size_of(original);
    const int length = static_cast<int>(as_bits(float_from(size >> 15, 0)) >> 23) - 126;
    const int excess = FIRST_SCALE ? 0 : larger(length, 0);
    const uint32_t reciprocal = (1U << 30) / larger((size + (1 << excess >> 1)) >> excess, 1);
    /* Capped where the share is 1 already, so that it fits a word. */
    const uint32_t alike = clamp(original < 0 ? -seen : seen, 0, 2 * smaller(size, (1 << 30) - 1));
    const uint64_t share = static_cast<uint64_t>(reciprocal) * alike + (1U << (14 + excess));
    return smaller(static_cast<int>(shifted_down(share, 15 + excess)), 1 << 15);
}

DEVICE int restore(int original, int seen, bool same_way, uint32_t gain_limit)
{
    const int share = surviving_share(original, seen);
    const int restored = FIRST_SCALE ? (share * original + (1 << 14)) >> 15
                                     : static_cast<int>((static_cast<int64_t>(share) * original + (1 << 14)) >> 15);
    const uint64_t most = indexed(0, size_of(restored), gain_limit) >> ADM_GAIN_BITS;
    const int enhanced = most < static_cast<uint32_t>(size_of(seen)) ? static_cast<int>(most) : size_of(seen);
    return !same_way ? restored : original < 0 ? -enhanced : enhanced;
}

/* How many more bits of fraction a strength has than a mask. */
DEVICE int finer_than_masks(int band)
{
    return FIRST_SCALE ? ADM_WEIGHT_BITS(true, band) - 11 : 0;
}

/* A coefficient masks a 30th of its strength next to it, and a 15th in its own place. As in libvmaf, scale 0 wraps at
 * 16 bits, and the other scales come out one too low. */
DEVICE void weigh(Part &part, int band, int value, int weight)
{
    if (FIRST_SCALE) {
        const int half = band == ADM_DIAGONAL ? 0xFFFF : 0x4000;
        const int coarse = size_of(static_cast<int16_t>((value * weight + half) >> (finer_than_masks(band) + 5)));
        part.strengths[band] = size_of(value * weight);
        part.masks_neighbours += static_cast<int16_t>((coarse * ((1 << 17) / 30) + (1 << 11)) >> 12);
        part.masks_own_place += static_cast<int16_t>((coarse * ((1 << 17) / 15) + (1 << 11)) >> 12);
    } else {
        constexpr int64_t one = int64_t{1} << 32;
        const int64_t weighed = static_cast<int64_t>(value) * weight + (1 << (ADM_WEIGHING_SHIFT - 1));
        const int strength = size_of(static_cast<int>(weighed >> ADM_WEIGHING_SHIFT));
        part.strengths[band] = strength;
        part.masks_neighbours += static_cast<int>((strength * (one / 30 + 1) - one / 2) >> 32);
        part.masks_own_place += static_cast<int>((strength * (one / 15) - one / 2) >> 32);
    }
}

DEVICE void decouple(const AdmParams &params, const Coefficient &reference, const Coefficient &distorted,
                     Part &restored, Part &added)
{
    const bool same_way = point_the_same_way(reference, distorted);
    restored = added = {};
    UNROLL
    for (int band = 0; band < ADM_BANDS; band++) {
        const int value = restore(reference.bands[band], distorted.bands[band], same_way, params.gain_limit);
        weigh(restored, band, value, params.weights[band]);
        weigh(added, band, distorted.bands[band] - value, params.weights[band]);
    }
}

DEVICE float cube(int value, float square_scale, float square_bias)
{
    const auto size = static_cast<float>(value);
    return round_down(size * size * square_scale + square_bias) * size;
}

DEVICE void add_unmasked(const Part &part, uint32_t mask, float *sums)
{
    UNROLL
    for (int band = 0; band < ADM_BANDS; band++) {
        const auto visible = static_cast<int>(part.strengths[band] - (mask << finer_than_masks(band)));
        sums[band] += cube(larger(visible, 0), 1.0F / (1 << ADM_SQUARE_SHIFT(FIRST_SCALE, band)), 0.5F);
    }
}

/* The sum over the eight places around (x, y), which is at `centre`. Edges are as in reflected(). */
DEVICE Words2 masks_around(const AdmParams &params, const Words2 *centre, int x, int y)
{
    const int across[] = {x ? -1 : 1, 0, x + 1 < params.width ? 1 : 0};
    const int down[] = {y ? -SIDE : SIDE, 0, y + 1 < params.height ? SIDE : 0};
    Words2 sum = {};
    UNROLL
    for (int i = 0; i < 9; i++) {
        if (i == 4)
            continue;
        const Words2 masks = centre[down[i / 3] + across[i % 3]];
        sum.word[0] += masks.word[0];
        sum.word[1] += masks.word[1];
    }
    return sum;
}

/* Whether a place is the block's own, and at least `border` from both ends of the band. */
DEVICE bool is_inside(int place, int block, int count, int border)
{
    return place >= larger(block * ADM_TILE, border) && place < smaller((block + 1) * ADM_TILE, count - border);
}

DEVICE bool has_inside(int block, int count, int border)
{
    return (block + 1) * ADM_TILE > border && block * ADM_TILE < count - border;
}

KERNEL(KERNEL_NAME, AdmParams, THREADS, 2)
{
    SHARED(Words2, masks, SIDE * SIDE);
    const int x = block_x() * ADM_TILE - 1 + thread_x();
    const int top = block_y() * ADM_TILE - 1 + thread_y() * ROWS;
    Coefficient reference[ROWS], distorted[ROWS];
    find_coefficients<SAMPLE_BYTES>(params, x, top, reference, distorted);
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        if (params.approximations.address && is_inside(x, block_x(), params.width, 0) &&
            is_inside(top + row, block_y(), params.height, 0))
            store(sample_address(params.approximations, x, top + row),
                  Words2{{static_cast<uint32_t>(reference[row].approximation),
                          static_cast<uint32_t>(distorted[row].approximation)}});
    }
    if (!has_inside(block_x(), params.width, params.border_x) || !has_inside(block_y(), params.height, params.border_y))
        return;

    Words2 *own_masks = masks + thread_y() * ROWS * SIDE + thread_x();
    Part restored[ROWS], added[ROWS];
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        decouple(params, reference[row], distorted[row], restored[row], added[row]);
        own_masks[row * SIDE] = {{static_cast<uint32_t>(added[row].masks_neighbours),
                                  static_cast<uint32_t>(restored[row].masks_neighbours)}};
    }
    barrier();

    float sums[ADM_PARTS * ADM_BANDS] = {};
    UNROLL
    for (int row = 0; row < ROWS; row++) {
        if (!is_inside(x, block_x(), params.width, params.border_x) ||
            !is_inside(top + row, block_y(), params.height, params.border_y))
            continue;
        const Words2 around = masks_around(params, own_masks + row * SIDE, x, top + row);
        add_unmasked(restored[row], around.word[0] + added[row].masks_own_place, sums + ADM_RESTORED * ADM_BANDS);
        add_unmasked(added[row], around.word[1] + restored[row].masks_own_place, sums + ADM_ADDED * ADM_BANDS);
        UNROLL
        for (int band = 0; band < ADM_BANDS; band++)
            sums[ADM_ORIGINAL * ADM_BANDS + band] +=
                cube(size_of(reference[row].bands[band]), params.square_scale, params.square_bias);
    }
    add_to_sums<THREADS>(params.sums, thread_y() * SIDE + thread_x(), sums);
}
