/* Operations that round exactly as the CPU's do. Left to themselves, GPU compilers fuse a product into the next sum. */
#pragma once

#include "device.cuh"

#ifdef CUVF_EMULATED
#define IEEE_OPERATION(name, instruction, host) \
    DEVICE double name(double value)            \
    {                                           \
        return host(value);                     \
    }

template <typename Number>
DEVICE Number product(Number a, Number b)
{
    const volatile Number rounded = a * b;
    return rounded;
}

DEVICE float fused(float a, float b, float c)
{
    return std::fma(a, b, c);
}

DEVICE double fused(double a, double b, double c)
{
    return std::fma(a, b, c);
}

DEVICE double as_double(uint64_t bits)
{
    return __builtin_bit_cast(double, bits);
}

DEVICE uint64_t double_bits(double value)
{
    return __builtin_bit_cast(uint64_t, value);
}
#else
#define IEEE_OPERATION(name, instruction, host)                      \
    DEVICE double name(double value)                                 \
    {                                                                \
        double result;                                               \
        asm(instruction ".f64 %0, %1;" : "=d"(result) : "d"(value)); \
        return result;                                               \
    }

DEVICE float product(float a, float b)
{
    asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

DEVICE double product(double a, double b)
{
    asm("mul.rn.f64 %0, %0, %1;" : "+d"(a) : "d"(b));
    return a;
}

DEVICE float fused(float a, float b, float c)
{
    return DEVICE_INTRINSIC(__builtin_fmaf, fmaf)(a, b, c);
}

DEVICE double fused(double a, double b, double c)
{
    return DEVICE_INTRINSIC(__builtin_fma, fma)(a, b, c);
}

DEVICE double as_double(uint64_t bits)
{
    return DEVICE_INTRINSIC(__builtin_bit_cast(double, bits), __longlong_as_double(bits));
}

DEVICE uint64_t double_bits(double value)
{
    return DEVICE_INTRINSIC(__builtin_bit_cast(uint64_t, value), __double_as_longlong(value));
}
#endif

IEEE_OPERATION(absolute, "abs", std::fabs)
IEEE_OPERATION(square_root, "sqrt.rn", std::sqrt)
IEEE_OPERATION(floored, "cvt.rmi.f64", std::floor)
IEEE_OPERATION(truncated, "cvt.rzi.f64", std::trunc)
IEEE_OPERATION(nearest_even, "cvt.rni.f64", std::nearbyint)

#define SIGN_BIT 0x8000000000000000U
#define INFINITE as_double(0x7FF0000000000000U)
#define NOT_A_NUMBER as_double(0x7FF8000000000000U)

DEVICE double with_sign_of(double value, double model)
{
    return as_double((double_bits(value) & ~SIGN_BIT) | (double_bits(model) & SIGN_BIT));
}

/* Without the slow conversion unit. */
DEVICE double double_from(uint32_t value)
{
    return as_double(0x4330000000000000U | value) - 0x1p52;
}

DEVICE double double_in(uint32_t low, uint32_t high)
{
    return as_double(static_cast<uint64_t>(high) << 32 | low);
}
