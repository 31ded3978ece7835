/* A running sum from the right, where the stretches are short: a float's error then stays small beside each sum. */
#include "mix.h"
#include "pairs.cuh"

#define WARP_BYTES (32 * VECTOR_ALIGNMENT)

/* Zeroes what lies past the end of the row. */
DEVICE Words4 first_bytes(Words4 vector, int count)
{
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int kept = count - 4 * i;
        vector.word[i] &= kept >= 4 ? ~0U : (1U << 8 * larger(kept, 0)) - 1;
    }
    return vector;
}

/* What the sum gains at each of a thread's samples: the one there, less the one that drops out. */
template <int Bytes, int Count>
DEVICE void read_changes(const MixBlurredParams &params, const PlanePair &plane, int y, int left, int reach,
                         float (&changes)[Count])
{
    Straddle loaded[2][2];
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int start = left + i % 2 * reach;
        const DeviceAddress address = row_address(plane.sources[i / 2], y) + start;
        if (i % 2)
            loaded[i / 2][1] = load_straddle(address, 0, smaller(plane.row_bytes - start, VECTOR_ALIGNMENT));
        else
            loaded[i / 2][0].low = start < plane.row_bytes ? load<Words4>(address) : Words4{};
    }
    UNROLL
    for (int source = 0; source < 2; source++) {
        const Words4 here = plain_codes<Bytes>(params.pair, first_bytes(loaded[source][0].low, plane.row_bytes - left));
        const Words4 there =
            plain_codes<Bytes>(params.pair, first_bytes(joined(loaded[source][1]), plane.row_bytes - left - reach));
        UNROLL
        for (int i = 0; i < Count; i++) {
            const float change = raised_sample<Bytes>(here, i / 4, i % 4) - raised_sample<Bytes>(there, i / 4, i % 4);
            changes[i] = source ? changes[i] + change * (1 - params.share) : change * params.share;
        }
    }
}

/* Returns the total of `own` over the later threads and of `carried`, to which it adds the whole warp's. */
DEVICE float total_after(float own, float &carried)
{
    float total = own;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const float later = from_neighbour(total, distance);
        total += thread_x() + distance < 32 ? later : 0;
    }
    const float after = total - own + carried;
    carried += from_lane(total, 0);
    return after;
}

template <int Bytes, int Period>
DEVICE void blur_row(const MixBlurredParams &params, const PlanePair &plane, int y)
{
    constexpr int count = VECTOR_ALIGNMENT / Bytes;
    const int length = (params.pixels + plane.shift_x) >> plane.shift_x;
    float carried[Period] = {};
    UNROLL_BY(1)
    for (int start = (plane.row_bytes - 1) / WARP_BYTES * WARP_BYTES; start >= 0; start -= WARP_BYTES) {
        const int left = start + thread_x() * VECTOR_ALIGNMENT;
        float sums[count];
        read_changes<Bytes>(params, plane, y, left, length * Period * Bytes, sums);
        UNROLL
        for (int i = count - Period - 1; i >= 0; i--)
            sums[i] += sums[i + Period];
        float after[Period];
        UNROLL
        for (int i = 0; i < Period; i++)
            after[i] = total_after(sums[i], carried[i]);
        const float to_the_end = (plane.row_bytes - left) / (Period * Bytes);
        Words4 codes = {};
        UNROLL
        for (int i = 0; i < count; i++) {
            const float weight = fast_reciprocal(smaller(to_the_end - i / Period, static_cast<float>(length)));
            push_code<Bytes>(codes, i / 4, as_bits((sums[i] + after[i % Period]) * weight + whole_origin));
        }
        store_part(row_address(plane.target, y) + left, stored_codes<Bytes>(params.pair, codes), 0,
                   plane.row_bytes - left);
    }
}

template <int Bytes>
DEVICE void blur_row(const MixBlurredParams &params, const PlanePair &plane, int y)
{
    if (plane.pixel_shift == 0)
        blur_row<Bytes, 1>(params, plane, y);
    else if (plane.pixel_shift == 1)
        blur_row<Bytes, 2>(params, plane, y);
    else
        blur_row<Bytes, 4>(params, plane, y);
}

KERNEL(KERNEL_NAME, MixBlurredParams, 32 * BLURRED_WARPS, 7)
{
    const PlanePair &plane = params.pair.planes[block_z()];
    const int y = block_x() * BLURRED_WARPS + thread_y();
    if (y >= plane.rows)
        return;
    if (params.pair.bytes == 1)
        blur_row<1>(params, plane, y);
    else
        blur_row<2>(params, plane, y);
}
