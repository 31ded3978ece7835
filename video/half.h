#pragma once

#include <math.h>
#include <stdint.h>

#include <libavutil/intfloat.h>

/* The bits of the nearest half-precision number. */
static inline uint16_t nearest_half(float value)
{
    const uint16_t sign = av_float2int(value) >> 16 & 0x8000;
    const float size = fabsf(value);
    if (!(size < 65520))
        return isnan(value) ? 0x7FFF : sign | 0x7C00;
    if (size < 0x1p-14F)
        return sign | lrintf(size * 0x1p24F);
    const uint32_t bits = av_float2int(size) - ((127 - 15) << 23);
    return sign | (bits + 0xFFF + (bits >> 13 & 1)) >> 13;
}
