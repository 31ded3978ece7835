/* The GPU back end of device.cuh. It is written in PTX so that clang needs none of the toolkit's headers. */
#pragma once

#if defined(__clang__) && !defined(__NVCC__)
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define DEVICE_REGISTER(clang, nvcc) __nvvm_read_ptx_sreg_##clang()
#define DEVICE_INTRINSIC(clang, nvcc) clang
#else
#define DEVICE_REGISTER(clang, nvcc) nvcc
#define DEVICE_INTRINSIC(clang, nvcc) nvcc
#endif

#define DEVICE static __device__ __forceinline__
#define DEVICE_PRAGMA(text) _Pragma(#text)
#define UNROLL DEVICE_PRAGMA(unroll)
#define UNROLL_BY(count) DEVICE_PRAGMA(unroll count)
#define SHARED(type, name, count) __shared__ type name[count]
/* The oldest instruction set takes more registers for the same work, and spilling costs more than fewer blocks do. */
#define RESIDENT_BLOCKS(blocks) (__CUDA_ARCH__ < 700 ? (3 * (blocks) + 1) / 4 : (blocks))
#define KERNEL(name, Params, threads, blocks) \
    extern "C" __global__ void __launch_bounds__(threads, RESIDENT_BLOCKS(blocks)) name(const Params params)

DEVICE int thread_x()
{
    return DEVICE_REGISTER(tid_x, threadIdx.x);
}

DEVICE int thread_y()
{
    return DEVICE_REGISTER(tid_y, threadIdx.y);
}

DEVICE int block_x()
{
    return DEVICE_REGISTER(ctaid_x, blockIdx.x);
}

DEVICE int block_y()
{
    return DEVICE_REGISTER(ctaid_y, blockIdx.y);
}

DEVICE int block_z()
{
    return DEVICE_REGISTER(ctaid_z, blockIdx.z);
}

DEVICE int grid_height()
{
    return DEVICE_REGISTER(nctaid_y, gridDim.y);
}

DEVICE int grid_width()
{
    return DEVICE_REGISTER(nctaid_x, gridDim.x);
}

/* clang 14 moves accesses to shared variables across its own __syncthreads(). */
DEVICE void barrier()
{
    DEVICE_INTRINSIC(asm volatile("bar.sync 0;" ::: "memory"), __syncthreads());
}

/* The value that `lane` passed. The whole warp must call it. */
DEVICE uint32_t shuffle(uint32_t value, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
    return value;
}

/* A bit for each lane that passed true. The whole warp must call it. */
DEVICE uint32_t vote(bool condition)
{
    uint32_t lanes = condition;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1;}" : "+r"(lanes));
    return lanes;
}

DEVICE float as_float(uint32_t bits)
{
    return DEVICE_INTRINSIC(__builtin_bit_cast(float, bits), __uint_as_float(bits));
}

DEVICE uint32_t as_bits(float value)
{
    return DEVICE_INTRINSIC(__builtin_bit_cast(uint32_t, value), __float_as_uint(value));
}

DEVICE float saturate(float value)
{
    return DEVICE_INTRINSIC(__nvvm_saturate_f, __saturatef)(value);
}

DEVICE float smaller(float a, float b)
{
    return DEVICE_INTRINSIC(__builtin_fminf, fminf)(a, b);
}

DEVICE float larger(float a, float b)
{
    return DEVICE_INTRINSIC(__builtin_fmaxf, fmaxf)(a, b);
}

#define DEVICE_APPROXIMATION(name, instruction)                                 \
    DEVICE float name(float value)                                              \
    {                                                                           \
        float result;                                                           \
        asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value)); \
        return result;                                                          \
    }
DEVICE_APPROXIMATION(fast_log2, "lg2")
DEVICE_APPROXIMATION(fast_exp2, "ex2")
DEVICE_APPROXIMATION(fast_reciprocal, "rcp")
DEVICE_APPROXIMATION(fast_sqrt, "sqrt")
DEVICE_APPROXIMATION(fast_rsqrt, "rsqrt")
/* This one is good to 1e-6 from -pi to pi, and worse further out. */
DEVICE_APPROXIMATION(fast_cosine, "cos")

DEVICE float round_down(float value)
{
    return DEVICE_INTRINSIC(__builtin_floorf, floorf)(value);
}

/* The nearest half-precision numbers, side by side. */
DEVICE uint32_t pack_halves(float low, float high)
{
    uint32_t result;
    asm("{.reg .b16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
        : "=r"(result)
        : "f"(low), "f"(high));
    return result;
}

/* The low (0) or high (1) one of two half-precision numbers. */
DEVICE float unpack_half(uint32_t halves, int index)
{
    float result;
    if (index)
        asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, h;}" : "=f"(result) : "r"(halves));
    else
        asm("{.reg .b16 l, h; mov.b32 {l, h}, %1; cvt.f32.f16 %0, l;}" : "=f"(result) : "r"(halves));
    return result;
}

DEVICE int count_bits(uint32_t value)
{
    return DEVICE_INTRINSIC(__builtin_popcount, __popc)(value);
}

/* The low word of high:low >> (bits % 32). */
DEVICE uint32_t funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
{
    asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(bits));
    return low;
}

