/* Makes the small planes. Scaling, blurring and keeping every 16th sample are all folded into the weights. */
#include "kernels/lib/samples.cuh"
#include "speed.cuh"

/* A run-time index would make the compiler copy the parameters to local memory. */
DEVICE SampleGrid either(bool second, SampleGrid a, SampleGrid b)
{
    return {second ? b.address : a.address, second ? b.pitch : a.pitch, second ? b.step : a.step};
}

template <int Bytes>
DEVICE float weighed_sum(const SpeedShrinkParams &params, const SampleGrid &source, int x, int y)
{
    const DeviceAddress across = indexed(params.across.address, x * (params.across.taps + 1), 4);
    const DeviceAddress down = indexed(params.down.address, y * (params.down.taps + 1), 4);
    const DeviceAddress corner = row_address(source, load<uint32_t>(down)) + load<uint32_t>(across) * source.step;
    const float middle = 1 << (params.depth - 1);
    float sum = 0;
    for (int i = thread_x() % SPEED_SHRINK_LANES; i < params.across.taps; i += SPEED_SHRINK_LANES) {
        float column = 0;
        UNROLL_BY(9)
        for (int k = 0; k < params.down.taps; k++) {
            const uint32_t sample = load_unsigned<Bytes>(indexed(corner + i * source.step, k, source.pitch));
            column += load_float(down + 4 * (k + 1)) *
                      float_from(sample >> params.shift & ((1U << params.depth) - 1), middle);
        }
        sum += load_float(across + 4 * (i + 1)) * column;
    }
    return sum * (128 / middle);
}

KERNEL(KERNEL_NAME, SpeedShrinkParams, SPEED_SHRINK_THREADS, 4)
{
    const int x = (block_x() * SPEED_SHRINK_THREADS + thread_y() * 32 + thread_x()) / SPEED_SHRINK_LANES;
    const SampleGrid source = either(block_z() / 2, either(block_z() % 2, params.sources[0], params.sources[1]),
                                     either(block_z() % 2, params.sources[2], params.sources[3]));

    float sum = 0;
    if (x < params.small.width)
        sum = params.bytes == 1 ? weighed_sum<1>(params, source, x, block_y())
                                : weighed_sum<2>(params, source, x, block_y());
    sum = sum_of_lanes<SPEED_SHRINK_LANES>(sum);
    if (x < params.small.width && thread_x() % SPEED_SHRINK_LANES == 0)
        store_unsigned<4>(value_address(params.small, block_z(), x, block_y()), as_bits(sum));
}
