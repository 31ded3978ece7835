#include <cuvf_kernel.cuh>

CUVF_PARAMS(int dx, dy; float shift_x, shift_y; int input;)

CUVF_PIXEL_YUV(same)
{
    return pixel.colour;
}

CUVF_PIXEL_YUV(neighbour)
{
    if (params.shift_x != 0)
        return pixel.sample(pixel.x + params.shift_x, pixel.y + params.shift_y, params.input);
    return pixel.at(pixel.x + params.dx, pixel.y + params.dy, params.input);
}

CUVF_PIXEL_YUV(ramps)
{
    return {0.5F, pixel.x / 64.0F - 0.25F, pixel.y / 64.0F - 0.25F, 0.25F};
}

CUVF_PIXEL_YUV(white_in_tiles)
{
    return {frame.tiled ? 1.0F : 0.0F, 0, 0, 1};
}

/* As the header of 0.1.0 began a function: with no word of the formats that it can take in tiles. */
CUVF_ENTRY_(old_white_in_tiles, CUVF_LEVEL_YUV)
{
    cuvf_::shade<CuvfYuv, ::CuvfParams, ::CuvfResults, cuvf_body_white_in_tiles>(arguments.frame, arguments.params);
}