/* sum + |a - b|. */
DEVICE int add_distance(int a, int b, int sum)
{
    asm("sad.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

/* sum + |a - b| over four unsigned bytes. */
DEVICE uint32_t add_byte_distances(uint32_t a, uint32_t b, uint32_t sum)
{
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

/* |a - b| in each of four unsigned bytes. */
DEVICE uint32_t byte_distances(uint32_t a, uint32_t b)
{
    uint32_t result;
    asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
    return result;
}

#if __CUDA_ARCH__ >= 610
#define DEVICE_HAS_DOT_PRODUCTS
#define DEVICE_DOT_PRODUCT(name, Sum, instruction)                                    \
    DEVICE Sum name(uint32_t samples, uint32_t weights, Sum sum)                      \
    {                                                                                 \
        asm(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(samples), "r"(weights)); \
        return sum;                                                                   \
    }
DEVICE_DOT_PRODUCT(dot_bytes, uint32_t, "dp4a.u32.u32")
DEVICE_DOT_PRODUCT(dot_signed_bytes, int, "dp4a.u32.s32")
DEVICE_DOT_PRODUCT(dot_shorts, uint32_t, "dp2a.lo.u32.u32")
#endif

DEVICE float magnitude(float value)
{
    return DEVICE_INTRINSIC(__builtin_fabsf, fabsf)(value);
}

/* a * b + c, rounded down. */
DEVICE float multiply_add_down(float a, float b, float c)
{
    return DEVICE_INTRINSIC(__nvvm_fma_rm_f, __fmaf_rd)(a, b, c);
}

/* base + index * size in one instruction, which compilers otherwise make two or three, even from mad.wide. */
DEVICE DeviceAddress indexed(DeviceAddress base, uint32_t index, uint32_t size)
{
    DeviceAddress offset;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(offset) : "r"(index), "r"(size));
    return base + offset;
}

/* Each nibble of `selector` picks one of the eight bytes of high:low. */
DEVICE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

/* A small integer's bits are a subnormal float, which the GPU multiplies at full speed. */
DEVICE float raw_sample(uint32_t value)
{
    return as_float(value);
}

DEVICE float raw_weight(float weight)
{
    return weight;
}

/* x * intervals, rounded. A product that lands among the subnormals has that integer for its bits. */
DEVICE uint32_t raw_index(float x, uint32_t intervals)
{
    return as_bits(x * as_float(intervals));
}

/* Loads are volatile, or the compiler takes them for arithmetic and moves them ahead of the test that guards them. The
 * assembler is still free to order them. */
DEVICE void load_into(DeviceAddress address, uint32_t &value)
{
    asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(value) : "l"(address));
}

DEVICE void load_into(DeviceAddress address, Words2 &value)
{
    asm volatile("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(value.word[0]), "=r"(value.word[1]) : "l"(address));
}

DEVICE void load_into(DeviceAddress address, Words4 &value)
{
    asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(value.word[0]), "=r"(value.word[1]), "=r"(value.word[2]), "=r"(value.word[3])
                 : "l"(address));
}

/* Reads memory that nothing writes during the launch. */
template <typename T>
DEVICE T load(DeviceAddress address)
{
    T value;
    load_into(address, value);
    return value;
}

/* Reads an unsigned integer of 1, 2 or 4 bytes. */
template <int Bytes>
DEVICE uint32_t load_unsigned(DeviceAddress address)
{
    uint32_t value;
    if (Bytes == 1)
        asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(value) : "l"(address));
    else if (Bytes == 2)
        asm volatile("ld.global.nc.u16 %0, [%1];" : "=r"(value) : "l"(address));
    else
        load_into(address, value);
    return value;
}

template <int Bytes>
DEVICE void store_unsigned(DeviceAddress address, uint32_t value)
{
    if (Bytes == 1)
        asm volatile("st.global.u8 [%0], %1;" ::"l"(address), "r"(value));
    else if (Bytes == 2)
        asm volatile("st.global.u16 [%0], %1;" ::"l"(address), "r"(value));
    else
        asm volatile("st.global.u32 [%0], %1;" ::"l"(address), "r"(value));
}

DEVICE void store(DeviceAddress address, Words2 value)
{
    asm volatile("st.global.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(value.word[0]), "r"(value.word[1]));
}

DEVICE void store(DeviceAddress address, Words4 value)
{
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(value.word[0]), "r"(value.word[1]),
                 "r"(value.word[2]), "r"(value.word[3]));
}

DEVICE void atomic_add(DeviceAddress address, uint64_t value)
{
    asm volatile("red.global.add.u64 [%0], %1;" ::"l"(address), "l"(value));
}

DEVICE void atomic_max(DeviceAddress address, uint64_t value)
{
    asm volatile("red.global.max.u64 [%0], %1;" ::"l"(address), "l"(value));
}

#define DEVICE_ATOMIC(name, operation)                                                     \
    DEVICE void name(DeviceAddress address, uint32_t value)                                \
    {                                                                                      \
        asm volatile("red.global." operation ".u32 [%0], %1;" ::"l"(address), "r"(value)); \
    }
DEVICE_ATOMIC(atomic_add_32, "add")
DEVICE_ATOMIC(atomic_max_32, "max")

/* Returns the value from before the addition. */
DEVICE uint32_t atomic_fetch_add_32(DeviceAddress address, uint32_t value)
{
    asm volatile("atom.global.add.u32 %0, [%1], %0;" : "+r"(value) : "l"(address) : "memory");
    return value;
}

DEVICE void atomic_add_shared(uint32_t *total, uint32_t value)
{
    DEVICE_INTRINSIC(__nvvm_atom_add_gen_i(reinterpret_cast<int *>(total), value), atomicAdd(total, value));
}

/* Other blocks see this thread's earlier writes before its later ones. */
DEVICE void memory_fence()
{
    asm volatile("membar.gl;" ::: "memory");
}

/* These two read what other blocks have written during the launch, which load() may miss. */
DEVICE uint32_t load_fresh_32(DeviceAddress address)
{
    uint32_t value;
    asm volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

DEVICE uint64_t load_fresh_64(DeviceAddress address)
{
    uint64_t value;
    asm volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}
