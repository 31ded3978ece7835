/* The one header that kernels build on. It hides the differences between nvcc, clang, NVRTC and the emulator.
 *
 * Each back end supplies these, which device_ptx.cuh describes:
 *   KERNEL(name, Params, threads, blocks), an entry point that sees `params`; `blocks` should fit one multiprocessor
 *   SHARED(type, name, count), barrier(), shuffle()
 *   thread_x(), thread_y(), block_x(), block_y(), grid_width()
 *   load(), store(), load_unsigned(), store_unsigned(), atomic_add(), texture_2d(), indexed(), all by address
 *   saturate(), smaller(), larger(), magnitude(), multiply_add_down(), fast_log2(), fast_exp2(), fast_reciprocal()
 *   as_float(), as_bits(), pick_bytes(), raw_index()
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

#ifdef CUVF_EMULATED
#include "hwctx/emulator/device_emulated.h"
#else
#include "device_ptx.cuh"
#endif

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

DEVICE Floats4 load_floats(DeviceAddress address)
{
    const Words4 words = load<Words4>(address);
    return {{as_float(words.word[0]), as_float(words.word[1]), as_float(words.word[2]), as_float(words.word[3])}};
}

DEVICE float fast_power(float base, float exponent)
{
    return fast_exp2(fast_log2(base) * exponent);
}

/* (float)value - origin for a value below 2^23, exactly, without the slow conversion unit. */
DEVICE float float_from(uint32_t value, float origin)
{
    return as_float(value | 0x4B000000U) - (8388608.0F + origin);
}
