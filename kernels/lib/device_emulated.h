/* The host back end of kernels/lib/device.cuh. */
#pragma once

#include <cmath>
#include <cstring>

#include "emulated_thread.h"

static EmulatedThread *emulated;

#define DEVICE static inline
#define UNROLL
#define UNROLL_BY(count)
#define SHARED(type, name, count)     \
    static const char name##_tag = 0; \
    type *const name = static_cast<type *>(emulated->shared_memory(&name##_tag, sizeof(type) * (count)))

#define EMULATED_KERNEL(name, Params, threads)                                         \
    static void name##_body(const Params &params);                                     \
    static void name##_run(EmulatedThread *thread, const void *params)                 \
    {                                                                                  \
        emulated = thread;                                                             \
        name##_body(*static_cast<const Params *>(params));                             \
    }                                                                                  \
    extern "C" __attribute__((visibility("default")))                                  \
    const EmulatedKernel cuvf_emulated_##name = {name##_run, sizeof(Params), threads}; \
    static void name##_body(const Params &params)
#define KERNEL(name, Params, threads, blocks) EMULATED_KERNEL(name, Params, threads)

DEVICE int thread_x()
{
    return emulated->thread_x;
}

DEVICE int thread_y()
{
    return emulated->thread_y;
}

DEVICE int block_x()
{
    return emulated->block_x;
}

DEVICE int block_y()
{
    return emulated->block_y;
}

DEVICE int block_z()
{
    return emulated->block_z;
}

DEVICE int grid_height()
{
    return emulated->grid_height;
}

DEVICE int grid_width()
{
    return emulated->grid_width;
}

DEVICE void barrier()
{
    emulated->barrier();
}

DEVICE uint32_t shuffle(uint32_t value, int lane)
{
    return emulated->shuffle(value, lane);
}

DEVICE uint32_t vote(bool condition)
{
    return emulated->vote(condition);
}

DEVICE float as_float(uint32_t bits)
{
    return __builtin_bit_cast(float, bits);
}

DEVICE uint32_t as_bits(float value)
{
    return __builtin_bit_cast(uint32_t, value);
}

/* As on the GPU, a NaN loses to a number. */
DEVICE float smaller(float a, float b)
{
    return a < b || std::isnan(b) ? a : b;
}

DEVICE float larger(float a, float b)
{
    return a > b || std::isnan(b) ? a : b;
}

DEVICE float saturate(float value)
{
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

DEVICE float fast_log2(float value)
{
    return std::log2(value);
}

DEVICE float fast_exp2(float value)
{
    return value < -126 ? 0 : std::exp2(value);
}

DEVICE float fast_reciprocal(float value)
{
    return 1 / value;
}

DEVICE float fast_sqrt(float value)
{
    return std::sqrt(value);
}

DEVICE float fast_rsqrt(float value)
{
    return 1 / std::sqrt(value);
}

DEVICE float fast_cosine(float value)
{
    return std::cos(value);
}

DEVICE float round_down(float value)
{
    return std::floor(value);
}

DEVICE uint32_t half_bits(float value)
{
    const uint32_t sign = as_bits(value) >> 16 & 0x8000;
    if (!(std::fabs(value) < 65520))
        return std::isnan(value) ? 0x7FFF : sign | 0x7C00;
    /* Counted in the exponent's own steps, so that rounding up carries into it. */
    const int exponent = std::fabs(value) < 0x1p-14F ? -14 : std::ilogb(value);
    const auto steps = static_cast<uint32_t>(std::nearbyint(std::ldexp(std::fabs(value), 10 - exponent)));
    return sign | (((exponent + 14) << 10) + steps);
}

DEVICE uint32_t pack_halves(float low, float high)
{
    return half_bits(low) | half_bits(high) << 16;
}

DEVICE float unpack_half(uint32_t halves, int index)
{
    const uint32_t bits = halves >> 16 * index;
    const uint32_t fields = (bits & 0x7FFF) << 13;
    const float size = (bits & 0x7C00) == 0x7C00 ? as_float(fields | 0x7F800000) : as_float(fields) * 0x1p112F;
    return bits & 0x8000 ? -size : size;
}

DEVICE int count_bits(uint32_t value)
{
    return __builtin_popcount(value);
}

DEVICE uint32_t funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
{
    return static_cast<uint32_t>((static_cast<uint64_t>(high) << 32 | low) >> bits % 32);
}

DEVICE int add_distance(int a, int b, int sum)
{
    return sum + std::abs(a - b);
}

DEVICE uint32_t add_byte_distances(uint32_t a, uint32_t b, uint32_t sum)
{
    for (int shift = 0; shift < 32; shift += 8)
        sum += std::abs(static_cast<int>(a >> shift & 0xFF) - static_cast<int>(b >> shift & 0xFF));
    return sum;
}

DEVICE uint32_t byte_distances(uint32_t a, uint32_t b)
{
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8)
        result |= add_byte_distances(a >> shift & 0xFF, b >> shift & 0xFF, 0) << shift;
    return result;
}

DEVICE float magnitude(float value)
{
    return std::fabs(value);
}

/* For results that are not negative. */
DEVICE float multiply_add_down(float a, float b, float c)
{
    const double exact = static_cast<double>(a) * b + c;
    const float nearest = static_cast<float>(exact);
    return as_float(as_bits(nearest) - (nearest > exact));
}

DEVICE DeviceAddress indexed(DeviceAddress base, uint32_t index, uint32_t size)
{
    return base + static_cast<uint64_t>(index) * size;
}

DEVICE __attribute__((always_inline)) uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    const uint64_t bytes = static_cast<uint64_t>(high) << 32 | low;
    uint32_t result = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        const uint32_t nibble = selector >> 4 * i & 15;
        const uint32_t byte = bytes >> 8 * (nibble & 7) & 0xFF;
        result |= (nibble & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
    }
    return result;
}

/* The same values as on the GPU, without subnormals, which some CPUs are a hundred times slower at. */
DEVICE float raw_sample(uint32_t value)
{
    return static_cast<float>(value);
}

DEVICE float raw_weight(float weight)
{
    return static_cast<float>(weight * 0x1p-149);
}

DEVICE uint32_t raw_index(float x, uint32_t intervals)
{
    return as_bits(x * static_cast<float>(intervals) + whole_origin) & 0x7FFFFF;
}

/* The host address of a valid access, or null. */
static inline void *accessible(DeviceAddress address, size_t size, bool write)
{
    const EmulatedRegion &region = emulated->allowed[emulated_region_slot(address)];
    const bool known = address >= region.begin && address + size <= region.end && address % size == 0;
    return known || emulated->check_access(address, size, write) ? reinterpret_cast<void *>(address) : nullptr;
}

template <typename T>
DEVICE T load(DeviceAddress address)
{
    T value = {};
    if (const void *memory = accessible(address, sizeof(T), false))
        std::memcpy(&value, memory, sizeof(T));
    return value;
}

template <typename T>
DEVICE void store(DeviceAddress address, T value)
{
    if (void *memory = accessible(address, sizeof(T), true))
        std::memcpy(memory, &value, sizeof(T));
}

template <int Bytes>
DEVICE uint32_t load_unsigned(DeviceAddress address)
{
    return Bytes == 1 ? load<uint8_t>(address) : Bytes == 2 ? load<uint16_t>(address) : load<uint32_t>(address);
}

template <int Bytes>
DEVICE void store_unsigned(DeviceAddress address, uint32_t value)
{
    if (void *memory = accessible(address, Bytes, true))
        std::memcpy(memory, &value, Bytes);
}

DEVICE void atomic_add(DeviceAddress address, uint64_t value)
{
    store(address, load<uint64_t>(address) + value);
}

DEVICE void atomic_max(DeviceAddress address, uint64_t value)
{
    if (value > load<uint64_t>(address))
        store(address, value);
}

DEVICE uint32_t atomic_fetch_add_32(DeviceAddress address, uint32_t value)
{
    const uint32_t before = load<uint32_t>(address);
    store(address, before + value);
    return before;
}

DEVICE void atomic_add_32(DeviceAddress address, uint32_t value)
{
    atomic_fetch_add_32(address, value);
}

DEVICE void atomic_max_32(DeviceAddress address, uint32_t value)
{
    if (value > load<uint32_t>(address))
        store(address, value);
}

DEVICE void atomic_add_shared(uint32_t *total, uint32_t value)
{
    *total += value;
}

DEVICE void memory_fence()
{
}

DEVICE uint32_t load_fresh_32(DeviceAddress address)
{
    return load<uint32_t>(address);
}

DEVICE uint64_t load_fresh_64(DeviceAddress address)
{
    return load<uint64_t>(address);
}
