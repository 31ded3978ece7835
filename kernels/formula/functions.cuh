/* The elementary functions in double precision; the kernels are built without a maths library.
 *
 * Results are truncated, so 10^2 must not come out a bit below 100. The leading terms of each series are therefore
 * carried in two doubles, and the result is nearly always the correctly rounded one, as the C library's is.
 */
#pragma once

#include "kernels/lib/ieee.cuh"

/* The sum of two doubles. */
struct Wide {
    double high, low;
};

#define HALF_PI 0x1.921fb54442d18p0
#define HALF_PI_REST (Wide{0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110})
#define LOG_OF_2 (Wide{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})
#define SIXTH (Wide{0x1.5555555555555p-3, 0x1.5555555555555p-57})
#define LARGEST_ANGLE 0x1p50
#define LARGEST_EXPONENT 750

DEVICE Wide wide(double value)
{
    return {value, 0};
}

DEVICE double narrow(Wide value)
{
    return value.high + value.low;
}

DEVICE Wide exact_sum(double a, double b)
{
    const double sum = a + b;
    const double of_b = sum - a;
    return {sum, (a - (sum - of_b)) + (b - of_b)};
}

/* After a cancellation, this makes `low` small again. */
DEVICE Wide tidied(Wide value)
{
    return exact_sum(value.high, value.low);
}

DEVICE Wide times_power_of_2(Wide value, double power)
{
    return {product(value.high, power), value.low * power};
}

DEVICE Wide operator+(Wide a, Wide b)
{
    const Wide sum = exact_sum(a.high, b.high);
    return {sum.high, sum.low + (a.low + b.low)};
}

DEVICE Wide operator-(Wide a, Wide b)
{
    return a + Wide{-b.high, -b.low};
}

DEVICE Wide operator*(Wide a, Wide b)
{
    const double high = product(a.high, b.high);
    return {high, fused(a.high, b.low, fused(a.low, b.high, fused(a.high, b.high, -high)))};
}

DEVICE Wide operator/(Wide a, Wide b)
{
    const double high = a.high / b.high;
    return {high, (fused(-high, b.high, a.high) + fused(-high, b.low, a.low)) / b.high};
}

DEVICE Wide wide_root(Wide square)
{
    const double root = square_root(square.high);
    return {root, root > 0 ? (fused(-root, root, square.high) + square.low) / (2 * root) : 0};
}

template <int N>
constexpr double factorial = N *factorial<N - 1>;
template <>
constexpr double factorial<0> = 1;

/* 1/First! + x/(First + Step)! + ... */
template <int First, int Last, int Step>
DEVICE double factorial_series(double x)
{
    if constexpr (First == Last)
        return 1 / factorial<Last>;
    else
        return fused(factorial_series<First + Step, Last, Step>(x), x, 1 / factorial<First>);
}

/* 1/First + x/(First + 2) + ... */
template <int First, int Last>
DEVICE double odd_series(double x)
{
    if constexpr (First == Last)
        return 1.0 / Last;
    else
        return fused(odd_series<First + 2, Last>(x), x, 1.0 / First);
}

DEVICE double power_of_2(int exponent)
{
    return as_double(static_cast<uint64_t>(exponent + 1023) << 52);
}

/* In two steps, for results at the ends of the range. */
DEVICE double scaled(double value, int exponent)
{
    return value * power_of_2(exponent / 2) * power_of_2(exponent - exponent / 2);
}

struct Exponential {
    Wide fraction;
    int exponent;
};

/* `x` is a number. */
DEVICE Exponential exponential_parts(Wide x)
{
    if (absolute(x.high) > LARGEST_EXPONENT)
        x = wide(with_sign_of(LARGEST_EXPONENT, x.high));
    const double doublings = nearest_even(x.high * (1 / LOG_OF_2.high));
    const Wide rest = exact_sum(fused(-doublings, LOG_OF_2.high, x.high), fused(-doublings, LOG_OF_2.low, x.low));
    const Wide curve = exact_sum(0.5, product(rest.high, factorial_series<3, 15, 1>(rest.high)));
    return {wide(1) + (rest + rest * rest * curve), static_cast<int>(doublings)};
}

DEVICE double exponential(Wide x)
{
    if (x.high != x.high)
        return x.high;
    const Exponential parts = exponential_parts(x);
    return scaled(narrow(parts.fraction), parts.exponent);
}

