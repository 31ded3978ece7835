#include <math.h>

#include <libavutil/mathematics.h>

#include "tree.h"

/* Either zero counts as positive. */
static double quotient(double a, double b)
{
    return b == 0 ? a * INFINITY : a / b;
}

/* Out of range, this is what x86 gives. */
static int64_t whole(double value)
{
    return fabs(value) < 0x1p63 ? (int64_t)value : INT64_MIN;
}

static double mirrored(int64_t bits)
{
    int result = 0;
    for (int i = 0; i < 8; i++)
        result |= (int)(bits >> i & 1) << (7 - i);
    return result;
}

double operation_value(int code, double a, double b)
{
    static double (*const of_one[CODE_COUNT])(double) = {
        [CODE_ABS] = fabs,  [CODE_FLOOR] = floor, [CODE_TRUNC] = trunc, [CODE_ROUND] = round, [CODE_SQRT] = sqrt,
        [CODE_EXP] = exp,   [CODE_LOG] = log,     [CODE_SIN] = sin,     [CODE_COS] = cos,     [CODE_TAN] = tan,
        [CODE_ASIN] = asin, [CODE_ACOS] = acos,   [CODE_SINH] = sinh,   [CODE_COSH] = cosh,   [CODE_TANH] = tanh};
    switch (code) {
    case CODE_NEGATE:
        return -a;
    case CODE_ADD:
        return a + b;
    case CODE_SUBTRACT:
        return a - b;
    case CODE_MULTIPLY:
        return a * b;
    case CODE_DIVIDE:
        return quotient(a, b);
    case CODE_MOD:
        return a - floor(quotient(a, b)) * b;
    case CODE_MIN:
        return a < b ? a : b;
    case CODE_MAX:
        return a > b ? a : b;
    case CODE_EQ:
        return a == b;
    case CODE_GT:
        return a > b;
    case CODE_GTE:
        return a >= b;
    case CODE_LT:
        return a < b;
    case CODE_LTE:
        return a <= b;
    case CODE_POW:
        return pow(a, b);
    case CODE_HYPOT:
        return hypot(a, b);
    case CODE_ATAN2:
        return atan2(a, b);
    case CODE_BITAND:
        return isunordered(a, b) ? NAN : (double)(whole(a) & whole(b));
    case CODE_BITOR:
        return isunordered(a, b) ? NAN : (double)(whole(a) | whole(b));
    case CODE_GCD:
        return (double)av_gcd(whole(a), whole(b));
    case CODE_MIRROR:
        return mirrored(whole(a));
    default:
        return of_one[code](a);
    }
}
