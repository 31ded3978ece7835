/* Adds up the largest contrasts of each scale, exactly. Each launch but the last tallies one more digit of the keys,
 * from which the next one learns that digit of the cutoff. The last adds up what lies above it. */
#include "cambi.cuh"

constexpr int THREADS = CAMBI_POOL_THREADS;
constexpr int WARPS = THREADS / 32;

DEVICE int thread_index()
{
    return thread_y() * 32 + thread_x();
}

DEVICE DeviceAddress cutoff_address(DeviceAddress pool, int digits)
{
    return pool + offsetof(CambiPool, cutoffs) + digits * sizeof(CambiCutoff);
}

DEVICE DeviceAddress tally_address(DeviceAddress pool, int digit, int value)
{
    return pool + offsetof(CambiPool, tallies) + (digit * CAMBI_DIGIT_VALUES + value) * sizeof(uint32_t);
}

/* The cutoff with `digit` added. Each thread looks at one of its values, from the largest down. */
DEVICE CambiCutoff narrowed(DeviceAddress pool, int digit)
{
    SHARED(uint32_t, warp_totals, WARPS);
    SHARED(CambiCutoff, found, 1);
    const Words2 before = load<Words2>(cutoff_address(pool, digit));
    const uint32_t wanted = before.word[1];
    const int value = CAMBI_DIGIT_VALUES - 1 - thread_index();
    const uint32_t own = load<uint32_t>(tally_address(pool, digit, value));

    uint32_t reached = own;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const uint32_t earlier = shuffle(reached, (thread_x() - distance) & 31);
        reached += thread_x() >= distance ? earlier : 0;
    }
    if (thread_x() == 31)
        warp_totals[thread_y()] = reached;
    if (!thread_index())
        *found = {};
    barrier();
    UNROLL
    for (int warp = 0; warp < WARPS; warp++)
        reached += warp < thread_y() ? warp_totals[warp] : 0;
    if (reached - own < wanted && wanted <= reached)
        *found = {before.word[0] << CAMBI_DIGIT_BITS | value, wanted - (reached - own)};
    barrier();
    return *found;
}

template <typename Visit>
DEVICE void visit_keys(const CambiScale &scale, Visit visit)
{
    constexpr int loads = CAMBI_POOL_BLOCK_KEYS / 4 / THREADS;
    const int vectors = scale.plane.pitch / 4 * scale.plane.height;
    for (int first = block_x() * loads * THREADS; first < vectors; first += grid_width() * loads * THREADS) {
        Words4 keys[loads] = {};
        UNROLL
        for (int i = 0; i < loads; i++) {
            const int index = first + i * THREADS + thread_index();
            if (index < vectors)
                keys[i] = load<Words4>(indexed(scale.keys, index, sizeof(Words4)));
        }
        UNROLL
        for (int i = 0; i < 4 * loads; i++)
            visit(keys[i / 4].word[i % 4]);
    }
}

DEVICE void tally_digit(const CambiScale &scale, DeviceAddress pool, int digit, uint32_t leading)
{
    SHARED(uint32_t, tallies, CAMBI_DIGIT_VALUES);
    tallies[thread_index()] = 0;
    barrier();
    const int shift = (CAMBI_DIGITS - 1 - digit) * CAMBI_DIGIT_BITS;
    visit_keys(scale, [&](uint32_t key) {
        const uint32_t value = (key >> shift) - (leading << CAMBI_DIGIT_BITS);
        if (key && value < CAMBI_DIGIT_VALUES)
            atomic_add_shared(&tallies[value], 1);
    });
    barrier();
    if (tallies[thread_index()])
        atomic_add_32(tally_address(pool, digit, thread_index()), tallies[thread_index()]);
}

DEVICE uint64_t warp_total(uint64_t value)
{
    UNROLL
    for (int distance = 16; distance; distance /= 2)
        value += from_lane(value, thread_x() ^ distance);
    return value;
}

DEVICE void add_up_above(const CambiScale &scale, DeviceAddress pool, uint32_t cutoff)
{
    SHARED(uint64_t, sums, WARPS);
    uint64_t sum = 0;
    visit_keys(scale, [&](uint32_t key) {
        const uint64_t significand = key > cutoff ? (key & 0x7FFFFF) | 0x800000 : 0;
        sum += significand * (1U << (key >> 23));
    });
    sum = warp_total(sum);
    if (!thread_x())
        sums[thread_y()] = sum;
    barrier();
    if (thread_y())
        return;
    sum = warp_total(thread_x() < WARPS ? sums[thread_x()] : 0);
    if (!thread_x() && sum) {
        atomic_add(pool + offsetof(CambiPool, low_sum), sum & 0xFFFFFFFF);
        atomic_add(pool + offsetof(CambiPool, high_sum), sum >> 32);
    }
}

KERNEL(KERNEL_NAME, CambiPoolParams, THREADS, 3)
{
    const CambiScale scale = find_scale(params.scales, [](int i) { return i == block_y(); });
    if (block_x() * CAMBI_POOL_BLOCK_KEYS >= scale.plane.pitch * scale.plane.height)
        return;
    const DeviceAddress pool = params.pools + block_y() * sizeof(CambiPool);
    const int known = params.known_digits;
    const CambiCutoff cutoff = known ? narrowed(pool, known - 1) : CambiCutoff{0, scale.pooled};
    if (!block_x() && !thread_index())
        store(cutoff_address(pool, known), Words2{{cutoff.digits, cutoff.wanted}});

    if (known == CAMBI_DIGITS)
        add_up_above(scale, pool, cutoff.digits);
    else if (cutoff.wanted)
        tally_digit(scale, pool, known, cutoff.digits);
}
