/* Gives back 33 parameters of mixed sizes, in an order that needs padding. */
#include <cuvf_kernel.cuh>

#define MANY                     \
    bool p0 = true;              \
    double p1 = 1 + 0.25;        \
    uint8_t p2 = 2;              \
    float p3 = 3.5F;             \
    short p4 = -4;               \
    int64_t p5 = -5;             \
    signed char p6 = -6;         \
    unsigned p7 = 7;             \
    uint16_t p8 = 8;             \
    unsigned long long p9 = 9;   \
    int p10 = -10;               \
    bool p11 = true;             \
    double p12 = 12 + 0.25;      \
    uint8_t p13 = 13;            \
    float p14 = 14.5F;           \
    short p15 = -15;             \
    int64_t p16 = -16;           \
    signed char p17 = -17;       \
    unsigned p18 = 18;           \
    uint16_t p19 = 19;           \
    unsigned long long p20 = 20; \
    int p21 = -21;               \
    bool p22 = true;             \
    double p23 = 23 + 0.25;      \
    uint8_t p24 = 24;            \
    float p25 = 25.5F;           \
    short p26 = -26;             \
    int64_t p27 = -27;           \
    signed char p28 = -28;       \
    unsigned p29 = 29;           \
    uint16_t p30 = 30;           \
    unsigned long long p31 = 31; \
    int p32 = -32;

CUVF_PARAMS(MANY)
CUVF_RESULTS(MANY)

CUVF_KERNEL(echo)
{
    if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y == 0)
        memcpy(results, &params, sizeof(params));
}
