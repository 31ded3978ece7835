#include "wide_blend.h"

#include <math.h>

#include "kernels/compose/blend_wide.h"

DECLARE_GPU_KERNEL(blend_wide_packed);
DECLARE_GPU_KERNEL(blend_wide_420_8);
DECLARE_GPU_KERNEL(blend_wide_420_16);
DECLARE_GPU_KERNEL(blend_wide_444_16);

int wide_blend_least_pixels = 1 << 18;

static const GpuKernel *kernel_for(const BlendParams *blend, const Image *overlay)
{
    if (blend->pixels)
        return overlay->matrix == AVCOL_SPC_RGB ? &GPU_KERNEL(blend_wide_packed) : NULL;
    if (overlay->components[0].grid.step != overlay->layout.bytes || !overlay->layout.has_chroma)
        return NULL;
    if (blend->subsampled)
        return overlay->layout.bytes == 1 ? &GPU_KERNEL(blend_wide_420_8) : &GPU_KERNEL(blend_wide_420_16);
    return overlay->layout.bytes == 2 ? &GPU_KERNEL(blend_wide_444_16) : NULL;
}

/* Whether a vector holds the samples of a tile, in a plane that starts at column `x` of the main picture. */
static bool tiles_are_vectors(SampleGrid grid, int x, int spacing)
{
    grid.address -= (int64_t)(x / spacing) * grid.step;
    return grid_is_aligned_to(&grid, FFMIN(WIDE_BLEND_COLUMNS / spacing * grid.step, VECTOR_ALIGNMENT));
}

static bool planes_are_aligned(const Image *image, int x)
{
    const int bytes = image->layout.bytes;
    const SampleGrid *u = &image->components[1].grid;
    const bool semi_planar =
        image->layout.chroma_shift_x && u->step == 2 * bytes && image->components[2].grid.address == u->address + bytes;
    bool aligned = semi_planar || u->step == bytes;
    for (int i = 0; i < 4; i++) {
        const Component *component = &image->components[i];
        if (image_has(image, i) && !(semi_planar && i == 2))
            aligned &= tiles_are_vectors(component->grid, x, component->x.spacing);
    }
    return aligned;
}

static bool pq_fit_serves(const BlendLight *light, const Layout *main)
{
    bool serves = main->depth <= WIDE_BLEND_PQ_DEPTH;
    for (int i = 0; i < 3; i++) {
        const float *row = light->primaries[i];
        serves &= fmaxf(row[0], 0) + fmaxf(row[1], 0) + fmaxf(row[2], 0) <= WIDE_BLEND_PQ_REACH;
    }
    return serves;
}

bool wide_blend_suits(const BlendParams *blend, const Image *overlay, const Image *main)
{
    const Layout *layout = &main->layout;
    return (blend->right - blend->left) * (blend->bottom - blend->top) >= wide_blend_least_pixels &&
           layout->chroma_shift_x == 1 && layout->chroma_shift_y == 1 && !layout->has_alpha &&
           planes_are_aligned(main, 0) && kernel_for(blend, overlay) &&
           (blend->light.encoding != BLEND_TO_PQ || pq_fit_serves(&blend->light, layout));
}

/* Premultiplied pixels can shine although they are transparent. */
static uint32_t alpha_bits(const BlendParams *blend, const Image *overlay)
{
    if (!overlay->layout.has_alpha)
        return 0;
    if (blend->premultiplied)
        return blend->pixels && blend->zero[0] == 0 ? UINT32_MAX : 0;
    return blend->pixels ? 0xFFU << 8 * (blend->pixel_order >> 4 * ALPHA & 3) : image_mask(overlay);
}

static void fold_gains(WideBlendParams *params, const Image *main)
{
    BlendParams *blend = &params->blend;
    BlendLight *light = &blend->light;
    const float colour_gain = blend->premultiplied ? blend->opacity : 1;
    const double to_stored = main->components[ALPHA].scale * (light->encoding == BLEND_KEEP_SIGNAL ? colour_gain : 1);
    blend->alpha_gain *= blend->opacity;
    blend->alpha_bias *= blend->opacity;
    for (int i = 0; i < 3; i++) {
        params->main_zero[i] = (float)main->components[i].zero;
        for (int k = 0; k < 3; k++) {
            params->gains[i][k] = (float)(blend->leave[i][k] * to_stored);
            light->to_rgb[i][k] *= colour_gain;
            light->primaries[i][k] *= light->encoding == BLEND_TO_PQ ? WIDE_BLEND_PQ_SCALE : 1;
        }
    }
}

int wide_blend_launch(GpuStream *stream, const BlendParams *blend, const Image *overlay, const Image *main)
{
    const SampleGrid pixels = {blend->pixels, blend->overlay[0].pitch, 4};
    WideBlendParams params = {.blend = *blend,
                              .alpha_bits = alpha_bits(blend, overlay),
                              .aligned = blend->pixels ? tiles_are_vectors(pixels, blend->x, 1)
                                                       : planes_are_aligned(overlay, blend->x),
                              .opaque = !overlay->layout.has_alpha && blend->opacity == 1};
    fold_gains(&params, main);
    const int width = blend->right - (blend->left & -WIDE_BLEND_COLUMNS);
    const GpuGrid grid = {blocks_for(width, WIDE_BLEND_COLUMNS * (WIDE_BLEND_THREADS_X - blend->cosited_x)),
                          blocks_for(blend->bottom - blend->top, 2 * WIDE_BLEND_THREADS_Y), WIDE_BLEND_THREADS_X,
                          WIDE_BLEND_THREADS_Y};
    return gpu_launch(stream, kernel_for(blend, overlay), grid, &params);
}
