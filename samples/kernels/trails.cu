/* Two inputs and state: whatever moves in the first leaves a fading trail, through which the second shows.
 *
 *     [0][1]kernel_cuvf=file=trails.cu:inputs=2
 *
 * The count of moving pixels comes back as the metadata lavfi.kernel.moving.
 */
#include <cuvf_kernel.cuh>

struct Memory {
    float luma, trail;
};

CUVF_NEEDS(2, 8 * w * h)
CUVF_PARAMS(float threshold = 0.1F; float fade = 0.9F;)
CUVF_RESULTS(unsigned moving = 0;)

CUVF_PIXEL_YUV(trails)
{
    Memory &memory = static_cast<Memory *>(frame.state)[pixel.y * frame.out.width + pixel.x];
    const bool moves = frame.number > 0 && fabsf(pixel.colour.y - memory.luma) > params.threshold;
    if (moves)
        atomicAdd(&results->moving, 1U);
    memory = {pixel.colour.y, moves ? 1 : memory.trail * params.fade};
    return pixel.colour + (pixel.at(pixel.x, pixel.y, 1) - pixel.colour) * memory.trail;
}
