/* The host back end of kernels/lib/matrices.cuh. */
#pragma once

typedef uintptr_t SharedAddress;

DEVICE SharedAddress shared_address(const void *memory)
{
    return reinterpret_cast<SharedAddress>(memory);
}

DEVICE void store_shared(SharedAddress address, uint32_t value)
{
    *reinterpret_cast<uint32_t *>(address) = value;
}

DEVICE Words4 load_shared(SharedAddress address)
{
    Words4 value;
    std::memcpy(&value, reinterpret_cast<const void *>(address), sizeof(value));
    return value;
}

DEVICE void warp_barrier()
{
    vote(true);
}

DEVICE void prefetch(DeviceAddress address)
{
    load<uint32_t>(address);
}

DEVICE void barrier_of_roles(int)
{
    barrier();
}

DEVICE uint32_t kept_if_any(uint32_t value, uint32_t flags, uint32_t mask)
{
    return flags & mask ? value : 0;
}

DEVICE uint32_t add_halves(uint32_t a, uint32_t b)
{
    return pack_halves(unpack_half(a, 0) + unpack_half(b, 0), unpack_half(a, 1) + unpack_half(b, 1));
}

DEVICE uint32_t pack_leaking(float low, float high, uint32_t slopes)
{
    const uint32_t halves = pack_halves(low, high);
    const auto leaked = [&](int i) {
        return unpack_half(halves, i) * ((i ? high : low) < 0 ? unpack_half(slopes, i) : 1);
    };
    return pack_halves(leaked(0), leaked(1));
}

struct MatrixLoad {
    SharedAddress row;
    Words4 value;
};

template <int Depth>
DEVICE Words4 load_matrices(SharedAddress row)
{
    MatrixLoad own = {row, {}};
    emulated->as_a_warp(&own, [](void *const *lanes) {
        for (int i = 0; i < 16 * Depth; i++) {
            const Words4 cell = load_shared(static_cast<MatrixLoad *>(lanes[i])->row);
            for (int k = 0; k < 4; k++)
                static_cast<MatrixLoad *>(lanes[i % 8 * 4 + k])->value.word[i / 8] = cell.word[k];
        }
    });
    return own.value;
}

struct MatrixProduct {
    Words4 a;
    Words2 b;
    Floats4 sums;
};

DEVICE const float *values_of_halves()
{
    static float values[1 << 16];
    if (!values[0x3C00]) {
        for (uint32_t bits = 0; bits < 1 << 16; bits++)
            values[bits] = unpack_half(bits, 0);
    }
    return values;
}

/* Its indexes are fixed, and checking them would take most of a sanitized run. */
template <int Depth>
__attribute__((no_sanitize("address", "undefined"))) static void multiply_matrices(void *const *lanes)
{
    typedef float Row __attribute__((vector_size(32)));
    const float *values = values_of_halves();
    float a[16][8 * Depth];
    Row b[8 * Depth];
    for (int lane = 0; lane < 32; lane++) {
        const MatrixProduct &own = *static_cast<MatrixProduct *>(lanes[lane]);
#pragma GCC unroll 4
        for (int i = 0; i < 2 * Depth; i++) {
            const int term = i / 2 * 8 + lane % 4 * 2 + i % 2;
            const int shift = i % 2 * 16;
            a[lane / 4][term] = values[own.a.word[i / 2 * 2] >> shift & 0xFFFF];
            a[lane / 4 + 8][term] = values[own.a.word[i / 2 * 2 + 1] >> shift & 0xFFFF];
            b[term][lane / 4] = values[own.b.word[i / 2] >> shift & 0xFFFF];
        }
    }
    for (int row = 0; row < 16; row++) {
        Row sums = {};
        for (int term = 0; term < 8 * Depth; term++)
            sums += a[row][term] * b[term];
        for (int column = 0; column < 8; column++)
            static_cast<MatrixProduct *>(lanes[row % 8 * 4 + column / 2])->sums.value[row / 8 * 2 + column % 2] +=
                sums[column];
    }
}

template <int Depth>
static __attribute__((noinline)) Floats4 multiply_add(Words4 a, Words2 b, Floats4 sums)
{
    MatrixProduct own = {a, b, sums};
    emulated->as_a_warp(&own, multiply_matrices<Depth>);
    return own.sums;
}

DEVICE Words4 start_copy(SharedAddress, DeviceAddress from, bool is_wanted)
{
    return is_wanted ? load<Words4>(from) : Words4{};
}

DEVICE void land_copy(SharedAddress to, Words4 carried)
{
    std::memcpy(reinterpret_cast<void *>(to), &carried, sizeof(carried));
}

DEVICE void end_copies()
{
}

template <int Left>
DEVICE void await_copies()
{
}
