/* A colour effect: kernel_cuvf=file=sepia.cu:params='strength=0.8' */
#include <cuvf_kernel.cuh>

CUVF_PARAMS(float strength = 1;)

CUVF_PIXEL_RGB(sepia)
{
    const CuvfRgb c = pixel.colour;
    const float grey = 0.3F * c.r + 0.59F * c.g + 0.11F * c.b;
    const CuvfRgb toned = {1.2F * grey, grey, 0.75F * grey, c.a};
    return c + (toned - c) * params.strength;
}
