/* One level of the Daubechies-2 wavelet, for a few coefficients below one another. */
#pragma once

#include "adm.h"
#include "luma.cuh"

constexpr int TAPS = 4;

struct Coefficient {
    int approximation;
    int bands[ADM_BANDS];
};

struct Halves {
    int low, high;
};

/* The last sample is repeated and the first is not, as in libvmaf. What is further out is never used. */
DEVICE int reflected(int position, int count)
{
    return larger(smaller(larger(position, -position), 2 * count - 1 - position), 0);
}

/* The taps have 15 bits of fraction. `origin` is taken off the samples, which the high half does not notice. */
template <typename Sum>
DEVICE Halves split(const int *samples, int origin, int shift)
{
    constexpr int taps[TAPS] = {15826, 27411, 7345, -4240};
    Sum high = 1 << shift >> 1;
    Sum low = high - origin * (taps[0] + taps[1] + taps[2] + taps[3]);
    UNROLL
    for (int i = 0; i < TAPS; i++) {
        low += static_cast<Sum>(samples[i]) * taps[i];
        high += static_cast<Sum>(samples[i]) * (i % 2 ? -taps[TAPS - 1 - i] : taps[TAPS - 1 - i]);
    }
    if (sizeof(Sum) == sizeof(int))
        return {static_cast<int>(low >> shift), static_cast<int>(high >> shift)};
    return {static_cast<int>(shifted_down(low, shift)), static_cast<int>(shifted_down(high, shift))};
}

template <typename Sum, int Height>
DEVICE Coefficient transform(const AdmParams &params, const int (&columns)[TAPS][Height], int row, int origin)
{
    int low[TAPS], high[TAPS];
    UNROLL
    for (int i = 0; i < TAPS; i++) {
        const Halves down = split<Sum>(columns[i] + 2 * row, origin, params.shift_down);
        low[i] = down.low;
        high[i] = down.high;
    }
    const Halves of_low = split<Sum>(low, 0, params.shift_across);
    const Halves of_high = split<Sum>(high, 0, params.shift_across);
    return {of_low.low, {of_high.low, of_low.high, of_high.high}};
}

/* From the pictures' samples of so many Bytes, or with 0 from the finer scale. */
template <int Bytes, int Rows>
DEVICE void find_coefficients(const AdmParams &params, int x, int top, Coefficient (&reference)[Rows],
                              Coefficient (&distorted)[Rows])
{
    constexpr int height = 2 * Rows + TAPS - 2;
    const LumaPair &pictures = params.pictures;
    int first[TAPS][height], second[TAPS][height];
    UNROLL
    for (int j = 0; j < height; j++) {
        const int source_y = reflected(2 * top - 1 + j, params.source_height);
        UNROLL
        for (int i = 0; i < TAPS; i++) {
            const int source_x = reflected(2 * x - 1 + i, params.source_width);
            Words2 both;
            if constexpr (Bytes != 0)
                both = {{load_code<Bytes>(pictures.first, source_x, source_y, pictures.shift),
                         load_code<Bytes>(pictures.second, source_x, source_y, pictures.shift)}};
            else
                both = load<Words2>(sample_address(params.finer, source_x, source_y));
            first[i][j] = static_cast<int>(both.word[0]);
            second[i][j] = static_cast<int>(both.word[1]);
        }
    }
    UNROLL
    for (int row = 0; row < Rows; row++) {
        const int grey = Bytes ? 1 << (pictures.depth - 1) : 0;
        reference[row] = Bytes ? transform<int>(params, first, row, grey) : transform<int64_t>(params, first, row, 0);
        distorted[row] = Bytes ? transform<int>(params, second, row, grey) : transform<int64_t>(params, second, row, 0);
    }
}
