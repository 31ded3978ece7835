#include "kernels/lib/device.cuh"
#include "primitives.h"

#define PUT(field, value) store_unsigned<4>(own + offsetof(PrimitiveCase, field), value)
#define TOTAL(field) (params.totals + offsetof(PrimitiveTotals, field))

KERNEL(KERNEL_NAME, PrimitivesParams, PRIMITIVES_THREADS, 1)
{
    const DeviceAddress own = indexed(params.cases, block_y() * PRIMITIVES_THREADS + thread_x(), sizeof(PrimitiveCase));
    const uint32_t a = load_fresh_32(own);
    const uint32_t b = load_fresh_64(own) >> 32;
    const float x = as_float(load_fresh_32(own + offsetof(PrimitiveCase, x)));
    PUT(funnel, funnel_shift(a, b, thread_x()));
    PUT(distances, add_byte_distances(a, b, 7));
    PUT(dot, dot_bytes(a, b, 7));
    PUT(signed_dot, dot_signed_bytes(a, b, 7));
    PUT(shorts_dot, dot_shorts(a, b, 7));
    PUT(bits, count_bits(a));
    PUT(halves, pack_halves(x, x * 0x1p-16F));
    PUT(votes, vote(a > b));
    PUT(root, as_bits(fast_sqrt(magnitude(x))));
    PUT(inverse_root, as_bits(fast_rsqrt(1 + magnitude(x))));
    PUT(cosine, as_bits(fast_cosine(x)));
    PUT(floor, as_bits(round_down(x)));
    atomic_max_32(TOTAL(largest), a);

    SHARED(uint32_t, sum, 1);
    if (thread_x() == 0)
        sum[0] = 0;
    barrier();
    atomic_add_shared(sum, a);
    barrier();
    if (thread_x() != 0)
        return;
    atomic_add_32(TOTAL(sum), sum[0]);
    memory_fence();
    if (static_cast<int>(atomic_fetch_add_32(TOTAL(blocks_done), 1)) == grid_height() - 1) {
        store_unsigned<4>(TOTAL(sum_seen_last), load_fresh_32(TOTAL(sum)));
        store_unsigned<4>(TOTAL(grid_height), grid_height() + block_z());
    }
}
