/* Earlier frames and arrays: a weighted mean of the last four frames.
 *
 *     kernel_cuvf=file=smear.cu:history=3:params='weights=1 1 1 1'
 *
 * A histogram of the result's brightness comes back as the metadata lavfi.kernel.levels.
 */
#include <cuvf_kernel.cuh>

#define FRAMES 4
#define LEVELS 8

CUVF_PARAMS(float weights[FRAMES] = {4, 3, 2, 1};)
CUVF_RESULTS(unsigned levels[LEVELS];)

CUVF_PIXEL_YUV(smear)
{
    CuvfYuv sum = {};
    float total = 0;
    for (int age = 0; age < FRAMES; age++) {
        sum = sum + pixel.earlier(age, pixel.x, pixel.y) * params.weights[age];
        total += params.weights[age];
    }
    const CuvfYuv mean = total != 0 ? sum * (1 / total) : pixel.colour;
    /* One pixel in 64 is enough, and spares the GPU a queue at each counter. */
    if (pixel.x % 8 == 0 && pixel.y % 8 == 0)
        atomicAdd(&results->levels[min(static_cast<int>(__saturatef(mean.y) * LEVELS), LEVELS - 1)], 1U);
    return mean;
}