/* `x` is positive and finite. With s = (m - 1) / (m + 1), log m is 2 (s + s^3/3 + s^5/5 + ...). */
DEVICE Wide wide_logarithm(double x)
{
    const int boost = x < 0x1p-1000 ? 100 : 0;
    const uint64_t bits = double_bits(x * power_of_2(boost));
    const uint64_t root_of_half = 0x3FE6A09E667F3BCDU;
    const int exponent = static_cast<int>(static_cast<int64_t>(bits - root_of_half) >> 52);
    const double m = as_double(bits - (static_cast<uint64_t>(exponent) << 52));
    const Wide s = wide(m - 1) / exact_sum(m, 1);
    const Wide square = s * s;
    const Wide curve = times_power_of_2(SIXTH, 2) + wide(product(square.high, odd_series<5, 25>(square.high)));
    return tidied(LOG_OF_2 * wide(exponent - boost) + times_power_of_2(s + s * square * curve, 2));
}

DEVICE double logarithm(double x)
{
    if (x > 0 && x < INFINITE)
        return wide_logarithm(x).high;
    return x == 0 ? -INFINITE : x < 0 ? NOT_A_NUMBER : x;
}

DEVICE double power(double base, double exponent)
{
    const double size = absolute(base);
    const bool is_whole = floored(exponent) == exponent;
    if (exponent == 0 || base == 1)
        return 1;
    if (base != base || exponent != exponent || (base < 0 && size < INFINITE && !is_whole))
        return NOT_A_NUMBER;
    double result = size == 1 ? 1 : (size > 1) == (exponent > 0) ? INFINITE : 0;
    if (size > 0 && size < INFINITE && absolute(exponent) < INFINITE)
        result = exponential(wide_logarithm(size) * wide(exponent));
    return is_whole && floored(exponent / 2) != exponent / 2 ? with_sign_of(result, base) : result;
}

/* Twice the hyperbolic sine and cosine of |x|, both over 2^exponent. */
struct Hyperbolic {
    Wide sine, cosine;
    int exponent;
};

DEVICE Hyperbolic hyperbolic(double x)
{
    const Exponential rising = exponential_parts(wide(absolute(x)));
    const Wide falling = times_power_of_2(wide(1) / rising.fraction, power_of_2(-2 * smaller(rising.exponent, 100)));
    return {tidied(rising.fraction - falling), rising.fraction + falling, rising.exponent};
}

struct Direction {
    Wide sine, cosine;
};

/* `angle` is below LARGEST_ANGLE. */
DEVICE Direction direction_of(double angle)
{
    const double quarters = nearest_even(angle * (1 / HALF_PI));
    const Wide rest = tidied(wide(fused(-quarters, HALF_PI, angle)) - HALF_PI_REST * wide(quarters));
    const Wide square = rest * rest;
    const double z = square.high;
    const Wide sine = rest + rest * square * (wide(product(z, factorial_series<5, 19, 2>(-z))) - SIXTH);
    const Wide cosine = wide(1) + square * exact_sum(-0.5, product(z, factorial_series<4, 20, 2>(-z)));
    const uint64_t quadrant = double_bits(quarters + 0x1.8p52);
    const auto pick = [&](uint64_t turns) {
        const Wide either = {turns & 1 ? cosine.high : sine.high, turns & 1 ? cosine.low : sine.low};
        return times_power_of_2(either, turns & 2 ? -1 : 1);
    };
    return {pick(quadrant), pick(quadrant + 1)};
}

/* atan2(), whose size is raised by `nudge` before it is rounded. It turns the point back by a guess that is within
 * 0.004, and adds the small angle that is left. */
DEVICE double angle_of(double y, double x, double nudge)
{
    if (x != x || y != y)
        return NOT_A_NUMBER;
    double up = absolute(y);
    double across = absolute(x);
    if (up == INFINITE || across == INFINITE || up == 0) {
        across = across == INFINITE || up == 0;
        up = up == INFINITE;
    }
    const double slope = (up < across ? up : across) / (up < across ? across : up);
    double guess = slope * (HALF_PI / 2 + 0.273 * (1 - slope));
    guess = up < across ? guess : HALF_PI - guess;
    guess = double_bits(x) & SIGN_BIT ? 2 * HALF_PI - guess : guess;
    across = with_sign_of(across, x);
    const Direction back = direction_of(guess);
    const double left =
        narrow(back.cosine * wide(up) - back.sine * wide(across)) / (back.cosine.high * across + back.sine.high * up);
    return with_sign_of(guess + fused(left, odd_series<1, 7>(-left * left), nudge), y);
}

DEVICE double hypotenuse(double a, double b)
{
    if (absolute(a) == INFINITE || absolute(b) == INFINITE)
        return INFINITE;
    const double size = absolute(a) + absolute(b);
    const int exponent = size > 0x1p400 ? 600 : size < 0x1p-400 ? -600 : 0;
    const Wide x = wide(a * power_of_2(-exponent));
    const Wide y = wide(b * power_of_2(-exponent));
    return narrow(wide_root(x * x + y * y)) * power_of_2(exponent);
}
