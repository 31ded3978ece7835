/* Makes a level of a pyramid from the one before. */
#include "pyramid.cuh"

KERNEL(KERNEL_NAME, CoarserParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    /* The weights are 1 3 3 1 each way. */
    fill_level(params.to, [&](int x, int y) {
        const int left = 2 * x - 1;
        uint32_t sum = 32;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const DeviceAddress row = params.from.address + ((2 * y - 1 + i) * params.from.pitch + (left & ~3));
            const uint32_t four = funnel_shift(load_unsigned<4>(row), load_unsigned<4>(row + 4), 8 * left);
            sum = dot_bytes(four, i % 3 ? 0x03090903 : 0x01030301, sum);
        }
        return sum >> 6;
    });
}
