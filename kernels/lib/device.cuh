/* The one header that kernels build on. It hides the differences between nvcc, clang, NVRTC and the emulator.
 *
 * Each back end supplies these, which device_ptx.cuh describes:
 *   KERNEL(name, Params, threads, blocks), an entry point that sees `params`; `blocks` should fit one multiprocessor
 *   SHARED(type, name, count), barrier(), shuffle(), vote()
 *   thread_x(), thread_y(), block_x(), block_y(), block_z(), grid_width(), grid_height()
 *   load(), store(), load_unsigned(), store_unsigned(), atomic_add(), indexed(), all by address
 *   saturate(), smaller(), larger(), magnitude(), multiply_add_down(), fast_log2(), fast_exp2(), fast_reciprocal()
 *   fast_sqrt(), fast_rsqrt(), fast_cosine(), round_down()
 *   atomic_add_32(), atomic_max_32(), atomic_fetch_add_32(), atomic_add_shared()
 *   memory_fence(), load_fresh_32(), load_fresh_64()
 *   as_float(), as_bits(), pack_halves(), pick_bytes(), funnel_shift(), count_bits(), add_byte_distances(), raw_index()
 *   unpack_half(), add_distance(), byte_distances(), atomic_max()
 *   raw_sample() and raw_weight(), whose product is sample * weight * 2^-149 with no conversion instruction
 */
#pragma once

#include "abi.h"

struct alignas(8) Words2 {
    uint32_t word[2];
};
struct alignas(16) Words4 {
    uint32_t word[4];
};
struct alignas(16) Floats4 {
    float value[4];
};

/* 2^23, from where floats have no fraction. Adding it rounds a value and leaves that in the float's low bits. */
static constexpr float whole_origin = 0x1p23F;
static constexpr uint32_t whole_origin_bits = 0x4B000000;

#ifdef CUVF_EMULATED
#include "device_emulated.h"
#else
#include "device_ptx.cuh"
#endif

/* Calls visit(0) to visit(Count - 1), unrolled. */
template <int Count, typename Visit>
DEVICE void each(Visit visit)
{
    UNROLL
    for (int i = 0; i < Count; i++)
        visit(i);
}

DEVICE int smaller(int a, int b)
{
    return a < b ? a : b;
}

DEVICE int larger(int a, int b)
{
    return a > b ? a : b;
}

DEVICE int clamp(int value, int low, int high)
{
    return smaller(larger(value, low), high);
}

/* Taking values keeps clang from branching, or from choosing between addresses, which puts registers in memory. */
DEVICE uint32_t either(bool second, uint32_t a, uint32_t b)
{
    return second ? b : a;
}

DEVICE Floats4 load_floats(DeviceAddress address)
{
    const Words4 words = load<Words4>(address);
    return {{as_float(words.word[0]), as_float(words.word[1]), as_float(words.word[2]), as_float(words.word[3])}};
}

DEVICE uint64_t load_64(DeviceAddress address)
{
    const Words2 words = load<Words2>(address);
    return static_cast<uint64_t>(words.word[1]) << 32 | words.word[0];
}

/* shuffle() for each type of value. */
DEVICE uint32_t from_lane(uint32_t value, int lane)
{
    return shuffle(value, lane);
}

DEVICE uint64_t from_lane(uint64_t value, int lane)
{
    const uint64_t high = shuffle(static_cast<uint32_t>(value >> 32), lane);
    return high << 32 | shuffle(static_cast<uint32_t>(value), lane);
}

DEVICE float from_lane(float value, int lane)
{
    return as_float(shuffle(as_bits(value), lane));
}

/* The value that the thread `offset` places further along has, in a block whose rows are one warp each. */
DEVICE float from_neighbour(float value, int offset)
{
    return from_lane(value, (thread_x() + offset) & 31);
}

DEVICE float fast_power(float base, float exponent)
{
    return fast_exp2(fast_log2(base) * exponent);
}

/* (float)value - origin for a value below 2^23, exactly, without the slow conversion unit. */
DEVICE float float_from(uint32_t value, float origin)
{
    return as_float(value | whole_origin_bits) - (whole_origin + origin);
}

#ifndef DEVICE_HAS_DOT_PRODUCTS
/* sum + samples * weights over four unsigned bytes. These three are one instruction from sm_61 on. */
DEVICE uint32_t dot_bytes(uint32_t samples, uint32_t weights, uint32_t sum)
{
    UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        sum += (samples >> shift & 0xFF) * (weights >> shift & 0xFF);
    return sum;
}

/* The same with signed weights. */
DEVICE int dot_signed_bytes(uint32_t samples, uint32_t weights, int sum)
{
    UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        sum += static_cast<int>(samples >> shift & 0xFF) * static_cast<signed char>(weights >> shift);
    return sum;
}

/* The same for two 16-bit samples and the two low, unsigned bytes of `weights`. */
DEVICE uint32_t dot_shorts(uint32_t samples, uint32_t weights, uint32_t sum)
{
    return sum + (samples & 0xFFFF) * (weights & 0xFF) + (samples >> 16) * (weights >> 8 & 0xFF);
}
#endif
