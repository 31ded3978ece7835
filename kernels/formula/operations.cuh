/* The longer operations of the bytecode, for one sample. engine/formula/arithmetic.c has them for the host. */
#pragma once

#include "bytecode.h"
#include "functions.cuh"

/* Either zero counts as positive. */
DEVICE double quotient(double a, double b)
{
    return a / (b == 0 ? 0 : b);
}

DEVICE int64_t whole(double value)
{
    return absolute(value) < 0x1p63 ? static_cast<int64_t>(value) : static_cast<int64_t>(SIGN_BIT);
}

DEVICE double common_divisor(int64_t a, int64_t b)
{
    if (!a || !b)
        return static_cast<double>(a | b);
    uint64_t larger = a < 0 ? 0 - static_cast<uint64_t>(a) : a;
    for (uint64_t rest = b < 0 ? 0 - static_cast<uint64_t>(b) : b; rest;) {
        const uint64_t next = larger % rest;
        larger = rest;
        rest = next;
    }
    return static_cast<double>(static_cast<int64_t>(larger));
}

DEVICE double on_bits(int code, double a, double b)
{
    const int64_t first = whole(a);
    const int64_t second = whole(b);
    if (code == CODE_GCD)
        return common_divisor(first, second);
    if (code == CODE_MIRROR) {
        uint32_t mirrored = 0;
        UNROLL
        for (int i = 0; i < 8; i++)
            mirrored |= (first >> i & 1) << (7 - i);
        return double_from(mirrored);
    }
    return a != a || b != b ? NOT_A_NUMBER : static_cast<double>(code == CODE_BITAND ? first & second : first | second);
}

DEVICE double circular(int code, double angle)
{
    if (!(absolute(angle) < INFINITE))
        return NOT_A_NUMBER;
    if (angle == 0)
        return code == CODE_COS ? 1 : angle;
    const Direction direction = direction_of(absolute(angle) < LARGEST_ANGLE ? angle : 0);
    if (code == CODE_TAN)
        return narrow(direction.sine / direction.cosine);
    return code == CODE_SIN ? narrow(direction.sine) : narrow(direction.cosine);
}

DEVICE double inverse_circular(int code, double a, double b)
{
    const Wide other = code == CODE_ATAN2 ? wide(b) : wide_root(tidied(wide(1) - wide(a) * wide(a)));
    const bool is_cosine = code == CODE_ACOS;
    const double nudge = code == CODE_ATAN2 ? 0 : other.low * (is_cosine ? a : -absolute(a));
    return angle_of(is_cosine ? other.high : a, is_cosine ? a : other.high, nudge);
}

DEVICE double hyperbolic(int code, double x)
{
    if (x != x || (code != CODE_COSH && absolute(x) < 0x1p-27))
        return x;
    const Hyperbolic parts = hyperbolic(x);
    if (code == CODE_COSH)
        return scaled(narrow(parts.cosine), parts.exponent - 1);
    return with_sign_of(
        code == CODE_SINH ? scaled(narrow(parts.sine), parts.exponent - 1) : narrow(parts.sine / parts.cosine), x);
}

DEVICE double long_operation(int code, double a, double b)
{
    switch (code) {
    case CODE_MOD:
        return a - product(floored(quotient(a, b)), b);
    case CODE_ROUND:
        return truncated(a + with_sign_of(0x1.fffffffffffffp-2, a));
    case CODE_SQRT:
        return square_root(a);
    case CODE_HYPOT:
        return hypotenuse(a, b);
    case CODE_EXP:
        return exponential(wide(a));
    case CODE_LOG:
        return logarithm(a);
    case CODE_POW:
        return power(a, b);
    case CODE_SIN:
    case CODE_COS:
    case CODE_TAN:
        return circular(code, a);
    case CODE_ASIN:
    case CODE_ACOS:
    case CODE_ATAN2:
        return inverse_circular(code, a, b);
    case CODE_SINH:
    case CODE_COSH:
    case CODE_TANH:
        return hyperbolic(code, a);
    default:
        return on_bits(code, a, b);
    }
}
