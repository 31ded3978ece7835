/* Vector access to rows that start anywhere. */
#pragma once

#include "device.cuh"
#include "samples.h"

DEVICE int misalignment(DeviceAddress address)
{
    return static_cast<int>(address % VECTOR_ALIGNMENT);
}

/* The aligned vectors that hold 16 bytes. Loading them is apart from joining them, so that many loads are in flight. */
struct Straddle {
    Words4 low, high;
    int shift;
};

/* Only bytes `begin` to `end` of the 16 need exist, and no vector without one of those is touched. */
DEVICE Straddle load_straddle(DeviceAddress address, int begin, int end)
{
    Straddle straddle = {{}, {}, misalignment(address)};
    const int in_low = VECTOR_ALIGNMENT - straddle.shift;
    if (begin < in_low && begin < end)
        straddle.low = load<Words4>(address - straddle.shift);
    if (end > in_low && begin < end)
        straddle.high = load<Words4>(address + in_low);
    return straddle;
}

DEVICE Words4 joined(const Straddle &straddle)
{
    uint32_t words[8];
    UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = straddle.low.word[i];
        words[i + 4] = straddle.high.word[i];
    }
    UNROLL
    for (int i = 0; i < 6; i++)
        words[i] = either(straddle.shift & 8, words[i], words[i + 2]);
    UNROLL
    for (int i = 0; i < 5; i++)
        words[i] = either(straddle.shift & 4, words[i], words[i + 1]);
    Words4 vector;
    UNROLL
    for (int i = 0; i < 4; i++)
        vector.word[i] = funnel_shift(words[i], words[i + 1], 8 * straddle.shift);
    return vector;
}

/* Writes bytes `begin` to `end` of a vector, one by one. */
DEVICE void store_bytes(DeviceAddress address, const Words4 &vector, int begin, int end)
{
    UNROLL
    for (int i = 0; i < VECTOR_ALIGNMENT; i++) {
        if (i >= begin && i < end)
            store_unsigned<1>(address + i, vector.word[i / 4] >> 8 * (i % 4) & 0xFF);
    }
}

/* The same for an aligned address, and at once if that is all of it. */
DEVICE void store_part(DeviceAddress address, const Words4 &vector, int begin, int end)
{
    if (begin <= 0 && end >= VECTOR_ALIGNMENT)
        store(address, vector);
    else
        store_bytes(address, vector, begin, end);
}
