/* Tensor cores, and the moves through shared memory that feed them. A variant that includes this lists
 * -DTENSOR_CORES, and is built for Turing and later.
 *
 * A warp holds an 8x8 matrix of halves in one word of each lane: row lane / 4, columns lane % 4 * 2 and the next.
 */
#pragma once

#include "device.cuh"

#ifndef TENSOR_CORES
#error "List this variant with -DTENSOR_CORES."
#endif

/* Two floats as the start of the sums of both of a lane's rows. */
DEVICE Floats4 for_both_rows(Words2 pair)
{
    return {{as_float(pair.word[0]), as_float(pair.word[1]), as_float(pair.word[0]), as_float(pair.word[1])}};
}

#ifdef CUVF_EMULATED
#include "matrices_emulated.h"
#else

typedef uint32_t SharedAddress;

DEVICE SharedAddress shared_address(const void *memory)
{
    SharedAddress address;
    asm("{.reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a;}" : "=r"(address) : "l"(memory));
    return address;
}

DEVICE void store_shared(SharedAddress address, uint32_t value)
{
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(value));
}

DEVICE Words4 load_shared(SharedAddress address)
{
    Words4 value;
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(value.word[0]), "=r"(value.word[1]), "=r"(value.word[2]), "=r"(value.word[3])
                 : "r"(address));
    return value;
}

DEVICE void warp_barrier()
{
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

DEVICE void prefetch(DeviceAddress address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* A barrier for the whole block, which its warps may reach in different places. */
DEVICE void barrier_of_roles(int threads)
{
    asm volatile("barrier.sync 1, %0;" ::"r"(threads) : "memory");
}

/* `value` if flags & mask, or else 0. The compiler would take three instructions for it, and the assembler takes one.
 */
DEVICE uint32_t kept_if_any(uint32_t value, uint32_t flags, uint32_t mask)
{
    asm("{.reg .b32 t; .reg .pred p; and.b32 t, %1, %2; setp.ne.u32 p, t, 0; selp.b32 %0, %0, 0, p;}"
        : "+r"(value)
        : "r"(flags), "r"(mask));
    return value;
}

DEVICE uint32_t add_halves(uint32_t a, uint32_t b)
{
    asm("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

/* Two values as halves, each times its half of `slopes` if it is negative. */
DEVICE uint32_t pack_leaking(float low, float high, uint32_t slopes)
{
    uint32_t result;
#if __CUDA_ARCH__ >= 800
    asm("{.reg .b32 zero, below, above; mov.b32 zero, 0; min.f16x2 below, %1, zero; max.f16x2 above, %1, zero; "
        "fma.rn.f16x2 %0, below, %2, above;}"
        : "=r"(result)
        : "r"(pack_halves(low, high)), "r"(slopes));
#else
    asm("{.reg .b32 zero, below, above; mov.b32 zero, 0; set.lt.f16x2.f16x2 below, %1, zero; "
        "set.geu.f16x2.f16x2 above, %1, zero; fma.rn.f16x2 below, below, %2, above; mul.rn.f16x2 %0, below, %1;}"
        : "=r"(result)
        : "r"(pack_halves(low, high)), "r"(slopes));
#endif
    return result;
}

/* Word i is the matrix whose rows of 16 bytes the lanes from 8 * i on point at. There are 2 * Depth of them. */
template <int Depth>
DEVICE Words4 load_matrices(SharedAddress row)
{
    Words4 value = {};
    if (Depth == 1)
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                     : "=r"(value.word[0]), "=r"(value.word[1])
                     : "r"(row));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(value.word[0]), "=r"(value.word[1]), "=r"(value.word[2]), "=r"(value.word[3])
                     : "r"(row));
    return value;
}

/* sums + a * transposed(b), for 16 rows and 8 columns, over Depth * 8 terms. Words 2k and 2k + 1 of `a` are the upper
 * and lower rows that meet word k of `b`. The sums are a lane's two in the upper rows, then its two in the lower. */
template <int Depth>
DEVICE Floats4 multiply_add(Words4 a, Words2 b, Floats4 sums)
{
    float *sum = sums.value;
    if constexpr (Depth == 2 && __CUDA_ARCH__ >= 800) {
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
                     "{%0, %1, %2, %3};"
                     : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                     : "r"(a.word[0]), "r"(a.word[1]), "r"(a.word[2]), "r"(a.word[3]), "r"(b.word[0]), "r"(b.word[1]));
    } else {
        UNROLL
        for (int k = 0; k < Depth; k++)
            asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
                         "{%0, %1, %2, %3};"
                         : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                         : "r"(a.word[2 * k]), "r"(a.word[2 * k + 1]), "r"(b.word[k]));
    }
    return sums;
}

/* A copy of 16 bytes to shared memory, or of zeros that leaves `from` alone, takes these two calls. Turing carries the
 * bytes in registers from one to the other, so start several before landing any. */
DEVICE Words4 start_copy(SharedAddress to, DeviceAddress from, bool is_wanted)
{
    Words4 carried = {};
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                 "r"(is_wanted ? 16 : 0));
#else
    asm volatile("{.reg .pred p; setp.ne.u32 p, %5, 0; @p ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];}"
                 : "+r"(carried.word[0]), "+r"(carried.word[1]), "+r"(carried.word[2]), "+r"(carried.word[3])
                 : "l"(from), "r"(static_cast<uint32_t>(is_wanted)));
#endif
    return carried;
}

DEVICE void land_copy(SharedAddress to, Words4 carried)
{
#if __CUDA_ARCH__ < 800
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(carried.word[0]), "r"(carried.word[1]),
                 "r"(carried.word[2]), "r"(carried.word[3]));
#endif
}

/* Makes a batch of the thread's copies since the last call. */
DEVICE void end_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

/* Waits for all but the thread's newest `Left` batches. */
template <int Left>
DEVICE void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Left) : "memory");
#endif
}

#endif
