/* Enough of CUDA C++ for the host's compiler to build a user's kernel file for the emulator. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emulated_thread.h"

#define CUVF_EMULATED
static EmulatedThread *cuvf_thread_;

#define CUVF_EXPORT_(...)                               \
    extern "C" {                                        \
    __attribute__((visibility("default"))) __VA_ARGS__; \
    }
#define CUVF_GLOBAL_(name, Arguments)                                                              \
    static void cuvf_global_##name(const Arguments &arguments);                                    \
    static void cuvf_run_##name(EmulatedThread *thread, const void *arguments)                     \
    {                                                                                              \
        cuvf_thread_ = thread;                                                                     \
        cuvf_global_##name(*static_cast<const Arguments *>(arguments));                            \
    }                                                                                              \
    CUVF_EXPORT_(EmulatedKernel cuvf_emulated_##name = {cuvf_run_##name, sizeof(Arguments), 1024}) \
    static void cuvf_global_##name(const Arguments &arguments)

#define __host__
#define __device__
#define __global__
#define __constant__
#define __forceinline__ inline
/* Blocks run one at a time. */
#define __shared__ static

#define CUVF_VECTORS_(name, T)                        \
    struct name##2                                    \
    {                                                 \
        T x, y;                                       \
    };                                                \
    struct name##3                                    \
    {                                                 \
        T x, y, z;                                    \
    };                                                \
    struct name##4                                    \
    {                                                 \
        T x, y, z, w;                                 \
    };                                                \
    inline name##2 make_##name##2(T x, T y)           \
    {                                                 \
        return {x, y};                                \
    }                                                 \
    inline name##3 make_##name##3(T x, T y, T z)      \
    {                                                 \
        return {x, y, z};                             \
    }                                                 \
    inline name##4 make_##name##4(T x, T y, T z, T w) \
    {                                                 \
        return {x, y, z, w};                          \
    }
CUVF_VECTORS_(float, float)
CUVF_VECTORS_(int, int)
CUVF_VECTORS_(uint, unsigned)
CUVF_VECTORS_(ushort, unsigned short)
CUVF_VECTORS_(uchar, unsigned char)

#define threadIdx make_uint3(cuvf_thread_->thread_x, cuvf_thread_->thread_y, 0)
#define blockIdx make_uint3(cuvf_thread_->block_x, cuvf_thread_->block_y, 0)
#define blockDim make_uint3(cuvf_thread_->block_width, cuvf_thread_->block_height, 1)
#define gridDim make_uint3(cuvf_thread_->grid_width, cuvf_thread_->grid_height, 1)
#define __syncthreads() cuvf_thread_->barrier()
#define __threadfence() (void)0
#define __trap() __builtin_trap()
#define __ldg(pointer) (*(pointer))
#define malloc(size) cuvf_thread_->allocate(size)
#define free(memory) cuvf_thread_->release(memory)

#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __popc __builtin_popcount
#define __float_as_uint(value) __builtin_bit_cast(unsigned, static_cast<float>(value))
#define __uint_as_float(bits) __builtin_bit_cast(float, static_cast<unsigned>(bits))
#define __float2int_rn(value) static_cast<int>(lrintf(value))

template <typename A, typename B>
inline auto min(A a, B b)
{
    return a < b || b != b ? a : b;
}

template <typename A, typename B>
inline auto max(A a, B b)
{
    return a > b || b != b ? a : b;
}

inline float rsqrtf(float value)
{
    return 1 / sqrtf(value);
}

inline float __fdividef(float a, float b)
{
    return a / b;
}

inline float __saturatef(float value)
{
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++, selector >>= 4)
        result |= ((selector & 4 ? high : low) >> 8 * (selector & 3) & 0xFF) << 8 * i;
    return result;
}

#define CUVF_ATOMIC_(name, result)         \
    template <typename T, typename Value>  \
    inline T name(T *place, Value operand) \
    {                                      \
        const T before = *place;           \
        const T value = operand;           \
        *place = result;                   \
        return before;                     \
    }
CUVF_ATOMIC_(atomicAdd, before + value)
CUVF_ATOMIC_(atomicSub, before - value)
CUVF_ATOMIC_(atomicMin, min(before, value))
CUVF_ATOMIC_(atomicMax, max(before, value))
CUVF_ATOMIC_(atomicOr, before | value)
CUVF_ATOMIC_(atomicAnd, (before & value))
CUVF_ATOMIC_(atomicExch, value)

/* These take whole warps and 32-bit values. */
#define __ballot_sync(mask, condition) cuvf_thread_->vote(condition)

template <typename T>
inline T __shfl_sync(unsigned, T value, int lane)
{
    return __builtin_bit_cast(T, cuvf_thread_->shuffle(__builtin_bit_cast(unsigned, value), lane));
}

inline int cuvf_lane_()
{
    return (cuvf_thread_->thread_y * cuvf_thread_->block_width + cuvf_thread_->thread_x) % 32;
}

template <typename T>
inline T __shfl_xor_sync(unsigned mask, T value, int bits)
{
    return __shfl_sync(mask, value, cuvf_lane_() ^ bits);
}

template <typename T>
inline T __shfl_down_sync(unsigned mask, T value, int distance)
{
    return __shfl_sync(mask, value, cuvf_lane_() + (cuvf_lane_() + distance < 32 ? distance : 0));
}
