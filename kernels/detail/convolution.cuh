/* The last step of both convolution kernels. */
#pragma once

#include "detail.cuh"

/* `origin` plus the code for a sum, rounded down to the steps that floats have there. */
DEVICE uint32_t code_for(const DetailParams &params, const ConvolutionScale &scale, float sum, float origin)
{
    const float share =
        smaller(saturate(sum * scale.gain + scale.bias), params.quantiser.highest_code / CONVOLUTION_UNIT);
    return as_bits(multiply_add_down(share, CONVOLUTION_UNIT, origin));
}
